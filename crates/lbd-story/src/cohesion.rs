//! The filter on sentences, which also chooses them.

use crate::{Sentence, Sentences, StoryFilter, Verdict};

/// What a step scores where its sentences share nothing. Any path without such a step beats every path with one.
const GAP: f32 = -1000.0;
/// What a step counts for where its sentences share only what the step before shared, or both name one end.
const STALL: f32 = 0.3;

/// Keeps a story only if one sentence from each document can be chosen so that each shares a concept with the next.
///
/// Of such paths it takes the one with the greatest product of Jaccard coefficients. We depart from the paper in
/// weighing the concepts, in multiplying by each sentence's [clarity](Sentence::clarity), and in preferring
/// steps that bring in a new concept. The first and the last
/// sentence name the story's ends, if any does.
#[derive(Clone, Copy)]
pub struct Cohesion<'a> {
    /// The text of the documents.
    pub sentences: &'a dyn Sentences,
    /// Added to the weight of each union, so that two sentences with one slight concept are no perfect match.
    pub damping: f32,
}

/// One sentence from each document of a chain.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Storyline {
    /// The position of each among its document's sentences.
    pub sentences: Vec<usize>,
    /// For each step, the weighted Jaccard coefficient of its two sentences' concepts.
    pub overlaps: Vec<f32>,
}

fn weight_in(sentence: &Sentence, concept: u32) -> f32 {
    sentence.concepts.iter().find(|(other, _)| *other == concept).map_or(0.0, |(_, weight)| *weight)
}

/// A choice of sentences for the first few documents.
#[derive(Clone, Default)]
struct Path<'a> {
    /// The sum of the logs of its factors.
    score: f32,
    sentences: Vec<(usize, &'a Sentence)>,
    overlaps: Vec<f32>,
}

fn best<'a>(paths: impl Iterator<Item = Path<'a>>) -> Option<Path<'a>> {
    paths.min_by(|one, other| other.score.total_cmp(&one.score))
}

impl<'a> Cohesion<'a> {
    /// The best path through the sentences, even if it has gaps. `None` if a document has no sentence.
    pub fn storyline(&self, documents: &[u32]) -> Option<Storyline> {
        let Path { sentences, overlaps, .. } = self.best_path(documents)?;
        Some(Storyline { sentences: sentences.iter().map(|(at, _)| *at).collect(), overlaps })
    }

    fn best_path(&self, documents: &[u32]) -> Option<Path<'a>> {
        let mut paths = vec![Path::default()];
        for (position, &document) in documents.iter().enumerate() {
            let (text, end) = (
                self.sentences.of(document),
                [0, documents.len() - 1].iter().position(|&end| end == position),
            );
            let end = end.filter(|&end| text.iter().any(|sentence| sentence.names_ends[end]));
            let fit = text
                .iter()
                .enumerate()
                .filter(|(_, sentence)| end.is_none_or(|end| sentence.names_ends[end]));
            paths = fit
                .filter_map(|next| best(paths.iter().map(|path| self.extended(path.clone(), next))))
                .collect();
        }
        best(paths.into_iter())
    }

    fn extended(&self, mut path: Path<'a>, (at, next): (usize, &'a Sentence)) -> Path<'a> {
        if let [earlier @ .., (_, last)] = &path.sentences[..] {
            let shared = || {
                last.concepts.iter().map(|&(concept, weight)| (concept, weight.min(weight_in(next, concept))))
            };
            let weight: f32 = shared().map(|(_, weight)| weight).sum();
            let all: f32 = last.concepts.iter().chain(&next.concepts).map(|(_, weight)| weight).sum();
            let overlap = if weight > 0.0 { weight / (all - weight + self.damping) } else { 0.0 };
            let repeats = earlier.last().is_some_and(|(_, before)| {
                shared().all(|(concept, weight)| weight == 0.0 || weight_in(before, concept) > 0.0)
            });
            let stalls = repeats || (0..2).any(|end| last.names_ends[end] && next.names_ends[end]);
            path.score += (overlap * if stalls { STALL } else { 1.0 }).ln().max(GAP);
            path.overlaps.push(overlap);
        }
        path.score += next.clarity.ln();
        path.sentences.push((at, next));
        path
    }
}

impl StoryFilter for Cohesion<'_> {
    fn name(&self) -> &str {
        "cohesion"
    }

    /// The merit is the log of the path's product for each step, plus half the log of its weakest overlap.
    fn judge(&self, documents: &[u32]) -> Verdict {
        let Some(Path { score, overlaps, .. }) = self.best_path(documents) else {
            let empty = documents.iter().position(|&document| self.sentences.of(document).is_empty());
            return Verdict::Broken { step: empty.unwrap_or(0).saturating_sub(1) };
        };
        let merit = score / overlaps.len() as f32 + overlaps.iter().copied().fold(1.0, f32::min).ln() / 2.0;
        overlaps
            .iter()
            .position(|&overlap| overlap == 0.0)
            .map_or(Verdict::Passed { merit }, |step| Verdict::Broken { step })
    }
}
