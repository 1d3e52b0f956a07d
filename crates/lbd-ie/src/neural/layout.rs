//! A paper's raw text as sentences of words.

use std::ops::Range;

use lbd_corpus::text::sentences;
use lbd_corpus::{Field, Paper};

use crate::extraction::names::commonest;
use crate::extraction::{Mention, Span};
use crate::labelled_sentences;

/// No more of a paper is read, which bounds the memory.
const MOST_WORDS: usize = 50_000;
/// Where a paper has no abstract, this much of its text stands in.
const OPENING_WORDS: usize = 400;
/// A longer sentence, such as a table run together, is cut up.
const SENTENCE_WORDS: usize = 250;
/// A longer word is cut up.
const WORD_BYTES: usize = 200;

/// A word is a run of letters and digits, or one other mark.
#[derive(Default)]
pub(super) struct Layout {
    pub words: Vec<Span>,
    /// The words of each. None is empty.
    pub sentences: Vec<Range<usize>>,
    pub is_cut: bool,
}

/// A mention as words.
#[derive(Clone, Debug)]
pub(super) struct Phrase {
    pub words: Range<usize>,
    pub sentence: usize,
    pub kind: usize,
    pub confidence: f32,
}

/// The type that some of `phrases` vote for, each by its confidence.
pub(super) fn kind_of(phrases: &[Phrase], mentions: &[usize]) -> usize {
    commonest(mentions.iter().map(|&at| (phrases[at].kind, phrases[at].confidence))).unwrap_or(0)
}

fn words(paper: &Paper, sentence: Span) -> impl Iterator<Item = Span> {
    let mut marks = sentence.text(paper).char_indices().peekable();
    std::iter::from_fn(move || {
        let (start, first) = marks.find(|(_, mark)| !mark.is_whitespace())?;
        let mut end = start + first.len_utf8();
        let goes_on = |&(at, mark): &(usize, char)| {
            first.is_alphanumeric()
                && (mark.is_alphanumeric() || ('\u{300}'..'\u{370}').contains(&mark))
                && at - start < WORD_BYTES
        };
        while let Some((at, mark)) = marks.next_if(goes_on) {
            end = at + mark.len_utf8();
        }
        Some(Span::new(sentence.field, sentence.start + start..sentence.start + end))
    })
}

/// The title, then the abstract without its labels.
fn front(paper: &Paper) -> impl Iterator<Item = Span> {
    let own = labelled_sentences(paper).into_iter().map(|(bytes, _)| Span::new(Field::Abstract, bytes));
    [Span::new(Field::Title, 0..paper.title.len())].into_iter().chain(own)
}

fn body(paper: &Paper) -> impl Iterator<Item = Span> {
    paper.sections.iter().enumerate().flat_map(|(number, section)| {
        sentences(&section.text).map(move |bytes| Span::new(Field::Section(number), bytes))
    })
}

impl Layout {
    pub fn of_abstract(paper: &Paper) -> Self {
        match paper.abstract_text.is_empty() {
            true => {
                Self { is_cut: false, ..Self::new(paper, front(paper).chain(body(paper)), OPENING_WORDS) }
            }
            false => Self::new(paper, front(paper), MOST_WORDS),
        }
    }

    pub fn of_whole(paper: &Paper) -> Self {
        Self::new(paper, front(paper).chain(body(paper)), MOST_WORDS)
    }

    fn new(paper: &Paper, sentences: impl Iterator<Item = Span>, most: usize) -> Self {
        let mut layout = Self::default();
        for sentence in sentences {
            let (start, mut words) = (layout.words.len(), words(paper, sentence));
            layout.words.extend(words.by_ref().take(most - start));
            let end = layout.words.len();
            layout
                .sentences
                .extend((start..end).step_by(SENTENCE_WORDS).map(|at| at..end.min(at + SENTENCE_WORDS)));
            if words.next().is_some() {
                return Self { is_cut: true, ..layout };
            }
        }
        layout
    }

    pub fn lengths(&self) -> Vec<usize> {
        self.sentences.iter().map(Range::len).collect()
    }

    pub fn span(&self, words: &Range<usize>) -> Span {
        Span { end: self.words[words.end - 1].end, ..self.words[words.start] }
    }

    pub fn field_of(&self, sentence: usize) -> Field {
        self.words[self.sentences[sentence].start].field
    }

    /// The words that `span` touches.
    pub fn words_in(&self, span: Span) -> Range<usize> {
        let start = self.words.partition_point(|word| (word.field, word.end) <= (span.field, span.start));
        start..self.words.partition_point(|word| (word.field, word.start) < (span.field, span.end)).max(start)
    }

    /// The sentence that holds a word.
    pub fn sentence_of(&self, word: usize) -> usize {
        self.sentences.partition_point(|words| words.end <= word)
    }

    /// The words that a labelled mention touches in its first sentence.
    pub fn phrase(&self, span: Span, kind: usize) -> Option<Phrase> {
        let words = Some(self.words_in(span)).filter(|words| !words.is_empty())?;
        let sentence = self.sentence_of(words.start);
        Some(Phrase {
            words: words.start..words.end.min(self.sentences[sentence].end),
            sentence,
            kind,
            confidence: 1.0,
        })
    }

    pub fn mentions(&self, phrases: &[Phrase], kinds: &[String]) -> Vec<Mention> {
        let mention = |phrase: &Phrase| Mention {
            span: self.span(&phrase.words),
            sentence: self.span(&self.sentences[phrase.sentence]),
            kind: kinds[phrase.kind].clone(),
            confidence: phrase.confidence,
        };
        phrases.iter().map(mention).collect()
    }
}
