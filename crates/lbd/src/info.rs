//! What a corpus holds.

use std::collections::BTreeSet;

use lbd_core::Format;
use lbd_corpus::{Hidden, resolve_citations};
use serde::{Deserialize, Serialize};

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
        let selection = self.selection()?;
        let (papers, has) = self.outlines(|paper| {
            [!paper.abstract_text.is_empty(), !paper.sections.is_empty(), !paper.headings.is_empty()]
        })?;
        let [with_abstract, with_full_text, with_headings] =
            [0, 1, 2].map(|index| has.iter().filter(|has| has[index]).count());
        let years = papers.iter().filter_map(|paper| paper.year);
        Ok(Info {
            papers: papers.len(),
            with_abstract,
            with_year: years.clone().count(),
            with_full_text,
            with_headings,
            with_references: papers.iter().filter(|paper| !paper.references.is_empty()).count(),
            retracted: papers.iter().filter(|paper| paper.retracted).count(),
            citations: resolve_citations(&papers).iter().map(<[u32]>::len).sum(),
            years: years.clone().min().zip(years.max()).map(Into::into),
            per_year: YearCount::of(papers.iter().map(|paper| paper.year)),
            tags: papers
                .iter()
                .flat_map(|paper| &paper.tags)
                .collect::<BTreeSet<_>>()
                .into_iter()
                .cloned()
                .collect(),
            vocabularies: self.snapshot.attachments().iter().map(|file| file.label.clone()).collect(),
            hidden: selection.hidden,
        })
    }
}
