//! What a transaction did.

use std::ops::AddAssign;

use serde::Serialize;

use crate::{Paper, Skip};

/// How many skipped records and ignored files are listed. The rest are only counted.
const LISTED: usize = 1000;

/// What a [`Transaction`](super::Transaction) did. `read` is `added + merged + skipped`.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Records met.
    pub read: usize,
    /// Records that became new papers.
    pub added: usize,
    /// Records of papers that were already there.
    pub merged: usize,
    /// Records that could not be read.
    pub skipped: usize,
    /// Papers taken out.
    pub removed: usize,
    /// Files in folders and archives that were passed over.
    pub ignored_files: usize,
    /// Of the papers added or merged, those that have no abstract.
    pub without_abstract: usize,
    /// Likewise with no year.
    pub without_year: usize,
    /// Likewise with no references.
    pub without_references: usize,
    /// Likewise retracted.
    pub retracted: usize,
    /// Where and why records were skipped and files ignored, up to the first thousand.
    #[serde(serialize_with = "as_lines")]
    pub problems: Vec<Skip>,
}

fn as_lines<S: serde::Serializer>(problems: &[Skip], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(problems.iter().map(Skip::to_string))
}

/// What one paper lacks.
#[derive(Clone, Copy)]
pub(super) struct Gaps([bool; 4]);

impl Gaps {
    pub fn of(paper: &Paper) -> Self {
        Self([
            paper.abstract_text.is_empty(),
            paper.year.is_none(),
            paper.references.is_empty(),
            paper.retracted,
        ])
    }
}

impl AddAssign for Report {
    /// Sums the reports of successive transactions.
    fn add_assign(&mut self, later: Self) {
        self.read += later.read;
        self.added += later.added;
        self.merged += later.merged;
        self.skipped += later.skipped;
        self.removed += later.removed;
        self.ignored_files += later.ignored_files;
        self.without_abstract += later.without_abstract;
        self.without_year += later.without_year;
        self.without_references += later.without_references;
        self.retracted += later.retracted;
        later.problems.into_iter().for_each(|problem| self.note(problem));
    }
}

impl Report {
    pub(super) fn note(&mut self, problem: Skip) {
        if self.problems.len() < LISTED {
            self.problems.push(problem);
        }
    }

    pub(super) fn count(&mut self, Gaps(gaps): Gaps) {
        let counts = [
            &mut self.without_abstract,
            &mut self.without_year,
            &mut self.without_references,
            &mut self.retracted,
        ];
        counts.into_iter().zip(gaps).for_each(|(count, gap)| *count += usize::from(gap));
    }
}
