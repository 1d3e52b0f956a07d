//! Showing where a query matches.

use std::ops::Range;

use lbd_corpus::text::{sentences, terms};
use lbd_corpus::{Field, Paper};

use crate::Query;
use crate::analyzer::stem_of;

/// The sentence of a paper that best matches a query.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snippet {
    /// The text that holds it.
    pub field: Field,
    /// Its bytes in that text.
    pub span: Range<usize>,
    /// The matches, as bytes of the sentence.
    pub marks: Vec<Range<usize>>,
}

/// Finds the words and phrases of a query in text.
#[derive(Clone, Debug, Default)]
pub struct Highlighter {
    phrases: Vec<Vec<String>>,
}

impl Highlighter {
    /// For what `query` asks for.
    pub fn new(query: &Query) -> Self {
        Self::of_phrases(query.terms())
    }

    /// For these phrases.
    pub fn of_phrases<'a>(phrases: impl IntoIterator<Item = &'a str>) -> Self {
        let stems =
            phrases.into_iter().map(|phrase| terms(phrase).map(|term| stem_of(&term)).collect::<Vec<_>>());
        Self { phrases: stems.filter(|stems| !stems.is_empty()).collect() }
    }

    /// The bytes of each match in `text`.
    pub fn marks(&self, text: &str) -> Vec<Range<usize>> {
        self.matches(text).into_iter().map(|(_, span)| span).collect()
    }

    /// The share of the words and phrases that `text` has. With none to find it is 1.
    pub fn coverage(&self, text: &str) -> f32 {
        let found = self.matches(text).chunk_by(|one, next| one.0 == next.0).count();
        if self.phrases.is_empty() { 1.0 } else { found as f32 / self.phrases.len() as f32 }
    }

    /// The first of the sentences, outside the title, that match the most different parts of the query.
    pub fn snippet(&self, paper: &Paper) -> Option<Snippet> {
        let mut best: Option<(usize, Snippet)> = None;
        for (field, text) in paper.texts().filter(|(field, _)| *field != Field::Title) {
            for span in sentences(text) {
                let (mut phrases, marks): (Vec<usize>, Vec<_>) =
                    self.matches(&text[span.clone()]).into_iter().unzip();
                phrases.dedup();
                if phrases.len() > best.as_ref().map_or(0, |(most, _)| *most) {
                    best = Some((phrases.len(), Snippet { field, span, marks }));
                }
            }
        }
        best.map(|(_, snippet)| snippet)
    }

    /// By phrase, and then by position.
    fn matches(&self, text: &str) -> Vec<(usize, Range<usize>)> {
        if self.phrases.is_empty() {
            return Vec::new();
        }
        let words: Vec<(String, Range<usize>)> =
            terms(text).map(|term| (stem_of(&term), term.span())).collect();
        let mut matches = Vec::new();
        for (index, phrase) in self.phrases.iter().enumerate() {
            let found =
                words.windows(phrase.len()).filter(|window| window.iter().map(|(stem, _)| stem).eq(phrase));
            matches.extend(found.map(|window| (index, window[0].1.start..window[window.len() - 1].1.end)));
        }
        matches
    }
}
