//! What a corpus holds.

use std::collections::BTreeSet;

use lbd_core::Format;
use lbd_corpus::{Hidden, Selection};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::extract::Digest;
use crate::{Literature, Note, Result, YearCount};

const INFO: Format = Format::new(b"info    ", 2);

/// The papers that an answer rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Extent {
    /// How many are in scope.
    pub papers: usize,
    /// The last year, if one was set.
    pub until: Option<i32>,
    /// How many are out of scope.
    pub hidden: Hidden,
}

impl Extent {
    /// All that a reader of an answer must know: how many papers were hidden, and then its `notes`.
    pub fn cautions(&self, notes: &[Note]) -> Vec<String> {
        Note::of_hidden(self.hidden).iter().chain(notes).map(Note::to_string).collect()
    }
}

/// What a corpus holds and lacks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Info {
    /// The papers in scope.
    pub papers: usize,
    /// Those with an abstract.
    pub with_abstract: usize,
    /// Those with a year.
    pub with_year: usize,
    /// Those with full text.
    pub with_full_text: usize,
    /// Those with subject headings.
    pub with_headings: usize,
    /// Those with references.
    pub with_references: usize,
    /// Those that are retracted.
    pub retracted: usize,
    /// Pairs of these papers in which one cites the other.
    pub citations: usize,
    /// The first and the last year.
    pub years: Option<[i32; 2]>,
    /// How many papers each year has.
    pub per_year: Vec<YearCount>,
    /// The tags in use.
    pub tags: Vec<String>,
    /// The names of the stored vocabularies.
    pub vocabularies: Vec<String>,
    /// The papers out of scope.
    pub hidden: Hidden,
}

struct Kept {
    info: Info,
}
lbd_core::stored!(Kept { ; info });

impl Literature {
    /// The papers that answers rest on.
    pub fn extent(&self) -> Result<Extent> {
        let selection = self.selection()?;
        Ok(Extent { papers: selection.places.len(), until: self.scope.until, hidden: selection.hidden })
    }

    /// Counts what the corpus holds.
    pub fn info(&self) -> Result<Info> {
        Ok(self.cached(INFO, ()).load_or_build(|| Ok(Kept { info: self.count()? }))?.info)
    }

    fn count(&self) -> Result<Info> {
        let (Selection { places, hidden }, years) = (self.selection()?, self.years()?);
        let vocabularies = self.snapshot.attachments().iter().map(|file| file.label.clone()).collect();
        let empty = Info { vocabularies, hidden: *hidden, ..Info::default() };
        if places.is_empty() {
            return Ok(empty);
        }
        let (digests, references, dated) =
            (self.digests()?, self.references()?, years.iter().flatten().copied());
        let count = |has: fn(&Digest) -> u8| digests.iter().map(|digest| usize::from(has(digest))).sum();
        let tags = BTreeSet::from_iter(places.iter().flat_map(|&place| self.snapshot.tags_of(place)));
        Ok(Info {
            papers: places.len(),
            with_abstract: count(|digest| digest.has_abstract),
            with_year: dated.clone().count(),
            with_full_text: count(|digest| digest.is_whole),
            with_headings: count(|digest| digest.has_headings),
            with_references: count(|digest| digest.has_references),
            retracted: places.iter().filter(|&&place| self.snapshot.is_retracted(place)).count(),
            citations: (0..places.len()).into_par_iter().map(|paper| references.cited_by(paper).len()).sum(),
            years: dated.clone().min().zip(dated.max()).map(Into::into),
            per_year: YearCount::of(years.iter().copied()),
            tags: tags.into_iter().map(String::from).collect(),
            ..empty
        })
    }
}
