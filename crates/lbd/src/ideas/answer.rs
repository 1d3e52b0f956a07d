//! Ideas, as plain data.

use lbd_corpus::Field;
use lbd_gen::ideas::{Direction, Earlier, Inspiration, Judged, Work};
use lbd_ie::extraction::Span;
use serde::Serialize;

use crate::{Extent, Note, Quote};

/// How many earlier papers an idea shows.
const NEAREST: usize = 3;

/// The answer to [`Literature::ideas`](crate::Literature::ideas).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Ideas {
    /// What they are about.
    pub seed: String,
    /// If no term was given, the seeds that the context suggests. The first was taken.
    pub seeds: Vec<String>,
    /// How they stand to the seed.
    pub direction: Direction,
    /// The type that was sought.
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// The likeliest answers, whether they are new or not.
    pub concepts: Vec<RankedConcept>,
    /// The best first.
    pub ideas: Vec<Idea>,
    /// The best of the drafts that were dropped since an earlier paper says them. That paper is the first of their nearest.
    pub known: Vec<Idea>,
    /// How many were dropped since they say the context again.
    pub copies: usize,
    /// What the corpus offers on the problem.
    pub inspirations: Inspired,
    /// The name of what wrote the ideas.
    pub generator: String,
    /// How many of the nearest papers were read.
    pub read: usize,
    /// What a reader must know.
    pub notes: Vec<Note>,
    /// The papers that they were drawn from, and checked against.
    pub corpus: Extent,
}

/// A concept that may answer the problem.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RankedConcept {
    /// Its name.
    pub concept: String,
    /// On the predictor's own scale.
    pub score: f32,
}

/// One idea.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Idea {
    /// What to try.
    pub text: String,
    /// The concept that it proposes, if it is just that.
    pub concept: Option<String>,
    /// The papers that inspired it.
    pub sources: Vec<IdeaSource>,
    /// The nearest work that the corpus has. If there is none, there is no evidence either way.
    pub nearest: Vec<NearestWork>,
    /// The share of its telling words, apart from the seed's, that the context has too.
    pub copied: f64,
    /// How often it was revised for being like earlier work.
    pub revisions: usize,
}

/// The three kinds of neighbour.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Inspired {
    /// The answers to the most similar problems.
    pub semantic: Vec<IdeaSource>,
    /// The answers that the seed itself has had.
    pub graph: Vec<IdeaSource>,
    /// The nearest of the cited papers.
    pub citations: Vec<IdeaSource>,
}

/// A paper that inspires.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct IdeaSource {
    /// Its id.
    pub id: String,
    /// Its title.
    pub title: String,
    /// Its year.
    pub year: Option<i32>,
    /// The concept that it lends. A cited paper lends only its title.
    pub concept: Option<String>,
    /// What that concept answered there.
    pub seed: Option<String>,
    /// The sentence that relates the two, or the title.
    #[serde(flatten)]
    pub quote: Quote,
}

/// An earlier paper that is like an idea.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NearestWork {
    /// Its id.
    pub id: String,
    /// Its title.
    pub title: String,
    /// Its year.
    pub year: Option<i32>,
    /// The cosine of its sentence with the idea.
    pub similarity: f32,
    /// The sentence.
    #[serde(flatten)]
    pub quote: Quote,
}

impl IdeaSource {
    pub(super) fn of(Inspiration { work, instance, .. }: Inspiration<'_>) -> Self {
        let Work { id, title, year } = work.clone();
        let quote = match instance {
            Some(it) => Quote::of(&it.sentence, it.span, it.marks.map(|[start, end]| start..end).into()),
            None => Quote::of(&title, Span::new(Field::Title, 0..title.len()), Vec::new()),
        };
        let (concept, seed) = instance.map(|it| (it.concept.clone(), it.seed.clone())).unzip();
        Self { id, title, year, concept, seed, quote }
    }
}

impl Idea {
    /// The nearest work that is not one of its own sources.
    pub fn nearest_other(&self) -> Option<&NearestWork> {
        self.nearest.iter().find(|work| self.sources.iter().all(|source| source.id != work.id))
    }

    pub(super) fn of(Judged { draft, nearest, copied, revisions, .. }: Judged<'_>) -> Self {
        let work = |(Earlier { work: Work { id, title, year }, sentence, span, .. }, similarity)| {
            NearestWork { id, title, year, similarity, quote: Quote::of(&sentence, span, Vec::new()) }
        };
        Self {
            concept: draft.concept.map(String::from),
            sources: draft.inspirations.into_iter().map(IdeaSource::of).collect(),
            text: draft.text,
            nearest: nearest.into_iter().take(NEAREST).map(work).collect(),
            copied,
            revisions,
        }
    }
}

impl Ideas {
    /// The id of each paper behind the ideas, in order.
    pub fn paper_ids(&self) -> impl Iterator<Item = &str> {
        let all = self.ideas.iter().chain(&self.known);
        all.flat_map(|idea| {
            idea.sources.iter().map(|it| &*it.id).chain(idea.nearest.iter().map(|it| &*it.id))
        })
    }
}
