#![doc = include_str!("../README.md")]

mod annotation;
mod citations;
mod column;
mod error;
#[cfg(feature = "formats")]
pub mod formats;
mod heading;
mod merge;
mod normalize;
#[cfg(feature = "online")]
pub mod online;
mod paper;
mod scheme;
mod source;
mod store;
pub mod text;

pub use annotation::{Annotation, Relation};
pub use citations::{Outlines, References, resolve_citations};
pub use column::Column;
pub use error::{Error, Problem, Result};
pub use heading::QUALIFIERS;
pub use lbd_core as core;
pub use paper::{AbstractPart, Citation, Field, Paper, Section};
pub use scheme::Scheme;
pub use source::{Record, Sink, Skip, Source};
pub use store::{Attachment, Batch, DERIVED, Hidden, Place, Report, Scope, Selection, Snapshot, Transaction};
