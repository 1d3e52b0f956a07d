//! Choosing the sentences that show two things together.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use lbd_core::Places;
use lbd_corpus::{Field, Paper};
use lbd_ie::extraction::Span;
use lbd_ie::{Concepts, Mention, Passage, is_negated, passages};
use lbd_kg::PaperSet;
use lbd_retrieve::Highlighter;
use serde::Serialize;

use crate::subject::Resolved;
use crate::{Literature, Result};

/// How many more papers are read than are shown.
const SPARE_PAPERS: usize = 2;
/// A sentence starts to lose out beyond this length.
const COMFORTABLE_BYTES: usize = 200;
/// From this rating on, a sentence names both in 400 bytes or fewer, and no further paper is read to find a shorter one.
const GOOD_ENOUGH: f32 = 3.0;
/// About 25 MB of mentions.
const REMEMBERED_PAPERS: usize = 4096;

/// The mentions in papers that were quoted lately. Finding them is most of the cost of evidence, and one paper often serves
/// many bridges.
#[derive(Default)]
pub(crate) struct Mentions(Mutex<HashMap<u32, Arc<[Mention]>>>);

impl Mentions {
    fn of(&self, paper: u32, find: impl FnOnce() -> Vec<Mention>) -> Arc<[Mention]> {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(mentions) = known().get(&paper) {
            return Arc::clone(mentions);
        }
        let (mentions, mut known) = (find().into(), known());
        if known.len() >= REMEMBERED_PAPERS {
            known.clear();
        }
        Arc::clone(known.entry(paper).or_insert(mentions))
    }
}

/// A sentence of a paper, exactly as it is stored.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Quote {
    /// The sentence.
    pub sentence: String,
    /// The text that holds it.
    pub field: Field,
    /// Its first byte in that text.
    pub start: usize,
    /// The byte after its last.
    pub end: usize,
    /// The words that matched, as the start and end of each in the sentence, in order and apart.
    pub marks: Vec<[usize; 2]>,
}

impl Quote {
    pub(crate) fn new(paper: &Paper, field: Field, span: Range<usize>, spans: Vec<Range<usize>>) -> Self {
        Self::of(&paper.text(field)[span.clone()], Span::new(field, span), spans)
    }

    /// `spans` are the bytes to mark, in any order, and may overlap.
    pub(crate) fn of(sentence: &str, Span { field, start, end }: Span, mut spans: Vec<Range<usize>>) -> Self {
        spans.sort_by_key(|mark| mark.start);
        let mut marks: Vec<[usize; 2]> = Vec::new();
        for mark in spans {
            match marks.last_mut() {
                Some([_, end]) if mark.start <= *end => *end = mark.end.max(*end),
                _ => marks.push([mark.start, mark.end]),
            }
        }
        Self { sentence: sentence.to_owned(), field, start, end, marks }
    }
}

/// What a piece of evidence ties together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// A and a bridge.
    A,
    /// A bridge and C.
    C,
    /// A and C themselves.
    Direct,
}

/// A paper that holds two things, and its best sentence on them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Evidence {
    /// The paper.
    pub id: String,
    /// Its year.
    pub year: Option<i32>,
    /// Which two things.
    pub side: Side,
    /// The sentence.
    #[serde(flatten)]
    pub quote: Quote,
    /// Whether the sentence names both. If not, the other is elsewhere in the paper or in its headings.
    pub together: bool,
    /// Whether the clause that names them is negated.
    pub negated: bool,
    /// What the paper's indexers said of either.
    pub qualifiers: Vec<Qualified>,
}

/// A heading with its qualifiers, such as Fish Oils with "therapeutic use".
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Qualified {
    /// The heading.
    pub heading: String,
    /// Its qualifiers.
    pub qualifiers: Vec<String>,
}

impl Literature {
    /// The best sentence from each of the best `limit` of `papers`, all of which hold both `ends`.
    pub(crate) fn evidence(
        &self,
        ends: [&Resolved; 2],
        papers: &PaperSet,
        side: Side,
        limit: usize,
    ) -> Result<Vec<Evidence>> {
        if limit == 0 {
            return Ok(Vec::new());
        }
        let links = self.links()?;
        let promise = |paper: u32| {
            let [one, other] = ends.map(|end| end.subject.places(links.graph.occurrences(paper)));
            let prominence = u8::from(one.is_prominent()) + u8::from(other.is_prominent());
            let is_whole = !other.contains(Places::WITHIN_NAMES);
            (Reverse((is_whole, one.meets(other), other.is_in_text(), prominence, one.is_in_text())), paper)
        };
        let mut promising: Vec<_> = papers.iter().map(promise).collect();
        promising.sort_unstable();
        let reader =
            Reader { concepts: &links.concepts, ends, highlighters: ends.map(Resolved::highlighter), side };
        let mut rated = Vec::new();
        for (_, paper) in promising.into_iter().take(limit.saturating_add(SPARE_PAPERS)) {
            let own = self.paper_numbered(paper)?;
            rated.extend(
                reader.best_of(&own, &self.indexes.mentions.of(paper, || links.concepts.mentions(&own))),
            );
            if rated.iter().filter(|(rating, found)| *rating >= GOOD_ENOUGH && !found.negated).count()
                == limit
            {
                break;
            }
        }
        rated.sort_by(|one, other| other.0.total_cmp(&one.0));
        Ok(rated.into_iter().take(limit).map(|(_, evidence)| evidence).collect())
    }
}

struct Reader<'a> {
    concepts: &'a Concepts,
    ends: [&'a Resolved; 2],
    highlighters: [Highlighter; 2],
    side: Side,
}

impl Reader<'_> {
    fn best_of(&self, paper: &Paper, mentions: &[Mention]) -> Option<(f32, Evidence)> {
        let mut lead = f32::NEG_INFINITY;
        let rated = passages(paper).map(|passage| {
            let text = &paper.text(passage.field)[passage.span.clone()];
            let [one, other] = [0, 1].map(|end| self.marks(end, mentions, &passage, text));
            // One name inside the other is one mention, not two.
            let together = one
                .iter()
                .any(|one| other.iter().any(|other| one.end <= other.start || other.end <= one.start));
            let named =
                2.0 * f32::from(together) + f32::from(!other.is_empty()) + 0.5 * f32::from(!one.is_empty());
            let marks = [one, other].concat();
            let wordiness = (text.len().saturating_sub(COMFORTABLE_BYTES) as f32 / 400.0).min(0.9);
            // One that cannot lead need not be read for a negation.
            let negated = named - wordiness > lead && is_negated(text, &marks);
            let rating = named - wordiness - 0.2 * f32::from(negated);
            lead = lead.max(rating);
            (rating, passage, marks, together, negated)
        });
        let (rating, Passage { field, span }, marks, together, negated) =
            rated.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
        let quote = Quote::new(paper, field, span, marks);
        Some((
            rating,
            Evidence {
                id: paper.id.clone(),
                year: paper.year,
                side: self.side,
                quote,
                together,
                negated,
                qualifiers: self.qualifiers(paper),
            },
        ))
    }

    /// Where one end is named in a passage, as bytes of its `text`.
    fn marks(&self, end: usize, mentions: &[Mention], passage: &Passage, text: &str) -> Vec<Range<usize>> {
        let own = mentions.iter().filter(|mention| {
            mention.passage == *passage
                && self.ends[end].subject.concepts.binary_search(&mention.concept).is_ok()
        });
        let spans =
            own.map(|mention| mention.span.start - passage.span.start..mention.span.end - passage.span.start);
        spans.chain(self.highlighters[end].marks(text)).collect()
    }

    fn qualifiers(&self, paper: &Paper) -> Vec<Qualified> {
        let is_an_end =
            |concept| self.ends.iter().any(|end| end.subject.concepts.binary_search(&concept).is_ok());
        let qualified =
            paper.qualifiers.iter().filter(|(heading, _)| self.concepts.find(heading).is_some_and(is_an_end));
        qualified
            .map(|(heading, qualifiers)| Qualified {
                heading: heading.clone(),
                qualifiers: qualifiers.clone(),
            })
            .collect()
    }
}
