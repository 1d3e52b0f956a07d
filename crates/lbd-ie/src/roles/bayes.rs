//! Roles from position and cue words, with no model.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

use lbd_corpus::text::{lemma, terms};

use super::{Role, RoleClassifier};
use crate::english::Class;

const BINS: usize = 10;
const CUES: usize = 1000;
const LEAST_SENTENCES: u32 = 10;
/// Cues come in packs, so each counts for less than the position does.
const CUE_WEIGHT: f32 = 0.5;

/// How many sentences of each role have a feature.
type Counts = [u32; 5];

/// A naive Bayes classifier over the tenth of the abstract in which a sentence stands, and the cues that it holds
/// (Hossain et al. 2012). The paper picks 14 cues by hand. Ours are the 1,000 everyday words and pairs of them that
/// say most about the role.
///
/// It prints as its table of counts.
#[derive(Clone, Debug, PartialEq)]
pub struct NaiveBayes {
    /// A position is written "@0" to "@9".
    counts: BTreeMap<String, Counts>,
    sentences: Counts,
}

fn position(index: usize, sentences: usize) -> String {
    format!("@{}", index * BINS / sentences)
}

/// Words that are particular to a field are no cues, so that the table serves any field.
fn cues(sentence: &str) -> Vec<String> {
    let cue = |word: String| match Class::of(&word) {
        Class::Content => None,
        Class::Number => Some("#".to_owned()),
        _ => Some(word),
    };
    let words = Vec::from_iter(terms(sentence).map(|term| cue(lemma(&term.text.to_lowercase()))));
    let pairs = words
        .array_windows()
        .filter_map(|[one, other]| Some(format!("{} {}", one.as_ref()?, other.as_ref()?)));
    let mut cues = Vec::from_iter(pairs.chain(words.iter().flatten().cloned()));
    cues.sort_unstable();
    cues.dedup();
    cues
}

impl NaiveBayes {
    /// Trained on the labels of structured abstracts in PubMed, and on CSAbstruct (labelled by Cohan et al. 2019).
    pub fn shipped() -> &'static Self {
        static SHIPPED: LazyLock<NaiveBayes> = LazyLock::new(|| {
            let row = |line: &str| {
                let mut cells = line.split('\t');
                let feature = cells.next()?.to_owned();
                Some((
                    feature,
                    Counts::try_from(Vec::from_iter(cells.filter_map(|cell| cell.parse().ok()))).ok()?,
                ))
            };
            NaiveBayes::new(include_str!("counts.tsv").lines().filter_map(row).collect())
        });
        &SHIPPED
    }

    fn new(counts: BTreeMap<String, Counts>) -> Self {
        let positions = || counts.iter().filter(|(feature, _)| feature.starts_with('@'));
        Self {
            sentences: std::array::from_fn(|role| positions().map(|(_, counts)| counts[role]).sum()),
            counts,
        }
    }

    /// Learns from abstracts, each as its sentences and their roles.
    pub fn fit(abstracts: &[Vec<(impl AsRef<str>, Role)>]) -> Self {
        let mut counts = BTreeMap::<String, Counts>::new();
        for sentences in abstracts {
            for (index, (sentence, role)) in sentences.iter().enumerate() {
                let features = cues(sentence.as_ref()).into_iter().chain([position(index, sentences.len())]);
                features.for_each(|feature| counts.entry(feature).or_default()[*role as usize] += 1);
            }
        }
        let Self { counts, sentences } = Self::new(counts);
        let (positions, mut cues): (Vec<_>, Vec<_>) =
            counts.into_iter().partition(|(feature, _)| feature.starts_with('@'));
        // Pearson's χ², which needs no logarithm and so ranks alike on every machine.
        let surprise = |counts: &Counts| {
            let rate = f64::from(counts.iter().sum::<u32>()) / f64::from(sentences.iter().sum::<u32>());
            let expected = sentences.map(|all| (f64::from(all) * rate).max(1.0));
            counts
                .iter()
                .zip(expected)
                .map(|(&seen, expected)| (f64::from(seen) - expected).powi(2) / expected)
                .sum::<f64>()
        };
        cues.retain(|(_, counts)| counts.iter().sum::<u32>() >= LEAST_SENTENCES);
        cues.sort_by(|one, other| surprise(&other.1).total_cmp(&surprise(&one.1)));
        Self::new(cues.into_iter().take(CUES).chain(positions).collect())
    }

    /// For each role, the log of the share of its sentences that have `feature`, drawn a little towards the share of all.
    fn log_rates(&self, feature: &str) -> [f32; 5] {
        const PRIOR: f32 = 100.0;
        let Some(counts) = self.counts.get(feature) else { return [0.0; 5] };
        let overall = counts.iter().sum::<u32>() as f32 / self.sentences.iter().sum::<u32>() as f32;
        std::array::from_fn(|role| {
            ((counts[role] as f32 + PRIOR * overall) / (self.sentences[role] as f32 + PRIOR)).ln()
        })
    }
}

impl RoleClassifier for NaiveBayes {
    fn classify(&self, sentences: &[&str]) -> Vec<[f32; 5]> {
        let classify = |(index, sentence): (usize, &&str)| {
            let mut logs = self.sentences.map(|count| (count as f32).ln_1p());
            let cues = cues(sentence).into_iter().map(|cue| (cue, CUE_WEIGHT));
            for (feature, weight) in cues.chain([(position(index, sentences.len()), 1.0)]) {
                logs.iter_mut().zip(self.log_rates(&feature)).for_each(|(log, rate)| *log += weight * rate);
            }
            let odds = logs.map(|log| (log - logs[Role::likeliest(&logs) as usize]).exp());
            odds.map(|odd| odd / odds.iter().sum::<f32>())
        };
        sentences.iter().enumerate().map(classify).collect()
    }
}

impl fmt::Display for NaiveBayes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "feature\tbackground\tobjective\tmethod\tresult\tother")?;
        self.counts.iter().try_for_each(|(feature, counts)| {
            writeln!(f, "{feature}\t{}", counts.map(|count| count.to_string()).join("\t"))
        })
    }
}
