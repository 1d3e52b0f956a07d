//! The folder of a corpus, while one writer holds its lock.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use lbd_core::{Array, write_atomically};

use super::manifest::{ATTACHMENT_EXTENSION, BATCH_EXTENSION, DATA, DERIVED, MANIFEST, Manifest};
use crate::{Error, Result};

const LOCK: &str = "lock";
/// Long enough for another small write to finish, short enough not to look like a hang.
const LOCK_WAIT: Duration = Duration::from_secs(3);

pub(super) struct Directory {
    path: PathBuf,
    /// Whether this writer made the corpus and has committed nothing to it yet.
    is_new: bool,
    /// The system releases it when the process dies, so it never goes stale.
    _lock: File,
}

impl Directory {
    /// Locks the corpus at `path`, which is made first if there is none.
    pub fn create(path: &Path) -> Result<Self> {
        let has_manifest = || path.join(MANIFEST).exists();
        fs::create_dir_all(path).map_err(lbd_core::Error::at(path))?;
        let is_foreign = |file: &PathBuf| !file.ends_with(LOCK) && !is_hidden(file);
        if files_in(path).iter().any(is_foreign) && !has_manifest() {
            return Err(Error::NotEmpty { path: path.to_owned() });
        }
        let mut directory = Self::lock(path)?;
        if !has_manifest() {
            directory.is_new = true;
            // Written before any papers, so that papers with no manifest are never taken for litter.
            Manifest::default().save(path)?;
        }
        Ok(directory)
    }

    /// Locks an existing corpus.
    pub fn open(path: &Path) -> Result<Self> {
        Manifest::load(path)?;
        Self::lock(path)
    }

    fn lock(path: &Path) -> Result<Self> {
        let lock_path = path.join(LOCK);
        let failed = lbd_core::Error::at(&lock_path);
        let lock = File::options().append(true).create(true).open(&lock_path).map_err(&failed)?;
        let start = Instant::now();
        loop {
            match lock.try_lock() {
                // The writer that we waited for gave up a new corpus, and this lock no longer guards it.
                Ok(()) if is_deleted(&lock) => return Err(Error::Locked { path: path.to_owned() }),
                Ok(()) => return Ok(Self { path: path.to_owned(), is_new: false, _lock: lock }),
                Err(TryLockError::Error(cause)) => return Err(failed(cause).into()),
                Err(TryLockError::WouldBlock) if start.elapsed() > LOCK_WAIT => {
                    return Err(Error::Locked { path: path.to_owned() });
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(10)),
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes a data file, and maps it so that the caller need not keep `bytes`.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<Array<u8>> {
        let data = self.path.join(DATA);
        fs::create_dir_all(&data).map_err(lbd_core::Error::at(&data))?;
        write_atomically(path, |out| out.write_all(bytes))?;
        Ok(Array::map(path)?)
    }

    pub fn commit(&mut self, manifest: &Manifest) -> Result<()> {
        manifest.save(&self.path)?;
        self.is_new = false;
        Ok(())
    }
}

impl Drop for Directory {
    /// Deletes the files that the manifest does not list: those that a commit replaced, and those of a
    /// write that failed or was killed. What cannot be deleted now is left to the next writer.
    fn drop(&mut self) {
        let Ok(manifest) = Manifest::load(&self.path) else { return };
        let listed = manifest.files(&self.path);
        let is_data = |file: &Path| {
            file.extension()
                .is_some_and(|extension| extension == BATCH_EXTENSION || extension == ATTACHMENT_EXTENSION)
        };
        for file in files_in(&self.path.join(DATA)) {
            if is_hidden(&file) || (is_data(&file) && !listed.contains(&file)) {
                let _ = fs::remove_file(file);
            }
        }
        if self.is_new && manifest == Manifest::default() {
            let _ = fs::remove_dir_all(self.path.join(DERIVED));
            let _ = fs::remove_dir(self.path.join(DATA));
            let _ = fs::remove_file(self.path.join(MANIFEST));
            let _ = fs::remove_file(self.path.join(LOCK));
            let _ = fs::remove_dir(&self.path);
        }
    }
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

/// Temporary files are hidden, as are those that file managers leave.
fn is_hidden(file: &Path) -> bool {
    file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

#[cfg(unix)]
fn is_deleted(file: &File) -> bool {
    file.metadata().is_ok_and(|metadata| std::os::unix::fs::MetadataExt::nlink(&metadata) == 0)
}

#[cfg(not(unix))]
fn is_deleted(_: &File) -> bool {
    false
}
