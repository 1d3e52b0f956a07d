//! Ideas for a problem, by the contextual literature-based discovery of Wang et al. (2023).
//!
//! An [`Instance`] is a time that a paper met a [`Problem`] with a concept. A [`Library`] of them gives each new problem a
//! [`Brief`], from which a [`Predictor`] names concepts and a [`Generator`] writes sentences. [`Novelty`] then sets each
//! against the context and against earlier work.

mod bank;
mod brief;
#[cfg(feature = "online")]
mod chat;
mod dual;
mod evaluation;
mod instance;
mod library;
mod novelty;
mod problem;
mod proposals;
#[cfg(feature = "formats")]
mod records;
mod split;
#[cfg(feature = "neural")]
mod t5;
mod vectors;
mod words;

pub use brief::{Brief, Inspiration, Neighbours};
#[cfg(feature = "online")]
pub use chat::{Chat, ChatParams, Shots};
pub use dual::DualEncoder;
#[cfg(feature = "neural")]
pub use evaluation::NeuralJudge;
pub use evaluation::{Contender, Evaluation, Judge, Measure, Row, Trial};
pub use instance::{Instance, Source, Work};
pub use library::Library;
pub use novelty::{Earlier, Judged, Novelty, Verdict};
pub use problem::{Direction, Problem};
pub use proposals::Proposals;
#[cfg(feature = "formats")]
pub use records::{Record, read_instances};
pub use split::Split;
#[cfg(feature = "neural")]
pub use t5::{Search, Target, TunedT5, TunedT5Params};
pub use words::{copied, gist, is_answer, names};

use crate::Result;

/// An idea that has not been checked yet.
#[derive(Clone, Debug)]
pub struct Draft<'a> {
    /// The idea.
    pub text: String,
    /// The concept that it proposes, if it is just that.
    pub concept: Option<&'a str>,
    /// What it was made from. Only these can become its sources, so none is ever invented.
    pub inspirations: Vec<Inspiration<'a>>,
}

/// Drafts, the best first. Each is made only when it is drawn.
pub type Drafts<'a> = Box<dyn Iterator<Item = Result<Draft<'a>>> + 'a>;

/// Writes ideas as sentences.
pub trait Generator: Send + Sync {
    /// What people call it.
    fn name(&self) -> &str;

    /// Its ideas for a problem. They must come to an end.
    fn generate<'a>(&'a self, brief: &'a Brief<'a>) -> Result<Drafts<'a>>;

    /// An idea that is clearly different from `draft`, which is too like the sentences of `earlier`. `None` if it has none.
    fn revise(&self, _brief: &Brief<'_>, _draft: &str, _earlier: &[&str]) -> Result<Option<String>> {
        Ok(None)
    }

    /// The mean cross-entropy of the tokens of `sentence` as its answer, if it can tell.
    fn loss(&self, _brief: &Brief<'_>, _sentence: &str) -> Result<Option<f64>> {
        Ok(None)
    }
}

/// Names the concept that a problem asks for.
pub trait Predictor: Send + Sync {
    /// What people call it.
    fn name(&self) -> &str;

    /// Up to `count` concepts with their scores, the best first.
    fn predict(&self, brief: &Brief<'_>, count: usize) -> Result<Vec<(String, f32)>>;

    /// A score for each of `options`, if it can choose among them.
    fn choose(&self, _brief: &Brief<'_>, _options: &[&str]) -> Result<Option<Vec<f32>>> {
        Ok(None)
    }
}
