//! An immutable file of papers.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use bytemuck::{Pod, Zeroable};
use lbd_core::{Array, Format, SectionReader, SectionWriter, Stored, Strings, checksum};
use rayon::prelude::*;

use super::identity;
use crate::{Paper, Result};

const FORMAT: Format = Format::new(b"papers  ", 1);
const NO_YEAR: i32 = i32::MIN;
const RETRACTED: u32 = 1;
/// The paper is one PubMed record and nothing else, so a later one can replace it whole.
const ONLY_PUBMED: u32 = 2;

/// What is known of a paper without decoding it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Row {
    start: u64,
    end: u64,
    checksum: u64,
    year: i32,
    flags: u32,
}

/// The hash of one of a paper's [keys](identity::keys), and its row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(super) struct KeyedRow {
    pub key: u64,
    pub row: u64,
}

/// Papers as JSON lines. Each is checked when it is read, so that opening a corpus reads none.
#[derive(Clone, Debug)]
struct Records(Array<u8>);

impl Stored for Records {
    fn write(&self, out: &mut SectionWriter<'_>) -> io::Result<()> {
        out.bytes(&self.0)
    }

    fn read(input: &mut SectionReader<'_>) -> lbd_core::Result<Self> {
        input.unchecked_bytes().map(Self)
    }
}

#[derive(Clone, Debug)]
struct Content {
    rows: Array<Row>,
    ids: Strings,
    keys: Array<KeyedRow>,
    records: Records,
    tags: BTreeMap<String, Vec<u32>>,
}
lbd_core::stored!(Content { rows, ids, keys, records; tags });

/// Some thousands of papers that never change. What depends on one paper alone can be kept per batch,
/// under its [`name`](Self::name).
#[derive(Clone, Debug)]
pub struct Batch {
    name: String,
    path: PathBuf,
    content: Content,
}

impl Batch {
    /// The bytes of a file that holds `papers`.
    pub(super) fn encode(papers: &[Paper], is_only_pubmed: &[bool]) -> Array<u8> {
        let encode =
            |paper| (serde_json::to_vec(paper).expect("a paper is plain data"), identity::keys(paper));
        let encoded: Vec<(Vec<u8>, Vec<u64>)> = papers.par_iter().map(encode).collect();
        let mut records = Vec::with_capacity(encoded.iter().map(|(json, _)| json.len() + 1).sum());
        let (mut rows, mut keys, mut tags) = (Vec::new(), Vec::new(), BTreeMap::<String, Vec<u32>>::new());
        for ((paper, (json, own_keys)), row) in papers.iter().zip(encoded).zip(0u32..) {
            let start = records.len() as u64;
            records.extend_from_slice(&json);
            records.push(b'\n');
            rows.push(Row {
                start,
                end: start + json.len() as u64,
                checksum: checksum(&json),
                year: paper.year.unwrap_or(NO_YEAR),
                flags: (u32::from(paper.retracted) * RETRACTED)
                    | (u32::from(is_only_pubmed[row as usize]) * ONLY_PUBMED),
            });
            keys.extend(own_keys.into_iter().map(|key| KeyedRow { key, row: row.into() }));
            paper.tags.iter().for_each(|tag| tags.entry(tag.clone()).or_default().push(row));
        }
        keys.sort_unstable();
        let ids = papers.iter().map(|paper| &paper.id).collect();
        FORMAT.encode(&Content {
            rows: rows.into(),
            ids,
            keys: keys.into(),
            records: Records(records.into()),
            tags,
        })
    }

    pub(super) fn decode(name: &str, bytes: &Array<u8>, path: &Path) -> Result<Self> {
        let batch =
            Self { name: name.to_owned(), path: path.to_owned(), content: FORMAT.decode(bytes, path)? };
        let Content { rows, ids, keys, .. } = &batch.content;
        if ids.len() != rows.len() || keys.iter().any(|keyed| keyed.row >= rows.len() as u64) {
            return Err(batch.damaged("its tables disagree"));
        }
        Ok(batch)
    }

    /// A hash of its content.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many papers it holds, counting those that the corpus has since replaced or removed.
    pub fn rows(&self) -> u32 {
        self.content.rows.len() as u32
    }

    /// Checks and decodes the paper in `row`.
    pub fn paper(&self, row: u32) -> Result<Paper> {
        let json = self.content.rows.get(row as usize).and_then(|row| {
            let json = self.content.records.0.get(row.start as usize..row.end as usize)?;
            (checksum(json) == row.checksum).then_some(json)
        });
        let json = json.ok_or_else(|| self.damaged("the checksum of a paper does not match"))?;
        serde_json::from_slice(json).map_err(|_| self.damaged("a paper does not decode"))
    }

    /// Takes the papers that have been read out of the process's resident memory.
    pub fn release(&self) {
        self.content.records.0.release();
    }

    pub(super) fn id(&self, row: u32) -> &str {
        self.content.ids.get(row as usize)
    }

    pub(super) fn year(&self, row: u32) -> Option<i32> {
        Some(self.content.rows[row as usize].year).filter(|&year| year != NO_YEAR)
    }

    pub(super) fn is_retracted(&self, row: u32) -> bool {
        self.content.rows[row as usize].flags & RETRACTED != 0
    }

    pub(super) fn is_only_pubmed(&self, row: u32) -> bool {
        self.content.rows[row as usize].flags & ONLY_PUBMED != 0
    }

    pub(super) fn tags(&self) -> &BTreeMap<String, Vec<u32>> {
        &self.content.tags
    }

    pub(super) fn keys(&self) -> &[KeyedRow] {
        &self.content.keys
    }

    pub(super) fn rows_with(&self, key: u64) -> impl Iterator<Item = u32> {
        let from = &self.keys()[self.keys().partition_point(|keyed| keyed.key < key)..];
        from.iter().take_while(move |keyed| keyed.key == key).map(|keyed| keyed.row as u32)
    }

    fn damaged(&self, reason: &'static str) -> crate::Error {
        lbd_core::Error::Damaged { path: self.path.clone(), reason }.into()
    }
}
