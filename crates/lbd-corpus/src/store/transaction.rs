//! Changing a corpus: all of it or none.

use std::path::Path;

use lbd_core::{Format, Progress, Stored};

use super::directory::Directory;
use super::import::Importer;
use super::shelf::{Shelf, Slot};
use super::{Report, Snapshot};
use crate::{Error, Result, Skip, Source};

/// The one writer of a corpus. Nothing is visible until [`commit`](Self::commit), and dropping it
/// leaves the corpus as it was.
///
/// Imports stream: memory holds one batch of papers and some hashes for each of the others.
pub struct Transaction(Importer);

impl Transaction {
    /// Locks the corpus at `path`, or makes one there if the folder is new or empty.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self(Importer::new(Shelf::open(Directory::create(path.as_ref())?)?)))
    }

    /// Locks an existing corpus.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self(Importer::new(Shelf::open(Directory::open(path.as_ref())?)?)))
    }

    pub(super) fn in_memory() -> Self {
        Self(Importer::new(Shelf::in_memory()))
    }

    /// The folder of its corpus.
    pub fn folder(&self) -> &Path {
        self.0.shelf.folder()
    }

    /// Gives `tags` to every paper imported from now on.
    pub fn tag_with(&mut self, tags: Vec<String>) {
        self.0.tags = tags;
    }

    /// From now on, where a record and its paper both have a field, the record's wins.
    pub fn prefer_new_records(&mut self) {
        self.0.replaces = true;
    }

    /// Adds the papers of `source`, merging records of one paper. After an error, drop the transaction.
    pub fn import(&mut self, source: impl Source, progress: &dyn Progress) -> Result<()> {
        source.read(progress, &mut |record| self.0.apply(record))?;
        self.0.finish_file()
    }

    /// Removes papers that the corpus held when the transaction began, each named by any of its ids.
    pub fn remove(&mut self, ids: &[impl AsRef<str>]) -> Result<()> {
        let slots: Vec<Slot> = ids.iter().map(|id| self.0.shelf.find(id.as_ref())).collect::<Result<_>>()?;
        slots.into_iter().for_each(|slot| self.0.remove(slot));
        Ok(())
    }

    /// Stores a file with the papers, in place of any with the same label.
    pub fn attach(&mut self, label: &str, format: Format, content: &impl Stored) -> Result<()> {
        self.0.shelf.attach(label, format.encode(content))
    }

    /// Drops the file with this label, and tells whether there was one.
    pub fn detach(&mut self, label: &str) -> bool {
        self.0.shelf.detach(label)
    }

    /// What has been read so far. The counts of what papers lack come with the commit.
    pub fn report(&self) -> &Report {
        &self.0.report
    }

    /// Makes every change visible at once, and durable.
    pub fn commit(self) -> Result<Report> {
        let (shelf, report) = self.0.finish();
        shelf.commit().map(|_| report)
    }

    pub(super) fn into_snapshot(self) -> Result<Snapshot> {
        let (shelf, report) = self.0.finish();
        match report.problems.into_iter().next() {
            Some(Skip { file, line, problem }) => Err(Error::Unreadable { file, line, problem }),
            None => shelf.commit(),
        }
    }
}
