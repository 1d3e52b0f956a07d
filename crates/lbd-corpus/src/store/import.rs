//! What each record does to the papers on the shelf.

use std::collections::BTreeMap;

use foldhash::HashMap;
use roaring::RoaringBitmap;

use super::report::Gaps;
use super::shelf::{Shelf, Slot};
use super::{Report, identity};
use crate::paper::{keep_distinct, push_new};
use crate::{Paper, Problem, Record, Result, Scheme, Section, Skip};

pub(super) struct Importer {
    pub shelf: Shelf,
    pub tags: Vec<String>,
    pub replaces: bool,
    pub report: Report,
    file: CurrentFile,
    touched: BTreeMap<Slot, Gaps>,
}

/// A file's own ids mean something only among its records.
#[derive(Default)]
struct CurrentFile {
    /// The papers to which it gave an id of its own.
    numbered: RoaringBitmap,
    slots: RoaringBitmap,
    /// The id in the corpus of each paper that could not keep the file's own.
    renamed: HashMap<String, String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Record,
    Revision,
    Supplement,
}

impl Importer {
    pub fn new(shelf: Shelf) -> Self {
        Self {
            shelf,
            tags: Vec::new(),
            replaces: false,
            report: Report::default(),
            file: CurrentFile::default(),
            touched: BTreeMap::new(),
        }
    }

    pub fn finish(mut self) -> (Shelf, Report) {
        self.touched.into_values().for_each(|gaps| self.report.count(gaps));
        (self.shelf, self.report)
    }

    pub fn apply(&mut self, record: Record) -> Result<()> {
        match record {
            Record::Paper(paper) => self.add(paper, Role::Record)?,
            Record::Revision(paper) => self.add(paper, Role::Revision)?,
            Record::Supplement(paper) => self.add(paper, Role::Supplement)?,
            Record::Deletion(pmid) => {
                self.with_pmid(&pmid)?.into_iter().for_each(|(slot, _)| self.remove(slot))
            }
            Record::FullText { file, paper, sections } => self.set_full_text(file, paper, sections)?,
            Record::Computed(_) => {}
            Record::NextFile => self.finish_file()?,
            Record::Skipped(skip) => self.skip(skip),
            Record::Ignored(skip) => {
                self.report.ignored_files += 1;
                self.report.note(skip);
            }
        }
        Ok(())
    }

    pub fn remove(&mut self, slot: Slot) {
        self.report.removed += usize::from(self.shelf.remove(slot));
        self.touched.remove(&slot);
    }

    fn skip(&mut self, skip: Skip) {
        self.report.read += 1;
        self.report.skipped += 1;
        self.report.note(skip);
    }

    fn add(&mut self, mut paper: Paper, role: Role) -> Result<()> {
        paper.tags.extend(self.tags.iter().cloned());
        paper.normalize();
        let own_id = paper.id.clone();
        if own_id.is_empty() && role != Role::Supplement {
            paper.id = identity::default_id(&paper);
        }
        let earlier = self.earlier_records(&paper, role, !own_id.is_empty())?;
        if !earlier.is_empty() {
            return self.merge(paper, own_id, role, earlier);
        }
        if role == Role::Supplement || !paper.has_text() {
            let problem = if role == Role::Supplement {
                Problem::NoSuchPaper(identity::any_id(&paper))
            } else {
                Problem::NoText
            };
            self.skip(Skip { file: format!("record {}", self.report.read + 1), line: None, problem });
            return Ok(());
        }
        self.report.read += 1;
        self.report.added += 1;
        self.make_id_unique(&mut paper, &own_id);
        let (id, gaps) = (paper.id.clone(), Gaps::of(&paper));
        let slot = self.shelf.insert(paper, role == Role::Revision)?;
        self.touch(slot, gaps, own_id, id);
        Ok(())
    }

    fn merge(&mut self, paper: Paper, own_id: String, role: Role, earlier: Vec<(Slot, Paper)>) -> Result<()> {
        let (slot, stored) = (earlier[0].0, &earlier[0].1);
        let mut is_only_pubmed = self.shelf.is_only_pubmed(slot) && earlier.len() == 1;
        let mut merged = stored.clone();
        match role {
            Role::Revision if is_only_pubmed => {
                merged = Paper { id: merged.id, tags: [merged.tags, paper.tags.clone()].concat(), ..paper };
                keep_distinct(&mut merged.tags);
            }
            Role::Revision => merged.revise(paper),
            Role::Record if self.replaces => {
                merged.keywords.retain(|_| paper.keywords.is_empty());
                merged.types.retain(|_| paper.types.is_empty());

                merged.revise(paper);
                is_only_pubmed = false;
            }
            Role::Record | Role::Supplement => {
                merged.absorb(paper);
                is_only_pubmed =
                    is_only_pubmed && *stored == Paper { tags: stored.tags.clone(), ..merged.clone() };
            }
        }
        // A record with both a PMID and a DOI joins two that each had one.
        for (other_slot, other) in &earlier[1..] {
            if identity::share_an_id(&merged, other) {
                merged.absorb(other.clone());
                self.shelf.remove(*other_slot);
                self.touched.remove(other_slot);
            }
        }
        self.report.read += 1;
        self.report.merged += 1;
        self.touch(slot, Gaps::of(&merged), own_id, merged.id.clone());
        if merged == *stored { Ok(()) } else { self.shelf.replace(slot, merged, is_only_pubmed) }
    }

    /// The records already here of the same paper, the one to merge into first.
    fn earlier_records(&self, paper: &Paper, role: Role, has_own_id: bool) -> Result<Vec<(Slot, Paper)>> {
        let mut records =
            self.records_with(identity::probes(paper), |stored| identity::share_an_id(stored, paper))?;
        let corrects = role == Role::Revision || (self.replaces && !paper.pmid.is_empty());
        if corrects && !records.iter().any(|(_, stored)| stored.pmid == paper.pmid) {
            // A revision may correct the DOI.
            records = Some(self.with_pmid(&paper.pmid)?).filter(|same| !same.is_empty()).unwrap_or(records);
        }
        // Papers that are known to differ can share a DOI, and then the title tells which one is meant.
        if records.iter().any(|(_, stored)| identity::conflict(stored, &records[0].1)) {
            records.sort_by_key(|(_, stored)| !identity::same_wording(stored, paper));
            records.truncate(1);
        }
        if records.is_empty() {
            records = self
                .records_with(identity::title_key(paper), |stored| identity::share_a_title(stored, paper))?;
            // One file's own ids are a scheme too. And a title that fits two papers identifies neither.
            if records.len() > 1
                || (has_own_id && records.iter().any(|(slot, _)| self.file.numbered.contains(slot.0)))
            {
                records.clear();
            }
        }
        Ok(records)
    }

    fn with_pmid(&self, pmid: &str) -> Result<Vec<(Slot, Paper)>> {
        self.records_with([identity::public_key(Scheme::Pmid, pmid)], |stored| stored.pmid == pmid)
    }

    /// Oldest first.
    fn records_with(
        &self,
        keys: impl IntoIterator<Item = u64>,
        is_wanted: impl Fn(&Paper) -> bool,
    ) -> Result<Vec<(Slot, Paper)>> {
        let mut slots: Vec<Slot> = keys.into_iter().flat_map(|key| self.shelf.slots_with(key)).collect();
        slots.sort_unstable();
        slots.dedup();
        let mut records = Vec::new();
        for slot in slots {
            records.extend(
                self.shelf
                    .get(slot)?
                    .filter(|stored| is_wanted(stored))
                    .map(|stored| (slot, stored.into_owned())),
            );
        }
        Ok(records)
    }

    fn set_full_text(&mut self, file: String, name: String, sections: Vec<Section>) -> Result<()> {
        // A file's name cannot hold the slash of a DOI.
        let slot = self.shelf.find(&name).or_else(|_| self.shelf.find(&name.replacen('_', "/", 1))).ok();
        let Some((slot, paper)) = slot.zip(slot.map(|slot| self.shelf.get(slot)).transpose()?.flatten())
        else {
            self.skip(Skip { file, line: None, problem: Problem::NoSuchPaper(name) });
            return Ok(());
        };
        let mut paper = Paper { sections, ..paper.into_owned() };
        paper.tags.extend(self.tags.iter().cloned());
        paper.normalize();
        self.report.read += 1;
        self.report.merged += 1;
        self.touched.insert(slot, Gaps::of(&paper));
        self.shelf.replace(slot, paper, false)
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

    fn touch(&mut self, slot: Slot, gaps: Gaps, own_id: String, id: String) {
        if !own_id.is_empty() {
            // Where a file repeats an id, its references go to the first paper that has it.
            let is_repeat = |own_id| {
                self.shelf.slots_with(identity::name_key(own_id)).any(|slot| self.file.slots.contains(slot.0))
            };
            if own_id != id && !is_repeat(&own_id) {
                self.file.renamed.insert(own_id, id);
            }
            self.file.numbered.insert(slot.0);
        }
        self.file.slots.insert(slot.0);
        self.touched.insert(slot, gaps);
    }

    /// Points the file's references at the ids that its papers ended up with.
    pub fn finish_file(&mut self) -> Result<()> {
        let CurrentFile { slots, renamed, .. } = std::mem::take(&mut self.file);
        for slot in slots.iter().map(Slot).take_while(|_| !renamed.is_empty()) {
            let cites_renamed = |paper: &Paper| {
                paper.references.iter().chain(&paper.other_references).any(|name| renamed.contains_key(name))
            };
            let Some(paper) = self.shelf.get(slot)?.filter(|paper| cites_renamed(paper)) else { continue };
            let mut paper = paper.into_owned();
            for list in [&mut paper.references, &mut paper.other_references] {
                list.iter_mut().for_each(|name| *name = renamed.get(name).unwrap_or(name).clone());
                keep_distinct(list);
            }
            paper.other_references.retain(|name| !paper.references.contains(name));
            self.shelf.replace(slot, paper, false)?;
        }
        Ok(())
    }
}
