//! From paths to the documents inside them, through folders and archives.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use walkdir::WalkDir;

pub use super::text_reader::TextReader;
use super::unpack::{Layer, Unpacker, is_hidden};
use crate::{Problem, Result};

/// A character encoding, parsed from any of its usual labels, such as `windows-1252` or `latin1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(super) &'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = Problem;

    fn from_str(label: &str) -> Result<Self, Problem> {
        let find = |label: &str| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        let unknown = || {
            Problem::Unrecognised(format!(
                "{label:?} is no known encoding; try windows-1252, macintosh or utf-16le"
            ))
        };
        find(label).or_else(|| find(&label.replace('-', ""))).map(Self).ok_or_else(unknown)
    }
}

/// A file on disk, or standard input.
#[derive(Clone, Debug)]
pub struct Input {
    path: PathBuf,
    size: u64,
    is_named: bool,
}

/// One file, out of its folders and archives.
pub struct Document<'a> {
    /// Its text.
    pub text: TextReader<'a>,
    /// Whether the user named it, rather than a folder or an archive that holds it.
    pub is_named: bool,
}

/// Takes each [`Document`] of an [`Input`].
pub type Visit<'v> = dyn FnMut(Document<'_>) -> Result<()> + 'v;

impl Input {
    /// The files at `path`, where `-` is standard input. A folder gives all the files under it, with
    /// numbered ones in numeric order, except those that are hidden or belong to a stored corpus.
    pub fn list(path: &Path) -> Result<Vec<Self>> {
        if path == Path::new("-") {
            return Ok(vec![Self { path: path.to_owned(), size: 0, is_named: true }]);
        }
        let is_corpus = |folder: &Path| folder.join("manifest").is_file() && folder.join("lock").is_file();
        let entries = WalkDir::new(path)
            .follow_links(true)
            .sort_by(|a, b| {
                natord::compare(&a.file_name().to_string_lossy(), &b.file_name().to_string_lossy())
            })
            .into_iter()
            .filter_entry(|entry| {
                entry.depth() == 0
                    || !(is_hidden(&entry.file_name().to_string_lossy()) || is_corpus(entry.path()))
            });
        let mut inputs = Vec::new();
        for entry in entries {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) if error.loop_ancestor().is_some() => continue,
                Err(error) => {
                    let path = error.path().unwrap_or(path).to_owned();
                    let cause = error.into_io_error().unwrap_or_else(|| io::ErrorKind::Other.into());
                    return Err(lbd_core::Error::Io { path, cause }.into());
                }
            };
            let is_named = entry.depth() == 0;
            if entry.file_type().is_file() || (is_named && !entry.file_type().is_dir()) {
                let size = entry.metadata().map_or(0, |metadata| metadata.len());
                inputs.push(Self { path: entry.into_path(), size, is_named });
            }
        }
        Ok(inputs)
    }

    /// Its size in bytes, or 0 if that is unknown.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// Visits each document in it, and tells `on_bytes` as the input is consumed.
    pub fn open(
        &self,
        encoding: Option<Encoding>,
        on_bytes: &dyn Fn(usize),
        visit: &mut Visit<'_>,
    ) -> Result<()> {
        let unpacker = Unpacker::new(encoding, on_bytes);
        if self.path == Path::new("-") {
            return unpacker.stream(Layer::top("standard input", true), io::stdin(), visit);
        }
        let file = File::open(&self.path).map_err(lbd_core::Error::at(&self.path))?;
        unpacker.file(Layer::top(&self.path.to_string_lossy(), self.is_named), file, self.size, visit)
    }

    /// Visits each document in `bytes`, as if they were a file that the user named.
    pub fn open_bytes(
        name: &str,
        bytes: &[u8],
        encoding: Option<Encoding>,
        visit: &mut Visit<'_>,
    ) -> Result<()> {
        Unpacker::new(encoding, &|_| {}).stream(Layer::top(name, true), bytes, visit)
    }
}
