//! Nearest vectors by the dot product, which at unit length is the cosine.

mod exact;
mod graph;
mod quantized;

pub use exact::ExactIndex;
pub use graph::{GraphIndex, GraphParams};

/// A vector that was found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbour {
    /// Its position among the vectors.
    pub index: u32,
    /// Its dot product with the query.
    pub score: f32,
}

/// Which vectors may be found, by their positions.
pub type Filter<'a> = &'a dyn Fn(u32) -> bool;

/// Finds the vectors that are nearest to a query.
pub trait VectorIndex: Send + Sync {
    /// The `count` nearest of those that pass `filter`: the best first, and ties by position.
    fn nearest(
        &self,
        query: &[f32],
        count: usize,
        filter: Option<Filter<'_>>,
    ) -> crate::Result<Vec<Neighbour>>;
}
