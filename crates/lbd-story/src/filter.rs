//! What judges a chain, and the filter on context.

use foldhash::HashSet;

/// What a filter makes of a chain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    /// It stands.
    Passed {
        /// Stories are ranked by the sum of their merits, the highest first.
        merit: f32,
    },
    /// It falls. The search may try again without that step.
    Broken {
        /// The first step at fault, counted from 0.
        step: usize,
    },
}

/// A stage that keeps some chains and removes others.
pub trait StoryFilter: Sync {
    /// What the stage is called.
    fn name(&self) -> &str;

    /// Judges a chain of two or more documents.
    fn judge(&self, documents: &[u32]) -> Verdict;
}

/// A sentence of a document, as the filters see it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentence {
    /// Its [terms](crate::Documents::term).
    pub terms: Vec<u32>,
    /// Whether it gives background, an aim or a method, and not a result.
    pub is_context: bool,
    /// The distinct concepts that it mentions, each with a positive weight.
    pub concepts: Vec<(u32, f32)>,
    /// How well it reads alone: above 0, and at most 1.
    pub clarity: f32,
    /// Whether it names what stories start from, and what they lead to.
    pub names_ends: [bool; 2],
}

/// The sentences of each document. An implementation may read them on first need.
pub trait Sentences: Sync {
    /// Those of one document.
    fn of(&self, document: u32) -> &[Sentence];
}

impl Sentences for Vec<Vec<Sentence>> {
    fn of(&self, document: u32) -> &[Sentence] {
        &self[document as usize]
    }
}

/// Keeps a story within one experimental context: the terms in the context sentences of each two consecutive
/// documents must overlap.
#[derive(Clone, Copy)]
pub struct ContextOverlap<'a> {
    /// The text of the documents.
    pub sentences: &'a dyn Sentences,
    /// The least Jaccard coefficient.
    pub least: f32,
}

impl ContextOverlap<'_> {
    /// The Jaccard coefficient of the two documents' context terms.
    pub fn overlap(&self, step: [u32; 2]) -> f32 {
        let [one, other]: [HashSet<u32>; 2] = step.map(|document| {
            let context = self.sentences.of(document).iter().filter(|sentence| sentence.is_context);
            context.flat_map(|sentence| &sentence.terms).copied().collect()
        });
        let shared = one.intersection(&other).count();
        shared as f32 / (one.len() + other.len() - shared).max(1) as f32
    }
}

impl StoryFilter for ContextOverlap<'_> {
    fn name(&self) -> &str {
        "context"
    }

    fn judge(&self, documents: &[u32]) -> Verdict {
        let broken = documents.array_windows().position(|&step| self.overlap(step) < self.least);
        broken.map_or(Verdict::Passed { merit: 0.0 }, |step| Verdict::Broken { step })
    }
}
