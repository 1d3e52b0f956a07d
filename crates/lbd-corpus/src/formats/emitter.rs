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
        self.record(line, paper, Record::Paper)
    }

    /// Like [`paper`](Self::paper), as the kind of record that `wrap` makes.
    pub fn record(
        &mut self,
        line: u64,
        paper: Result<Paper, Problem>,
        wrap: fn(Paper) -> Record,
    ) -> Result<()> {
        let (file, line) = (&self.file, Some(line));
        match paper {
            Ok(paper) if paper.has_text() => (self.sink)(wrap(paper)),
            // Some data sets keep the full text apart from the title.
            Ok(paper) if !paper.sections.is_empty() && paper.public_ids().next().is_some() => {
                (self.sink)(Record::Supplement(paper))
            }
            Ok(_) => {
                (self.sink)(Record::Skipped(Skip { file: file.clone(), line, problem: Problem::NoText }))
            }
            // It would hold for the whole file, and an option settles it.
            Err(problem @ Problem::AmbiguousDate(_)) => {
                Err(Error::Unreadable { file: file.clone(), line, problem })
            }
            Err(problem) => (self.sink)(Record::Skipped(Skip { file: file.clone(), line, problem })),
        }
    }
}
