#![doc = include_str!("../README.md")]

mod charm;
mod clique;
mod clusters;
mod cohesion;
mod counts;
mod dispersion;
mod documents;
mod filter;
mod index;
mod lattice;
mod pairs;
mod preparation;
mod region;
mod search;
mod significance;
mod steps;
mod successors;
mod teller;
mod telling;
mod threshold;

pub use clusters::Clusters;
pub use cohesion::{Cohesion, Storyline};
pub use counts::TermCounts;
pub use dispersion::Dispersion;
pub use documents::{Documents, Weight};
pub use filter::{ContextOverlap, Sentence, Sentences, StoryFilter, Verdict};
pub use index::InvertedIndex;
pub use lattice::{Lattice, LatticeParams};
pub use lbd_core as core;
pub use lbd_corpus as corpus;
pub use pairs::distant_pairs;
pub use preparation::{is_review, stem_of, words};
pub use search::{Chain, Rules, Search};
pub use significance::Significance;
pub use successors::{Neighbour, Successors};
pub use teller::Storyteller;
pub use telling::{Story, StoryParams, Telling};

/// Why no search was made.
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
    /// A number is past the last document.
    #[error("there is no document {document}")]
    UnknownDocument {
        /// The number.
        document: u32,
    },
    /// The caller stopped the work.
    #[error(transparent)]
    Cancelled(#[from] lbd_core::Cancelled),
}

/// The result of a search.
pub type Result<T, E = Error> = std::result::Result<T, E>;
