//! The papers that stories are told from.

use lbd_core::Array;
use lbd_corpus::{Paper, Place};
use lbd_kg::PaperSet;
use lbd_story::{Documents, InvertedIndex, TermCounts, is_review};

use crate::{Literature, Result};

pub(crate) struct Shelf {
    pub index: InvertedIndex,
    /// The number of each document's paper, in order.
    pub papers: Array<u32>,
}
lbd_core::stored!(Shelf { index, papers });

fn text(paper: &Paper) -> String {
    let is_fit = !paper.abstract_text.is_empty() && !is_review(paper);
    if is_fit { format!("{}\n{}", paper.title, paper.abstract_text) } else { String::new() }
}

impl Shelf {
    pub fn build(literature: &Literature) -> Result<Self> {
        let counts = literature.for_whole_batches("Counting terms", TermCounts::FORMAT, |papers| {
            TermCounts::of(papers.iter().map(text))
        })?;
        let is_kept = |&(place, _): &(Place, u32)| {
            literature.is_trusted(place) && counts[place.batch as usize].has_terms(place.row)
        };
        let (places, papers): (Vec<Place>, Vec<u32>) =
            literature.selection()?.places.iter().copied().zip(0..).filter(is_kept).unzip();
        Ok(Self { index: InvertedIndex::new(Documents::gather(&counts, &places)), papers: papers.into() })
    }

    /// The documents of those of `papers` that are here.
    pub fn documents_of(&self, papers: &PaperSet) -> impl Iterator<Item = u32> {
        papers.iter().filter_map(|paper| Some(self.papers.binary_search(&paper).ok()? as u32))
    }
}
