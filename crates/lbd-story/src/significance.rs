//! How likely a chain's cliques are to arise by chance.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use fastrand::Rng;

use crate::clique::{combinations, for_each_clique};
use crate::successors::Rows;
use crate::{InvertedIndex, Rules};

const DRAWS: usize = 50_000;
/// Drawing stops at this many cliques, when the estimate is good to about 5%.
const ENOUGH: usize = 400;

/// The p-values of junctions and of chains. None is ever zero.
///
/// A junction's is the chance that k − 1 documents, drawn from all that share a term with it, form a clique with it.
/// The chance that all are its neighbours is exact. The chance that those are near each other is counted, or
/// estimated by up to 50,000 draws where there are more choices than that. The paper draws from the whole pool,
/// and so cannot tell apart p-values below 1 / 50,000.
pub struct Significance<'a> {
    index: &'a InvertedIndex,
    rows: Rows<'a>,
    size: usize,
    seed: u64,
    known: Vec<OnceLock<f64>>,
}

impl<'a> Significance<'a> {
    /// Prepares to test the chains that were found under `rules`.
    pub fn new(index: &'a InvertedIndex, rules: Rules, seed: u64) -> Self {
        let count = index.documents().len();
        let (rows, size) = (Rows::new(index, count, rules.theta), rules.clique.saturating_sub(1));
        Self { index, rows, size, seed, known: vec![OnceLock::new(); count] }
    }

    /// The product of its junctions' p-values. Each step has one junction, the document that it leaves.
    pub fn of_chain(&self, documents: &[u32]) -> f64 {
        documents
            .array_windows()
            .map(|&[from, _]| self.of_junction(from))
            .product::<f64>()
            .max(f64::MIN_POSITIVE)
    }

    /// The p-value of the clique at `document`.
    pub fn of_junction(&self, document: u32) -> f64 {
        *self.known[document as usize].get_or_init(|| {
            let neighbours = Vec::from_iter(self.rows.of(document).iter().map(|found| found.document));
            let cliques = self.cliques_among(neighbours, Rng::with_seed(self.seed ^ u64::from(document)));
            (cliques.max(1.0) / combinations(self.index.pool(document), self.size)).min(1.0)
        })
    }

    fn cliques_among(&self, mut neighbours: Vec<u32>, mut random: Rng) -> f64 {
        let is_near = |one, other| self.rows.joins(one, other);
        let (choices, mut cliques, mut draws) = (combinations(neighbours.len(), self.size), 0, 0);
        if self.size == 1 || choices <= DRAWS as f64 {
            _ = for_each_clique(&neighbours, self.size, &is_near, &mut |_| {
                cliques += 1;
                ControlFlow::<()>::Continue(())
            });
            return cliques as f64;
        }
        while draws < DRAWS && cliques < ENOUGH {
            draws += 1;
            cliques += usize::from((0..self.size).all(|at| {
                let drawn = random.usize(at..neighbours.len());
                neighbours.swap(at, drawn);
                neighbours[..at].iter().all(|&earlier| is_near(earlier, neighbours[at]))
            }));
        }
        choices * (cliques + 1) as f64 / (draws + 1) as f64
    }
}
