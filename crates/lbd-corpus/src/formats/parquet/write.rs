//! Papers and tables as Parquet. Every file of one kind has the same schema, whatever it holds.

use std::io::{self, Write};
use std::sync::Arc;

use arrow_json::ReaderBuilder;
use arrow_schema::{DataType, Field, Schema};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;
use serde_json::{Map, Value};

use crate::formats::export::rest::fields;
use crate::{Column, Error, Paper};

const BATCH_ROWS: usize = 256;
const GROUP_BYTES: usize = 32 << 20;

#[rustfmt::skip]
const TEXTS: [&str; 15] = [
    "id", "pmid", "doi", "pmcid", "arxiv", "anthology", "openalex", "s2", "citation_key", "title", "abstract", "venue",
    "volume", "issue", "pages",
];
#[rustfmt::skip]
const LISTS: [&str; 10] = [
    "authors", "headings", "major_headings", "chemicals", "keywords", "types", "references", "other_references", "aliases",
    "tags",
];
/// These are written as JSON in a column of text.
const NESTED: [&str; 6] =
    ["abstract_parts", "qualifiers", "reference_aliases", "sections", "annotations", "relations"];

type Row = Map<String, Value>;

pub fn write_papers<E: From<Error>>(
    papers: impl Iterator<Item = Result<Paper, E>>,
    out: &mut dyn Write,
) -> Result<(), E> {
    let of_kind =
        |names: &'static [&str], kind: DataType| names.iter().map(move |&name| (name, kind.clone()));
    let columns = of_kind(&TEXTS, DataType::Utf8)
        .chain([("year", DataType::Int32), ("retracted", DataType::Boolean)])
        .chain(of_kind(&LISTS, DataType::new_list(DataType::Utf8, true)))
        .chain(of_kind(&NESTED, DataType::Utf8));
    let row = |paper: Paper| {
        let mut row = fields(&paper);
        row.insert("retracted".into(), paper.retracted.into());
        let nested = row.iter_mut().filter(|(name, _)| NESTED.contains(&name.as_str()));
        nested.for_each(|(_, value)| *value = value.to_string().into());
        row
    };
    write(columns, papers.map(|paper| paper.map(row)), out)
}

/// An empty cell is null.
pub fn write_table<E: From<Error>>(
    columns: &[Column],
    rows: impl Iterator<Item = Result<Vec<String>, E>>,
    out: &mut dyn Write,
) -> Result<(), E> {
    let kind = |column: &Column| match column {
        Column::Text(_) => DataType::Utf8,
        Column::Whole(_) => DataType::Int64,
        Column::Real(_) => DataType::Float64,
        Column::Truth(_) => DataType::Boolean,
    };
    // Arrow reads a number from its text, and refuses any other text where a number or a truth value belongs.
    let value = |(column, cell): (&Column, String)| {
        let truth = cell.parse::<bool>().ok().filter(|_| matches!(column, Column::Truth(_)));
        (column.name().into(), truth.map_or(cell.into(), Value::Bool))
    };
    let row = |cells: Vec<String>| {
        columns.iter().zip(cells).filter(|(_, cell)| !cell.is_empty()).map(value).collect()
    };
    write(columns.iter().map(|column| (column.name(), kind(column))), rows.map(|cells| cells.map(row)), out)
}

fn failed(error: impl std::error::Error + Send + Sync + 'static) -> Error {
    Error::Write(io::Error::other(error))
}

fn write<E: From<Error>>(
    columns: impl Iterator<Item = (&'static str, DataType)>,
    mut rows: impl Iterator<Item = Result<Row, E>>,
    out: &mut dyn Write,
) -> Result<(), E> {
    let schema =
        Arc::new(Schema::new(Vec::from_iter(columns.map(|(name, kind)| Field::new(name, kind, true)))));
    let mut decoder =
        ReaderBuilder::new(Arc::clone(&schema)).with_strict_mode(true).build_decoder().map_err(failed)?;
    let settings = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
    // The writer wants a sink that it can send to other threads, so it fills a buffer that is emptied here.
    let mut writer = ArrowWriter::try_new(Vec::new(), schema, Some(settings)).map_err(failed)?;
    loop {
        decoder.serialize(&rows.by_ref().take(BATCH_ROWS).collect::<Result<Vec<_>, E>>()?).map_err(failed)?;
        let Some(batch) = decoder.flush().map_err(failed)? else { break };
        writer.write(&batch).map_err(failed)?;
        if writer.in_progress_size() >= GROUP_BYTES {
            writer.flush().map_err(failed)?;
            out.write_all(&std::mem::take(writer.inner_mut())).map_err(Error::Write)?;
        }
    }
    Ok(out.write_all(&writer.into_inner().map_err(failed)?).map_err(Error::Write)?)
}
