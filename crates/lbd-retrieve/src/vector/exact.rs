//! Search by looking at every vector.

use lbd_core::Array;
use lbd_core::vector::{dot, vectorized};

use super::{Filter, Neighbour, VectorIndex};
use crate::{Error, Result};

/// Vectors that are searched in full. Up to a few thousand, that is as fast as any index.
#[derive(Clone, Debug)]
pub struct ExactIndex {
    values: Array<f32>,
    pub(super) dimensions: usize,
}
lbd_core::stored!(ExactIndex { values; dimensions });

impl ExactIndex {
    /// `values` holds the vectors end to end.
    pub fn new(values: impl Into<Array<f32>>, dimensions: usize) -> Result<Self> {
        let values = values.into();
        if dimensions == 0
            || !values.len().is_multiple_of(dimensions)
            || !values.iter().all(|value| value.is_finite())
        {
            return Err(Error::Vector { dimensions });
        }
        Ok(Self { values, dimensions })
    }

    /// Every vector, in order.
    pub fn vectors(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(self.dimensions)
    }

    #[inline(always)]
    pub(super) fn vector(&self, index: u32) -> &[f32] {
        &self.values[index as usize * self.dimensions..][..self.dimensions]
    }

    pub(super) fn check(&self, query: &[f32]) -> Result<()> {
        let is_sound = query.len() == self.dimensions && dot(query, query).is_finite();
        is_sound.ok_or(Error::Vector { dimensions: self.dimensions })
    }

    pub(super) fn best_of(
        &self,
        query: &[f32],
        count: usize,
        among: impl Iterator<Item = u32>,
    ) -> Vec<Neighbour> {
        let mut found = Vec::with_capacity(among.size_hint().0);
        vectorized(
            #[inline(always)]
            || {
                for index in among {
                    found.push(Neighbour { index, score: dot(query, self.vector(index)) + 0.0 });
                }
            },
        );
        let order = |one: &Neighbour, other: &Neighbour| {
            other.score.total_cmp(&one.score).then(one.index.cmp(&other.index))
        };
        if count < found.len() {
            found.select_nth_unstable_by(count, order);
            found = found[..count].to_vec();
        }
        found.sort_unstable_by(order);
        found
    }
}

impl VectorIndex for ExactIndex {
    fn nearest(&self, query: &[f32], count: usize, filter: Option<Filter<'_>>) -> Result<Vec<Neighbour>> {
        self.check(query)?;
        let among =
            (0..self.vectors().len() as u32).filter(|&index| filter.is_none_or(|passes| passes(index)));
        Ok(self.best_of(query, count, among))
    }
}
