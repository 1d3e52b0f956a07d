//! Reading and writing the files that researchers have.
//!
//! [`Files`] is the [`Source`](crate::Source) of papers in files, folders and archives, each recognised
//! by its content. [`write_papers`] goes the other way. [`input`], [`xml`] and [`rows`] are the layers
//! under the readers, for reading other kinds of file in the same manner.

mod anthology;
mod columns;
mod date;
mod draft;
mod emitter;
mod export;
mod files;
pub mod input;
mod json;
mod list;
mod pubmed;
mod recognize;
pub mod rows;
mod table;
mod text_reader;
pub mod xml;

pub use date::DateOrder;
pub use export::{ExportFormat, write_papers, write_table};
pub use files::{Files, ReadOptions, read_bytes};
pub use list::read_list;
