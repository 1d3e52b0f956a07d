#![doc = include_str!("../README.md")]

#[cfg(target_endian = "big")]
compile_error!("stored arrays are little-endian");

mod array;
mod derived;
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
pub use bytemuck;
pub use derived::delete_abandoned;
pub use embedder::{EmbedError, Embedder, TextRole};
pub use error::{Error, Result};
pub use file::{Format, SectionReader, SectionWriter, Stored, checksum, fingerprint, write_atomically};
pub use ids::{ConceptId, Occurrence, Places};
pub use ndarray;
pub use progress::{Cancelled, Progress, Silent, Stage};
pub use ragged::{Ragged, RaggedBuilder, Strings};
