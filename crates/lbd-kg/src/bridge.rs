//! How much one concept B says about a link between A and C.
//!
//! Each leg of a bridge, from a subject X to B, has the strength
//!
//! ```text
//! leg(X) = closeness-weighted papers with both × surprise × support / √(papers(X) · papers(B))
//! ```
//!
//! which is a cosine, so that a concept gains nothing by being everywhere. *Surprise* is the share of
//! those papers beyond what B's rate outside both literatures explains, and *support*, n / (n + 1),
//! discounts a leg that rests on one paper. The bridge scores `quality(B) · √(leg(A) · leg(C))`.
//!
//! SKiM instead keeps the B that pass a hypergeometric test. We report that test and never filter by
//! it: where A fills most of the corpus, nothing can be enriched on its side.

use std::ops::{AddAssign, Sub};

use lbd_core::{ConceptId, Places};
use lbd_eval::ln_hypergeometric_tail;

/// The rate outside two literatures is pulled towards zero as if by this many more papers, so that it
/// counts for nothing in a corpus that holds little else.
const OUTSIDE_PRIOR: f32 = 300.0;
/// Even an unsurprising leg is ranked, not cut.
const LEAST_SURPRISE: f32 = 0.05;
/// How many bridges a link's score draws on.
const POOLED: usize = 20;
/// An end with this many papers keeps half its score.
const HALF_TRUSTED_PAPERS: f32 = 4.0;

/// A concept that is found with each of two subjects, in papers that do not hold the other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bridge {
    /// The concept.
    pub concept: ConceptId,
    /// From 0 to 1.
    pub score: f32,
    /// Papers that hold it and A.
    pub with_a: u32,
    /// Papers that hold it and C.
    pub with_c: u32,
}

/// The score of a link from the scores of its bridges, the best first, and the papers of each end.
///
/// Each bridge counts for less than the one before, so that a few strong ones outweigh a crowd of weak
/// ones. An end with few papers is discounted, since its bridges all come from those same papers.
pub fn pooled_score(scores: impl IntoIterator<Item = f32>, papers: [u32; 2]) -> f32 {
    let ranked = scores.into_iter().take(POOLED).zip(1u8..);
    independence(papers[0])
        * independence(papers[1])
        * ranked.fold(0.0, |sum, (score, rank)| sum + score / f32::from(rank).sqrt())
}

pub(crate) fn independence(papers: u32) -> f32 {
    papers as f32 / (papers as f32 + HALF_TRUSTED_PAPERS)
}

/// The papers that hold two things. Whole numbers, so that sums do not depend on their order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tally {
    pub papers: u32,
    closeness: u32,
}

impl Tally {
    const CLOSEST: u32 = 16;

    /// One paper. It counts most if a sentence holds both, least if both are named in passing, and a
    /// quarter as much if the concept is only a part of longer names.
    #[inline]
    pub fn of(subject: Places, concept: Places) -> Self {
        let apart = 1 + u32::from(subject.is_prominent()) + u32::from(concept.is_prominent());
        let quarters = if subject.meets(concept) { 4 } else { apart };
        Self { papers: 1, closeness: quarters * if concept.contains(Places::WITHIN_NAMES) { 1 } else { 4 } }
    }
}

impl AddAssign for Tally {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = Self { papers: self.papers + other.papers, closeness: self.closeness + other.closeness };
    }
}

impl Sub for Tally {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { papers: self.papers - other.papers, closeness: self.closeness - other.closeness }
    }
}

/// One side of a bridge.
#[derive(Clone, Copy, Default)]
pub(crate) struct Leg {
    pub shared: Tally,
    /// The papers of the subject at its far end.
    pub subject_papers: u32,
}

/// The counts behind a bridge, without the papers that hold both subjects.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub legs: [Leg; 2],
    pub bridge_papers: u32,
    pub total: u32,
}

impl Span {
    pub fn strength(&self, side: usize) -> f32 {
        let [a, c] = self.legs;
        let outside = self.total.saturating_sub(a.subject_papers + c.subject_papers);
        let outside_rate = self.bridge_papers.saturating_sub(a.shared.papers + c.shared.papers) as f32
            / (outside as f32 + OUTSIDE_PRIOR);
        let Leg { shared, subject_papers } = self.legs[side];
        let (papers, subject_papers) = (shared.papers as f32, subject_papers as f32);
        let surprise = (1.0 - outside_rate * subject_papers / papers).max(LEAST_SURPRISE);
        let weight = shared.closeness as f32 / Tally::CLOSEST as f32;
        weight * surprise * papers / (papers + 1.0) / (subject_papers * self.bridge_papers as f32).sqrt()
    }

    pub fn score(&self, quality: f32) -> f32 {
        quality * (self.strength(0) * self.strength(1)).sqrt()
    }

    /// The larger of the two legs' p-values: a bridge needs both to be more than chance.
    pub fn p_value(&self) -> f64 {
        let ln_p = |leg: Leg| {
            ln_hypergeometric_tail(
                self.total.into(),
                leg.subject_papers.into(),
                self.bridge_papers.into(),
                leg.shared.papers.into(),
            )
        };
        ln_p(self.legs[0]).max(ln_p(self.legs[1])).exp().max(f64::MIN_POSITIVE)
    }
}
