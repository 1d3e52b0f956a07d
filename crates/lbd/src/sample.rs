//! The papers of the demo.

use lbd_core::{Progress, Silent};
use lbd_corpus::formats::{ReadOptions, read_bytes};
use lbd_corpus::{Sink, Source};

use crate::{Literature, Result};

/// A small model-written illustration. Its records are invented, and loosely retell two of Swanson's discoveries so that there
/// is something to find.
#[derive(Clone, Copy, Debug)]
pub struct Sample;

impl Sample {
    /// What to tell whoever sees it.
    pub const NOTICE: &str = "The sample is a model-written illustration: its records are invented, and are no evidence of anything.";

    /// Its papers, in memory.
    pub fn literature() -> Result<Literature> {
        let mut papers = Vec::new();
        Self.read(&Silent, &mut |record| {
            papers.extend(record.paper().cloned());
            Ok(())
        })?;
        Literature::from_papers(papers)
    }
}

impl Source for Sample {
    fn read(self, _: &dyn Progress, sink: &mut Sink<'_>) -> lbd_corpus::Result<()> {
        read_bytes("the sample", include_bytes!("sample.jsonl"), &ReadOptions::default(), sink)
    }
}
