//! The filter on sentences, which also chooses them.

use crate::{Sentence, Sentences, StoryFilter, Verdict};

/// What a step scores where its sentences share nothing. Any path without such a step beats every path with one.
const GAP: f32 = -1000.0;

/// Keeps a story only if one sentence from each document can be chosen so that each shares a concept with the next.
///
/// Of such paths it takes the one with the greatest product of Jaccard coefficients. We depart from the paper in
/// weighing the concepts, and in multiplying by each sentence's [clarity](Sentence::clarity). The first and the last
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

impl Cohesion<'_> {
    fn jaccard(&self, one: &Sentence, other: &Sentence) -> f32 {
        let is_shared = |(concept, _): &&(u32, f32)| other.concepts.iter().any(|(other, _)| other == concept);
        let shared: f32 = one.concepts.iter().filter(is_shared).map(|(_, weight)| weight).sum();
        let all: f32 = one.concepts.iter().chain(&other.concepts).map(|(_, weight)| weight).sum();
        if shared > 0.0 { shared / (all - shared + self.damping) } else { 0.0 }
    }

    /// The best path through the sentences, even if it has gaps. `None` if a document has no sentence.
    pub fn storyline(&self, documents: &[u32]) -> Option<Storyline> {
        let texts = Vec::from_iter(documents.iter().map(|&document| self.sentences.of(document)));
        let mut paths: Vec<(f32, Vec<usize>)> = Vec::new();
        let best = |one: &(f32, _), other: &(f32, _)| other.0.total_cmp(&one.0);
        for (position, text) in texts.iter().enumerate() {
            let end = [0, texts.len() - 1].iter().position(|&end| end == position);
            let end = end.filter(|&end| text.iter().any(|sentence| sentence.names_ends[end]));
            let extend = |(at, sentence): (usize, &Sentence)| {
                let joined = paths.iter().map(|(score, path)| {
                    (
                        score
                            + self.jaccard(&texts[position - 1][path[position - 1]], sentence).ln().max(GAP),
                        &path[..],
                    )
                });
                let (score, path) = joined.min_by(|one, other| other.0.total_cmp(&one.0)).unwrap_or_default();
                (score + sentence.clarity.ln(), [path, &[at]].concat())
            };
            let fit = text
                .iter()
                .enumerate()
                .filter(|(_, sentence)| end.is_none_or(|end| sentence.names_ends[end]));
            paths = Some(Vec::from_iter(fit.map(extend))).filter(|paths| !paths.is_empty())?;
        }
        let (_, sentences) = paths.into_iter().min_by(best)?;
        let chosen = Vec::from_iter(texts.iter().zip(&sentences).map(|(text, &at)| &text[at]));
        Some(Storyline {
            overlaps: chosen.array_windows().map(|[one, other]| self.jaccard(one, other)).collect(),
            sentences,
        })
    }
}

impl StoryFilter for Cohesion<'_> {
    fn name(&self) -> &str {
        "cohesion"
    }

    /// The merit is the log of the weakest overlap, plus the mean log of overlap and clarity.
    fn judge(&self, documents: &[u32]) -> Verdict {
        let Some(Storyline { sentences, overlaps }) = self.storyline(documents) else {
            let empty = documents.iter().position(|&document| self.sentences.of(document).is_empty());
            return Verdict::Broken { step: empty.unwrap_or(0).saturating_sub(1) };
        };
        if let Some(step) = overlaps.iter().position(|&overlap| overlap == 0.0) {
            return Verdict::Broken { step };
        }
        let clarities =
            documents.iter().zip(sentences).map(|(&document, at)| self.sentences.of(document)[at].clarity);
        let mean =
            clarities.chain(overlaps.iter().copied()).map(f32::ln).sum::<f32>() / documents.len() as f32;
        Verdict::Passed { merit: overlaps.into_iter().fold(1.0, f32::min).ln() + mean }
    }
}
