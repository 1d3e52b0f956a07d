/// Why ideas cannot be made, sentences cannot be scored, or a model cannot be trained.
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
    /// There are no instances to learn from, or to score against.
    #[error(
        "there is no instance {purpose}; one needs a dated abstract with a background sentence, and a later sentence that \
         relates two concepts"
    )]
    NoInstances {
        /// Which instances.
        purpose: &'static str,
    },
    /// The address of a chat server makes no sense. It is not repeated, since it may hold a secret.
    #[error(
        "a chat server's address must start with http:// or https:// and have no query, as in http://localhost:8080/v1"
    )]
    Address,
    /// A chat server has no model, or several.
    #[error("name the model to use; the chat server offers {}", some_of(offered))]
    WhichModel {
        /// Their names.
        offered: Vec<String>,
    },
    /// A chat model said nothing that can be used.
    #[error("the chat model gave no usable reply: {reason}")]
    NoReply {
        /// What was wrong with the last.
        reason: &'static str,
    },
    /// A chat server read only part of a prompt.
    #[error("the chat server cut the prompt to {tokens} tokens; give its model a context of 4,096 or more")]
    PromptCut {
        /// How many it read.
        tokens: usize,
    },
    /// A chat server cannot be reached, or refuses.
    #[cfg(feature = "online")]
    #[error(transparent)]
    Server(#[from] lbd_core::http::Error),
    /// The embedder failed.
    #[error(transparent)]
    Embedder(lbd_core::EmbedError),
    /// A search among vectors failed.
    #[error(transparent)]
    Search(#[from] lbd_retrieve::Error),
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
    /// The caller's own [`Generator`](crate::ideas::Generator) or [`Predictor`](crate::ideas::Predictor) failed.
    #[error(transparent)]
    Generator(Box<dyn std::error::Error + Send + Sync>),
}

fn some_of(names: &[String]) -> String {
    const SHOWN: usize = 20;
    match names.len() {
        0 => "none".into(),
        count if count > SHOWN => format!("{} and {} more", names[..SHOWN].join(", "), count - SHOWN),
        _ => names.join(", "),
    }
}

/// The result of making ideas, scoring sentences, or training a model.
pub type Result<T, E = Error> = std::result::Result<T, E>;
