//! Storytelling (Hossain et al. 2012, "Connecting the Dots between PubMed Abstracts"): a chain of documents from
//! one to a very different one, in which each is close to the next.
//!
//! ```
//! use lbd_story::{Documents, InvertedIndex, StoryParams, Storyteller};
//!
//! let index = InvertedIndex::new(Documents::of_texts([
//!     "Fish oil and platelets",
//!     "Platelets and vasospasm",
//!     "Vasospasm in cold fingers",
//!     "Parsing with grammars",
//! ]));
//! let telling = Storyteller::new(&index).tell(&[[0, 2]], &StoryParams::default())?;
//!
//! assert_eq!(telling.stories[0].chain.documents, [0, 1, 2]);
//! # Ok::<(), lbd_story::Error>(())
//! ```
//!
//! A [`Storyteller`] runs the whole pipeline. Its stages also work alone: [`Documents`] are weighted terms,
//! [`Successors`] find a document's neighbours, a [`Search`] finds the cheapest chain, and each [`StoryFilter`]
//! judges it. A function that takes a document's number panics if there is no such document, unless it returns a
//! [`Result`].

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
mod search;
mod significance;
mod steps;
mod successors;
mod teller;

pub use clusters::Clusters;
pub use cohesion::{Cohesion, Storyline};
pub use counts::TermCounts;
pub use dispersion::Dispersion;
pub use documents::{Documents, Weight};
pub use filter::{ContextOverlap, Sentence, Sentences, StoryFilter, Verdict};
pub use index::InvertedIndex;
pub use lattice::{Lattice, LatticeParams};
pub use pairs::distant_pairs;
pub use preparation::{is_review, stem_of, words};
pub use search::{Chain, Rules, Search};
pub use significance::Significance;
pub use successors::{Neighbour, Successors};
pub use teller::{Story, StoryParams, Storyteller, Telling};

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
