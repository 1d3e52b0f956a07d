/// Why sentences cannot be scored, or a scorer cannot be trained.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is nothing to learn from, or to score against.
    #[error(
        "no paper {purpose} has both text and citances, which are sentences of other papers that cite it; they come from \
         full texts in the corpus, or from a file's records"
    )]
    NoCitances {
        /// Which papers.
        purpose: &'static str,
    },
    /// The caller's own scorer gave something that makes no sense.
    #[error("the scorer {scorer:?} must give one finite score from 0 up for each sentence")]
    UnsoundScores {
        /// Its name.
        scorer: String,
    },
    /// A model cannot be had, run or trained.
    #[cfg(feature = "neural")]
    #[error(transparent)]
    Neural(#[from] lbd_nn::Error),
    /// The caller stopped the work.
    #[error(transparent)]
    Cancelled(#[from] lbd_core::Cancelled),
    /// The caller's own [`SentenceScorer`](crate::review::SentenceScorer) failed.
    #[error(transparent)]
    Scorer(Box<dyn std::error::Error + Send + Sync>),
}

/// The result of scoring sentences, or of training a scorer.
pub type Result<T, E = Error> = std::result::Result<T, E>;
