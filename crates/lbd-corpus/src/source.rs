//! Where papers come from.

use std::fmt;

use lbd_core::Progress;

use crate::{Paper, Problem, Result};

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

/// One thing that a [`Source`] has to say.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "nearly every record is a paper")]
pub enum Record {
    /// A paper, to be merged with any other record of it.
    Paper(Paper),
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
            Self::Paper(paper) => Some(paper),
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
