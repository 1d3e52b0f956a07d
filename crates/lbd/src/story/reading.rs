//! Papers as the filters of a story see them.

use std::ops::Range;
use std::sync::OnceLock;

use lbd_core::ConceptId;
use lbd_corpus::{Field, Paper};
use lbd_ie::{Mention, NaiveBayes, Passage, Role, RoleClassifier};
use lbd_story::{Sentence, Sentences, words};

use super::Shelf;
use super::clarity::clarity;
use super::ends::End;
use crate::indexes::Links;
use crate::score::forecast::LEAST_QUALITY;
use crate::{Error, Literature, Result};

/// A concept in more than one paper of this many is the corpus's own subject, and joins nothing.
const COMMON: u32 = 5;
/// In a tiny corpus, a concept in this many papers is not yet common.
const FEW_PAPERS: u32 = 10;
/// What a concept counts for in a paper that mentions it only once, if it is in at most one paper of `RARE`.
const IN_PASSING: f32 = 0.25;
const RARE: u32 = 50;

/// One paper.
#[derive(Default)]
pub(super) struct Reading {
    pub paper: Paper,
    pub mentions: Vec<Mention>,
    /// The title, if it has one, and then the sentences of the abstract.
    pub passages: Vec<Passage>,
    pub sentences: Vec<Sentence>,
}

/// Reads each paper when it is first wanted.
pub(super) struct Reader<'a> {
    pub literature: &'a Literature,
    pub links: &'a Links,
    pub shelf: &'a Shelf,
    pub ends: &'a [Vec<End>; 2],
    readings: Vec<OnceLock<Box<Reading>>>,
    /// The filters cannot fail, so a paper that cannot be read seems empty to them, and its error waits here.
    failure: OnceLock<Error>,
}

impl Sentences for Reader<'_> {
    fn of(&self, document: u32) -> &[Sentence] {
        &self.reading(document).sentences
    }
}

impl<'a> Reader<'a> {
    pub fn new(literature: &'a Literature, ends: &'a [Vec<End>; 2]) -> Result<Self> {
        let (links, shelf) = (literature.links()?, literature.shelf()?);
        let readings = shelf.papers.iter().map(|_| OnceLock::new()).collect();
        Ok(Self { literature, links, shelf, ends, readings, failure: OnceLock::new() })
    }

    pub fn finish(self) -> Result<()> {
        self.failure.into_inner().map_or(Ok(()), Err)
    }

    pub fn reading(&self, document: u32) -> &Reading {
        self.readings[document as usize].get_or_init(|| {
            let paper = self.literature.paper_numbered(self.shelf.papers[document as usize]);
            Box::new(
                paper
                    .map(|paper| self.read(document, paper))
                    .map_err(|error| self.failure.set(error))
                    .unwrap_or_default(),
            )
        })
    }

    /// How much it says that two sentences both mention `concept`.
    pub fn weight(&self, concept: ConceptId) -> Option<f32> {
        let graph = &self.links.graph;
        let (quality, papers) = (graph.quality(concept), graph.count(concept).max(1));
        let is_specific = quality >= LEAST_QUALITY && papers <= FEW_PAPERS.max(graph.total() / COMMON);
        is_specific.then(|| quality * (graph.total() as f32 / papers as f32).ln_1p())
    }

    /// The concepts on one side that a document holds.
    pub fn held(&self, side: usize, document: u32) -> impl Iterator<Item = &End> {
        let paper = self.shelf.papers[document as usize];
        self.ends[side].iter().filter(move |end| !end.is_paper && end.resolved.subject.papers.contains(paper))
    }

    fn read(&self, document: u32, paper: Paper) -> Reading {
        let title = (!paper.title.is_empty())
            .then_some((Passage { field: Field::Title, span: 0..paper.title.len() }, None));
        let rest = NaiveBayes::shipped()
            .roles(&paper)
            .into_iter()
            .map(|(span, role)| (Passage { field: Field::Abstract, span }, Some(role)));
        let (passages, roles): (Vec<Passage>, Vec<Option<Role>>) = title.into_iter().chain(rest).unzip();
        let mut reading = Reading {
            mentions: self.links.concepts.mentions(&paper),
            paper,
            passages,
            sentences: Vec::new(),
        };
        let stress = |concept| {
            let places = self.links.graph.places(self.shelf.papers[document as usize], concept);
            let is_rare = self.links.graph.count(concept) <= FEW_PAPERS.max(self.links.graph.total() / RARE);
            if places.is_prominent() { Some(1.0) } else { is_rare.then_some(IN_PASSING) }
        };
        let sentence = |(at, role): (usize, Option<Role>)| {
            let mut concepts = Vec::from_iter(reading.mentions_in(at).map(|(concept, _)| concept));
            concepts.sort_unstable();
            concepts.dedup();
            Sentence {
                terms: words(reading.text(at))
                    .filter_map(|word| self.shelf.index.documents().term(word))
                    .collect(),
                is_context: role.is_none_or(Role::is_context),
                concepts: concepts
                    .into_iter()
                    .filter_map(|concept| Some((concept.0, self.weight(concept)? * stress(concept)?)))
                    .collect(),
                clarity: clarity(reading.text(at), role, self.shelf.index.documents()),
                names_ends: [0, 1]
                    .map(|side| self.held(side, document).any(|end| !reading.marks_of(end, at).is_empty())),
            }
        };
        reading.sentences = roles.into_iter().enumerate().map(sentence).collect();
        reading
    }
}

impl Reading {
    pub fn text(&self, sentence: usize) -> &str {
        let Passage { field, span } = &self.passages[sentence];
        &self.paper.text(*field)[span.clone()]
    }

    /// Each concept of a sentence, with its bytes there.
    pub fn mentions_in(&self, sentence: usize) -> impl Iterator<Item = (ConceptId, Range<usize>)> {
        let Passage { field, span } = &self.passages[sentence];
        let inside = self.mentions.iter().filter(|found| {
            found.passage.field == *field && span.start <= found.span.start && found.span.end <= span.end
        });
        inside.map(|found| (found.concept, found.span.start - span.start..found.span.end - span.start))
    }

    /// Where a sentence names an end.
    pub fn marks_of(&self, end: &End, sentence: usize) -> Vec<Range<usize>> {
        let own = self
            .mentions_in(sentence)
            .filter(|(concept, _)| end.resolved.subject.concepts.binary_search(concept).is_ok());
        own.map(|(_, span)| span).chain(end.resolved.highlighter().marks(self.text(sentence))).collect()
    }
}
