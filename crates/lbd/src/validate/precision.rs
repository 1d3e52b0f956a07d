//! How many of `discover`'s candidates came true.

use lbd_core::{ConceptId, Stage};
use lbd_kg::History;
use serde::Serialize;

use crate::{DiscoverParams, Error, Literature, Result};

/// A start concept must be in this many earlier papers, and be this good a concept.
const LEAST_PAPERS: u32 = 20;
const LEAST_QUALITY: f32 = 0.6;

/// The share of candidates that the later papers link to the start concept, as a mean over start concepts.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Precision {
    /// How many start concepts were drawn and had candidates.
    pub starts: usize,
    /// Among the first 20 candidates of `discover`.
    pub precision: f64,
    /// Among the unlinked concepts that are next to those in frequency.
    pub matched: f64,
    /// Among all unlinked concepts.
    pub random: f64,
    /// Among the 20 commonest unlinked concepts.
    pub commonest: f64,
}

impl Precision {
    /// `seen` answers, and `history` knows the concepts of `past`.
    pub(super) fn measure(
        seen: &Literature,
        past: &Literature,
        history: &History,
        starts: usize,
    ) -> Result<Option<Self>> {
        let (concepts, params) = (
            &past.links()?.concepts,
            DiscoverParams { max_direct: Some(0), bridges: 0, ..DiscoverParams::default() },
        );
        let mut all: Vec<ConceptId> = history.eligible().iter().copied().map(ConceptId).collect();
        fastrand::Rng::with_seed(past.seed).shuffle(&mut all);
        let is_start = |&concept: &ConceptId| {
            concepts.papers(concept) >= LEAST_PAPERS && concepts.quality(concept) >= LEAST_QUALITY
        };
        let drawn: Vec<ConceptId> = all.iter().copied().filter(is_start).take(starts).collect();
        all.sort_by_key(|&concept| std::cmp::Reverse(concepts.papers(concept)));
        let (stage, mut shares) = (Stage::begin(&*seen.progress, "Discovering", drawn.len()), Vec::new());
        for start in drawn {
            stage.advance(1)?;
            let found = match seen.discover(concepts.name(start), &params) {
                // A half of the corpus may not have it.
                Err(Error::UnknownConcept { .. } | Error::NoMatch { .. }) => continue,
                found => found?.candidates,
            };
            let links = |other: &ConceptId| history.links([start.0, other.0]);
            let is_open = |other: &ConceptId| links(other)[0] == 0;
            let found: Vec<ConceptId> = found
                .iter()
                .filter_map(|candidate| concepts.find(&candidate.concept))
                .filter(is_open)
                .collect();
            let open: Vec<ConceptId> =
                all.iter().copied().filter(|other| is_open(other) && !found.contains(other)).collect();
            if found.is_empty() || open.is_empty() {
                continue;
            }
            let twin = |(concept, offset): (&ConceptId, usize)| {
                let at = open.partition_point(|&other| concepts.papers(other) > concepts.papers(*concept));
                let ties = open[at..]
                    .iter()
                    .take_while(|&&other| concepts.papers(other) == concepts.papers(*concept))
                    .count();
                open[(at + offset % ties.max(1)).min(open.len() - 1)]
            };
            let twins: Vec<ConceptId> = found.iter().zip(start.index()..).map(twin).collect();
            let share = |others: &[ConceptId]| {
                others.iter().filter(|other| links(other)[1] > 0).count() as f64 / others.len() as f64
            };
            let commonest: Vec<ConceptId> = all.iter().copied().filter(is_open).take(params.top).collect();
            shares.push([share(&found), share(&twins), share(&open), share(&commonest)]);
        }
        let [precision, matched, random, commonest] =
            std::array::from_fn(|at| shares.iter().map(|share| share[at]).sum::<f64>() / shares.len() as f64);
        Ok((!shares.is_empty()).then_some(Self {
            starts: shares.len(),
            precision,
            matched,
            random,
            commonest,
        }))
    }
}
