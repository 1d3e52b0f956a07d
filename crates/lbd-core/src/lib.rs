//! What several `lbd` crates need: progress reports, cancelling, and a versioned, checksummed file
//! whose arrays are used in place from a memory map.
//!
//! ```
//! use lbd_core::{Array, Format, Strings, stored};
//!
//! struct Counts {
//!     words: Strings,
//!     papers: Array<u32>,
//! }
//! stored!(Counts { words, papers });
//! const COUNTS: Format = Format::new(b"counts  ", 1);
//!
//! let counts = Counts { words: ["oil", "platelet"].into_iter().collect(), papers: vec![3, 9].into() };
//! let read: Counts = COUNTS.decode(&COUNTS.encode(&counts), "counts".as_ref())?;
//! assert_eq!((read.words.get(1), read.papers[1]), ("platelet", 9));
//! # Ok::<(), lbd_core::Error>(())
//! ```

#[cfg(target_endian = "big")]
compile_error!("stored arrays are little-endian");

mod array;
mod embedder;
mod error;
mod file;
#[cfg(feature = "online")]
pub mod http;
mod ids;
mod progress;
mod ragged;
pub mod vector;

pub use array::Array;
pub use embedder::{EmbedError, Embedder, TextRole};
pub use error::{Error, Result};
pub use file::{Format, SectionReader, SectionWriter, Stored, checksum, fingerprint, write_atomically};
pub use ids::{ConceptId, Occurrence, Places};
pub use ndarray;
pub use progress::{Cancelled, Progress, Silent, Stage};
pub use ragged::{Ragged, RaggedBuilder, Strings};
