#![doc = include_str!("../README.md")]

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
pub use lbd_core as core;
pub use lbd_corpus as corpus;
#[cfg(feature = "neural")]
pub use lbd_eval as eval;
#[cfg(feature = "neural")]
pub use lbd_nn as nn;
pub use roles::{NaiveBayes, Role, RoleClassifier, labelled_sentences};
pub use tokens::{Passage, Tokens, passages};
pub use vocabulary::{Entry, Vocabulary};
pub use wording::Wording;
