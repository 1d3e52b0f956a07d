//! Derived files: built on first need, and rebuilt when stale or damaged.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use lbd_core::{Format, Stored, delete_abandoned, fingerprint};
pub(crate) use lbd_corpus::DERIVED;
use lbd_corpus::{Batch, Snapshot};

use crate::Result;

/// Raise it with any change to what an index would hold, such as to a word list or a score.
const RECIPE: u32 = 4;

/// A file is named `OWNER-KEY`. The owner is the batch or the state of the corpus that it came from,
/// and the key is a hash of everything else that it depends on.
#[derive(Clone, Debug)]
pub(crate) struct Cache {
    /// `None` for a corpus in memory.
    folder: Option<PathBuf>,
    state: String,
    batches: Vec<String>,
}

/// One derived file, which may not exist yet.
pub(crate) struct Entry<'a> {
    cache: &'a Cache,
    format: Format,
    path: Option<PathBuf>,
}

/// The folder of one `kind` of models' results, which outlive every commit.
pub(crate) fn of_models(corpus: &Path, kind: &str) -> PathBuf {
    corpus.join(DERIVED).join(kind)
}

/// That of one model, within it.
pub(crate) fn of_model(corpus: &Path, kind: &str, id: &str) -> PathBuf {
    of_models(corpus, kind).join(format!("{:032x}", fingerprint(id.as_bytes())))
}

impl Cache {
    pub fn new(corpus: Option<&Path>, snapshot: &Snapshot) -> Self {
        Self {
            folder: corpus.map(|corpus| corpus.join(DERIVED)),
            state: format!("{:032x}", snapshot.fingerprint()),
            batches: snapshot.batches().iter().map(|batch| batch.name().to_owned()).collect(),
        }
    }

    pub fn corpus(&self) -> Option<&Path> {
        self.folder.as_ref()?.parent()
    }

    /// For what depends on the whole corpus.
    pub fn of_corpus(&self, format: Format, inputs: &[u8]) -> Entry<'_> {
        self.entry(&self.state, format, inputs)
    }

    /// For what depends on one batch, and so outlives commits.
    pub fn of_batch(&self, batch: &Batch, format: Format, inputs: &[u8]) -> Entry<'_> {
        self.entry(batch.name(), format, inputs)
    }

    /// The folder of one model's results of one `kind`.
    pub fn of_model(&self, kind: &str, id: &str) -> Option<PathBuf> {
        Some(of_model(self.corpus()?, kind, id))
    }

    fn entry(&self, owner: &str, format: Format, inputs: &[u8]) -> Entry<'_> {
        let recipe = format!("{} {RECIPE} {format:?}", env!("CARGO_PKG_VERSION"));
        let key = fingerprint(&[recipe.as_bytes(), inputs].concat());
        Entry {
            cache: self,
            format,
            path: self.folder.as_ref().map(|folder| folder.join(format!("{owner}-{key:032x}"))),
        }
    }

    fn delete_stale(&self, folder: &Path) {
        delete_abandoned(folder, Duration::from_hours(1));
        for file in fs::read_dir(folder).into_iter().flatten().flatten() {
            let is_stale = file.file_name().to_string_lossy().split_once('-').is_some_and(|(owner, _)| {
                owner.len() == self.state.len()
                    && owner != self.state
                    && !self.batches.iter().any(|batch| batch == owner)
            });
            if is_stale {
                let _ = fs::remove_file(file.path());
            }
        }
    }
}

impl Entry<'_> {
    /// The file's content, if it is there and whole.
    pub fn load<T: Stored>(&self) -> Option<T> {
        self.format.recall(self.path.as_ref()?)
    }

    /// Keeps `content` if it can. A read-only or full disk costs only time on the next question.
    pub fn keep<T: Stored>(&self, content: T) -> T {
        let (Some(folder), Some(path)) = (&self.cache.folder, &self.path) else { return content };
        let _ = fs::create_dir(folder);
        self.cache.delete_stale(folder);
        self.format.keep(content, path)
    }

    pub fn load_or_build<T: Stored>(&self, build: impl FnOnce() -> Result<T>) -> Result<T> {
        self.load().map_or_else(|| Ok(self.keep(build()?)), Ok)
    }
}
