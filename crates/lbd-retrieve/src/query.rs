//! Queries, as people type them.

use std::iter::Peekable;

use lbd_corpus::text::terms;

/// Deeper brackets are read as if they were not there.
const MAX_DEPTH: usize = 32;

/// A parsed query.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Query {
    /// Words with no quotes. Under an operator a paper needs all of them, and otherwise any.
    Words(String),
    /// Words that must stand together.
    Phrase(String),
    /// Parts side by side with no operator anywhere: the phrases are required, and the words only rank.
    Plain(Vec<Query>),
    /// All of these.
    And(Vec<Query>),
    /// Any of these.
    Or(Vec<Query>),
    /// The papers that this does not match.
    Not(Box<Query>),
}

#[derive(Clone, Debug, PartialEq)]
enum Lexeme {
    Leaf(Query),
    And,
    Or,
    Not,
    Open,
    Close,
}

impl Query {
    /// Parses anything. `AND`, `OR` and `NOT` are operators only in capitals; `NOT` binds tightest and
    /// `OR` loosest. A quote, bracket or operator with no partner is ignored, so a sentence is a valid query.
    pub fn parse(text: &str) -> Self {
        let is_boolean =
            lexemes(text, true).iter().any(|lexeme| matches!(lexeme, Lexeme::And | Lexeme::Or | Lexeme::Not));
        let mut lexemes = lexemes(text, is_boolean).into_iter().peekable();
        let mut parts = Vec::new();
        while lexemes.peek().is_some() {
            parts.extend(any_of(&mut lexemes, 0));
            lexemes.next_if_eq(&Lexeme::Close);
        }
        match joined(parts, Self::And) {
            Some(Self::And(parts)) if !is_boolean => Self::Plain(parts),
            Some(query) if is_boolean => query,
            other => Self::Plain(other.into_iter().collect()),
        }
    }

    /// The words and phrases that it asks for, without those under `NOT`.
    pub fn wanted(&self) -> Vec<&Self> {
        match self {
            Self::Words(_) | Self::Phrase(_) => vec![self],
            Self::Plain(parts) | Self::And(parts) | Self::Or(parts) => {
                parts.iter().flat_map(Self::wanted).collect()
            }
            Self::Not(_) => Vec::new(),
        }
    }

    /// The same as text: each phrase, and each word but function words.
    pub fn terms(&self) -> Vec<&str> {
        let terms = self.wanted().into_iter().flat_map(|part| match part {
            Self::Words(words) => crate::index::units(words),
            Self::Phrase(phrase) => vec![phrase.as_str()],
            _ => Vec::new(),
        });
        terms.collect()
    }
}

fn lexemes(text: &str, has_brackets: bool) -> Vec<Lexeme> {
    let pieces: Vec<&str> = text.split(['"', '“', '”']).collect();
    let mut lexemes = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        if index % 2 == 1 && index + 1 < pieces.len() {
            lexemes.extend(terms(piece).next().map(|_| Lexeme::Leaf(Query::Phrase(piece.trim().to_owned()))));
            continue;
        }
        let spaced =
            if has_brackets { piece.replace('(', " ( ").replace(')', " ) ") } else { piece.to_string() };
        for word in spaced.split_whitespace() {
            let lexeme = match (word, lexemes.last_mut()) {
                ("AND", _) => Lexeme::And,
                ("OR", _) => Lexeme::Or,
                ("NOT", _) => Lexeme::Not,
                ("(", _) if has_brackets => Lexeme::Open,
                (")", _) if has_brackets => Lexeme::Close,
                _ if terms(word).next().is_none() => continue,
                (_, Some(Lexeme::Leaf(Query::Words(words)))) => {
                    words.extend([" ", word]);
                    continue;
                }
                _ => Lexeme::Leaf(Query::Words(word.to_owned())),
            };
            lexemes.push(lexeme);
        }
    }
    lexemes
}

type Lexemes = Peekable<std::vec::IntoIter<Lexeme>>;

fn joined(mut parts: Vec<Query>, join: fn(Vec<Query>) -> Query) -> Option<Query> {
    if parts.len() > 1 { Some(join(parts)) } else { parts.pop() }
}

fn any_of(lexemes: &mut Lexemes, depth: usize) -> Option<Query> {
    let mut parts = Vec::from_iter(all_of(lexemes, depth));
    while lexemes.next_if_eq(&Lexeme::Or).is_some() {
        parts.extend(all_of(lexemes, depth));
    }
    joined(parts, Query::Or)
}

fn all_of(lexemes: &mut Lexemes, depth: usize) -> Option<Query> {
    let (mut parts, mut is_negated) = (Vec::new(), false);
    while let Some(lexeme) = lexemes.next_if(|lexeme| !matches!(lexeme, Lexeme::Or | Lexeme::Close)) {
        let part = match lexeme {
            Lexeme::Leaf(leaf) => Some(leaf),
            Lexeme::Open if depth < MAX_DEPTH => {
                let inner = any_of(lexemes, depth + 1);
                lexemes.next_if_eq(&Lexeme::Close);
                inner
            }
            other => {
                is_negated ^= other == Lexeme::Not;
                continue;
            }
        };
        let is_negated = std::mem::take(&mut is_negated);
        parts.extend(part.map(|part| if is_negated { Query::Not(Box::new(part)) } else { part }));
    }
    joined(parts, Query::And)
}

#[cfg(test)]
mod tests {
    use super::Query::{self, *};

    fn words(text: &str) -> Query {
        Words(text.into())
    }

    #[test]
    fn a_sentence_is_only_words() {
        let sentence = "Does aspirin (ASA) work, or not? A 5\" test";
        assert_eq!(Query::parse(sentence), Plain(vec![words("Does aspirin (ASA) work, or not? A 5 test")]));
    }

    #[test]
    fn not_binds_tightest_and_or_loosest() {
        let expected = Or(vec![
            Phrase("fish oil".into()),
            And(vec![words("cod liver"), Not(Box::new(Or(vec![words("a"), words("b")])))]),
        ]);
        assert_eq!(Query::parse("“fish oil” OR cod liver NOT (a OR b)"), expected);
    }

    #[test]
    fn strays_are_ignored() {
        assert_eq!(Query::parse(") AND ((oil OR"), words("oil"));
        assert_eq!(Query::parse(&format!("{} oil OR", "(".repeat(100_000))), words("oil"));
        assert_eq!(Query::parse("\"\" ?"), Plain(vec![]));
    }
}
