//! Approximate search along a navigable graph (Malkov and Yashunin 2018).

use hnsw_rs::prelude::{Distance, Hnsw};
use lbd_core::vector::{dot, prefetch, vectorized};
use lbd_core::{Array, Format, Progress, Stage};
use rayon::prelude::*;

use super::quantized::Quantized;
use super::{ExactIndex, Filter, Neighbour, VectorIndex};
use crate::Result;

/// A search starts from this many vectors, evenly spaced. In many dimensions they serve as well as upper layers.
const ENTRIES: usize = 32;
/// How many vectors are tried against a filter to see how much it passes.
const FILTER_SAMPLE: usize = 256;
const INSERTED_PER_STEP: usize = 1024;
const NO_LINK: u32 = u32::MAX;

/// The settings of a [`GraphIndex`].
#[derive(Clone, Debug)]
pub struct GraphParams {
    /// HNSW's M, from 2 to 128. A vector has up to twice as many links.
    pub links: usize,
    /// HNSW's efConstruction: how many candidates are kept while a vector is linked.
    pub build_breadth: usize,
    /// HNSW's ef: how many are kept in a search. More is slower and misses less.
    pub breadth: usize,
}

impl Default for GraphParams {
    fn default() -> Self {
        Self { links: 16, build_breadth: 100, breadth: 64 }
    }
}

/// An approximate index for vectors of unit length.
///
/// `hnsw_rs` builds the graph. We keep a flat copy that is used in place from a memory map, walk it with
/// one-byte vectors, and score the best exactly. A filter that passes few vectors is served by a full scan.
/// Threads race in the build, so only one thread repeats it exactly.
#[derive(Clone, Debug)]
pub struct GraphIndex {
    exact: ExactIndex,
    quantized: Quantized,
    links: Array<u32>,
    degree: usize,
    breadth: usize,
}
lbd_core::stored!(GraphIndex { exact, quantized, links; degree, breadth });

/// `hnsw_rs`'s own panics where rounding takes it below zero.
struct CosineDistance;

impl Distance<f32> for CosineDistance {
    fn eval(&self, one: &[f32], other: &[f32]) -> f32 {
        (1.0 - vectorized(
            #[inline(always)]
            || dot(one, other),
        ))
        .max(0.0)
    }
}

impl GraphParams {
    /// Links the vectors of `exact`.
    pub fn build(&self, exact: ExactIndex, progress: &dyn Progress) -> Result<GraphIndex> {
        let (count, degree) = (exact.vectors().len(), 2 * self.links.clamp(2, 128));
        let graph = Hnsw::new(degree / 2, count, 1, self.build_breadth.max(degree), CosineDistance);
        // In sorted data, a graph that grows in order has few links from one subject to another.
        let mut order = Vec::from_iter(0..count as u32);
        fastrand::Rng::with_seed(0).shuffle(&mut order);
        let stage = Stage::begin(progress, "Linking vectors", count);
        for (step, indexes) in order.chunks(INSERTED_PER_STEP).enumerate() {
            // The first vectors must all see each other.
            let least = if step == 0 { INSERTED_PER_STEP } else { 1 };
            indexes
                .par_iter()
                .with_min_len(least)
                .for_each(|&index| graph.insert_slice((exact.vector(index), index as usize)));
            stage.advance(indexes.len())?;
        }
        let mut links = vec![NO_LINK; count * degree];
        for point in graph.get_point_indexation().get_layer_iterator(0) {
            let row = &mut links[point.get_origin_id() * degree..][..degree];
            row.iter_mut()
                .zip(&point.get_neighborhood_id()[0])
                .for_each(|(link, other)| *link = other.d_id as u32);
        }
        Ok(GraphIndex {
            quantized: Quantized::of(&exact),
            exact,
            links: links.into(),
            degree,
            breadth: self.breadth,
        })
    }
}

#[derive(Clone, Copy)]
struct Candidate {
    score: i32,
    index: u32,
    is_followed: bool,
}

impl GraphIndex {
    /// The file that holds it.
    pub const FORMAT: Format = Format::new(b"graph   ", 1);

    /// The same index with another [breadth](GraphParams::breadth).
    pub fn with_breadth(self, breadth: usize) -> Self {
        Self { breadth, ..self }
    }

    #[inline(always)]
    fn links(&self, index: u32) -> &[u32] {
        &self.links[index as usize * self.degree..][..self.degree]
    }

    /// The best `breadth` vectors that a walk finds, the best first.
    #[inline(always)]
    fn walk(&self, query: &[f32], breadth: usize) -> Vec<Candidate> {
        let (query, count) = (self.quantized.query(query), self.exact.vectors().len());
        let (mut seen, mut best) =
            (vec![0u64; count.div_ceil(64)], Vec::<Candidate>::with_capacity(breadth + 1));
        let entries: Vec<u32> = (0..count as u32).step_by(count.div_ceil(ENTRIES)).collect();
        let (mut links, mut fresh, mut next) = (&entries[..], vec![0; self.degree.max(ENTRIES)], 0);
        loop {
            let mut unseen = 0;
            for &index in links.iter().take_while(|&&index| index != NO_LINK) {
                let (word, bit) = (&mut seen[index as usize / 64], 1 << (index % 64));
                fresh[unseen] = index;
                unseen += usize::from(*word & bit == 0);
                *word |= bit;
            }
            for &index in &fresh[..unseen] {
                prefetch(self.quantized.code(index));
            }
            for &index in &fresh[..unseen] {
                let score = self.quantized.score(&query, index);
                if best.len() < breadth || score > best[breadth - 1].score {
                    let at = best.partition_point(|other| other.score >= score);
                    best.insert(at, Candidate { score, index, is_followed: false });
                    best.truncate(breadth);
                    next = next.min(at);
                    prefetch(self.links(index));
                }
            }
            let Some(further) = best[next..].iter().position(|candidate| !candidate.is_followed) else {
                return best;
            };
            next += further;
            best[next].is_followed = true;
            links = self.links(best[next].index);
        }
    }
}

impl VectorIndex for GraphIndex {
    fn nearest(&self, query: &[f32], count: usize, filter: Option<Filter<'_>>) -> Result<Vec<Neighbour>> {
        self.exact.check(query)?;
        let total = self.exact.vectors().len();
        let passing = filter.map_or(1.0, |passes| {
            let mut random = fastrand::Rng::with_seed(0);
            (0..FILTER_SAMPLE.min(total)).filter(|_| passes(random.u32(..total as u32))).count() as f32
                / FILTER_SAMPLE as f32
        });
        let breadth = self.breadth.max(count).max(1) as f32 / passing;
        if breadth * self.degree as f32 / 2.0 < total as f32 * passing {
            let found = vectorized(
                #[inline(always)]
                || self.walk(query, breadth as usize),
            );
            let found = found
                .iter()
                .map(|candidate| candidate.index)
                .filter(|&index| filter.is_none_or(|passes| passes(index)));
            // Rounding moves a vector by only a few places.
            let finalists: Vec<u32> = found.take(count + count / 4 + 2).collect();
            if finalists.len() >= count {
                finalists.iter().for_each(|&index| prefetch(self.exact.vector(index)));
                return Ok(self.exact.best_of(query, count, finalists.into_iter()));
            }
        }
        self.exact.nearest(query, count, filter)
    }
}
