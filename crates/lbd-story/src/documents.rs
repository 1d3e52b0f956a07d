//! Documents as weighted terms, and the distance between them.

use std::cmp::Reverse;

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use lbd_core::vector::prefetch;
use lbd_core::{Array, Ragged, Strings};
use lbd_corpus::Place;
use rayon::prelude::*;

use crate::{Neighbour, TermCounts, stem_of};

/// How many candidates ahead a vector is fetched.
const LOOKAHEAD: usize = 4;

/// A term of a document.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Weight {
    /// Terms are numbered from the commonest.
    pub term: u32,
    /// Above 0, and at most 1.
    pub weight: f32,
}

/// Numbered documents. A term weighs `(1 + ln tf) · ln(N / df)`, and each document is scaled to unit length.
/// Clones share their memory.
#[derive(Clone, Debug)]
pub struct Documents {
    vectors: Ragged<Weight>,
    pub(crate) sums: Array<f32>,
    /// Sorted.
    stems: Strings,
    /// The term of each stem.
    terms: Array<u32>,
    /// For each term that several documents hold, how many do.
    pub(crate) frequencies: Array<u32>,
}
lbd_core::stored!(Documents { vectors, sums, stems, terms, frequencies });

impl Documents {
    /// One document for each text.
    pub fn of_texts(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let counts = TermCounts::of(texts);
        let places = Vec::from_iter((0..counts.rows.len() as u32).map(|row| Place { batch: 0, row }));
        Self::gather(&[counts], &places)
    }

    /// One document for each of `places` in `batches`. The other rows affect nothing.
    pub fn gather(batches: &[TermCounts], places: &[Place]) -> Self {
        let row = |place: &Place| batches[place.batch as usize].rows.get(place.row as usize);
        let mut local = Vec::from_iter(batches.iter().map(|batch| vec![0u32; batch.stems.len()]));
        for place in places {
            row(place).iter().for_each(|[stem, _]| local[place.batch as usize][*stem as usize] += 1);
        }
        let mut totals = HashMap::<&str, u32>::default();
        for (stem, &count) in
            batches.iter().zip(&local).flat_map(|(batch, counts)| batch.stems.iter().zip(counts))
        {
            *totals.entry(stem).or_default() += count;
        }
        let mut ranked = Vec::from_iter(totals.into_iter().filter(|(_, count)| *count > 0));
        ranked.par_sort_unstable_by_key(|&(stem, count)| (Reverse(count), stem));
        let numbers: HashMap<&str, u32> = ranked.iter().map(|(stem, _)| *stem).zip(0..).collect();
        for (batch, terms) in batches.iter().zip(&mut local) {
            *terms = batch.stems.iter().map(|stem| numbers.get(stem).copied().unwrap_or_default()).collect();
        }
        let idf = Vec::from_iter(ranked.iter().map(|(_, count)| (places.len() as f32 / *count as f32).ln()));
        let weigh = |place: &Place| {
            unit_vector(row(place).iter().map(|&[stem, count]| {
                let term = local[place.batch as usize][stem as usize];
                Weight { term, weight: (1.0 + (count as f32).ln()) * idf[term as usize] }
            }))
        };
        let vectors = Ragged::from_fn(places.len(), |document| weigh(&places[document]));
        batches.iter().for_each(|batch| batch.rows.items().release());
        let mut lexicon = Vec::from_iter(numbers);
        lexicon.par_sort_unstable();
        Self {
            sums: vectors.iter().map(|vector| vector.iter().map(|found| found.weight).sum()).collect(),
            vectors,
            stems: lexicon.iter().map(|(stem, _)| stem).collect(),
            terms: lexicon.iter().map(|(_, term)| *term).collect(),
            frequencies: ranked.iter().map(|(_, count)| *count).take_while(|&count| count > 1).collect(),
        }
    }

    /// Only `members`, numbered by their positions, at the same distances. It knows no word's term.
    pub(crate) fn among(&self, members: &[u32]) -> Self {
        let mut counts = HashMap::<u32, u32>::default();
        members
            .iter()
            .flat_map(|&it| self.shareable(it))
            .for_each(|found| *counts.entry(found.term).or_default() += 1);
        let mut ranked = Vec::from_iter(counts.into_iter().filter(|(_, count)| *count > 1));
        ranked.sort_unstable_by_key(|&(term, count)| (Reverse(count), term));
        let numbers: HashMap<u32, u32> = ranked.iter().map(|(term, _)| *term).zip(0..).collect();
        let vectors = Ragged::from_fn(members.len(), |at| {
            let renumber = |found: &Weight| Some(Weight { term: *numbers.get(&found.term)?, ..*found });
            let mut vector = Vec::from_iter(self.shareable(members[at]).iter().filter_map(renumber));
            vector.sort_unstable_by_key(|found| found.term);
            vector
        });
        Self {
            vectors,
            sums: members.iter().map(|&member| self.sums[member as usize]).collect(),
            stems: Strings::from_iter([""; 0]),
            terms: Array::default(),
            frequencies: ranked.iter().map(|(_, count)| *count).collect(),
        }
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.vectors.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.vectors.is_empty()
    }

    /// The terms of a document, in order.
    #[inline]
    pub fn vector(&self, document: u32) -> &[Weight] {
        self.vectors.get(document as usize)
    }

    /// Those of its terms that another document holds too.
    #[inline]
    pub(crate) fn shareable(&self, document: u32) -> &[Weight] {
        let vector = self.vector(document);
        &vector[..vector.partition_point(|found| (found.term as usize) < self.frequencies.len())]
    }

    /// The term of one of the [`words`](crate::words), if some document holds it.
    pub fn term(&self, word: &str) -> Option<u32> {
        Some(self.terms[self.stems.find_sorted(&stem_of(word)?)?])
    }

    /// How many documents hold `term`.
    pub fn frequency(&self, term: u32) -> u32 {
        self.frequencies.get(term as usize).copied().unwrap_or(1)
    }

    /// The terms that both hold, in order, each with the lesser of its two weights.
    pub fn shared(&self, one: u32, other: u32) -> impl Iterator<Item = Weight> {
        let mut others = self.vector(other).iter().peekable();
        self.vector(one).iter().filter_map(move |&Weight { term, weight }| {
            while others.next_if(|other| other.term < term).is_some() {}
            others
                .next_if(|other| other.term == term)
                .map(|other| Weight { term, weight: weight.min(other.weight) })
        })
    }

    /// The Soergel distance, `Σ|x − y| / Σ max(x, y)`. It is a metric, and is 1 where no term is shared.
    pub fn distance(&self, one: u32, other: u32) -> f32 {
        self.distance_by([one, other], self.shared(one, other).map(|found| found.weight).sum())
    }

    /// `overlap` is `Σ min(x, y)`.
    #[inline]
    fn distance_by(&self, [one, other]: [u32; 2], overlap: f32) -> f32 {
        let union = self.sums[one as usize] + self.sums[other as usize] - overlap;
        if one == other { 0.0 } else { (1.0 - overlap / union.max(f32::MIN_POSITIVE)).max(0.0) }
    }

    /// Those of `candidates` that lie within `theta` of `from`.
    pub(crate) fn within(&self, from: u32, theta: f32, candidates: Vec<u32>) -> Vec<Neighbour> {
        let probe = self.probe(from);
        let measured = candidates.iter().enumerate().map(|(at, &document)| {
            candidates.get(at + LOOKAHEAD).inspect(|&&later| prefetch(self.vector(later)));
            Neighbour { document, distance: probe.distance(document) }
        });
        measured.filter(|found| found.distance <= theta).collect()
    }

    pub(crate) fn probe(&self, document: u32) -> Probe<'_> {
        let mut weights = vec![0.0; self.frequencies.len()];
        self.shareable(document).iter().for_each(|found| weights[found.term as usize] = found.weight);
        Probe { documents: self, document, weights }
    }
}

fn unit_vector(weights: impl Iterator<Item = Weight>) -> Vec<Weight> {
    let mut vector = Vec::from_iter(weights.filter(|found| found.weight > 0.0));
    vector.sort_unstable_by_key(|found| found.term);
    let length = vector.iter().map(|found| found.weight.powi(2)).sum::<f32>().sqrt();
    vector.iter_mut().for_each(|found| found.weight /= length);
    vector
}

/// One document spread out, to measure its distance to many.
pub(crate) struct Probe<'a> {
    documents: &'a Documents,
    document: u32,
    weights: Vec<f32>,
}

impl Probe<'_> {
    /// Equal to [`Documents::distance`], bit for bit.
    #[inline]
    pub fn distance(&self, other: u32) -> f32 {
        let mut overlap = 0.0;
        for found in self.documents.vector(other) {
            let Some(&own) = self.weights.get(found.term as usize) else { break };
            overlap += if own < found.weight { own } else { found.weight };
        }
        self.documents.distance_by([self.document, other], overlap)
    }
}
