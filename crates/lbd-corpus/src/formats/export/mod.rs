//! Writing papers and tables.

mod references;
pub(super) mod rest;

use std::borrow::Cow;
use std::io::{self, Write};

pub use self::references::CitationKeys;
use super::draft::{Draft, Slot};
use crate::{Column, Error, Paper, Result};

/// A format that papers can be written in, and read back from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportFormat {
    /// One JSON object to a line. It keeps everything.
    #[default]
    JsonLines,
    /// A table, without full text and annotations.
    Csv,
    /// RIS. What it has no tag for goes into `U1`, as JSON.
    Ris,
    /// BibTeX. What it has no field for goes into `lbd`, as JSON.
    Bibtex,
    /// Apache Parquet, with a column for each field of the JSON. It keeps everything.
    #[cfg(feature = "parquet")]
    Parquet,
}

/// A format that a table of results can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableFormat {
    /// CSV in which no cell can become a spreadsheet formula: one that would is given a leading apostrophe, which our
    /// own reader takes off again.
    Csv,
    /// Apache Parquet, with typed columns.
    #[cfg(feature = "parquet")]
    Parquet,
}

#[rustfmt::skip]
const COLUMNS: [&str; 25] = [
    "id", "pmid", "doi", "pmcid", "arxiv", "anthology", "openalex", "s2", "citation_key", "title", "abstract", "year", "authors",
    "venue", "volume", "issue", "pages", "headings", "chemicals", "keywords", "types", "references", "aliases", "tags", "retracted",
];

/// Writes `papers` to `out`, stopping at the first error.
pub fn write_papers<E: From<Error>>(
    format: ExportFormat,
    papers: impl IntoIterator<Item = Result<Paper, E>>,
    out: &mut dyn Write,
) -> Result<(), E> {
    let mut keys = CitationKeys::default();
    let mut record: Box<dyn FnMut(&Paper) -> String> = match format {
        ExportFormat::Csv => {
            return write_csv(COLUMNS, papers.into_iter().map(|paper| paper.map(cells)), out);
        }
        #[cfg(feature = "parquet")]
        ExportFormat::Parquet => return super::parquet::write_papers(papers.into_iter(), out),
        ExportFormat::JsonLines => {
            Box::new(|paper| serde_json::to_string(paper).expect("a paper is plain data") + "\n")
        }
        ExportFormat::Ris => Box::new(references::ris),
        ExportFormat::Bibtex => Box::new(move |paper| references::bibtex(paper, &keys.key(paper))),
    };
    papers
        .into_iter()
        .try_for_each(|paper| Ok(out.write_all(record(&paper?).as_bytes()).map_err(Error::Write)?))
}

/// Writes `rows`, each with a cell for each column, stopping at the first error.
pub fn write_table<E: From<Error>>(
    format: TableFormat,
    columns: &[Column],
    rows: impl IntoIterator<Item = Result<Vec<String>, E>>,
    out: &mut dyn Write,
) -> Result<(), E> {
    match format {
        TableFormat::Csv => write_csv(columns.iter().map(|column| column.name()), rows, out),
        #[cfg(feature = "parquet")]
        TableFormat::Parquet => super::parquet::write_table(columns, rows.into_iter(), out),
    }
}

fn write_csv<E: From<Error>>(
    columns: impl IntoIterator<Item = &'static str>,
    rows: impl IntoIterator<Item = Result<Vec<String>, E>>,
    out: &mut dyn Write,
) -> Result<(), E> {
    let failed = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(cause) => Error::Write(cause),
        other => Error::Write(io::Error::other(format!("{other:?}"))),
    };
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(columns).map_err(failed)?;
    for row in rows {
        writer.write_record(row?.iter().map(|cell| guard_cell(cell).into_owned())).map_err(failed)?;
    }
    Ok(writer.flush().map_err(Error::Write)?)
}

fn is_formula(cell: &str) -> bool {
    let is_negative_decimal = cell.starts_with('-') && cell.contains('.') && cell.parse::<f64>().is_ok();
    !is_negative_decimal
        && cell
            .trim_start_matches('\'')
            .trim_start_matches(' ')
            .starts_with(['=', '+', '-', '@', '\t', '\r', '\n', '＝', '＋', '－', '＠'])
}

fn guard_cell(cell: &str) -> Cow<'_, str> {
    if is_formula(cell) { format!("'{cell}").into() } else { cell.into() }
}

pub(super) fn unguard_cell(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(cell)
}

/// A list with semicolons, or as JSON where those would not read back as the same list.
fn join_list(items: &[String], slot: Slot) -> String {
    let (joined, mut as_list, mut as_cell) = (items.join("; "), Draft::new(None), Draft::new(None));
    items.iter().for_each(|item| as_list.put(slot, item));
    as_cell.put_cell(slot, &joined);
    if as_cell.paper == as_list.paper { joined } else { serde_json::json!(items).to_string() }
}

fn cells(paper: Paper) -> Vec<String> {
    let headings = join_list(&paper.written_headings(), Slot::Heading);
    vec![
        paper.id,
        paper.pmid,
        paper.doi,
        paper.pmcid,
        paper.arxiv,
        paper.anthology,
        paper.openalex,
        paper.s2,
        paper.citation_key,
        paper.title,
        paper.abstract_text,
        paper.year.map(|year| year.to_string()).unwrap_or_default(),
        join_list(&paper.authors, Slot::Author),
        paper.venue,
        paper.volume,
        paper.issue,
        paper.pages,
        headings,
        join_list(&paper.chemicals, Slot::Chemical),
        join_list(&paper.keywords, Slot::Keyword),
        join_list(&paper.types, Slot::Type),
        join_list(&paper.references, Slot::Reference),
        join_list(&paper.aliases, Slot::Alias),
        join_list(&paper.tags, Slot::Tag),
        if paper.retracted { "true".into() } else { String::new() },
    ]
}
