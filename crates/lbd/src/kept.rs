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

/// A process can map only some tens of thousands of files, so once this many are small they are made one.
const SMALL_FILES: usize = 64;
pub(crate) const LARGE_ROWS: usize = 4096;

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
    /// The chunks that are in small files.
    small: Vec<(usize, PathBuf)>,
}

impl<T: Pod + Send + Sync> Kept<T> {
    /// A damaged file is passed over, and its papers go to the model again.
    pub fn open(folder: Option<PathBuf>) -> Self {
        let files = folder.as_deref().map(files_in).unwrap_or_default();
        let mut kept = Self::ignoring_stored(folder);
        let chunks: Vec<_> =
            files.into_par_iter().filter_map(|path| Some((CHUNK.recall(&path)?, path))).collect();
        chunks.into_iter().for_each(|(chunk, path)| kept.push(chunk, Some(path)));
        kept
    }

    /// For one who only adds.
    pub fn ignoring_stored(folder: Option<PathBuf>) -> Self {
        Self { folder, chunks: Vec::new(), places: HashMap::default(), small: Vec::new() }
    }

    fn push(&mut self, chunk: Chunk<T>, path: Option<PathBuf>) {
        let number = self.chunks.len();
        self.places.extend(chunk.0.iter().zip(0..).map(|(key, row)| (*key, [number as u32, row])));
        self.small.extend(path.filter(|_| chunk.0.len() < LARGE_ROWS).map(|path| (number, path)));
        self.chunks.push(chunk);
    }

    pub fn get(&self, key: &Key) -> Option<&[T]> {
        self.places.get(key).map(|&[chunk, row]| self.chunks[chunk as usize].1.get(row as usize))
    }

    /// A read-only or full disk costs only time on the next run.
    pub fn add(&mut self, keys: Vec<Key>, rows: Ragged<T>) {
        self.keep(Chunk(keys.into(), rows));
        if self.small.len() >= SMALL_FILES {
            let (numbers, paths): (Vec<_>, Vec<_>) = std::mem::take(&mut self.small).into_iter().unzip();
            let empty = || Chunk(Array::default(), Ragged::from_iter([[]; 0]));
            let parts = Vec::from_iter(
                numbers.into_iter().map(|at| std::mem::replace(&mut self.chunks[at], empty())),
            );
            let keys = parts.iter().flat_map(|part| part.0.iter().copied()).collect();
            let rows = parts.iter().flat_map(|part| part.1.iter()).map(|row| row.iter().copied()).collect();
            drop(parts);
            if self.keep(Chunk(keys, rows)) {
                paths.into_iter().for_each(|path| _ = fs::remove_file(path));
            }
        }
    }

    /// Whether it reached the disk.
    fn keep(&mut self, chunk: Chunk<T>) -> bool {
        let folder = self.folder.as_ref().filter(|folder| fs::create_dir_all(folder).is_ok());
        let path = folder.map(|folder| folder.join(format!("{:032x}", fingerprint(chunk.0.as_flattened()))));
        let chunk = path.iter().fold(chunk, |chunk, path| CHUNK.keep(chunk, path));
        let path = path.filter(|path| path.exists());
        let is_saved = path.is_some();
        self.push(chunk, path);
        is_saved
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_small_files_become_one_and_lose_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Kept::<u8>::open(Some(folder.path().into()));
        let (mut kept, all) = (open(), 0..SMALL_FILES as u8 + 2);
        all.clone().for_each(|row| kept.add(vec![key_of(&[row])], [[row; 3]].into_iter().collect()));
        assert_eq!(files_in(folder.path()).len(), 3);
        for kept in [kept, open()] {
            assert!(all.clone().all(|row| kept.get(&key_of(&[row])) == Some(&[row; 3])));
        }
    }
}
