//! The list of the files that make up a corpus.

use std::path::{Path, PathBuf};

use lbd_core::Format;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

const FORMAT: Format = Format::new(b"manifest", 1);

pub(super) const MANIFEST: &str = "manifest";
pub(super) const DATA: &str = "data";
/// The folder, in a corpus, of what can be made again and so may be deleted at any time.
pub const DERIVED: &str = "derived";
pub(super) const BATCH_EXTENSION: &str = "papers";
pub(super) const ATTACHMENT_EXTENSION: &str = "attachment";

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Manifest {
    pub batches: Vec<BatchEntry>,
    pub attachments: Vec<AttachmentEntry>,
}
lbd_core::stored!(Manifest { ; batches, attachments });

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct BatchEntry {
    pub name: String,
    /// Rows that have been replaced or removed.
    pub dead: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct AttachmentEntry {
    pub label: String,
    pub name: String,
}

impl Manifest {
    pub fn load(corpus: &Path) -> Result<Self> {
        let path = corpus.join(MANIFEST);
        if matches!(path.try_exists(), Ok(false)) || corpus.is_file() {
            return Err(Error::NoCorpus { path: corpus.to_owned() });
        }
        Ok(FORMAT.load(&path)?)
    }

    pub fn save(&self, corpus: &Path) -> Result<()> {
        Ok(FORMAT.save(self, &corpus.join(MANIFEST))?)
    }

    /// A hash of the state that it describes.
    pub fn fingerprint(&self) -> u128 {
        lbd_core::fingerprint(&FORMAT.encode(self))
    }

    pub fn files(&self, corpus: &Path) -> Vec<PathBuf> {
        let batches = self.batches.iter().map(|batch| data_path(corpus, &batch.name, BATCH_EXTENSION));
        batches
            .chain(self.attachments.iter().map(|file| data_path(corpus, &file.name, ATTACHMENT_EXTENSION)))
            .collect()
    }
}

/// Data files are named by their content.
pub(super) fn content_name(bytes: &[u8]) -> String {
    format!("{:032x}", lbd_core::fingerprint(bytes))
}

pub(super) fn data_path(corpus: &Path, name: &str, extension: &str) -> PathBuf {
    corpus.join(DATA).join(format!("{name}.{extension}"))
}
