//! The versioned file.
//!
//! A file is a 32-byte header (magic, kind, version, checksum) and then sections. A section is its
//! length, its XXH3 checksum and its bytes, padded to a multiple of eight so that arrays are aligned
//! in a map. Numbers are little-endian.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use bytemuck::Pod;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::{Array, Error, Result};

const MAGIC: &[u8; 8] = b"\x89lbd\r\n\x1a\n";
const HEADER_BYTES: usize = 32;
const ALIGNMENT: usize = 8;
/// Values are small by design; anything large is an array.
const VALUE_LIMIT: usize = 256 << 20;

fn bincode_config() -> impl bincode::config::Config {
    bincode::config::standard().with_limit::<VALUE_LIMIT>()
}

/// The checksum that guards stored bytes. It never changes between releases.
pub fn checksum(bytes: &[u8]) -> u64 {
    // A fuzzer cannot guess checksums, and would never reach the decoders behind them.
    if cfg!(fuzzing) { 0 } else { xxh3_64(bytes) }
}

/// A 128-bit name for some content. It never changes between releases.
pub fn fingerprint(bytes: &[u8]) -> u128 {
    xxh3_128(bytes)
}

/// Something that can be laid out as sections of a file. See [`stored!`](crate::stored).
pub trait Stored: Sized {
    /// Writes the sections.
    fn write(&self, out: &mut SectionWriter<'_>) -> io::Result<()>;
    /// Reads them back, in the same order.
    fn read(input: &mut SectionReader<'_>) -> Result<Self>;
}

/// Implements [`Stored`] for a struct. Fields before the semicolon are [`Stored`] themselves; any
/// after it are small serde values.
#[macro_export]
macro_rules! stored {
    ($name:ty { $($field:ident),* $(; $($value:ident),+)? }) => {
        impl $crate::Stored for $name {
            fn write(&self, out: &mut $crate::SectionWriter<'_>) -> ::std::io::Result<()> {
                $($crate::Stored::write(&self.$field, out)?;)*
                $($(out.value(&self.$value)?;)+)?
                Ok(())
            }

            fn read(input: &mut $crate::SectionReader<'_>) -> $crate::Result<Self> {
                Ok(Self {
                    $($field: $crate::Stored::read(input)?,)*
                    $($($value: input.value()?,)+)?
                })
            }
        }
    };
}

impl<T: Pod + Send + Sync> Stored for Array<T> {
    fn write(&self, out: &mut SectionWriter<'_>) -> io::Result<()> {
        out.bytes(bytemuck::cast_slice(self))
    }

    fn read(input: &mut SectionReader<'_>) -> Result<Self> {
        input.bytes()?.cast().ok_or_else(|| input.damaged("an array has a partial item"))
    }
}

/// A kind of file and the version of its layout.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    kind: [u8; 8],
    version: u32,
}

impl Format {
    /// Names a format. Raise `version` whenever the layout changes.
    pub const fn new(kind: &[u8; 8], version: u32) -> Self {
        Self { kind: *kind, version }
    }

    /// The bytes of a whole file.
    pub fn encode(&self, content: &impl Stored) -> Array<u8> {
        let mut bytes = Vec::new();
        self.write(content, &mut bytes).expect("plain data always encodes into memory");
        bytes.into()
    }

    /// Reads a whole file from `bytes`. `path` only names it in errors.
    pub fn decode<T: Stored>(&self, bytes: &Array<u8>, path: &Path) -> Result<T> {
        self.decode_checking(bytes, path, usize::MAX)
    }

    /// Only the sections of under `checked` bytes are compared with their checksums.
    pub(crate) fn decode_checking<T: Stored>(
        &self,
        bytes: &Array<u8>,
        path: &Path,
        checked: usize,
    ) -> Result<T> {
        let mut input = SectionReader { file: bytes, position: 0, path, checked };
        let [magic, kind, version, sum] = [(); 4].map(|()| input.word());
        if magic? != *MAGIC || u64::from_le_bytes(sum?) != checksum(&bytes[..HEADER_BYTES - 8]) {
            return Err(input.damaged("its header is wrong"));
        }
        if kind? != self.kind {
            return Err(input.damaged("it is another kind of file"));
        }
        let found = u64::from_le_bytes(version?) as u32;
        if found != self.version {
            return Err(Error::Version { path: path.to_owned(), found, supported: self.version });
        }
        let content = T::read(&mut input)?;
        if input.position != bytes.len() {
            return Err(input.damaged("it has the wrong length"));
        }
        Ok(content)
    }

    /// Maps and checks the file at `path`.
    pub fn load<T: Stored>(&self, path: &Path) -> Result<T> {
        self.decode(&Array::map(path)?, path)
    }

    /// Replaces the file at `path`, as [`write_atomically`] does.
    pub fn save(&self, content: &impl Stored, path: &Path) -> Result<()> {
        write_atomically(path, |out| self.write(content, out))
    }

    fn write(&self, content: &impl Stored, out: &mut dyn Write) -> io::Result<()> {
        let header = [*MAGIC, self.kind, u64::from(self.version).to_le_bytes()].concat();
        out.write_all(&header)?;
        out.write_all(&checksum(&header).to_le_bytes())?;
        content.write(&mut SectionWriter { out })
    }
}

/// Replaces the file at `path` so that, whatever happens, it is either whole or as it was. The
/// content has reached the disk when this returns. A killed process may leave a `.tmp*` file beside it.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref());
    let replace = || {
        // `create_new` gives the usual permissions, where a temporary file's are private.
        let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        let mut out = BufWriter::new(file.as_file_mut());
        write(&mut out)?;
        out.into_inner()?.sync_all()?;
        file.persist(path)?;
        #[cfg(unix)]
        std::fs::File::open(folder)?.sync_all()?;
        Ok(())
    };
    replace().map_err(Error::at(path))
}

/// Takes the sections of a file.
pub struct SectionWriter<'a> {
    out: &'a mut dyn Write,
}

impl SectionWriter<'_> {
    /// Writes a section of bytes.
    pub fn bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.out.write_all(&(bytes.len() as u64).to_le_bytes())?;
        self.out.write_all(&checksum(bytes).to_le_bytes())?;
        self.out.write_all(bytes)?;
        self.out.write_all(&[0; ALIGNMENT][..bytes.len().next_multiple_of(ALIGNMENT) - bytes.len()])
    }

    /// Writes a small value.
    pub fn value(&mut self, value: &impl Serialize) -> io::Result<()> {
        self.bytes(&bincode::serde::encode_to_vec(value, bincode_config()).map_err(io::Error::other)?)
    }
}

/// Hands out the sections of a file in order.
pub struct SectionReader<'a> {
    file: &'a Array<u8>,
    position: usize,
    path: &'a Path,
    checked: usize,
}

impl SectionReader<'_> {
    /// Reads and checks a section of bytes.
    pub fn bytes(&mut self) -> Result<Array<u8>> {
        let (bytes, sum) = self.section()?;
        if bytes.len() < self.checked && checksum(&bytes) != sum {
            return Err(self.damaged("a checksum does not match"));
        }
        Ok(bytes)
    }

    /// Reads a section without touching its bytes, for a caller that checks the parts it uses.
    pub fn unchecked_bytes(&mut self) -> Result<Array<u8>> {
        Ok(self.section()?.0)
    }

    /// Reads a small value.
    pub fn value<T: DeserializeOwned>(&mut self) -> Result<T> {
        bincode::serde::decode_from_slice(&self.bytes()?, bincode_config())
            .map(|(value, _)| value)
            .map_err(|_| self.damaged("a value does not decode"))
    }

    /// The error for content that makes no sense.
    pub fn damaged(&self, reason: &'static str) -> Error {
        Error::Damaged { path: self.path.to_owned(), reason }
    }

    fn section(&mut self) -> Result<(Array<u8>, u64)> {
        let length = u64::from_le_bytes(self.word()?) as usize;
        let sum = u64::from_le_bytes(self.word()?);
        let bytes = self.take(length)?;
        self.position = self.position.next_multiple_of(ALIGNMENT);
        Ok((bytes, sum))
    }

    fn word(&mut self) -> Result<[u8; 8]> {
        Ok(bytemuck::pod_read_unaligned(&self.take(8)?))
    }

    fn take(&mut self, length: usize) -> Result<Array<u8>> {
        let end = self.position.saturating_add(length);
        let bytes = self.file.part(self.position..end).ok_or_else(|| self.damaged("it is cut short"))?;
        self.position = end;
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Ragged, Strings};

    #[derive(Debug)]
    struct Sample {
        rows: Ragged<u32>,
        names: Strings,
        note: String,
    }
    stored!(Sample { rows, names; note });

    const SAMPLE: Format = Format::new(b"sample  ", 1);

    fn sample() -> Sample {
        Sample {
            rows: [vec![1, 2, 3], vec![], vec![4]].into_iter().collect(),
            names: ["a", "β"].into_iter().collect(),
            note: "note".into(),
        }
    }

    fn is_sample(read: &Sample) -> bool {
        read.rows.iter().eq(sample().rows.iter()) && read.names.iter().eq(["a", "β"]) && read.note == "note"
    }

    fn decode(bytes: &[u8]) -> Result<Sample> {
        SAMPLE.decode(&bytes.to_vec().into(), "sample".as_ref())
    }

    #[test]
    fn a_saved_file_loads_equal() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("sample");
        SAMPLE.save(&sample(), &path).unwrap();
        assert!(is_sample(&SAMPLE.load(&path).unwrap()));
    }

    #[test]
    fn no_flipped_byte_changes_what_is_read() {
        let bytes = SAMPLE.encode(&sample());
        for index in 0..bytes.len() {
            let mut flipped = bytes.to_vec();
            flipped[index] ^= 0x10;
            match decode(&flipped) {
                Ok(read) => assert!(is_sample(&read), "byte {index}"),
                Err(error) => assert!(matches!(error, Error::Damaged { .. }), "byte {index}"),
            }
        }
    }

    #[test]
    fn every_cut_is_noticed() {
        let bytes = SAMPLE.encode(&sample());
        assert!((0..bytes.len()).all(|end| matches!(decode(&bytes[..end]), Err(Error::Damaged { .. }))));
    }

    #[test]
    fn a_newer_version_is_refused() {
        let newer = Format::new(b"sample  ", 2).encode(&sample());
        assert!(matches!(decode(&newer), Err(Error::Version { found: 2, supported: 1, .. })));
    }
}
