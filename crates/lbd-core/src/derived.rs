//! Files that can be made again, so that to lose one, or to fail to write one, costs only time.
//!
//! To check gigabytes of index would be most of a question's time. So a large file that has passed is sealed: its time of
//! modification gets a mark, which any write removes. Its large sections are then taken on trust for a day.

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::{Array, Format, Stored};

/// Anything smaller is checked every time.
const LARGE_BYTES: usize = 1 << 20;
/// The nanoseconds of a sealed file's time. A file system that cannot keep them has no sealed files.
const MARK: u32 = 741_852_900;
const TRUSTED_FOR: Duration = Duration::from_hours(24);

fn is_sealed(file: &File) -> bool {
    file.metadata().and_then(|metadata| metadata.modified()).is_ok_and(|time| {
        time.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|since| since.subsec_nanos() == MARK)
            && time.elapsed().is_ok_and(|age| age < TRUSTED_FOR)
    })
}

fn seal(path: &Path) {
    let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs().saturating_sub(1);
    let time = SystemTime::UNIX_EPOCH + Duration::new(seconds, MARK);
    let _ = File::options().write(true).open(path).and_then(|file| file.set_modified(time));
}

impl Format {
    /// The content of a file that was [kept](Self::keep), if it is there and whole.
    pub fn recall<T: Stored>(&self, path: &Path) -> Option<T> {
        let file = File::open(path).ok()?;
        let bytes = Array::map_open(&file, path).ok()?;
        if is_sealed(&file) {
            return self.decode_checking(&bytes, path, LARGE_BYTES).ok();
        }
        let content = self.decode(&bytes, path).ok()?;
        if bytes.len() >= LARGE_BYTES {
            seal(path);
            bytes.release();
        }
        Some(content)
    }

    /// Saves `content` if it can, and then gives it back mapped, which swaps heap for pages that the system can drop.
    pub fn keep<T: Stored>(&self, content: T, path: &Path) -> T {
        let recall = |()| {
            seal(path);
            self.recall(path)
        };
        self.save(&content, path).ok().and_then(recall).unwrap_or(content)
    }
}

/// Deletes what [`write_atomically`](crate::write_atomically) left in `folder` when its process was killed: the
/// temporary files that have lain `idle` for longer than a living writer would leave them.
pub fn delete_abandoned(folder: &Path, idle: Duration) {
    for file in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = || file.metadata().ok()?.modified().ok()?.elapsed().ok();
        if file.file_name().as_encoded_bytes().starts_with(b".tmp") && age().is_some_and(|age| age > idle) {
            let _ = fs::remove_file(file.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT: Format = Format::new(b"test    ", 1);

    #[test]
    fn damage_to_a_large_file_is_found_once_its_seal_is_broken_or_old() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("index");
        let recall = || FORMAT.recall::<Array<u8>>(&path).map(|bytes| bytes.len());
        drop(FORMAT.keep(Array::from(vec![7u8; LARGE_BYTES]), &path));
        assert_eq!(recall(), Some(LARGE_BYTES));

        let mut bytes = fs::read(&path).unwrap();
        bytes[LARGE_BYTES / 2] ^= 1;
        fs::write(&path, bytes).unwrap();
        assert_eq!(recall(), None);

        let long_ago = SystemTime::UNIX_EPOCH + Duration::new(1_000_000_000, MARK);
        File::options().write(true).open(&path).unwrap().set_modified(long_ago).unwrap();
        assert_eq!(recall(), None);
    }
}
