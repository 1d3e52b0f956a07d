//! Reading and writing files. Every input here is invented.

mod annotated;
mod archives;
mod bibtex;
mod full_text;
mod json;
mod references;
mod tables;
mod tagged;
mod xml;

use lbd_corpus::formats::{ReadOptions, read_bytes};
use lbd_corpus::{Paper, Record, Result};

fn records_with(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    read_bytes("input", bytes.as_ref(), options, &mut |record| {
        records.push(record);
        Ok(())
    })?;
    Ok(records)
}

/// The papers, and the report of each record or file that was passed over.
fn read(bytes: impl AsRef<[u8]>) -> (Vec<Paper>, Vec<String>) {
    let records = records_with(bytes, &ReadOptions::default()).unwrap();
    let problem = |record: &Record| match record {
        Record::Skipped(skip) | Record::Ignored(skip) => Some(skip.to_string()),
        _ => None,
    };
    (
        records.iter().filter_map(Record::paper).cloned().collect(),
        records.iter().filter_map(problem).collect(),
    )
}

/// The papers of a file in which nothing is skipped.
#[track_caller]
fn papers(bytes: impl AsRef<[u8]>) -> Vec<Paper> {
    let (papers, problems) = read(bytes);
    assert_eq!(problems, [""; 0]);
    papers
}

fn titles(papers: &[Paper]) -> Vec<&str> {
    papers.iter().map(|paper| paper.title.as_str()).collect()
}

fn error(bytes: impl AsRef<[u8]>) -> String {
    records_with(bytes, &ReadOptions::default()).unwrap_err().to_string()
}

/// Asserts that the paper's JSON has these fields, whatever others it has.
#[track_caller]
fn assert_fields(paper: &Paper, expected: serde_json::Value) {
    let found = serde_json::to_value(paper).unwrap();
    expected
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(name, value)| assert_eq!(&found[name], value, "{name} in {found}"));
}
