//! The concepts of scientific papers, with no model: one table made from the papers' own headings,
//! from [vocabularies](Vocabulary), and from phrases and [abbreviations](find_abbreviations) in the text.
//!
//! ```
//! use lbd_corpus::Paper;
//! use lbd_ie::Concepts;
//!
//! let papers = [
//!     "Eicosapentaenoic acid (EPA) and platelet aggregation",
//!     "Effects of EPA on platelet aggregation",
//!     "Platelet aggregation in migraine",
//! ]
//! .map(Paper::titled);
//! let (concepts, _occurrences) = Concepts::of_papers(&papers, &[]);
//!
//! let epa = concepts.find("epa").unwrap();
//! assert_eq!((concepts.name(epa), concepts.papers(epa)), ("eicosapentaenoic acid", 2));
//! ```
//!
//! The `formats` feature, on by default, adds the readers of vocabulary files and of [`labelled`] sets. `neural` adds
//! the trained models that make an [`extraction`] of each paper: its entities, relations, sentence roles and results.

mod abbreviation;
mod concepts;
mod discipline;
mod english;
mod error;
pub mod extraction;
mod kind;
pub mod labelled;
mod matcher;
#[cfg(feature = "neural")]
pub mod neural;
mod phrases;
mod roles;
mod texts;
mod tokens;
mod vocabulary;
mod word;
mod wording;

pub use abbreviation::{Abbreviation, find_abbreviations};
pub use concepts::{Concepts, Form, Mention, name_key};
pub use discipline::Discipline;
pub use english::{is_dangling, is_everyday_word, is_negated, specificity};
pub use error::{Error, Result};
pub use kind::{Kind, Kinds, UnknownKind};
pub use roles::{NaiveBayes, Role, RoleClassifier, labelled_sentences};
pub use tokens::{Passage, Tokens, passages};
pub use vocabulary::{Entry, Vocabulary};
pub use wording::Wording;
