//! A paper as a list of sentences.

use std::ops::Range;

use lbd_corpus::text::sentences;
use lbd_corpus::{Field, Paper};
use lbd_ie::extraction::Span;
use lbd_ie::labelled_sentences;

/// A paper's sentences: those of its abstract, and then those of its running text. Labels and captions are left out.
#[derive(Clone, Debug)]
pub struct Article<'a> {
    paper: &'a Paper,
    sentences: Vec<Span>,
    in_abstract: usize,
}

impl<'a> Article<'a> {
    /// No more of a paper's sentences are read. That is about 80 pages.
    pub const MOST_SENTENCES: usize = 2000;

    /// With the full text, if the paper has it.
    pub fn new(paper: &'a Paper) -> Self {
        let mut article = Self::of_abstract(paper);
        let sections = paper.sections.iter().enumerate().filter(|(_, section)| !section.caption);
        let body = sections.flat_map(|(number, section)| {
            sentences(&section.text).map(move |bytes| Span::new(Field::Section(number), bytes))
        });
        article.sentences.extend(body.take(Self::MOST_SENTENCES - article.in_abstract));
        article
    }

    /// The abstract alone.
    pub fn of_abstract(paper: &'a Paper) -> Self {
        let spans = labelled_sentences(paper).into_iter().map(|(bytes, _)| Span::new(Field::Abstract, bytes));
        let sentences = Vec::from_iter(spans.take(Self::MOST_SENTENCES));
        Self { paper, in_abstract: sentences.len(), sentences }
    }

    /// The paper.
    pub fn paper(&self) -> &'a Paper {
        self.paper
    }

    /// Where each sentence is.
    pub fn spans(&self) -> &[Span] {
        &self.sentences
    }

    /// The numbers of all its sentences.
    pub fn numbers(&self) -> Range<usize> {
        0..self.sentences.len()
    }

    /// The numbers of those in the abstract.
    pub fn abstract_numbers(&self) -> Range<usize> {
        0..self.in_abstract
    }

    /// Whether it has sentences beyond the abstract.
    pub fn has_body(&self) -> bool {
        self.sentences.len() > self.in_abstract
    }

    /// One sentence, or "" if there is none with that number.
    pub fn text(&self, number: usize) -> &'a str {
        self.sentences.get(number).map_or("", |span| span.text(self.paper))
    }
}
