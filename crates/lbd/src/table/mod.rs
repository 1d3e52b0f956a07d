//! Answers as tables.

mod evaluations;
mod links;
mod papers;

/// An answer that is also a table.
pub trait Tabulate {
    /// The heading of each column.
    const COLUMNS: &[&str];

    /// A cell for each column, in each row.
    fn rows(&self) -> Vec<Vec<String>>;

    /// What a reader must know, and a table has no place for.
    fn cautions(&self) -> Vec<String> {
        Vec::new()
    }

    /// Writes it as CSV, in which no cell can be taken for a formula.
    #[cfg(feature = "formats")]
    fn write_csv(&self, out: &mut dyn std::io::Write) -> lbd_corpus::Result<()> {
        lbd_corpus::formats::write_table(Self::COLUMNS, self.rows().into_iter().map(Ok), out)
    }
}
