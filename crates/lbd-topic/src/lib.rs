#![doc = include_str!("../README.md")]

mod metrics;
mod model;
mod params;
mod pass;
mod poly_multi;
mod sampler;
mod walk;

pub use lbd_core as core;
pub use metrics::{Metric, Metrics, TopicPlace};
pub use model::Lda;
pub use params::LdaParams;
pub use poly_multi::PolyMulti;

/// Topics as distributions over words.
pub trait TopicModel {
    /// How many topics there are.
    fn topics(&self) -> usize;
    /// The words of a topic with their shares of it, the largest first. An empty topic has none.
    fn words(&self, topic: usize) -> Vec<(u32, f32)>;
}

/// Why topics cannot be fitted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range.
    #[error("{name} must be {range}")]
    Parameter {
        /// The setting.
        name: &'static str,
        /// What it may be.
        range: &'static str,
    },
    /// The documents are empty.
    #[error("there are no words to find topics in")]
    NoWords,
    /// The caller stopped the work.
    #[error(transparent)]
    Cancelled(#[from] lbd_core::Cancelled),
}

/// The result of fitting.
pub type Result<T, E = Error> = std::result::Result<T, E>;
