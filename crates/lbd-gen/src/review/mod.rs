//! One sentence for each paper, by the method of Nikiforovskaya et al. (2020): the one most like those that would cite it.

mod article;
#[cfg(feature = "neural")]
mod bertsum;
mod choice;
mod cues;
mod evaluation;
mod statement;
mod surface;
mod target;

pub use article::Article;
#[cfg(feature = "neural")]
pub use bertsum::{BertSum, BertSumParams};
pub use choice::{Said, best_citance, glosses};
pub use evaluation::{Evaluation, Measured};
pub use statement::{Purpose, Statement};
pub use surface::Surface;
pub use target::Objective;

use crate::Result;

/// Judges how well each sentence would stand for its paper in a review.
pub trait SentenceScorer: Send + Sync {
    /// What people call it.
    fn name(&self) -> &str;

    /// A score from 0 up for each of the `wanted` sentences, which are given by their numbers in the article.
    fn score(&self, article: &Article<'_>, wanted: &[usize]) -> Result<Vec<f32>>;
}
