//! What can be learned from each paper alone: its terms, its abbreviations and its labels.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use lbd_core::{Format, Ragged, RaggedBuilder, Strings};
use lbd_corpus::text::{Gap, lemma, sentences, terms};
use lbd_corpus::{Field, Paper};

use crate::abbreviation;
use crate::english::Class;
use crate::kind::{self, Kind, Kinds};

/// A title or a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage {
    /// The text that holds it.
    pub field: Field,
    /// Its bytes in that text.
    pub span: Range<usize>,
}

/// The passages in which a paper's concepts are sought: its title, and the sentences of its abstract.
/// Full text serves only where there is no abstract, since a whole paper mentions too much in passing.
pub fn passages(paper: &Paper) -> impl Iterator<Item = Passage> {
    let texts = paper
        .texts()
        .filter(|(field, _)| !matches!(field, Field::Section(_)) || paper.abstract_text.is_empty());
    texts.flat_map(|(field, text)| {
        let whole = (field == Field::Title).then_some(0..text.len());
        let parts = sentences(if whole.is_some() { "" } else { text });
        whole.into_iter().chain(parts).map(move |span| Passage { field, span })
    })
}

/// A term, as its spelling's number and how it follows the term before.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Token(u32);

impl Token {
    const GAPS: [Gap; 4] = [Gap::Space, Gap::Fused, Gap::Hyphen, Gap::Break];

    fn new(spelling: u32, gap: Gap, opens_passage: bool, is_in_title: bool) -> Self {
        Self(spelling << 4 | u32::from(is_in_title) << 3 | u32::from(opens_passage) << 2 | gap as u32)
    }

    pub fn spelling(self) -> usize {
        (self.0 >> 4) as usize
    }

    pub fn gap(self) -> Gap {
        Self::GAPS[self.0 as usize & 3]
    }

    pub fn opens_passage(self) -> bool {
        self.0 & 4 != 0
    }

    pub fn is_in_title(self) -> bool {
        self.0 & 8 != 0
    }
}

/// An abbreviation, as ranges of a paper's tokens.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Definition {
    short: [u32; 2],
    long: [u32; 2],
}

impl Definition {
    pub fn short(self) -> Range<usize> {
        self.short[0] as usize..self.short[1] as usize
    }

    pub fn long(self) -> Range<usize> {
        self.long[0] as usize..self.long[1] as usize
    }
}

/// A heading, a chemical or a keyword of a paper.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Label {
    pub name: u32,
    /// What its list or its qualifiers show it to be.
    pub kinds: Kinds,
}

/// Papers split into terms. It depends on each paper alone, so it can be kept for a batch of papers
/// and used again whatever else joins the corpus.
#[derive(Clone, Debug)]
pub struct Tokens {
    pub(crate) spellings: Strings,
    /// The lemma of each spelling.
    pub(crate) lemmas: Strings,
    pub(crate) label_names: Strings,
    pub(crate) tokens: Ragged<Token>,
    pub(crate) definitions: Ragged<Definition>,
    pub(crate) labels: Ragged<Label>,
}
lbd_core::stored!(Tokens { spellings, lemmas, label_names, tokens, definitions, labels });

impl Tokens {
    /// The format in which they are kept.
    pub const FORMAT: Format = Format::new(b"tokens  ", 1);

    /// Splits `papers`, one to a row.
    pub fn of<'a>(papers: impl IntoIterator<Item = &'a Paper>) -> Self {
        let mut builder = Builder::default();
        papers.into_iter().for_each(|paper| builder.push(paper));
        builder.finish()
    }

    /// Splits one paper, and tells the bytes of each token in its field.
    pub(crate) fn with_spans(paper: &Paper) -> (Self, Vec<(Passage, Range<usize>)>) {
        let mut builder = Builder::default();
        builder.push(paper);
        let passages: Vec<Passage> = passages(paper).collect();
        let spans =
            builder.spans.drain(..).map(|(passage, span)| (passages[passage].clone(), span)).collect();
        (builder.finish(), spans)
    }
}

#[derive(Default)]
struct Numbering(HashMap<Box<str>, u32>);

impl Numbering {
    fn number(&mut self, text: &str) -> u32 {
        let next = self.0.len() as u32;
        self.0.get(text).copied().unwrap_or_else(|| *self.0.entry(text.into()).or_insert(next))
    }

    fn finish(self) -> Strings {
        let mut texts: Vec<_> = self.0.into_iter().collect();
        texts.sort_unstable_by_key(|(_, number)| *number);
        texts.into_iter().map(|(text, _)| text).collect()
    }
}

#[derive(Default)]
struct Builder {
    spellings: Numbering,
    label_names: Numbering,
    tokens: RaggedBuilder<Token>,
    definitions: RaggedBuilder<Definition>,
    labels: RaggedBuilder<Label>,
    /// For each token of the latest paper, its passage and its bytes.
    spans: Vec<(usize, Range<usize>)>,
}

impl Builder {
    fn push(&mut self, paper: &Paper) {
        let (mut tokens, mut definitions) = (Vec::new(), Vec::new());
        self.spans.clear();
        for (number, Passage { field, span }) in passages(paper).enumerate() {
            let (text, first) = (paper.text(field), tokens.len());
            let start =
                span.start + if field == Field::Title { 0 } else { label_length(&text[span.clone()]) };
            let passage = &text[start..span.end];
            // In a passage set in capitals, they mark no acronyms.
            let is_shouted = passage.len() > 20 && !passage.contains(char::is_lowercase);
            for term in terms(passage) {
                let spelling = if is_shouted {
                    self.spellings.number(&term.text.to_lowercase())
                } else {
                    self.spellings.number(term.text)
                };
                tokens.push(Token::new(spelling, term.gap, tokens.len() == first, field == Field::Title));
                self.spans.push((number, start + term.start..start + term.span().end));
            }
            let tokens_in = |bytes: Range<usize>| {
                [bytes.start, bytes.end].map(|byte| {
                    (first + self.spans[first..].partition_point(|(_, span)| span.start < byte)) as u32
                })
            };
            let found = abbreviation::in_sentence(text, start..span.end).into_iter();
            definitions.extend(
                found.map(|found| Definition { short: tokens_in(found.short), long: tokens_in(found.long) }),
            );
        }
        definitions.retain(|definition| !definition.short().is_empty() && !definition.long().is_empty());
        self.tokens.push(tokens);
        self.definitions.push(definitions);
        self.labels
            .push(labels(paper).map(|(name, kinds)| Label { name: self.label_names.number(name), kinds }));
    }

    fn finish(self) -> Tokens {
        let spellings = self.spellings.finish();
        Tokens {
            lemmas: spellings.iter().map(lemma).collect(),
            spellings,
            label_names: self.label_names.finish(),
            tokens: self.tokens.finish(),
            definitions: self.definitions.finish(),
            labels: self.labels.finish(),
        }
    }
}

fn labels(paper: &Paper) -> impl Iterator<Item = (&str, Kinds)> {
    let by_qualifiers = |name| {
        paper.qualifiers.get(name).into_iter().flatten().filter_map(|qualifier| kind::of_qualifier(qualifier))
    };
    let headings =
        paper.headings.iter().map(move |name| (name.as_str(), Kinds::default().with(by_qualifiers(name))));
    let chemicals =
        paper.chemicals.iter().map(|name| (name.as_str(), Kinds::default().with([Kind::Chemical])));
    headings.chain(chemicals).chain(paper.keywords.iter().map(|name| (name.as_str(), Kinds::default())))
}

/// The length of the "MAIN RESULTS:" with which a sentence of a structured abstract may begin.
pub(crate) fn label_length(sentence: &str) -> usize {
    let end =
        sentence.find(|c: char| c.is_lowercase() || c == ':').filter(|&end| sentence[end..].starts_with(':'));
    let is_label = |&end: &usize| {
        crate::Role::of_label(&sentence[..end]).is_some()
            || terms(&sentence[..end])
                .any(|term| term.text.len() > 2 && Class::of(&lemma(term.text)) != Class::Content)
    };
    end.filter(is_label).map_or(0, |end| end + 1)
}
