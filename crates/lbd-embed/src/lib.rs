#![doc = include_str!("../README.md")]

mod deep_walk;
#[cfg(feature = "neural")]
mod dual;
mod projection;
#[cfg(feature = "neural")]
mod sentence;
mod skip_gram;
mod subwords;
mod tf_idf;
mod vectors;

pub use deep_walk::DeepWalkParams;
#[cfg(feature = "neural")]
pub use dual::{DualParams, Pair, Pairs};
pub use lbd_core as core;
pub use lbd_core::{Embedder, TextRole};
#[cfg(feature = "neural")]
pub use lbd_nn as nn;
pub use ndarray;
pub use projection::Projection;
#[cfg(feature = "neural")]
pub use sentence::SentenceEncoder;
pub use skip_gram::SkipGramParams;
pub use tf_idf::TfIdf;
pub use vectors::Vectors;

/// What can go wrong in training, reading or writing vectors.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range.
    #[error("{name} must be positive")]
    Parameter {
        /// The setting.
        name: &'static str,
    },
    /// A text holds a number that is no word.
    #[error("a text holds word {word}, and there are only {words} words")]
    UnknownWord {
        /// The number.
        word: u32,
        /// How many words were given.
        words: usize,
    },
    /// A file of vectors is not in the text format.
    #[error("line {line} of the vectors: {reason}")]
    Syntax {
        /// Counted from 1.
        line: usize,
        /// What is wrong.
        reason: &'static str,
    },
    /// A file cannot be read or written.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The caller stopped the work.
    #[error(transparent)]
    Cancelled(#[from] lbd_core::Cancelled),
}

/// The result of training, reading or writing vectors.
pub type Result<T, E = Error> = std::result::Result<T, E>;
