//! F1 over documents, and whether one system's is really the higher.

use fastrand::Rng;

use crate::Confusion;

const RESAMPLES: usize = 10_000;

/// How the counts of many documents make one score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Average {
    /// Each class's counts are summed over the documents, and the classes' scores are averaged. With one class this is
    /// the micro average, and with several the macro average.
    Corpus,
    /// The mean of the scores of the documents that have a true item.
    Documents,
}

/// One system's counts on a test set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally {
    /// How they are averaged.
    pub average: Average,
    /// For each document, the counts of each class.
    pub documents: Vec<Vec<Confusion>>,
}

impl Tally {
    /// Precision, recall and F1.
    pub fn scores(&self) -> [f64; 3] {
        self.scores_of(0..self.documents.len())
    }

    /// F1 alone.
    pub fn f1(&self) -> f64 {
        self.scores()[2]
    }

    fn scores_of(&self, sample: impl Iterator<Item = usize>) -> [f64; 3] {
        let mut units: Vec<Confusion> = Vec::new();
        for classes in sample.map(|document| &self.documents[document]) {
            if self.average == Average::Documents {
                units.extend(classes.iter().filter(|counts| counts.gold > 0));
                continue;
            }
            units.resize(units.len().max(classes.len()), Confusion::default());
            for (sum, counts) in units.iter_mut().zip(classes) {
                sum.correct += counts.correct;
                sum.predicted += counts.predicted;
                sum.gold += counts.gold;
            }
        }
        units.retain(|counts| counts.predicted + counts.gold > 0);
        [Confusion::precision, Confusion::recall, Confusion::f1].map(|score| {
            units.iter().map(score).fold(0.0, |sum, score| sum + score) / units.len().max(1) as f64
        })
    }
}

/// The share of resampled test sets on which a system's F1 is no higher than a baseline's: a one-sided p-value.
///
/// With one run of each it is the paired bootstrap (Koehn 2004). With runs from several seeds it is hierarchical: each
/// resample first draws one run of each. `None` unless each has a run, and all are on the same number of documents.
pub fn bootstrap(runs: &[&Tally], baselines: &[&Tally], seed: u64) -> Option<f64> {
    let count = baselines.first().and(runs.first())?.documents.len();
    if runs.iter().chain(baselines).any(|run| run.documents.len() != count) {
        return None;
    }
    Some(chance(seed, |random| {
        let [run, baseline] = [runs, baselines].map(|runs| runs[random.usize(..runs.len())]);
        let sample = Vec::from_iter((0..count).map(|_| random.usize(..count)));
        run.scores_of(sample.iter().copied())[2] <= baseline.scores_of(sample.iter().copied())[2]
    }))
}

/// The same for a score that is a mean over documents, given how much higher the system's is on each.
pub fn bootstrap_mean(gains: &[f64], seed: u64) -> f64 {
    chance(seed, |random| gains.iter().map(|_| gains[random.usize(..gains.len())]).sum::<f64>() <= 0.0)
}

fn chance(seed: u64, happens: impl Fn(&mut Rng) -> bool) -> f64 {
    let mut random = Rng::with_seed(seed);
    ((0..RESAMPLES).filter(|_| happens(&mut random)).count() + 1) as f64 / (RESAMPLES + 1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counts([correct, predicted, gold]: [usize; 3]) -> Confusion {
        Confusion { correct, predicted, gold }
    }

    /// Right on the documents of `right`, of 40.
    fn run(right: std::ops::Range<usize>) -> Tally {
        let documents = (0..40).map(|at| vec![counts([usize::from(right.contains(&at)), 1, 1])]).collect();
        Tally { average: Average::Corpus, documents }
    }

    #[test]
    fn documents_and_classes_weigh_alike_within_their_averages() {
        let documents = [[1, 1, 1], [0, 9, 9], [0, 5, 0]].map(|own| vec![counts(own)]).to_vec();
        assert_eq!(Tally { average: Average::Documents, documents: documents.clone() }.f1(), 0.5);
        assert_eq!(Tally { average: Average::Corpus, documents }.scores(), [1.0 / 15.0, 0.1, 0.08]);
        let documents = vec![[[1, 1, 1], [0, 9, 9], [0, 0, 0]].map(counts).to_vec()];
        assert_eq!(Tally { average: Average::Corpus, documents }.f1(), 0.5);
    }

    #[test]
    fn a_gain_is_significant_only_if_it_holds_across_documents_and_seeds() {
        let p = |runs: &[&Tally], baseline: &Tally| bootstrap(runs, &[baseline], 1).unwrap();
        // It fails to lead only if none of its six extra documents is drawn: (34 / 40)^40.
        assert!((p(&[&run(0..26)], &run(0..20)) - 0.0015).abs() < 0.001);
        assert!(p(&[&run(14..40)], &run(0..20)) > 0.1);
        assert!((p(&[&run(0..36), &run(0..18)], &run(0..20)) - 0.5).abs() < 0.02);
        assert!((bootstrap_mean(&[[1.0; 6].as_slice(), &[0.0; 34]].concat(), 1) - 0.0015).abs() < 0.001);
        assert_eq!(bootstrap(&[], &[&run(0..1)], 1), None);
    }
}
