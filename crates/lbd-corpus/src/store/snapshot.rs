//! A corpus as it stood at one commit.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bytemuck::{Pod, Zeroable};
use lbd_core::{Array, Format, Silent, Stored};
use rayon::prelude::*;
use roaring::RoaringBitmap;
use serde::{Deserialize, Serialize};

use super::manifest::{
    ATTACHMENT_EXTENSION, AttachmentEntry, BATCH_EXTENSION, BatchEntry, Manifest, data_path,
};
use super::{Batch, Transaction, identity};
use crate::{Error, Paper, Result, Scheme};

/// Where a paper is in one [`Snapshot`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Place {
    /// An index into [`Snapshot::batches`].
    pub batch: u32,
    /// The row in that batch.
    pub row: u32,
}

/// A file that is committed with the papers, such as a vocabulary.
#[derive(Clone, Debug)]
pub struct Attachment {
    /// What its owner calls it.
    pub label: String,
    pub(super) name: String,
    pub(super) path: PathBuf,
    pub(super) bytes: Array<u8>,
}

impl Attachment {
    /// Checks and decodes it.
    pub fn decode<T: Stored>(&self, format: Format) -> Result<T> {
        Ok(format.decode(&self.bytes, &self.path)?)
    }
}

/// Which papers to look at.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scope {
    /// The last year to include. It also hides papers with no year.
    pub until: Option<i32>,
    /// A tag that each paper must have.
    pub within: Option<String>,
}

/// How many papers a [`Scope`] leaves out, by cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hidden {
    /// Published after the last year.
    pub later: usize,
    /// With no year, when there is a last year.
    pub undated: usize,
    /// Without the tag.
    pub untagged: usize,
}

/// The papers in a [`Scope`].
#[derive(Clone, Debug)]
pub struct Selection {
    /// Their places, in the order of their ids.
    pub places: Array<Place>,
    /// What was left out.
    pub hidden: Hidden,
}
lbd_core::stored!(Selection { places; hidden });

/// A corpus as it stood at one commit. Later commits do not change it, and it is cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub(super) batches: Vec<Batch>,
    /// For each batch, the rows that have been replaced or removed.
    pub(super) dead: Vec<RoaringBitmap>,
    pub(super) attachments: Vec<Attachment>,
}

impl Snapshot {
    /// Opens the corpus at `path`. It takes no lock and writes nothing.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut manifest = Manifest::load(path)?;
        loop {
            let error = match Self::of(&manifest, path) {
                Err(Error::File(error)) if error.is_not_found() => error,
                opened => return opened,
            };
            // A writer may have committed, and deleted old files, since the manifest was read.
            let latest = Manifest::load(path)?;
            if latest == manifest {
                return Err(error.into());
            }
            manifest = latest;
        }
    }

    /// A corpus in memory. Papers are given ids and merged as they are in a stored one.
    pub fn from_papers(papers: impl IntoIterator<Item = Paper>) -> Result<Self> {
        let mut transaction = Transaction::in_memory();
        transaction.import(Vec::from_iter(papers), &Silent)?;
        transaction.into_snapshot()
    }

    fn of(manifest: &Manifest, corpus: &Path) -> Result<Self> {
        let open_batch = |entry: &BatchEntry| {
            let path = data_path(corpus, &entry.name, BATCH_EXTENSION);
            Batch::decode(&entry.name, &Array::map(&path)?, &path)
        };
        let open_attachment = |AttachmentEntry { label, name }: &AttachmentEntry| {
            let path = data_path(corpus, name, ATTACHMENT_EXTENSION);
            Ok(Attachment { label: label.clone(), name: name.clone(), bytes: Array::map(&path)?, path })
        };
        Ok(Self {
            batches: manifest.batches.par_iter().map(open_batch).collect::<Result<_>>()?,
            dead: manifest.batches.iter().map(|entry| entry.dead.iter().collect()).collect(),
            attachments: manifest.attachments.iter().map(open_attachment).collect::<Result<_>>()?,
        })
    }

    pub(super) fn manifest(&self) -> Manifest {
        let batches =
            self.batches.iter().zip(&self.dead).filter(|(batch, dead)| dead.len() < batch.rows().into());
        let attachments = self.attachments.iter();
        Manifest {
            batches: batches
                .map(|(batch, dead)| BatchEntry { name: batch.name().into(), dead: dead.iter().collect() })
                .collect(),
            attachments: attachments
                .map(|file| AttachmentEntry { label: file.label.clone(), name: file.name.clone() })
                .collect(),
        }
    }

    /// A hash of everything that it holds, by which derived files can be keyed.
    pub fn fingerprint(&self) -> u128 {
        self.manifest().fingerprint()
    }

    /// Whether the corpus at `path` still stands as this has it. It reads only the manifest.
    pub fn is_current(&self, path: impl AsRef<Path>) -> Result<bool> {
        Ok(Manifest::load(path.as_ref())? == self.manifest())
    }

    /// The batches that [`Place`]s refer to.
    pub fn batches(&self) -> &[Batch] {
        &self.batches
    }

    /// The files that were committed with the papers, oldest first.
    pub fn attachments(&self) -> &[Attachment] {
        &self.attachments
    }

    /// The place of every paper, in stored order.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        let rows = self
            .batches
            .iter()
            .zip(0..)
            .flat_map(|(stored, batch)| (0..stored.rows()).map(move |row| Place { batch, row }));
        rows.filter(|&place| self.is_live(place))
    }

    /// Checks and decodes a paper.
    ///
    /// # Panics
    /// This and the other methods that take a place panic if it is from another snapshot.
    pub fn paper(&self, place: Place) -> Result<Paper> {
        self.batch(place).paper(place.row)
    }

    /// A paper's id, without decoding it.
    pub fn id(&self, place: Place) -> &str {
        self.batch(place).id(place.row)
    }

    /// A paper's year, without decoding it.
    pub fn year(&self, place: Place) -> Option<i32> {
        self.batch(place).year(place.row)
    }

    /// Whether a paper is retracted, without decoding it.
    pub fn is_retracted(&self, place: Place) -> bool {
        self.batch(place).is_retracted(place.row)
    }

    /// Whether a paper is one PubMed record, with nothing from elsewhere.
    pub fn is_only_pubmed(&self, place: Place) -> bool {
        self.batch(place).is_only_pubmed(place.row)
    }

    /// The tags in use.
    pub fn tags(&self) -> BTreeSet<&str> {
        let mut tags = BTreeSet::new();
        for (batch, dead) in self.batches.iter().zip(&self.dead) {
            let used = batch.tags().iter().filter(|(_, rows)| rows.iter().any(|&row| !dead.contains(row)));
            tags.extend(used.map(|(tag, _)| tag.as_str()));
        }
        tags
    }

    /// The tags of one paper, without decoding it.
    pub fn tags_of(&self, place: Place) -> impl Iterator<Item = &str> {
        let own =
            self.batch(place).tags().iter().filter(move |(_, rows)| rows.binary_search(&place.row).is_ok());
        own.map(|(tag, _)| tag.as_str())
    }

    /// The papers that have `name` as any of their ids. One whose own `id` it is comes first.
    pub fn find(&self, name: &str) -> Vec<Place> {
        let name = name.trim();
        let mut keys = vec![identity::name_key(name)];
        match Scheme::recognize(name) {
            Some((scheme, id)) => keys.push(identity::public_key(scheme, &id)),
            None => keys.extend(Scheme::ALL.map(|scheme| identity::public_key(scheme, name))),
        }
        let mut found: Vec<Place> = keys.into_iter().flat_map(|key| self.places_with(key)).collect();
        found.sort_by_key(|&place| (self.id(place) != name, self.id(place)));
        found.dedup();
        found
    }

    /// The one paper that `name` means, among those for which `is_visible` holds.
    pub fn find_one(&self, name: &str, is_visible: impl Fn(Place) -> bool) -> Result<Place> {
        let found: Vec<Place> = self.find(name).into_iter().filter(|&place| is_visible(place)).collect();
        match found[..] {
            [] => Err(Error::UnknownPaper { id: name.to_owned() }),
            [first, ..] if found.len() == 1 || self.id(first) == name.trim() => Ok(first),
            _ => Err(Error::AmbiguousId {
                id: name.to_owned(),
                papers: found.iter().map(|&place| self.id(place).to_owned()).collect(),
            }),
        }
    }

    /// The papers in `scope`.
    pub fn select(&self, scope: &Scope) -> Selection {
        let mut hidden = Hidden::default();
        let mut chosen = Vec::new();
        for place in self.places() {
            let has_tag = |tag| {
                self.batch(place).tags().get(tag).is_some_and(|rows| rows.binary_search(&place.row).is_ok())
            };
            match (scope.until, self.year(place)) {
                _ if !scope.within.as_ref().is_none_or(has_tag) => hidden.untagged += 1,
                (Some(_), None) => hidden.undated += 1,
                (Some(until), Some(year)) if year > until => hidden.later += 1,
                _ => chosen.push((self.id(place), place)),
            }
        }
        chosen.par_sort_unstable();
        Selection { places: chosen.into_iter().map(|(_, place)| place).collect(), hidden }
    }

    fn places_with(&self, key: u64) -> impl Iterator<Item = Place> {
        let rows = self
            .batches
            .iter()
            .zip(0..)
            .flat_map(move |(stored, batch)| stored.rows_with(key).map(move |row| Place { batch, row }));
        rows.filter(|&place| self.is_live(place))
    }

    pub(super) fn is_live(&self, place: Place) -> bool {
        !self.dead[place.batch as usize].contains(place.row)
    }

    fn batch(&self, place: Place) -> &Batch {
        &self.batches[place.batch as usize]
    }
}
