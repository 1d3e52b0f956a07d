//! Scientific papers: reading them from exports, keeping them safely, and splitting their text.
//!
//! A [`Paper`] is plain data. A [`Transaction`] merges papers from a [`Source`] into a stored corpus,
//! and a [`Snapshot`] reads one. [`text`] finds sentences and terms.
//!
//! ```
//! use lbd_core::Silent;
//! use lbd_corpus::{Paper, Snapshot, Transaction};
//!
//! let folder = tempfile::tempdir()?;
//! let paper = Paper { doi: "10.5555/tides".into(), ..Paper::titled("Tides of the inner sea") };
//! let mut transaction = Transaction::create(folder.path())?;
//! transaction.import(vec![paper.clone(), Paper { year: Some(1984), ..paper }], &Silent)?;
//! let report = transaction.commit()?;
//! assert_eq!((report.added, report.merged), (1, 1));
//!
//! let corpus = Snapshot::open(folder.path())?;
//! let found = corpus.find("https://doi.org/10.5555/TIDES");
//! assert_eq!(corpus.paper(found[0])?.year, Some(1984));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The `formats` feature, on by default, adds the file readers and writers, and `online` the clients of
//! PubMed, Europe PMC, OpenAlex and PubTator.

mod annotation;
mod citations;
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
pub use citations::{References, resolve_citations, resolve_works};
pub use error::{Error, Problem, Result};
pub use heading::QUALIFIERS;
pub use paper::{AbstractPart, Citation, Field, Paper, Section};
pub use scheme::Scheme;
pub use source::{Record, Sink, Skip, Source};
pub use store::{Attachment, Batch, Hidden, Place, Report, Scope, Selection, Snapshot, Transaction};
