//! The part of a large corpus that lies around the ends of some stories.

use std::collections::BTreeSet;

use rayon::prelude::*;

use crate::{InvertedIndex, StoryFilter, Verdict};

/// A region is drawn around at most this many of the starts, and as many of the ends.
const CENTRES: usize = 48;

pub(crate) struct Region {
    /// The number in the corpus of each of its documents, ascending.
    pub members: Vec<u32>,
    pub index: InvertedIndex,
}

impl Region {
    /// The documents of `pairs`, and those nearest to them, about `size` in all. It costs one query for each centre.
    pub fn around(whole: &InvertedIndex, pairs: &[[u32; 2]], size: usize) -> Self {
        let centres = [0, 1].map(|end| {
            let all = BTreeSet::from_iter(pairs.iter().map(|pair| pair[end]));
            Vec::from_iter(all.iter().copied().step_by(all.len().div_ceil(CENTRES).max(1)))
        });
        let lists: Vec<Vec<u32>> =
            centres.concat().into_par_iter().map(|centre| whole.likeliest(centre, size)).collect();
        let mut members = BTreeSet::from_iter(pairs.as_flattened().iter().copied());
        for rank in 0..size {
            members.extend(lists.iter().filter_map(|list| list.get(rank)));
            if members.len() >= size {
                break;
            }
        }
        let members = Vec::from_iter(members);
        Self { index: InvertedIndex::new(whole.documents().among(&members)), members }
    }

    /// The number here of a document of the corpus.
    pub fn number(&self, document: u32) -> Option<u32> {
        Some(self.members.binary_search(&document).ok()? as u32)
    }
}

/// A filter that knows documents by their numbers in the corpus, for chains in a region.
pub(crate) struct Within<'a>(pub &'a Region, pub &'a dyn StoryFilter);

impl StoryFilter for Within<'_> {
    fn name(&self) -> &str {
        self.1.name()
    }

    fn judge(&self, documents: &[u32]) -> Verdict {
        self.1.judge(&Vec::from_iter(documents.iter().map(|&document| self.0.members[document as usize])))
    }
}
