//! Concepts by paper, and papers by concept.

use lbd_core::{Array, ConceptId, Occurrence, Places, Ragged};

use crate::{PaperSet, Profile};

/// The papers of each concept as roaring bitmaps, and the concepts of each paper. Co-occurrence is
/// counted when it is asked for, so the size is that of the corpus and not of all pairs.
///
/// A method panics if it is given a concept or a paper that the graph does not have.
#[derive(Clone, Debug)]
pub struct Cooccurrence {
    rows: Ragged<Occurrence>,
    bitmaps: Ragged<u8>,
    counts: Array<u32>,
    quality: Array<f32>,
    total: u32,
}
lbd_core::stored!(Cooccurrence { rows, bitmaps, counts, quality; total });

/// What a question is about: some papers, and the concepts that stand for it in them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Subject {
    /// Its papers.
    pub papers: PaperSet,
    /// Its concepts, sorted. There may be none, as when a text query chose the papers.
    pub concepts: Vec<ConceptId>,
}

impl Subject {
    /// Where it is in a paper with these occurrences.
    pub fn places(&self, occurrences: &[Occurrence]) -> Places {
        let own = occurrences.iter().filter(|found| self.concepts.binary_search(&found.concept).is_ok());
        own.fold(Places::default(), |places, found| places | found.places)
    }
}

/// Rates how likely two subjects are to be linked.
pub trait LinkScorer: Sync {
    /// Higher is likelier. `None` where it has nothing to go on.
    fn score(&self, graph: &Cooccurrence, a: &Subject, c: &Subject) -> Option<f32>;
}

impl Cooccurrence {
    /// `rows` holds each paper's concepts, sorted and distinct. `quality` rates every concept from 0 to
    /// 1 as a finding; one with 0 is never a bridge.
    pub fn new(rows: Ragged<Occurrence>, quality: Vec<f32>) -> Self {
        let papers = Ragged::grouped(quality.len(), || {
            rows.iter()
                .zip(0u32..)
                .flat_map(|(row, paper)| row.iter().map(move |found| (found.concept.index(), paper)))
        });
        let counts = papers.iter().map(|papers| papers.len() as u32).collect();
        let bitmaps = Ragged::from_fn(papers.len(), |concept| {
            let (papers, mut bytes) = (PaperSet::from_iter(papers.get(concept)), Vec::new());
            papers.serialize_into(&mut bytes).expect("writing to memory cannot fail");
            bytes
        });
        let total = rows.iter().filter(|row| !row.is_empty()).count() as u32;
        Self { rows, bitmaps, counts, quality: quality.into(), total }
    }

    /// How many papers hold any concept.
    pub fn total(&self) -> u32 {
        self.total
    }

    /// How many papers hold `concept`.
    pub fn count(&self, concept: ConceptId) -> u32 {
        self.counts[concept.index()]
    }

    /// The papers that hold `concept`.
    pub fn papers(&self, concept: ConceptId) -> PaperSet {
        // The bytes are our own, and have passed their checksum.
        PaperSet::deserialize_from(self.bitmaps.get(concept.index())).unwrap_or_default()
    }

    /// The concepts of a paper, sorted.
    pub fn occurrences(&self, paper: u32) -> &[Occurrence] {
        self.rows.get(paper as usize)
    }

    /// Where a paper holds a concept, which may be nowhere.
    pub fn places(&self, paper: u32, concept: ConceptId) -> Places {
        let row = self.occurrences(paper);
        row.binary_search_by_key(&concept, |found| found.concept)
            .map_or(Places::default(), |at| row[at].places)
    }

    /// The subject that any of `concepts` stands for.
    pub fn subject(&self, concepts: &[ConceptId]) -> Subject {
        let mut concepts = concepts.to_vec();
        concepts.sort_unstable();
        Subject {
            papers: roaring::MultiOps::union(concepts.iter().map(|&concept| self.papers(concept))),
            concepts,
        }
    }

    /// Counts what is found with `subject`, from which its bridges and candidates follow.
    pub fn profile(&self, subject: Subject) -> Profile<'_> {
        Profile::new(self, subject)
    }

    /// The Jaccard index of two concepts' papers.
    pub fn likeness(&self, one: ConceptId, other: ConceptId) -> f32 {
        let shared = self.papers(one).intersection_len(&self.papers(other)) as u32;
        shared as f32 / (self.count(one) + self.count(other) - shared).max(1) as f32
    }

    /// How good a finding `concept` is, from 0 to 1.
    pub fn quality(&self, concept: ConceptId) -> f32 {
        self.quality[concept.index()]
    }

    pub(crate) fn concepts(&self) -> usize {
        self.counts.len()
    }
}
