//! Ranking concepts by the cosine of their vectors with the problem's.

#[cfg(feature = "neural")]
mod train;

use std::sync::Arc;

use lbd_core::Embedder;

use super::vectors::cosines;
use super::{Brief, Neighbours};
use crate::Result;

/// An encoder that puts a problem near its answer.
#[derive(Clone)]
pub struct DualEncoder {
    /// What people call it.
    pub name: String,
    /// Problems are its queries, and concepts its documents.
    pub embedder: Arc<dyn Embedder>,
    /// What it reads beside the problem.
    pub neighbours: Option<Neighbours>,
}

impl DualEncoder {
    /// Any embedder, as it is.
    pub fn untrained(embedder: Arc<dyn Embedder>) -> Self {
        Self { name: "untrained encoder".into(), embedder, neighbours: None }
    }

    /// The cosine of each of `concepts` with the problem.
    pub fn scores(&self, brief: &Brief<'_>, concepts: &[&str]) -> Result<Vec<f32>> {
        cosines(&*self.embedder, &brief.query(self.neighbours)?.0, concepts, brief.library.progress)
    }
}
