//! Answers as tables.

mod evaluations;
mod links;
mod papers;

use lbd_corpus::Column;
#[cfg(feature = "formats")]
use lbd_corpus::formats::{TableFormat, write_table};

/// An answer that is also a table.
pub trait Tabulate {
    /// Its columns.
    const COLUMNS: &[Column];

    /// A cell for each column, in each row.
    fn rows(&self) -> Vec<Vec<String>>;

    /// What a reader must know, and a table has no place for.
    fn cautions(&self) -> Vec<String> {
        Vec::new()
    }

    /// Writes it to `out`.
    #[cfg(feature = "formats")]
    fn write_table(&self, format: TableFormat, out: &mut dyn std::io::Write) -> lbd_corpus::Result<()> {
        write_table(format, Self::COLUMNS, self.rows().into_iter().map(Ok), out)
    }
}
