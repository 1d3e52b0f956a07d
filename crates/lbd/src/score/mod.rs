//! Scoring lists of pairs.

pub(crate) mod forecast;
mod scorer;

use lbd_core::{ConceptId, Stage};
use lbd_kg::LinkScorer;
use lbd_topic::Metrics;
use rayon::prelude::*;
use serde::Serialize;

use self::forecast::{LEAST_QUALITY, Point};
pub use self::scorer::{Scorer, UnknownScorer};
use crate::connect::Start;
use crate::subject::Resolved;
use crate::{Extent, Literature, Note, Result};

/// How many pairs a percentile is taken among, at the most and at the least.
const COMPARED: usize = 100;
const LEAST_COMPARED: usize = 10;

/// The answer to [`Literature::score`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Scores {
    /// What gave the scores.
    pub scorer: Scorer,
    /// In the order in which they were given.
    pub pairs: Vec<ScoredPair>,
    /// What a reader must know.
    pub notes: Vec<Note>,
    /// The papers that it rests on.
    pub corpus: Extent,
}

/// A pair and its score.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ScoredPair {
    /// As it was given.
    pub a: String,
    /// Likewise.
    pub c: String,
    /// `None` if either is unknown, if they are the same, or if the scorer has nothing to go on.
    pub score: Option<f32>,
    /// How many papers already hold both.
    pub direct: u32,
}

/// Pairs of names, with each name resolved once.
pub(crate) struct Pairs<'a> {
    names: Vec<&'a str>,
    subjects: Vec<Option<Resolved>>,
    pairs: Vec<[usize; 2]>,
}

impl Pairs<'_> {
    fn ends(&self, pair: [usize; 2]) -> Option<[&Resolved; 2]> {
        let [a, c] = [self.subjects[pair[0]].as_ref()?, self.subjects[pair[1]].as_ref()?];
        (!a.is_same(c)).then_some([a, c])
    }
}

impl Literature {
    /// Scores each pair. Names are read as in [`connect`](Self::connect).
    pub fn score(&self, pairs: &[[impl AsRef<str>; 2]], scorer: Scorer) -> Result<Scores> {
        let resolved = self.resolve_pairs(pairs)?;
        let scores = self.score_pairs(&resolved, &[scorer])?;
        let scored = |(&pair, scores): (&[usize; 2], Vec<Option<f32>>)| ScoredPair {
            a: resolved.names[pair[0]].to_owned(),
            c: resolved.names[pair[1]].to_owned(),
            score: scores[0],
            direct: resolved
                .ends(pair)
                .map_or(0, |[a, c]| a.subject.papers.intersection_len(&c.subject.papers) as u32),
        };
        let pairs: Vec<ScoredPair> = resolved.pairs.iter().zip(scores).map(scored).collect();
        let unknown = resolved
            .names
            .iter()
            .zip(&resolved.subjects)
            .filter(|(name, subject)| subject.is_none() && !name.is_empty());
        let unknown: Vec<String> = unknown.map(|(name, _)| name.to_string()).collect();
        let is_known = |pair: &[usize; 2]| pair.iter().all(|&name| resolved.subjects[name].is_some());
        let unscored = resolved
            .pairs
            .iter()
            .zip(&pairs)
            .filter(|(pair, scored)| is_known(pair) && scored.score.is_none())
            .count();
        let notes = [
            (!unknown.is_empty()).then_some(Note::Unknown(unknown)),
            match scorer == Scorer::PolyMulti && self.polynomial()?.is_none() {
                true => Some(Note::NoPolynomial),
                false => (unscored > 0).then_some(Note::Unscored(unscored)),
            },
            (scorer == Scorer::Default && !self.forecast()?.is_fitted).then_some(Note::FixedWeights),
            self.retraction_note()?,
        ];
        Ok(Scores { scorer, pairs, notes: notes.into_iter().flatten().collect(), corpus: self.extent()? })
    }

    /// Scores each pair by the caller's own `scorer`. A pair with an unknown name, or with one subject twice, has no score.
    pub fn score_with(
        &self,
        pairs: &[[impl AsRef<str>; 2]],
        scorer: &dyn LinkScorer,
    ) -> Result<Vec<Option<f32>>> {
        let (resolved, graph) = (self.resolve_pairs(pairs)?, &self.links()?.graph);
        let score = |&pair: &[usize; 2]| {
            resolved.ends(pair).and_then(|[a, c]| scorer.score(graph, &a.subject, &c.subject))
        };
        Ok(resolved.pairs.par_iter().map(score).collect())
    }

    pub(crate) fn resolve_pairs<'a>(&self, pairs: &'a [[impl AsRef<str>; 2]]) -> Result<Pairs<'a>> {
        let mut names: Vec<&str> = pairs.as_flattened().iter().map(AsRef::as_ref).collect();
        names.sort_unstable();
        names.dedup();
        // Built here, an index is not built by every thread at once.
        let concepts = &self.links()?.concepts;
        if names.iter().any(|name| concepts.find(name).is_none()) {
            self.keywords()?;
        }
        let subjects = names.par_iter().map(|name| self.resolve_listed(name)).collect::<Result<_>>()?;
        let number = |name: &str| names.partition_point(|other| *other < name);
        Ok(Pairs {
            pairs: pairs.iter().map(|[a, c]| [number(a.as_ref()), number(c.as_ref())]).collect(),
            names,
            subjects,
        })
    }

    /// For each pair, the score by each of `scorers`.
    pub(crate) fn score_pairs(&self, pairs: &Pairs<'_>, scorers: &[Scorer]) -> Result<Vec<Vec<Option<f32>>>> {
        let (graph, forecast) = (&self.links()?.graph, self.forecast()?);
        let atlas = scorers.iter().any(|scorer| scorer.needs_vectors()).then(|| self.atlas()).transpose()?;
        let polynomial =
            scorers.contains(&Scorer::PolyMulti).then(|| self.polynomial()).transpose()?.flatten();
        let has_topics = scorers.iter().any(|scorer| scorer.needs_topics());
        let points: Vec<Option<Point>> = pairs
            .subjects
            .par_iter()
            .map(|end| Some(forecast.space.point(graph, &end.as_ref()?.subject)))
            .collect();
        let stage = Stage::begin(&*self.progress, "Scoring", pairs.pairs.len());
        let score = |&pair: &[usize; 2]| {
            stage.advance(1)?;
            let (Some(ends), Some(a), Some(c)) = (pairs.ends(pair), &points[pair[0]], &points[pair[1]])
            else {
                return Ok(vec![None; scorers.len()]);
            };
            let metrics =
                atlas.map_or(Metrics::default(), |atlas| atlas.quick_metrics(ends, has_topics, self.seed));
            let signals = || forecast.space.period.signals(&a.signature, &c.signature);
            let score = |scorer: &Scorer| match *scorer {
                Scorer::Default => Some(forecast.score(a, c)),
                Scorer::Popularity => Some(ends[0].papers() as f32 * ends[1].papers() as f32),
                Scorer::ResourceAllocation => Some(signals().resource_allocation),
                Scorer::PpmiCosine => Some(signals().ppmi_cosine),
                Scorer::Metric(metric) => metrics.score(metric),
                Scorer::PolyMulti => polynomial?.score(&metrics),
            };
            Ok(scorers.iter().map(score).collect())
        };
        pairs.pairs.par_iter().map(score).collect()
    }
}

impl Start<'_> {
    /// The default score of A with `c`, and its percentile among A's pairs with the concepts that are as common
    /// as `c`. If `c` shares no paper with A, neither do those.
    pub fn overall_score(&self, c: &Resolved) -> Result<(f32, Option<f32>)> {
        let (links, forecast) = (self.names.links, self.literature.forecast()?);
        let a = forecast.space.point(&links.graph, &self.a.subject);
        let score_with = |c: &lbd_kg::Subject| forecast.score(&a, &forecast.space.point(&links.graph, c));
        let (score, is_new) = (score_with(&c.subject), c.subject.papers.is_disjoint(&self.a.subject.papers));
        let is_comparable = |&other: &ConceptId| {
            links.concepts.quality(other) >= LEAST_QUALITY
                && links.graph.count(other) > 0
                && !(is_new && self.profile.direct(other) > 0)
                && [&self.a, c].iter().all(|end| end.subject.concepts.binary_search(&other).is_err())
        };
        let mut others: Vec<ConceptId> = links.concepts.ids().filter(is_comparable).collect();
        // Names are in order, so ties are scattered by a hash.
        others.sort_by_cached_key(|other| {
            let gap = (links.graph.count(*other) as f32 / c.papers() as f32).ln().abs();
            (gap.to_bits(), other.0.wrapping_mul(0x9e37_79b9))
        });
        others.truncate(COMPARED);
        let lower =
            others.par_iter().filter(|&&other| score_with(&links.graph.subject(&[other])) < score).count();
        Ok((score, (others.len() >= LEAST_COMPARED).then(|| 100.0 * lower as f32 / others.len() as f32)))
    }
}
