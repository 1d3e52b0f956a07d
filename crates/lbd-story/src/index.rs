//! Exact neighbours, from an inverted index.

use std::cmp::Reverse;

use lbd_core::vector::{prefetch, vectorized};
use lbd_core::{Array, Ragged};

use crate::{Documents, Neighbour, Successors, Weight};

/// A term in more than one document of this many gets a dense column.
const DENSE: usize = 64;
/// How many bounds are tested at once.
const BLOCK: usize = 64;
/// How many columns are summed in one pass.
const GROUP: usize = 6;
const LEVELS: f32 = 255.0;
/// Common terms are skipped as long as a neighbour must still share this part of a document's weight in the rest.
const SELECTIVE: f32 = 0.2;

/// Finds every document within a distance.
///
/// The index holds weights rounded up to a byte, in dense columns for common terms and in postings for the rest.
/// Summed, they bound each document's overlap from above, and only the few that could be near enough are measured.
/// A query costs a vectorised pass over the documents for each common term, and the postings of the others. A tight one
/// takes the commonest terms as shared, and skips them.
#[derive(Clone, Debug)]
pub struct InvertedIndex {
    documents: Documents,

    /// One for each of the first terms, padded to whole blocks.
    columns: Ragged<u8>,
    /// For each later term, its documents and their levels.
    postings: Ragged<u32>,
    levels: Ragged<u8>,
    /// Each document's sum of weights, padded likewise.
    sums: Array<f32>,
}
lbd_core::stored!(InvertedIndex { documents, columns, postings, levels, sums });

fn level(weight: f32) -> u8 {
    (weight * LEVELS).ceil() as u8
}

impl InvertedIndex {
    /// Indexes `documents`.
    pub fn new(documents: Documents) -> Self {
        let (padded, frequencies) = (documents.len().next_multiple_of(BLOCK), &documents.frequencies);
        let dense = frequencies.partition_point(|&count| count as usize * DENSE > padded);
        let weights = || {
            (0..documents.len() as u32)
                .flat_map(|at| documents.shareable(at).iter().map(move |found| (at, found)))
        };
        let mut columns = vec![vec![0; padded]; dense];
        let common = weights().filter(|(_, found)| (found.term as usize) < dense);
        common.for_each(|(at, found)| columns[found.term as usize][at as usize] = level(found.weight));
        let rare = || {
            weights().filter_map(|(at, found)| Some(((found.term as usize).checked_sub(dense)?, at, found)))
        };
        let lists = frequencies.len() - dense;

        let (postings, levels) = rayon::join(
            || Ragged::grouped(lists, || rare().map(|(list, at, _)| (list, at))),
            || Ragged::grouped(lists, || rare().map(|(list, _, found)| (list, level(found.weight)))),
        );
        Self {
            columns: columns.into_iter().collect(),
            postings,
            levels,
            sums: documents.sums.iter().copied().chain(std::iter::repeat(f32::MAX)).take(padded).collect(),
            documents,
        }
    }

    /// About the `count` documents that are nearest to `from`, by their bounds, the nearest first.
    pub(crate) fn likeliest(&self, from: u32, count: usize) -> Vec<u32> {
        let bounds = vectorized(
            #[inline(always)]
            || self.bounds(self.documents.shareable(from)),
        );
        // The bits of floats that are not negative sort as they do.
        let nearness =
            |at: usize| (f32::from(bounds[at]) / (self.sums[from as usize] + self.sums[at])).to_bits();
        // A sample shows how near is near enough, which saves sorting all.
        let mut sample = Vec::from_iter((0..bounds.len()).step_by(BLOCK).map(nearness));
        sample.sort_unstable_by_key(|&nearness| Reverse(nearness));
        let least = sample.get(count / BLOCK).map_or(1, |&least| least.max(1));
        let near = (0..self.documents.len()).map(|at| (Reverse(nearness(at)), at as u32));
        let mut found = Vec::from_iter(near.filter(|(nearness, _)| nearness.0 >= least));
        found.sort_unstable();
        found.into_iter().take(count).map(|(_, document)| document).collect()
    }

    /// What it indexes.
    pub fn documents(&self) -> &Documents {
        &self.documents
    }

    /// How many other documents share a term with `document`.
    pub fn pool(&self, document: u32) -> usize {
        let mut bounds = self.bounds(self.documents.shareable(document));
        bounds[document as usize] = 0;
        bounds.into_iter().filter(|&bound| bound > 0).count()
    }

    /// For each document, at least its overlap with `terms`, in levels. The greatest value stands for any more.
    #[inline(always)]
    fn bounds(&self, terms: &[Weight]) -> Vec<u16> {
        let (common, rare) =
            terms.split_at(terms.partition_point(|found| (found.term as usize) < self.columns.len()));
        let list = |found: &Weight| found.term as usize - self.columns.len();
        for found in rare {
            prefetch(self.postings.get(list(found)));
            prefetch(self.levels.get(list(found)));
        }
        let mut bounds = vec![0u16; self.sums.len()];
        for group in common.chunks(GROUP) {
            // A short group is filled up with columns that add nothing.
            let owns: [u8; GROUP] =
                std::array::from_fn(|at| group.get(at).map_or(0, |found| level(found.weight)));
            let mut columns: [&[u8]; GROUP] = [&[]; GROUP];
            for at in 0..GROUP {
                columns[at] = &self.columns.get(group[at % group.len()].term as usize)[..bounds.len()];
            }
            // Plain loops, since an iterator that is not inlined here is a tenth as fast.
            for document in 0..bounds.len() {
                let mut sum = 0;
                for at in 0..GROUP {
                    sum += u16::from(columns[at][document].min(owns[at]));
                }
                bounds[document] = bounds[document].saturating_add(sum);
            }
        }
        for found in rare {
            let own = level(found.weight);
            for (&document, &level) in self.postings.get(list(found)).iter().zip(self.levels.get(list(found)))
            {
                bounds[document as usize] = bounds[document as usize].saturating_add(level.min(own).into());
            }
        }
        bounds
    }

    #[inline(always)]
    fn candidates(&self, from: u32, theta: f32) -> Vec<u32> {
        // Within θ means an overlap of (Σx + Σy)(1 − θ) / (2 − θ). The margin covers rounding.
        let (share, own) = (0.999 * LEVELS * (1.0 - theta) / (2.0 - theta), self.sums[from as usize]);
        let (mut terms, mut skipped) = (self.documents.shareable(from), 0.0);
        while let [first, rest @ ..] = terms
            && skipped + first.weight <= (1.0 - theta - SELECTIVE) * own
        {
            (terms, skipped) = (rest, skipped + first.weight);
        }
        let least = share * own - LEVELS * skipped;
        let is_enough =
            |bound: u16, sum: f32| (f32::from(bound) >= least + share * sum) | (bound == u16::MAX);
        let (bounds, mut found) = (self.bounds(terms), Vec::new());
        let blocks = bounds.as_chunks::<BLOCK>().0.iter().zip(self.sums.as_chunks::<BLOCK>().0);
        for ((bounds, sums), first) in blocks.zip((0..).step_by(BLOCK)) {
            let mut passed = 0u64;
            for lane in 0..BLOCK {
                passed |= u64::from(is_enough(bounds[lane], sums[lane])) << lane;
            }
            while passed != 0 {
                found.push(first + passed.trailing_zeros());
                passed &= passed - 1;
            }
        }
        found.retain(|&document| document != from && (document as usize) < self.documents.len());
        found
    }
}

impl Successors for InvertedIndex {
    fn near(&self, from: u32, theta: f32) -> Vec<Neighbour> {
        let candidates = vectorized(
            #[inline(always)]
            || self.candidates(from, theta),
        );
        self.documents.within(from, theta, candidates)
    }

    fn is_symmetric(&self) -> bool {
        true
    }
}
