//! The papers of a corpus while they are being changed: stored batches, and new papers not yet in one.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use lbd_core::Array;
use roaring::RoaringBitmap;

use super::directory::Directory;
use super::manifest::{ATTACHMENT_EXTENSION, BATCH_EXTENSION, content_name, data_path};
use super::{Attachment, Batch, Place, Snapshot, identity};
use crate::{Paper, Result};

/// A batch is closed at this many papers, or this much text.
const BATCH_PAPERS: usize = 8192;
const BATCH_TEXT_BYTES: usize = 32 << 20;
/// Batches with fewer papers are folded into one when there are more than `SMALL_BATCHES`.
const SMALL_BATCH_PAPERS: u64 = 256;
const SMALL_BATCHES: usize = 16;
/// Only the latest papers under one key are compared, so that a key shared by thousands stays cheap.
const PAPERS_PER_KEY: usize = 64;

/// Names a paper for as long as the shelf lasts, wherever its latest record is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slot(pub u32);

enum Holder {
    Stored(Place),
    Pending(Box<Paper>),
    Removed,
}

pub(super) struct Shelf {
    /// Declared before `directory`, so that files are unmapped before it deletes the unused ones.
    stored: Snapshot,
    opened: Snapshot,
    directory: Option<Directory>,
    holders: Vec<Holder>,
    pending: Vec<Slot>,
    pending_bytes: usize,
    /// The slots whose paper is one PubMed record and nothing else.
    only_pubmed: RoaringBitmap,
    /// For each key, the last link of its chain.
    latest: HashMap<u64, u32>,
    /// A slot, and the previous link with the same key.
    links: Vec<(Slot, Option<u32>)>,
}

impl Shelf {
    pub fn open(directory: Directory) -> Result<Self> {
        Ok(Self::of(Snapshot::open(directory.path())?, Some(directory)))
    }

    pub fn in_memory() -> Self {
        Self::of(Snapshot::default(), None)
    }

    fn of(stored: Snapshot, directory: Option<Directory>) -> Self {
        let (holders, pending, only_pubmed, latest, links) = Default::default();
        let mut shelf = Self {
            stored: stored.clone(),
            opened: stored.clone(),
            directory,
            holders,
            pending,
            pending_bytes: 0,
            only_pubmed,
            latest,
            links,
        };
        for (content, batch) in stored.batches.iter().zip(0..) {
            let first = shelf.holders.len() as u32;
            let places = (0..content.rows()).map(|row| Place { batch, row });
            shelf.holders.extend(
                places.map(
                    |place| {
                        if stored.is_live(place) { Holder::Stored(place) } else { Holder::Removed }
                    },
                ),
            );
            shelf.only_pubmed.extend(
                (0..content.rows()).filter(|&row| content.is_only_pubmed(row)).map(|row| first + row),
            );
            content.keys().iter().for_each(|keyed| shelf.link(keyed.key, Slot(first + keyed.row as u32)));
        }
        shelf
    }

    pub fn folder(&self) -> &Path {
        self.directory.as_ref().map_or(Path::new(""), Directory::path)
    }

    /// The paper, of those that were here at the start, that `name` means.
    pub fn find(&self, name: &str) -> Result<Slot> {
        let place = self.opened.find_one(name, |_| true)?;
        Ok(Slot(self.opened.batches[..place.batch as usize].iter().map(Batch::rows).sum::<u32>() + place.row))
    }

    /// The papers that have, or once had, `key`.
    pub fn slots_with(&self, key: u64) -> impl Iterator<Item = Slot> {
        std::iter::successors(self.latest.get(&key).copied(), |&link| self.links[link as usize].1)
            .map(|link| self.links[link as usize].0)
            .take(PAPERS_PER_KEY)
            .filter(|slot| !matches!(self.holders[slot.0 as usize], Holder::Removed))
    }

    pub fn get(&self, slot: Slot) -> Result<Option<Cow<'_, Paper>>> {
        Ok(match &self.holders[slot.0 as usize] {
            Holder::Stored(place) => Some(Cow::Owned(self.stored.paper(*place)?)),
            Holder::Pending(paper) => Some(Cow::Borrowed(paper)),
            Holder::Removed => None,
        })
    }

    pub fn is_only_pubmed(&self, slot: Slot) -> bool {
        self.only_pubmed.contains(slot.0)
    }

    pub fn insert(&mut self, paper: Paper, is_only_pubmed: bool) -> Result<Slot> {
        let slot = Slot(self.holders.len() as u32);
        self.holders.push(Holder::Removed);
        self.replace(slot, paper, is_only_pubmed)?;
        Ok(slot)
    }

    pub fn replace(&mut self, slot: Slot, paper: Paper, is_only_pubmed: bool) -> Result<()> {
        if is_only_pubmed {
            self.only_pubmed.insert(slot.0)
        } else {
            self.only_pubmed.remove(slot.0)
        };
        for key in identity::keys(&paper) {
            if !self.slots_with(key).any(|known| known == slot) {
                self.link(key, slot);
            }
        }
        self.stage(slot, paper)
    }

    /// Whether there was a paper to remove.
    pub fn remove(&mut self, slot: Slot) -> bool {
        match std::mem::replace(&mut self.holders[slot.0 as usize], Holder::Removed) {
            Holder::Stored(place) => self.stored.dead[place.batch as usize].insert(place.row),
            Holder::Pending(_) => true,
            Holder::Removed => false,
        }
    }

    /// Adds a file, in place of any with the same label.
    pub fn attach(&mut self, label: &str, bytes: Array<u8>) -> Result<()> {
        let (name, path, bytes) = self.write(bytes, ATTACHMENT_EXTENSION)?;
        self.detach(label);
        self.stored.attachments.push(Attachment { label: label.to_owned(), name, path, bytes });
        Ok(())
    }

    /// Whether there was a file with the label.
    pub fn detach(&mut self, label: &str) -> bool {
        self.stored.attachments.extract_if(.., |file| file.label == label).count() > 0
    }

    /// Writes what is pending, and then the manifest that makes it all visible.
    pub fn commit(mut self) -> Result<Snapshot> {
        self.compact()?;
        self.flush()?;
        if let Some(directory) = &mut self.directory {
            directory.commit(&self.stored.manifest())?;
        }
        Ok(self.stored)
    }

    fn link(&mut self, key: u64, slot: Slot) {
        let previous = self.latest.insert(key, self.links.len() as u32);
        self.links.push((slot, previous));
    }

    fn stage(&mut self, slot: Slot, paper: Paper) -> Result<()> {
        self.remove(slot);
        self.pending_bytes += paper.texts().map(|(_, text)| text.len()).sum::<usize>();
        self.holders[slot.0 as usize] = Holder::Pending(Box::new(paper));
        self.pending.push(slot);
        if self.pending.len() >= BATCH_PAPERS || self.pending_bytes >= BATCH_TEXT_BYTES {
            self.flush()?;
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        let batch = self.stored.batches.len() as u32;
        let (mut papers, mut is_only_pubmed) = (Vec::new(), Vec::new());
        self.pending_bytes = 0;
        for slot in self.pending.drain(..) {
            let holder = &mut self.holders[slot.0 as usize];
            if let Holder::Pending(paper) = holder {
                papers.push(std::mem::take(&mut **paper));
                is_only_pubmed.push(self.only_pubmed.contains(slot.0));
                *holder = Holder::Stored(Place { batch, row: papers.len() as u32 - 1 });
            }
        }
        if !papers.is_empty() {
            let (name, path, bytes) = self.write(Batch::encode(&papers, &is_only_pubmed), BATCH_EXTENSION)?;
            self.stored.batches.push(Batch::decode(&name, &bytes, &path)?);
            self.stored.dead.push(RoaringBitmap::new());
        }
        Ok(())
    }

    /// Moves the papers out of batches that are mostly dead, and out of small ones once there are many.
    fn compact(&mut self) -> Result<()> {
        let batches = self.stored.batches.iter().zip(&self.stored.dead);
        let sizes: Vec<(u64, u64)> = batches
            .map(|(batch, dead)| (u64::from(batch.rows()).saturating_sub(dead.len()), dead.len()))
            .collect();
        let is_crowded = sizes.iter().filter(|(live, _)| *live < SMALL_BATCH_PAPERS).count() > SMALL_BATCHES;
        let is_wasteful =
            |&(live, dead): &(u64, u64)| dead > live || (is_crowded && live < SMALL_BATCH_PAPERS);
        for index in 0..self.holders.len() {
            if let Holder::Stored(place) = self.holders[index]
                && sizes.get(place.batch as usize).is_some_and(is_wasteful)
            {
                self.stage(Slot(index as u32), self.stored.paper(place)?)?;
            }
        }
        Ok(())
    }

    fn write(&self, bytes: Array<u8>, extension: &str) -> Result<(String, PathBuf, Array<u8>)> {
        let name = content_name(&bytes);
        let path = data_path(self.folder(), &name, extension);
        let bytes = match &self.directory {
            Some(directory) => directory.write(&path, &bytes)?,
            None => bytes,
        };
        Ok((name, path, bytes))
    }
}
