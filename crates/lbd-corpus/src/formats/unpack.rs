//! Opening gzip, tar, zip, Parquet and the sheets of a workbook, within limits. Nothing is unpacked to disk.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};

use flate2::bufread::MultiGzDecoder;
use zip::ZipArchive;

use super::input::{Document, Encoding, TextReader, Visit};
use super::text_reader::problem_of;
use super::workbook;
use crate::{Error, Problem, Result};

const MAX_DEPTH: usize = 6;
const DEPTH_LIMIT: Problem = Problem::Limit { what: "archives inside archives", limit: "6 deep" };
/// Real exports shrink 3 to 20 times.
const MAX_EXPANSION: u64 = 200;
const FREE_EXPANSION_BYTES: u64 = 128 << 20;
const EXPANSION_LIMIT: Problem =
    Problem::Limit { what: "the expansion of an archive", limit: "128 MB plus 200 times its size" };
const MAX_HELD_BYTES: u64 = 512 << 20;
const HELD_LIMIT: Problem =
    Problem::Limit { what: "a zip or Parquet file that is piped in or inside an archive", limit: "512 MB" };
const TAR_MAGIC_AT: usize = 257;
/// What a tar reader may take in before it yields an entry: long names and extended headers.
const MAX_TAR_HEADER_BYTES: u64 = 1 << 20;

fn is_zip(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04")
}

#[cfg(feature = "parquet")]
fn is_parquet(head: &[u8]) -> bool {
    head.starts_with(b"PAR1")
}

/// Hidden files, the resource forks that macOS puts in archives, Office's lock files, and what Spark keeps beside its output.
pub(super) fn is_hidden(path: &str) -> bool {
    path.split('/').any(|part| {
        (part.starts_with('.') && !matches!(part, "." | ".."))
            || ["__MACOSX", "_SUCCESS", "_temporary"].contains(&part)
            || part.starts_with("~$")
    })
}

/// A stream's place among the archives that hold it.
#[derive(Clone)]
pub(super) struct Layer {
    name: String,
    is_named: bool,
    depth: usize,
}

impl Layer {
    pub fn top(name: &str, is_named: bool) -> Self {
        Self { name: name.to_owned(), is_named, depth: 0 }
    }

    fn entry(&self, name: &str) -> Self {
        Self { name: format!("{}/{name}", self.name), is_named: false, depth: self.depth + 1 }
    }

    fn hold(&self, bytes: impl Read) -> Result<Vec<u8>> {
        let mut held = Vec::new();
        bytes.take(MAX_HELD_BYTES + 1).read_to_end(&mut held).map_err(|error| self.failed(error))?;
        if held.len() as u64 > MAX_HELD_BYTES { Err(self.error(HELD_LIMIT)) } else { Ok(held) }
    }

    fn error(&self, problem: Problem) -> Error {
        Error::Unreadable { file: self.name.clone(), line: None, problem }
    }

    fn failed(&self, error: impl Into<io::Error>) -> Error {
        self.error(problem_of(&error.into()))
    }
}

pub(super) struct Unpacker<'a> {
    encoding: Option<Encoding>,
    on_bytes: &'a dyn Fn(usize),
    /// How many more bytes decompression may yield. Reading the input earns more.
    allowance: Cell<u64>,
}

impl<'a> Unpacker<'a> {
    pub fn new(encoding: Option<Encoding>, on_bytes: &'a dyn Fn(usize)) -> Self {
        Self { encoding, on_bytes, allowance: Cell::new(FREE_EXPANSION_BYTES) }
    }

    fn packed<R>(&self, inner: R) -> Metered<R, impl Fn(usize) -> Result<(), Problem>> {
        let count = |length| {
            self.earn(length);
            Ok(())
        };
        Metered { inner, count }
    }

    fn earn(&self, length: usize) {
        (self.on_bytes)(length);
        self.allowance.set(self.allowance.get() + MAX_EXPANSION * length as u64);
    }

    fn expanded<R>(&self, inner: R) -> Metered<R, impl Fn(usize) -> Result<(), Problem>> {
        Metered { inner, count: |length| spend(&self.allowance, length, EXPANSION_LIMIT) }
    }

    pub fn stream(&self, layer: Layer, bytes: impl Read, visit: &mut Visit<'_>) -> Result<()> {
        self.unpack(layer, &mut self.packed(bytes), visit)
    }

    /// `size` is 0 for a pipe.
    pub fn file(&self, layer: Layer, mut file: File, size: u64, visit: &mut Visit<'_>) -> Result<()> {
        // These have their contents listed at their end, so one that can be sought is not streamed.
        if size > 0 {
            let mut magic = [0; 4];
            let _ = file.read_exact(&mut magic);
            file.rewind().map_err(|error| layer.failed(error))?;
            if is_zip(&magic) {
                return self.unzip(&layer, BufReader::new(self.packed(file)), visit);
            }
            #[cfg(feature = "parquet")]
            if is_parquet(&magic) {
                self.earn(size as usize);
                let rows = super::parquet::json_lines(&layer.name, file);
                return self.visit_rows(layer, rows, visit);
            }
        }
        self.stream(layer, file, visit)
    }

    fn unpack(&self, layer: Layer, bytes: &mut dyn Read, visit: &mut Visit<'_>) -> Result<()> {
        if layer.depth > MAX_DEPTH {
            return Err(layer.error(DEPTH_LIMIT));
        }
        let mut head = Vec::new();
        bytes.take(512).read_to_end(&mut head).map_err(|error| layer.failed(error))?;
        let whole = head.as_slice().chain(bytes);
        #[cfg(feature = "parquet")]
        if is_parquet(&head) {
            let rows = super::parquet::json_lines_of_bytes(&layer.name, layer.hold(whole)?);
            return self.visit_rows(layer, rows, visit);
        }
        if head.starts_with(b"\x1f\x8b") {
            let mut inner = self.expanded(MultiGzDecoder::new(BufReader::with_capacity(64 << 10, whole)));
            self.unpack(Layer { depth: layer.depth + 1, ..layer.clone() }, &mut inner, visit)?;
            // The checksum is at the very end, which a tar's reader never reaches.
            io::copy(&mut inner, &mut io::sink()).map(drop).map_err(|error| layer.failed(error))
        } else if is_zip(&head) {
            self.unzip(&layer, Cursor::new(layer.hold(whole)?), visit)
        } else if head
            .get(TAR_MAGIC_AT..)
            .is_some_and(|rest| rest.starts_with(b"ustar\0") || rest.starts_with(b"ustar  \0"))
        {
            self.untar(&layer, whole, visit)
        } else {
            visit(Document {
                text: TextReader::new(layer.name, whole, self.encoding)?,
                is_named: layer.is_named,
            })
        }
    }

    #[cfg(feature = "parquet")]
    fn visit_rows(
        &self,
        layer: Layer,
        rows: Result<Option<Box<dyn Read>>, Problem>,
        visit: &mut Visit<'_>,
    ) -> Result<()> {
        let Some(rows) = rows.map_err(|problem| layer.error(problem))? else { return Ok(()) };
        visit(Document {
            text: TextReader::new(layer.name, self.expanded(rows), None)?,
            is_named: layer.is_named,
        })
    }

    fn untar(&self, layer: &Layer, bytes: impl Read, visit: &mut Visit<'_>) -> Result<()> {
        let room = Cell::new(MAX_TAR_HEADER_BYTES);
        let limit = Problem::Limit { what: "the header of a tar entry", limit: "1 MB" };
        let mut archive =
            tar::Archive::new(Metered { inner: bytes, count: |length| spend(&room, length, limit.clone()) });
        for entry in archive.entries().map_err(|error| layer.failed(error))? {
            let mut entry = entry.map_err(|error| layer.failed(error))?;
            room.set(entry.size().saturating_add(MAX_TAR_HEADER_BYTES));
            let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            if entry.header().entry_type().is_file() && !is_hidden(&name) {
                self.unpack(layer.entry(&name), &mut entry, visit)?;
            }
        }
        Ok(())
    }

    fn unzip(&self, layer: &Layer, bytes: impl Read + Seek, visit: &mut Visit<'_>) -> Result<()> {
        let mut archive = ZipArchive::new(bytes).map_err(|error| layer.failed(error))?;
        let names =
            archive.file_names().map(|name| name.map(String::from).map_err(|error| layer.failed(error)));
        let mut entries: Vec<(String, usize)> =
            names.collect::<Result<Vec<_>>>()?.into_iter().zip(0..).collect();
        if entries.iter().any(|(name, _)| name == "xl/workbook.xml") {
            return self.open_workbook(layer, archive, visit);
        }
        entries.retain(|(name, _)| !name.ends_with('/') && !is_hidden(name));
        entries.sort_by(|(a, _), (b, _)| natord::compare(a, b));
        for (name, index) in entries {
            let layer = layer.entry(&name);
            let entry = archive.by_index(index).map_err(|error| layer.failed(error))?;
            self.unpack(layer, &mut self.expanded(entry), visit)?;
        }
        Ok(())
    }

    /// Each sheet becomes a document of CSV.
    fn open_workbook(
        &self,
        layer: &Layer,
        mut archive: ZipArchive<impl Read + Seek>,
        visit: &mut Visit<'_>,
    ) -> Result<()> {
        // The workbook's reader has no limits of its own, so what it could expand is measured first.
        let room = Cell::new(workbook::MAX_BYTES);
        for index in 0..archive.len() {
            let entry = self.expanded(archive.by_index(index).map_err(|error| layer.failed(error))?);
            let mut entry = Metered { inner: entry, count: |length| spend(&room, length, workbook::LIMIT) };
            io::copy(&mut entry, &mut io::sink()).map_err(|error| layer.failed(error))?;
        }
        let sheets = workbook::sheets(archive.into_inner()).map_err(|problem| layer.error(problem))?;
        let is_named = layer.is_named && sheets.len() == 1;
        sheets.iter().try_for_each(|(name, csv)| {
            visit(Document { text: TextReader::new(layer.entry(name).name, &csv[..], None)?, is_named })
        })
    }
}

fn spend(allowance: &Cell<u64>, length: usize, limit: Problem) -> Result<(), Problem> {
    allowance.set(allowance.get().checked_sub(length as u64).ok_or(limit)?);
    Ok(())
}

/// Tells `count` of each read, which may refuse it.
struct Metered<R, F> {
    inner: R,
    count: F,
}

impl<R: Read, F: Fn(usize) -> Result<(), Problem>> Read for Metered<R, F> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(out)?;
        (self.count)(length).map_err(io::Error::other)?;
        Ok(length)
    }
}

impl<R: Seek, F> Seek for Metered<R, F> {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.inner.seek(to)
    }
}
