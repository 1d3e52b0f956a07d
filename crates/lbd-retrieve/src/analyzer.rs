//! From text to the stems that are indexed and sought.

use foldhash::HashMap;
use lbd_corpus::text::{Gap, Term, Terms, lemma, stem, terms};
use tantivy::tokenizer::{Token, TokenStream, Tokenizer};

pub(crate) fn stem_of(term: &Term<'_>) -> String {
    stem(&lemma(term.text))
}

/// Unlike tantivy's own, it keeps long chemical names, and agrees with how concepts are spelled.
#[derive(Clone, Default)]
pub(crate) struct Analyzer {
    stems: HashMap<Box<str>, String>,
    token: Token,
}

pub(crate) struct Stems<'a> {
    analyzer: &'a mut Analyzer,
    text: &'a str,
    terms: Terms<'a>,
}

impl Tokenizer for Analyzer {
    type TokenStream<'a> = Stems<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> Stems<'a> {
        self.token.reset();
        Stems { analyzer: self, text, terms: terms(text) }
    }
}

impl TokenStream for Stems<'_> {
    fn advance(&mut self) -> bool {
        let Some(term) = self.terms.next() else { return false };
        let Analyzer { stems, token } = &mut *self.analyzer;
        match stems.get(term.text) {
            Some(stem) => token.text.clone_from(stem),
            None => token.text.clone_from(stems.entry(term.text.into()).or_insert(stem_of(&term))),
        }
        // A phrase does not run on into the next sentence.
        let follows_full_stop = term.gap == Gap::Break
            && token.offset_to > 0
            && term.text.starts_with(char::is_uppercase)
            && self.text[token.offset_to..term.start].contains(". ");
        token.position = token.position.wrapping_add(1) + usize::from(follows_full_stop);
        (token.offset_from, token.offset_to) = (term.start, term.span().end);
        true
    }

    fn token(&self) -> &Token {
        &self.analyzer.token
    }

    fn token_mut(&mut self) -> &mut Token {
        &mut self.analyzer.token
    }
}

/// The stems of a phrase, each with its position.
pub(crate) fn phrase(text: &str) -> Vec<(usize, String)> {
    let mut stems = Vec::new();
    Analyzer::default()
        .token_stream(text)
        .process(&mut |token| stems.push((token.position, token.text.clone())));
    stems
}
