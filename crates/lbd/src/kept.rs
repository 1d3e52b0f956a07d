//! What a model made of each paper.
//!
//! Results are kept by a hash of the text that they came from, in small files that are written as they are made. So an
//! interrupted run resumes, and only a new or changed text ever reaches the model.

use std::fs;
use std::path::{Path, PathBuf};

use bytemuck::Pod;
use foldhash::HashMap;
use lbd_core::{Array, Format, Ragged, SectionReader, SectionWriter, Stored, fingerprint};
use rayon::prelude::*;

const CHUNK: Format = Format::new(b"keptrows", 1);

pub(crate) type Key = [u8; 16];

pub(crate) fn key_of(bytes: &[u8]) -> Key {
    fingerprint(bytes).to_le_bytes()
}

struct Chunk<T>(Array<Key>, Ragged<T>);

impl<T: Pod + Send + Sync> Stored for Chunk<T> {
    fn write(&self, out: &mut SectionWriter<'_>) -> std::io::Result<()> {
        self.0.write(out).and_then(|()| self.1.write(out))
    }

    fn read(input: &mut SectionReader<'_>) -> lbd_core::Result<Self> {
        Ok(Self(Stored::read(input)?, Stored::read(input)?))
    }
}

/// The files in `folder`, in the order of their names.
pub(crate) fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files =
        Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path()));
    files.sort_unstable();
    files
}

/// One model's results, each a row of `T`.
pub(crate) struct Kept<T> {
    /// `None` for a corpus in memory.
    folder: Option<PathBuf>,
    chunks: Vec<Chunk<T>>,
    /// The chunk and the row of each.
    places: HashMap<Key, [u32; 2]>,
}

impl<T: Pod + Send + Sync> Kept<T> {
    /// A damaged file is passed over, and its papers go to the model again.
    pub fn open(folder: Option<PathBuf>) -> Self {
        let files = folder.as_deref().map(files_in).unwrap_or_default();
        let mut kept = Self { folder, chunks: Vec::new(), places: HashMap::default() };
        files
            .par_iter()
            .filter_map(|path| CHUNK.load(path).ok())
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|chunk| kept.push(chunk));
        kept
    }

    fn push(&mut self, chunk: Chunk<T>) {
        let number = self.chunks.len() as u32;
        self.places.extend(chunk.0.iter().zip(0..).map(|(key, row)| (*key, [number, row])));
        self.chunks.push(chunk);
    }

    pub fn get(&self, key: &Key) -> Option<&[T]> {
        self.places.get(key).map(|&[chunk, row]| self.chunks[chunk as usize].1.get(row as usize))
    }

    /// A read-only or full disk costs only time on the next run.
    pub fn add(&mut self, keys: Vec<Key>, rows: Ragged<T>) {
        let chunk = Chunk(keys.into(), rows);
        let folder = self.folder.as_ref().filter(|folder| fs::create_dir_all(folder).is_ok());
        let path = folder.map(|folder| folder.join(format!("{:032x}", fingerprint(chunk.0.as_flattened()))));
        // Reading it back swaps heap for pages that the system can drop.
        let saved = path.and_then(|path| CHUNK.save(&chunk, &path).and_then(|()| CHUNK.load(&path)).ok());
        self.push(saved.unwrap_or(chunk));
    }
}
