//! Where papers come from.

use std::fmt;

use lbd_core::Progress;

use crate::{Paper, Problem, Result, Section};

/// Takes each record of a [`Source`]. An error from it stops the source.
pub type Sink<'a> = dyn FnMut(Record) -> Result<()> + 'a;

/// A stream of papers: files, an online service, or the caller's own database.
pub trait Source {
    /// Passes every record to `sink`, in order.
    fn read(self, progress: &dyn Progress, sink: &mut Sink<'_>) -> Result<()>;
}

impl Source for Vec<Paper> {
    fn read(self, _: &dyn Progress, sink: &mut Sink<'_>) -> Result<()> {
        self.into_iter().map(Record::Paper).try_for_each(sink)
    }
}

impl Source for Vec<Record> {
    fn read(self, _: &dyn Progress, sink: &mut Sink<'_>) -> Result<()> {
        self.into_iter().try_for_each(sink)
    }
}

/// One thing that a [`Source`] has to say.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Record {
    /// A paper, to be merged with any other record of it.
    Paper(Paper),
    /// PubMed's own record of a paper, which replaces any earlier one from there.
    Revision(Paper),
    /// More about a paper that is already in the corpus. It never becomes a paper itself.
    Supplement(Paper),
    /// PubMed has withdrawn the record with this PMID.
    Deletion(String),
    /// The full text of a paper that is already in the corpus.
    FullText {
        /// The file that it came from.
        file: String,
        /// Any id of the paper.
        paper: String,
        /// The text.
        sections: Vec<Section>,
    },
    /// What models made of the paper before it: the JSON of its `computed` field. A transaction passes over it.
    Computed(String),
    /// The records that follow come from another file, whose own ids may repeat earlier ones.
    NextFile,
    /// A record that could not be read.
    Skipped(Skip),
    /// A file in a folder or an archive that holds no papers that we can read.
    Ignored(Skip),
}

impl Record {
    /// The paper that it carries, if any.
    pub fn paper(&self) -> Option<&Paper> {
        match self {
            Self::Paper(paper) | Self::Revision(paper) | Self::Supplement(paper) => Some(paper),
            _ => None,
        }
    }

    /// The paper that it carries, if any.
    pub fn paper_mut(&mut self) -> Option<&mut Paper> {
        match self {
            Self::Paper(paper) | Self::Revision(paper) | Self::Supplement(paper) => Some(paper),
            _ => None,
        }
    }
}

/// Where something was passed over, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skip {
    /// The input, with the archives that hold it.
    pub file: String,
    /// The line on which the record begins.
    pub line: Option<u64>,
    /// Why.
    pub problem: Problem,
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.problem),
            None => write!(f, "{}: {}", self.file, self.problem),
        }
    }
}
