//! Judging the scorers on the future: what did they know, before a cut, of the links that came after it?

mod future;
mod precision;

use lbd_core::fingerprint;
use lbd_corpus::Paper;
use lbd_eval::{Panel, Roc, roc_svg};

use lbd_kg::Trial;
use serde::Serialize;

use self::future::Items;
pub use self::precision::Precision;
use crate::hypothesis::with_full_text;
use crate::{Error, Extent, Literature, Note, Result, Scorer};

/// With fewer, the bootstrap understates the uncertainty.
const FEW_LINKS: usize = 30;

/// The settings of [`Literature::validate`].
#[derive(Clone, Debug)]
pub struct ValidateParams {
    /// How many new links to draw. As many random and as many matched pairs are set against them.
    pub links: usize,
    /// How many of them go to the scorers that fit topics for each pair.
    pub topic_links: usize,
    /// Whether only the indexers' headings are paired, and only headings link them.
    pub headings: bool,
    /// The caller's own new links, in place of those that the later papers make.
    pub pairs: Option<Vec<[String; 2]>>,
    /// How often the earlier papers are halved. Each half lies within the one before.
    pub halvings: u32,
    /// Which of their text the scorers see.
    pub text: TextUse,
    /// The scorers to judge.
    pub scorers: Vec<Scorer>,
    /// For how many start concepts `discover` is judged.
    pub starts: usize,
}

impl Default for ValidateParams {
    fn default() -> Self {
        Self {
            links: 2000,
            topic_links: 300,
            headings: false,
            pairs: None,
            halvings: 0,
            text: TextUse::Abstracts,
            scorers: Scorer::all(),
            starts: 50,
        }
    }
}

/// Which text of the earlier papers is used. The pairs always come from titles, abstracts and headings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextUse {
    /// Titles, abstracts and headings.
    Abstracts,
    /// The full text too.
    Full,
    /// The full text for the skip-gram vectors, and abstracts for all else.
    FullForVectors,
}

/// The answer to [`Literature::validate`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Validation {
    /// The first year of the future.
    pub cut: i32,
    /// How many papers the scorers saw.
    pub past_papers: usize,
    /// How many came from the cut on.
    pub future_papers: usize,
    /// How many new links were drawn.
    pub links: usize,
    /// How each scorer did.
    pub scorers: Vec<Judged>,
    /// How `discover` did, if any start concept had candidates.
    pub discover: Option<Precision>,
    /// What a reader must know.
    pub notes: Vec<Note>,
    /// All the papers, before and after the cut.
    pub corpus: Extent,
}

/// How well one scorer put new links above pairs that were never linked.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Judged {
    /// The scorer.
    pub name: Scorer,
    /// How many of the new links it scored.
    pub links: usize,
    /// The ROC AUC against random pairs.
    pub auc: Option<f64>,
    /// Its 95% bootstrap interval.
    pub interval: Option<[f64; 2]>,
    /// The ROC AUC against pairs that are matched on frequency. Only this shows that a scorer knows the pair.
    pub auc_matched: Option<f64>,
    /// Its 95% bootstrap interval.
    pub interval_matched: Option<[f64; 2]>,
    /// Up to 201 points of each of its ROC curves, against random and against matched pairs.
    pub curves: [Option<Vec<[f64; 2]>>; 2],
}

fn thinned(curve: Vec<[f64; 2]>) -> Vec<[f64; 2]> {
    const STEPS: usize = 200;
    let (inner, last) = curve.split_at(curve.len().saturating_sub(1));
    inner.iter().step_by(inner.len().div_ceil(STEPS).max(1)).chain(last).copied().collect()
}

impl Validation {
    /// The ROC curves, as an SVG document.
    pub fn svg(&self) -> String {
        let panel = |(side, against): (usize, &str)| {
            let curve = |judged: &Judged| {
                Some((
                    format!("{} ({:.2})", judged.name, [judged.auc, judged.auc_matched][side]?),
                    judged.curves[side].clone()?,
                ))
            };
            Panel {
                title: format!("Links from {} on, against {against} pairs", self.cut),
                curves: self.scorers.iter().filter_map(curve).collect(),
            }
        };
        roc_svg(&[(0, "random"), (1, "frequency-matched")].map(panel))
    }
}

impl Literature {
    /// Sets the pairs that were first linked in `cut` or later against pairs that never were. The scorers see, and
    /// are fitted on, only the papers before `cut`.
    pub fn validate(&self, cut: i32, params: &ValidateParams) -> Result<Validation> {
        let years = self.years()?;
        let count =
            |is_future: bool| years.iter().flatten().filter(|&&year| (year >= cut) == is_future).count();
        let (past_papers, future_papers) = (count(false), count(true));
        if past_papers == 0 || (future_papers == 0 && params.pairs.is_none()) {
            return Err(Error::NoNewLinks { cut, past_papers, future_papers });
        }
        let past = self.clone().until((cut - 1).min(self.scope.until.unwrap_or(i32::MAX)));
        let concepts = Items::of_concepts(self, &past, cut, params.pairs.as_deref())?;
        let headings =
            (params.headings && params.pairs.is_none()).then(|| Items::of_headings(self, cut)).transpose()?;
        let items = headings.as_ref().unwrap_or(&concepts);
        let trial = items.trial(params.links, self.seed);
        if trial.linked.is_empty() || trial.random.is_empty() {
            return Err(if params.pairs.is_some() {
                Error::NoUsablePairs
            } else {
                Error::NoNewLinks { cut, past_papers, future_papers }
            });
        }
        let seen = past.varied(params)?;
        let (slow, quick): (Vec<Scorer>, Vec<Scorer>) =
            params.scorers.iter().partition(|scorer| scorer.needs_topics());
        let mut scorers = seen.judge(items, &trial, &quick, params.links)?;
        scorers.extend(seen.judge(items, &trial, &slow, params.topic_links)?);
        let given = params.pairs.as_ref().map_or(0, Vec::len);
        let notes = [
            (!seen.forecast()?.is_fitted).then_some(Note::FixedWeights),
            (trial.linked.len() < given.min(params.links))
                .then(|| Note::DroppedPairs(given - trial.linked.len())),
            (trial.linked.len() < FEW_LINKS).then_some(Note::FewLinks(trial.linked.len())),
            scorers
                .iter()
                .any(|judged| judged.name == Scorer::PolyMulti && judged.auc.is_none())
                .then_some(Note::NoPolynomial),
            self.retraction_note()?,
        ];
        Ok(Validation {
            cut,
            past_papers: seen.selection()?.places.len(),
            future_papers,
            links: trial.linked.len(),
            scorers,
            discover: Precision::measure(
                &seen,
                &past,
                &concepts.history,
                if params.pairs.is_some() { 0 } else { params.starts },
            )?,
            notes: notes.into_iter().flatten().collect(),
            corpus: self.extent()?,
        })
    }

    /// These papers, halved or with their full text. Such a corpus is built in memory.
    fn varied(&self, params: &ValidateParams) -> Result<Self> {
        let mut varied = self.clone();
        if params.halvings > 0 || params.text == TextUse::Full {
            let is_kept = |paper: &Paper| {
                fingerprint(format!("{} {}", self.seed, paper.id).as_bytes()).trailing_zeros()
                    >= params.halvings
            };
            let papers = self
                .papers()?
                .filter(|paper| paper.as_ref().map_or(true, is_kept))
                .collect::<Result<Vec<_>>>()?;
            let papers = papers
                .into_iter()
                .map(|paper| if params.text == TextUse::Full { with_full_text(paper) } else { paper });

            varied = Self::from_papers(papers)?.with_progress(self.progress.clone()).with_seed(self.seed);
            varied.includes_retracted = self.includes_retracted;
            varied = self.vocabularies()?.into_iter().fold(varied, Self::with_vocabulary);
        }
        Ok(if params.text == TextUse::FullForVectors { varied.with_full_text_vectors() } else { varied })
    }

    /// Judges `scorers` on the first `links` pairs of each side.
    fn judge(&self, items: &Items, trial: &Trial, scorers: &[Scorer], links: usize) -> Result<Vec<Judged>> {
        if scorers.is_empty() || links == 0 {
            return Ok(Vec::new());
        }
        let (linked, random) =
            (&trial.linked[..links.min(trial.linked.len())], &trial.random[..links.min(trial.random.len())]);
        let (has_match, matched): (Vec<usize>, Vec<[u32; 2]>) = trial
            .matched
            .iter()
            .take(links)
            .enumerate()
            .filter_map(|(at, pair)| Some((at, (*pair)?)))
            .unzip();
        let names: Vec<[&str; 2]> = [linked, random, &matched]
            .concat()
            .iter()
            .map(|pair| pair.map(|item| items.name(item)))
            .collect();
        let scores = self.score_pairs(&self.resolve_pairs(&names)?, scorers)?;
        let judged = |(column, &name): (usize, &Scorer)| {
            // A pair that has no score counts as middling, so that all scorers face the same pairs.
            let mut known: Vec<f32> = scores.iter().filter_map(|row| row[column]).collect();
            known.sort_unstable_by(f32::total_cmp);
            let median = known.get(known.len() / 2).copied();
            let of = |rows: &mut dyn Iterator<Item = usize>| {
                Vec::from_iter(rows.filter_map(|row| scores[row][column].or(median)))
            };
            let (first_matched, positives) = (linked.len() + random.len(), of(&mut (0..linked.len())));
            let rocs = [
                Roc::new(&positives, &of(&mut (linked.len()..first_matched))),
                Roc::new(&of(&mut has_match.iter().copied()), &of(&mut (first_matched..scores.len()))),
            ];
            let [auc, auc_matched] = rocs.each_ref().map(|roc| roc.as_ref().map(Roc::auc));
            let [interval, interval_matched] =
                rocs.each_ref().map(|roc| roc.as_ref().map(|roc| roc.interval(self.seed)));
            Judged {
                name,
                links: scores[..linked.len()].iter().filter(|row| row[column].is_some()).count(),
                auc,
                interval,
                auc_matched,
                interval_matched,
                curves: rocs.map(|roc| roc.map(|roc| thinned(roc.curve()))),
            }
        };
        Ok(scorers.iter().enumerate().map(judged).collect())
    }
}
