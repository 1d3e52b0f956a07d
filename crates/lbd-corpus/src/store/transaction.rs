//! Changing a corpus: all of it or none.

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::HashMap;
use lbd_core::{Format, Progress, Stored};
use roaring::RoaringBitmap;

use super::directory::Directory;
use super::report::Gaps;
use super::shelf::{Shelf, Slot};
use super::{Report, Snapshot, identity};
use crate::paper::{keep_distinct, push_new};
use crate::{Paper, Problem, Record, Result, Skip, Source};

/// The one writer of a corpus. Nothing is visible until [`commit`](Self::commit), and dropping it
/// leaves the corpus as it was.
///
/// Imports stream: memory holds one batch of papers and some hashes for each of the others.
pub struct Transaction {
    shelf: Shelf,
    tags: Vec<String>,
    file: CurrentFile,
    touched: BTreeMap<Slot, Gaps>,
    report: Report,
}

/// A file's own ids mean something only among its records.
#[derive(Default)]
struct CurrentFile {
    slots: RoaringBitmap,
    /// The id in the corpus of each paper that could not keep the file's own.
    renamed: HashMap<String, String>,
}

impl Transaction {
    /// Locks the corpus at `path`, or makes one there if the folder is new or empty.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        Shelf::open(Directory::create(path.as_ref())?).map(Self::on)
    }

    /// Locks an existing corpus.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Shelf::open(Directory::open(path.as_ref())?).map(Self::on)
    }

    pub(super) fn in_memory() -> Self {
        Self::on(Shelf::in_memory())
    }

    fn on(shelf: Shelf) -> Self {
        Self {
            shelf,
            tags: Vec::new(),
            file: CurrentFile::default(),
            touched: BTreeMap::new(),
            report: Report::default(),
        }
    }

    /// Gives `tags` to every paper imported from now on.
    pub fn tag_with(&mut self, tags: Vec<String>) {
        self.tags = tags;
    }

    /// Adds the papers of `source`, merging records of one paper. After an error, drop the transaction.
    pub fn import(&mut self, source: impl Source, progress: &dyn Progress) -> Result<()> {
        source.read(progress, &mut |record| self.apply(record))?;
        self.finish_file()
    }

    /// Removes papers that the corpus held when the transaction began, each named by any of its ids.
    pub fn remove(&mut self, ids: &[impl AsRef<str>]) -> Result<()> {
        let find =
            |id: &str| self.shelf.stored().find_one(id, |_| true).map(|place| self.shelf.slot_of(place));
        let slots: Vec<Slot> = ids.iter().map(|id| find(id.as_ref())).collect::<Result<_>>()?;
        self.report.removed += slots.into_iter().filter(|&slot| self.shelf.remove(slot)).count();
        Ok(())
    }

    /// Stores a file with the papers, in place of any with the same label.
    pub fn attach(&mut self, label: &str, format: Format, content: &impl Stored) -> Result<()> {
        self.shelf.attach(label, format.encode(content))
    }

    /// Drops the file with this label, and tells whether there was one.
    pub fn detach(&mut self, label: &str) -> bool {
        self.shelf.detach(label)
    }

    /// What has been read so far. The counts of what papers lack come with the commit.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// Makes every change visible at once, and durable.
    pub fn commit(mut self) -> Result<Report> {
        self.shelf.commit()?;
        self.touched.into_values().for_each(|gaps| self.report.count(gaps));
        Ok(self.report)
    }

    pub(super) fn into_snapshot(self) -> Result<Snapshot> {
        match self.report.problems.into_iter().next() {
            Some(Skip { file, line, problem }) => Err(crate::Error::Unreadable { file, line, problem }),
            None => self.shelf.commit(),
        }
    }

    fn apply(&mut self, record: Record) -> Result<()> {
        match record {
            Record::Paper(paper) if !paper.has_text() => {
                let file = format!("paper {}", self.report.read + 1);
                return self.apply(Record::Skipped(Skip { file, line: None, problem: Problem::NoText }));
            }
            Record::Paper(paper) => self.add(paper)?,
            Record::NextFile => self.finish_file()?,
            Record::Skipped(skip) => {
                self.report.read += 1;
                self.report.skipped += 1;
                self.report.note(skip);
            }
            Record::Ignored(skip) => {
                self.report.ignored_files += 1;
                self.report.note(skip);
            }
        }
        Ok(())
    }

    fn add(&mut self, mut paper: Paper) -> Result<()> {
        self.report.read += 1;
        paper.tags.extend(self.tags.iter().cloned());
        paper.normalize();
        let own_id = paper.id.clone();
        if own_id.is_empty() {
            paper.id = identity::default_id(&paper);
        }
        let mut earlier = self.earlier_records(&paper)?.into_iter();
        let Some((slot, stored)) = earlier.next() else {
            self.report.added += 1;
            self.make_id_unique(&mut paper, &own_id);
            self.note_id(own_id, &paper);
            let gaps = Gaps::of(&paper);
            let slot = self.shelf.insert(paper)?;
            self.touch(slot, gaps);
            return Ok(());
        };
        self.report.merged += 1;
        let mut merged = stored.clone();
        merged.absorb(paper);
        // A record with both a PMID and a DOI joins two that each had one.
        for (other_slot, other) in earlier {
            if identity::share_an_id(&merged, &other) {
                merged.absorb(other);
                self.shelf.remove(other_slot);
                self.touched.remove(&other_slot);
            }
        }
        self.note_id(own_id, &merged);
        self.touch(slot, Gaps::of(&merged));
        if merged == stored { Ok(()) } else { self.shelf.replace(slot, merged) }
    }

    /// The records already here of the same paper, oldest first.
    fn earlier_records(&self, paper: &Paper) -> Result<Vec<(Slot, Paper)>> {
        let mut slots: Vec<Slot> =
            identity::probes(paper).into_iter().flat_map(|key| self.shelf.slots_with(key)).collect();
        slots.sort_unstable();
        slots.dedup();
        let mut records = Vec::new();
        for slot in slots {
            let same = self.shelf.get(slot)?.filter(|stored| identity::share_an_id(stored, paper));
            records.extend(same.map(|stored| (slot, stored.into_owned())));
        }
        // Papers that are known to differ can share a DOI, and then the title tells which one is meant.
        if records.len() > 1 && records.iter().any(|(_, stored)| identity::conflict(stored, &records[0].1)) {
            records.sort_by_key(|(_, stored)| !identity::same_wording(stored, paper));
            records.truncate(1);
        }
        Ok(records)
    }

    fn make_id_unique(&self, paper: &mut Paper, own_id: &str) {
        let wanted = paper.id.clone();
        let is_taken = |id: &str| self.shelf.slots_with(identity::name_key(id)).next().is_some();
        while is_taken(&paper.id) {
            paper.id = format!("{}-{}", paper.id, &identity::content_hash(paper)[..6]);
        }
        if paper.id != wanted && (!own_id.is_empty() || paper.pmid.is_empty()) {
            push_new(&mut paper.aliases, &wanted);
        }
    }

    fn note_id(&mut self, own_id: String, paper: &Paper) {
        if own_id.is_empty() || own_id == paper.id {
            return;
        }
        // Where a file repeats an id, its references go to the first paper that has it.
        let is_repeat =
            self.shelf.slots_with(identity::name_key(&own_id)).any(|slot| self.file.slots.contains(slot.0));
        if !is_repeat {
            self.file.renamed.insert(own_id, paper.id.clone());
        }
    }

    fn touch(&mut self, slot: Slot, gaps: Gaps) {
        self.file.slots.insert(slot.0);
        self.touched.insert(slot, gaps);
    }

    /// Points the file's references at the ids that its papers ended up with.
    fn finish_file(&mut self) -> Result<()> {
        let CurrentFile { slots, renamed } = std::mem::take(&mut self.file);
        for slot in slots.iter().map(Slot).take_while(|_| !renamed.is_empty()) {
            let cites_renamed =
                |paper: &Paper| paper.references.iter().any(|name| renamed.contains_key(name));
            let Some(paper) = self.shelf.get(slot)?.filter(|paper| cites_renamed(paper)) else { continue };
            let mut paper = paper.into_owned();
            for reference in &mut paper.references {
                if let Some(id) = renamed.get(reference) {
                    reference.clone_from(id);
                }
            }
            keep_distinct(&mut paper.references);
            self.shelf.replace(slot, paper)?;
        }
        Ok(())
    }
}
