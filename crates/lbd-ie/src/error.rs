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
    /// A model cannot be had, run or trained.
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
