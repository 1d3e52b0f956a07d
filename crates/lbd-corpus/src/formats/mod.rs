//! Reading and writing the files that researchers have.
//!
//! [`Files`] is the [`Source`](crate::Source) of papers in files, folders and archives, each recognised
//! by its content. [`write_papers`] goes the other way. [`input`], [`xml`] and [`rows`] are the layers
//! under the readers, for reading other kinds of file in the same manner.

mod anthology;
mod bibtex;
mod bioc;
mod cells;
mod columns;
mod date;
mod draft;
mod emitter;
mod export;
mod files;
pub mod input;
mod jats;
pub(crate) mod json;
mod list;
mod lists;
mod markup;
mod pairs;
#[cfg(feature = "parquet")]
mod parquet;
mod plain;
mod pubmed;
mod pubtator;
mod recognize;
mod reference;
pub mod rows;
mod selection;
mod table;
mod tagged;
mod text_reader;
mod unpack;
mod workbook;
pub mod xml;

pub use bibtex::latex::escape as escape_latex;
pub use cells::read_cells;
pub use date::DateOrder;
#[cfg(feature = "online")]
pub(crate) use date::this_year;
pub use export::{CitationKeys, ExportFormat, TableFormat, write_papers, write_table};
pub use files::{Attach, Files, ReadOptions, read_bytes};
pub use list::read_list;
pub use pairs::read_pairs;
pub use recognize::read_document;
pub use selection::{read_listed, read_text};
