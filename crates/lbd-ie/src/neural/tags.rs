//! Mentions as IOBES tags under a CRF. Tag 0 is outside, and each type then has begin, inside, end and single.

use std::cmp::Reverse;

use lbd_corpus::Paper;
use lbd_nn::candle::Tensor;
use lbd_nn::{Crf, Linear, Result, Weights};

use super::layers::{group_means, linear};
use super::layout::{Layout, Phrase};
use super::mend::mend;
use crate::extraction::names::group;
use crate::labelled::Labelled;

const BEGIN: usize = 0;
const INSIDE: usize = 1;
const END: usize = 2;
const SINGLE: usize = 3;
pub(super) const MOST_KINDS: usize = (Crf::MAX_TAGS - 1) / 4;

pub(super) struct Tags {
    own: Linear,
    usual: Linear,
    crf: Crf,
}

pub(super) fn count(kinds: usize) -> usize {
    1 + 4 * kinds
}

/// The type and the place in its mention.
fn parts(tag: usize) -> Option<(usize, usize)> {
    tag.checked_sub(1).map(|tag| (tag / 4, tag % 4))
}

fn may_follow(last: Option<usize>, next: Option<usize>) -> bool {
    let left_open = last.and_then(parts).filter(|(_, place)| [BEGIN, INSIDE].contains(place));
    let going_on = next.and_then(parts).filter(|(_, place)| [INSIDE, END].contains(place));
    left_open.map(|(kind, _)| kind) == going_on.map(|(kind, _)| kind)
}

/// A paper's labelled mentions as words, in the order of the text, and the number of each among the labelled ones.
pub(super) fn gold_phrases(
    labelled: &Labelled,
    layout: &Layout,
    kinds: &[String],
) -> (Vec<Phrase>, Vec<usize>) {
    let mentions = labelled.mentions.iter().flatten().zip(0..);
    let mut found = Vec::from_iter(mentions.filter_map(|((span, kind), number)| {
        Some((layout.phrase(*span, kinds.iter().position(|known| known == kind)?)?, number))
    }));
    found.sort_by_key(|(phrase, _)| phrase.words.start);
    found.into_iter().unzip()
}

/// For each word, the tags that are right. Of nested mentions the longest counts. A type that was not marked may lie
/// wherever no other does.
pub(super) fn allowed(labelled: &Labelled, layout: &Layout, kinds: &[String]) -> Vec<u128> {
    let is_unmarked = |&kind: &usize| labelled.only.as_ref().is_some_and(|only| !only.contains(&kinds[kind]));
    let outside = (0..kinds.len()).filter(is_unmarked).fold(1, |tags, kind| tags | 0b1111 << count(kind));
    let (mut allowed, mut phrases) =
        (vec![outside; layout.words.len()], gold_phrases(labelled, layout, kinds).0);
    phrases.sort_by_key(|phrase| Reverse(phrase.words.len()));
    for Phrase { words, kind, .. } in phrases {
        let (own, tag) = (&mut allowed[words], |place: usize| 1u128 << (count(kind) + place));
        if own.iter().all(|&tags| tags == outside) {
            own.fill(tag(INSIDE));
            own[own.len() - 1] = tag(END);
            own[0] = tag(if own.len() == 1 { SINGLE } else { BEGIN });
        }
    }
    allowed
}

impl Tags {
    pub fn new(weights: &Weights, width: usize, kinds: usize) -> Result<Self> {
        Ok(Self {
            own: linear(weights, "tags.own", width, count(kinds))?,
            usual: linear(weights, "tags.usual", width, count(kinds))?,
            crf: Crf::new(weights, "head.tags", count(kinds), may_follow)?,
        })
    }

    /// From each word's state, and from the mean state of that word throughout the paper.
    pub fn scores(&self, paper: &Paper, layout: &Layout, states: &Tensor) -> Result<Tensor> {
        let spellings = group(layout.words.iter().map(|word| word.text(paper)));
        Ok((self.own.forward(states)? + group_means(&self.usual.forward(states)?, &spellings)?)?)
    }

    /// For each word, on average.
    pub fn loss(&self, scores: &Tensor, layout: &Layout, allowed: &[u128]) -> Result<Tensor> {
        Ok((self.crf.loss(scores, &layout.lengths(), allowed)? / allowed.len() as f64)?)
    }

    /// A mention is as sure as its least sure tag, and is kept from `least` on.
    pub fn find(&self, paper: &Paper, layout: &Layout, scores: &Tensor, least: f32) -> Result<Vec<Phrase>> {
        let (mut phrases, mut start, mut confidence) = (Vec::new(), 0, 1.0f32);
        for (word, (tag, chance)) in self.crf.decode(scores, &layout.lengths())?.into_iter().enumerate() {
            let Some((kind, place)) = parts(tag) else { continue };
            (start, confidence) = if [BEGIN, SINGLE].contains(&place) {
                (word, chance)
            } else {
                (start, confidence.min(chance))
            };
            if [END, SINGLE].contains(&place) && confidence >= least {
                phrases.push(Phrase {
                    words: start..word + 1,
                    sentence: layout.sentence_of(word),
                    kind,
                    confidence,
                });
            }
        }
        Ok(mend(paper, layout, phrases))
    }
}
