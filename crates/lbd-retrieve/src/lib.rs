#![doc = include_str!("../README.md")]

mod analyzer;
mod directory;
mod index;
mod inspiration;
mod query;
mod ranking;
mod shard;
mod snippet;
mod vector;

pub use index::KeywordIndex;
pub use inspiration::{Horizon, Inspirations, Origin, Precedent};
pub use lbd_core as core;
pub use lbd_corpus as corpus;
pub use query::Query;
pub use ranking::{Found, Hit, blend};
pub use roaring;
pub use shard::Shard;
pub use snippet::{Highlighter, Snippet};
pub use vector::{ExactIndex, Filter, GraphIndex, GraphParams, Neighbour, VectorIndex};

/// What can go wrong in a search.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The search engine failed.
    #[error("the search index failed")]
    Engine(#[source] Box<dyn std::error::Error + Send + Sync>),
    /// A vector has the wrong length, or a value that is not finite.
    #[error("a vector must have {dimensions} finite values, and at least one")]
    Vector {
        /// The length that the index has.
        dimensions: usize,
    },
    /// The caller stopped the work.
    #[error(transparent)]
    Cancelled(#[from] lbd_core::Cancelled),
}

impl Error {
    fn engine(cause: tantivy::TantivyError) -> Self {
        Self::Engine(Box::new(cause))
    }
}

/// The result of indexing or searching.
pub type Result<T, E = Error> = std::result::Result<T, E>;
