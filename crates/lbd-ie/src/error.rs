use std::path::PathBuf;

/// Why a model for extraction cannot be trained, read or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The papers lack the labels that the work needs.
    #[error("no paper {purpose} has {labels}")]
    Unlabelled {
        /// Which papers.
        purpose: &'static str,
        /// What they lack.
        labels: &'static str,
    },
    /// The labels make no sense, or are too much for one model.
    #[error("these labels cannot be used: {reason}")]
    Labels {
        /// Why not.
        reason: String,
    },
    /// A folder holds no model that can be used.
    #[error("{} is not a usable model: {reason}", path.display())]
    Model {
        /// The folder, or the name of a shipped model.
        path: PathBuf,
        /// What is wrong.
        reason: String,
    },
    /// An adapter is given another encoder than its own.
    #[error("{model} was trained on the encoder {base}, and fits no other; train one for {given}")]
    OtherEncoder {
        /// The model's name.
        model: String,
        /// Its own encoder.
        base: String,
        /// The one that was given.
        given: String,
    },
    /// A trained model would be written over.
    #[error("{} already holds a model; name another folder, or delete that one", path.display())]
    Occupied {
        /// The folder.
        path: PathBuf,
    },
    /// An encoder cannot be had, run or trained.
    #[cfg(feature = "neural")]
    #[error(transparent)]
    Neural(#[from] lbd_nn::Error),
    /// A file cannot be read or written.
    #[error(transparent)]
    File(#[from] lbd_core::Error),
    /// The caller stopped the work.
    #[error(transparent)]
    Cancelled(#[from] lbd_core::Cancelled),
    /// The caller's own [`Extractor`](crate::extraction::Extractor) failed.
    #[error(transparent)]
    Extractor(Box<dyn std::error::Error + Send + Sync>),
}

/// The result of training, reading or running a model for extraction.
pub type Result<T, E = Error> = std::result::Result<T, E>;
