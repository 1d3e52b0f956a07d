//! Vectors trained on a corpus, with no model to download: [skip-gram](SkipGramParams) with subwords,
//! [tf-idf centroids](TfIdf) for papers, a [truncated SVD](Projection) for rows of PPMI, and [DeepWalk](DeepWalkParams)
//! for graphs.
//!
//! ```
//! use lbd_core::{Ragged, Silent};
//! use lbd_embed::SkipGramParams;
//!
//! let words = ["fish oil", "lowers", "viscosity"];
//! let texts: Ragged<u32> = [vec![0, 1, 2], vec![2, 0]].into_iter().collect();
//! let vectors = SkipGramParams::default().fit(&words, &texts, &Silent)?;
//! assert_eq!(vectors.find("fish oil").unwrap().len(), 100);
//! # Ok::<(), lbd_embed::Error>(())
//! ```
//!
//! The `neural` feature adds `SentenceEncoder`, an [`Embedder`] that runs a pretrained model, and `DualParams`, which
//! trains one to put queries near their answers.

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
pub use lbd_core::{Embedder, TextRole};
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
