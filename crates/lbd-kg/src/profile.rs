//! Everything that is found with one subject, and the links that lead on from it.

use lbd_core::ConceptId;
use lbd_eval::benjamini_hochberg;
use rayon::prelude::*;

use crate::bridge::{Leg, Span, Tally, independence};
use crate::{Bridge, Cooccurrence, PaperSet, Subject};

/// Enrichment cannot be tested for a subject in more than this share of the papers, or among fewer.
const TESTABLE_SHARE: f64 = 0.5;
const TESTABLE_PAPERS: u32 = 100;
/// How many bridges a thread follows at a time. Fixed, so that sums do not depend on the threads.
const BRIDGES_PER_TASK: usize = 16;

/// A subject A, with how often each concept is found in its papers.
#[derive(Clone, Debug)]
pub struct Profile<'g> {
    graph: &'g Cooccurrence,
    subject: Subject,
    tallies: Vec<Tally>,
}

impl<'g> Profile<'g> {
    pub(crate) fn new(graph: &'g Cooccurrence, subject: Subject) -> Self {
        let mut tallies = vec![Tally::default(); graph.concepts()];
        tally(graph, &subject, &subject.papers, |concept, paper| tallies[concept.index()] += paper);
        Self { graph, subject, tallies }
    }

    /// A.
    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    /// How many papers hold both A and `concept`.
    pub fn direct(&self, concept: ConceptId) -> u32 {
        self.tallies[concept.index()].papers
    }

    /// The concepts that could lead on from A, because they are also in other papers, the most closely
    /// tied first.
    pub fn neighbours(&self) -> Vec<ConceptId> {
        let leads_on = |&concept: &ConceptId| {
            self.can_bridge(concept) && self.graph.count(concept) > self.direct(concept)
        };
        let tie = |concept| {
            (concept, self.graph.quality(concept) * self.span(concept, Leg::default()).strength(0).sqrt())
        };
        ranked((0..self.tallies.len() as u32).map(ConceptId).filter(leads_on).map(tie).collect())
    }

    /// The concepts that `bridges` reach outside A's papers, the best first. It is a quick estimate of
    /// their [pooled scores](crate::pooled_score), at the cost of one pass over the bridges' papers.
    pub fn reach(&self, bridges: &[ConceptId]) -> Vec<ConceptId> {
        let follow = |bridges: &[ConceptId]| {
            let (mut squares, mut tallies) =
                (vec![0.0f32; self.tallies.len()], SparseTallies::new(self.tallies.len()));
            for &bridge in bridges {
                let subject = self.graph.subject(&[bridge]);
                tally(self.graph, &subject, &(&subject.papers - &self.subject.papers), |concept, paper| {
                    tallies.add(concept, paper)
                });
                for (concept, shared) in tallies.drain().filter(|(concept, _)| *concept != bridge) {
                    let far_leg = Leg { shared, subject_papers: self.graph.count(concept) };
                    squares[concept.index()] +=
                        self.span(bridge, far_leg).score(self.graph.quality(bridge)).powi(2);
                }
            }
            squares
        };
        let partial: Vec<Vec<f32>> = bridges.par_chunks(BRIDGES_PER_TASK).map(follow).collect();
        let score = |concept: ConceptId| {
            self.graph.quality(concept)
                * independence(self.graph.count(concept))
                * partial.iter().map(|squares| squares[concept.index()]).sum::<f32>().sqrt()
        };
        ranked(
            (0..self.tallies.len() as u32)
                .map(|concept| (ConceptId(concept), score(ConceptId(concept))))
                .filter(|(_, score)| *score > 0.0)
                .collect(),
        )
    }

    /// Every bridge from A to `other`, the best first.
    pub fn bridges(&self, other: &Subject) -> Vec<Bridge> {
        let bridge = |(concept, span): (ConceptId, Span)| {
            let [with_a, with_c] = span.legs.map(|leg| leg.shared.papers);
            Bridge { concept, score: span.score(self.graph.quality(concept)), with_a, with_c }
        };
        let mut bridges: Vec<Bridge> = self.spans(other).into_iter().map(bridge).collect();
        bridges.sort_by(|one, other| other.score.total_cmp(&one.score));
        bridges
    }

    /// For every bridge to `other`, in the order of their ids, the false discovery rate at which both its
    /// legs are more than chance. `None` where the corpus is too small, or either subject fills it.
    pub fn q_values(&self, other: &Subject) -> Option<Vec<(ConceptId, f64)>> {
        let largest = self.subject.papers.len().max(other.papers.len());
        let is_testable = self.graph.total() >= TESTABLE_PAPERS
            && largest as f64 <= TESTABLE_SHARE * f64::from(self.graph.total());
        is_testable.then(|| {
            let (concepts, p_values): (Vec<_>, Vec<_>) =
                self.spans(other).into_iter().map(|(concept, span)| (concept, span.p_value())).unzip();
            concepts.into_iter().zip(benjamini_hochberg(&p_values)).collect()
        })
    }

    fn can_bridge(&self, concept: ConceptId) -> bool {
        self.direct(concept) > 0
            && self.graph.quality(concept) > 0.0
            && self.subject.concepts.binary_search(&concept).is_err()
    }

    fn span(&self, bridge: ConceptId, far_leg: Leg) -> Span {
        let near_leg =
            Leg { shared: self.tallies[bridge.index()], subject_papers: self.subject.papers.len() as u32 };
        Span { legs: [near_leg, far_leg], bridge_papers: self.graph.count(bridge), total: self.graph.total() }
    }

    /// A paper that holds both subjects would make a bridge of everything in it, so it is left out.
    fn spans(&self, other: &Subject) -> Vec<(ConceptId, Span)> {
        let (both, only_other) = (&self.subject.papers & &other.papers, &other.papers - &self.subject.papers);
        let tallies_in = |subject: &Subject, papers: &PaperSet| {
            let mut tallies = foldhash::HashMap::<ConceptId, Tally>::default();
            tally(self.graph, subject, papers, |concept, paper| {
                if self.direct(concept) > 0 {
                    *tallies.entry(concept).or_default() += paper;
                }
            });
            tallies
        };
        let in_both = tallies_in(&self.subject, &both);
        let span = |(concept, shared): (ConceptId, Tally)| {
            let mut span = self.span(concept, Leg { shared, subject_papers: only_other.len() as u32 });
            let left_out = in_both.get(&concept).copied().unwrap_or_default();
            let near = span.legs[0];
            span.legs[0] = Leg {
                shared: near.shared - left_out,
                subject_papers: near.subject_papers - both.len() as u32,
            };
            (span.bridge_papers, span.total) =
                (span.bridge_papers - left_out.papers, span.total.saturating_sub(both.len() as u32));
            let is_bridge = span.legs[0].shared.papers > 0
                && self.can_bridge(concept)
                && other.concepts.binary_search(&concept).is_err();
            is_bridge.then_some((concept, span))
        };
        let mut spans: Vec<_> = tallies_in(other, &only_other).into_iter().filter_map(span).collect();
        spans.sort_unstable_by_key(|(concept, _)| *concept);
        spans
    }
}

/// Passes each concept of each of `papers` to `add`, with how closely that paper ties it to `subject`.
fn tally(graph: &Cooccurrence, subject: &Subject, papers: &PaperSet, mut add: impl FnMut(ConceptId, Tally)) {
    for row in papers.iter().map(|paper| graph.occurrences(paper)) {
        let places = subject.places(row);
        row.iter().for_each(|found| add(found.concept, Tally::of(places, found.places)));
    }
}

/// The best first, and ties by id.
fn ranked(mut scored: Vec<(ConceptId, f32)>) -> Vec<ConceptId> {
    scored.sort_unstable_by(|one, other| other.1.total_cmp(&one.1).then(one.0.cmp(&other.0)));
    scored.into_iter().map(|(concept, _)| concept).collect()
}

/// A tally for every concept, which is emptied at the cost of only those that were touched.
struct SparseTallies {
    tallies: Vec<Tally>,
    touched: Vec<ConceptId>,
}

impl SparseTallies {
    fn new(concepts: usize) -> Self {
        Self { tallies: vec![Tally::default(); concepts], touched: Vec::new() }
    }

    #[inline]
    fn add(&mut self, concept: ConceptId, paper: Tally) {
        let tally = &mut self.tallies[concept.index()];
        if tally.papers == 0 {
            self.touched.push(concept);
        }
        *tally += paper;
    }

    fn drain(&mut self) -> impl Iterator<Item = (ConceptId, Tally)> {
        self.touched.drain(..).map(|concept| (concept, std::mem::take(&mut self.tallies[concept.index()])))
    }
}
