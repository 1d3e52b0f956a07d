//! Where a reader sends what it finds.

use super::ReadOptions;
use super::draft::Draft;
use crate::{Error, Paper, Problem, Record, Result, Sink, Skip};

pub(super) struct Emitter<'s, 'a> {
    pub file: String,
    pub options: &'s ReadOptions,
    pub sink: &'s mut Sink<'a>,
}

impl Emitter<'_, '_> {
    pub fn draft(&self) -> Draft {
        Draft::new(self.options.date_order)
    }

    /// Passes on the paper that begins at `line`, or reports why it is skipped.
    pub fn paper(&mut self, line: u64, paper: Result<Paper, Problem>) -> Result<()> {
        let (file, line) = (&self.file, Some(line));
        match paper.and_then(|paper| if paper.has_text() { Ok(paper) } else { Err(Problem::NoText) }) {
            Ok(paper) => (self.sink)(Record::Paper(paper)),
            // It would hold for the whole file, and an option settles it.
            Err(problem @ Problem::AmbiguousDate(_)) => {
                Err(Error::Unreadable { file: file.clone(), line, problem })
            }
            Err(problem) => (self.sink)(Record::Skipped(Skip { file: file.clone(), line, problem })),
        }
    }
}
