//! The one place where memory is mapped and shared without a borrow.
#![allow(unsafe_code)]

use std::fmt;
use std::fs::File;
use std::ops::{Deref, Range};
use std::path::Path;
use std::ptr::NonNull;
use std::sync::Arc;

use bytemuck::Pod;
use memmap2::Mmap;

use crate::{Error, Result};

/// An immutable slice that is cheap to clone, held in a `Vec` or in a mapped file.
#[derive(Clone)]
pub struct Array<T> {
    items: NonNull<[T]>,
    owner: Arc<dyn Owner>,
}

trait Owner: Send + Sync {
    fn release(&self) {}
}

impl<T: Send + Sync> Owner for Vec<T> {}

impl Owner for Mmap {
    #[cfg(unix)]
    fn release(&self) {
        // SAFETY: the map is shared and read-only, so each page comes back from the file just as it was.
        let _ = unsafe { self.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
    }
}

// SAFETY: an array only hands out shared references to memory that its `Send + Sync` owner holds.
unsafe impl<T: Sync> Send for Array<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Sync> Sync for Array<T> {}
// SAFETY: the items are on the heap or in a map, so they stay put when the array moves.
unsafe impl<T> stable_deref_trait::StableDeref for Array<T> {}

impl<T> Deref for Array<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: `items` lies within memory that `owner` keeps alive and that nothing changes.
        unsafe { self.items.as_ref() }
    }
}

impl<T: Pod + Send + Sync> From<Vec<T>> for Array<T> {
    fn from(items: Vec<T>) -> Self {
        let owner = Arc::new(items);
        Self { items: NonNull::from(owner.as_slice()), owner }
    }
}

impl<T: Pod + Send + Sync> FromIterator<T> for Array<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl<T: Pod + Send + Sync> Default for Array<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T> fmt::Debug for Array<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Array({} items)", self.len())
    }
}

impl<T> Array<T> {
    /// Takes the whole file that it is mapped from, if any, out of the process's resident memory until it is next read.
    pub fn release(&self) {
        self.owner.release();
    }

    /// A part that shares this array's memory, or `None` if `range` is out of bounds.
    pub fn part(&self, range: Range<usize>) -> Option<Self> {
        Some(Self { items: NonNull::from(self.get(range)?), owner: Arc::clone(&self.owner) })
    }
}

impl Array<u8> {
    /// Maps a file that is only ever replaced, never changed in place.
    pub fn map(path: &Path) -> Result<Self> {
        Self::map_open(&File::open(path).map_err(Error::at(path))?, path)
    }

    pub(crate) fn map_open(file: &File, path: &Path) -> Result<Self> {
        // SAFETY: stored files are renamed into place whole and later unlinked, and neither touches
        // a live map.
        let owner = Arc::new(unsafe { Mmap::map(file) }.map_err(Error::at(path))?);
        Ok(Self { items: NonNull::from(&owner[..]), owner })
    }

    /// Reads the bytes as items: in place, or from a copy where they are not aligned.
    pub(crate) fn cast<T: Pod + Send + Sync>(&self) -> Option<Array<T>> {
        match bytemuck::try_cast_slice(self) {
            Ok(items) => Some(Array { items: NonNull::from(items), owner: Arc::clone(&self.owner) }),
            Err(_) => self
                .len()
                .is_multiple_of(size_of::<T>())
                .then(|| self.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()),
        }
    }
}
