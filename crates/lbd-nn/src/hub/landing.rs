//! How a download reaches the cache.

use std::io::{self, Write};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::Result;

/// Writes a file whole or not at all, and clears away what killed downloads left beside it.
pub(super) fn keep(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    // If this fails, so does the writing, which names the file.
    let _ = std::fs::create_dir_all(folder);
    // A running download writes at least once a minute, or gives up.
    lbd_core::delete_abandoned(folder, std::time::Duration::from_mins(2));
    Ok(lbd_core::write_atomically(path, |out| write(out))?)
}

struct Hashing<'a>(&'a mut dyn Write, Sha256);

impl Write for Hashing<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&written| self.1.update(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Lets `write` write to `out`, and fails if those bytes do not have the SHA-256 that is `expected`.
pub(super) fn checked(
    out: &mut dyn Write,
    expected: Option<&str>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let Some(expected) = expected else { return write(out) };
    let mut hashing = Hashing(out, Sha256::new());
    write(&mut hashing)?;
    let found = String::from_iter(hashing.1.finalize().iter().map(|byte| format!("{byte:02x}")));
    (found == expected).ok_or_else(|| io::Error::other(format!("its SHA-256 is {found}, and not {expected}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_right_bytes_pass() {
        // printf abc | sha256sum
        let (hash, mut out) =
            ("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad", Vec::new());
        checked(&mut out, Some(hash), |out| out.write_all(b"abc")).unwrap();
        assert_eq!(out, b"abc");
    }
}
