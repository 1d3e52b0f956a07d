//! Which of a paper's sentences say what it did or found, and make sense away from it.

use foldhash::HashSet;
use lbd_corpus::Field;
use lbd_corpus::text::{fold, is_stop_word, lemma, stem, terms};
use lbd_ie::extraction::Span;
use lbd_ie::{NaiveBayes, Role, RoleClassifier, is_dangling};

use super::Article;
use super::cues::{
    AIM, ANNOUNCING, CLAIM, CONNECTIVE, CREDITING, DETAIL, ENGLISH, EVIDENCE, FLAW, LEANING, OTHER_SECTION,
    PLAN, PROCEDURE, SUMMING, UNNAMED,
};

const WORDS: std::ops::RangeInclusive<usize> = 8..=70;
/// A sentence starts to lose out beyond this many words.
const PLAIN_WORDS: f32 = 42.0;
/// Formulas and rows of tables have fewer.
const LEAST_SHARE_OF_LETTERS: f32 = 0.7;
/// An abstract is written to be read alone, and running text is not.
const IN_BODY: f32 = 0.8;
const TRIMMED: f32 = 0.88;
/// Without a phrase such as "Here we" or "In conclusion".
const UNANNOUNCED: f32 = 0.9;
/// With none of the title's telling words. Most of them give the full weight.
const OFF_TITLE: f32 = 0.6;
/// For each figure but the first.
const FIGURE: f32 = 0.93;
/// A result in the last so many sentences of an abstract needs no announcing.
const CONCLUSION: usize = 2;
const FLAWED: f32 = 0.8;
/// For each phrase such as "our method", which names nothing.
const VAGUE: f32 = 0.75;

/// What a sentence does for its paper.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// It says what the paper offers or shows: "We propose", "Our results suggest".
    Claim,
    /// It is a result in the abstract.
    Finding,
    /// It says what the paper is about: "We explore".
    Aim,
    /// It says only what the authors set out to do: "We aimed to".
    Plan,
}

/// A sentence that can be quoted for its paper.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    /// Its number in the [`Article`].
    pub number: usize,
    /// Its bytes, less an opening such as "Moreover,".
    pub span: Span,
    /// What it does.
    pub purpose: Purpose,
    /// From 0 to 1, how well it reads alone. Its score is multiplied by this to rank it.
    pub weight: f32,
}

fn is_whole(text: &str) -> bool {
    let count = |mark: char| text.matches(mark).count();
    let is_word = |word: &str| word.chars().all(char::is_lowercase);
    let letters = text.chars().filter(|c| c.is_alphabetic() || c.is_whitespace()).count();
    text.trim_end_matches(['"', '”', '’', ')']).ends_with('.')
        && text.starts_with(char::is_alphanumeric)
        && text.split_whitespace().next().is_some_and(|first| !is_word(first))
        && count('(') == count(')')
        && WORDS.contains(&text.split_whitespace().count())
        && letters as f32 >= LEAST_SHARE_OF_LETTERS * text.chars().count() as f32
}

/// Whether a sentence refers to something around it.
pub(super) fn leans(text: &str) -> bool {
    let text = &text[SUMMING.find(text).map_or(0, |opening| opening.end())..];
    is_dangling(text) || LEANING.is_match(text)
}

pub(super) fn telling_words(text: &str) -> HashSet<String> {
    terms(text)
        .map(|term| lemma(term.text))
        .filter(|word| !is_stop_word(word))
        .map(|word| stem(&word))
        .collect()
}

/// `role` is `None` outside the abstract, where only a claim is sure to be the paper's own.
fn purpose(text: &str, role: Option<Role>, is_late: bool) -> Option<Purpose> {
    match role {
        Some(Role::Other) => None,
        _ if CREDITING.is_match(text) => None,
        Some(Role::Method) if PROCEDURE.is_match(text) => Some(Purpose::Plan),
        _ if CLAIM.is_match(text) => Some(Purpose::Claim),
        Some(Role::Result | Role::Method) if is_late && EVIDENCE.is_match(text) => Some(Purpose::Claim),
        Some(_) if AIM.is_match(text) => Some(if PLAN.is_match(text) { Purpose::Plan } else { Purpose::Aim }),
        Some(Role::Result) if is_late && ENGLISH.is_match(text) && !DETAIL.is_match(text) => {
            Some(Purpose::Finding)
        }
        _ => None,
    }
}

impl Article<'_> {
    /// Its sentences that stand alone and state its own contribution or finding, in order.
    ///
    /// The rules are lists of English phrases. They refuse a sentence that points at another, at a figure or at a section,
    /// one that credits other work, and background.
    pub fn statements(&self) -> Vec<Statement> {
        let (paper, roles) = (self.paper(), NaiveBayes::shipped().roles(self.paper()));
        let title = telling_words(&paper.title);
        let statement = |(number, &span): (usize, &Span)| {
            let whole = span.text(paper);
            let skipped = CONNECTIVE.find(whole).map_or(0, |opening| opening.end());
            let (text, role) = (&whole[skipped..], roles.get(number).map(|(_, role)| *role));
            let purpose = purpose(text, role, 3 * number >= roles.len())?;
            if let Field::Section(section) = span.field {
                let section = &paper.sections[section];
                let cites =
                    section.citations.iter().any(|cite| (span.start..=span.end).contains(&cite.start));
                if cites
                    || [&section.heading, &section.within].iter().any(|name| OTHER_SECTION.is_match(name))
                {
                    return None;
                }
            }
            // What follows a full stop in "sanctum L. (OS) leaves" is the rest of the sentence.
            let is_cut = self.text(number + 1).starts_with('(');
            if !is_whole(whole) || is_cut || leans(text) || fold(text) == fold(&paper.title) {
                return None;
            }
            let shared = telling_words(text).intersection(&title).count();
            // With no word of the title, a bare result does not say what it is about.
            if purpose == Purpose::Finding && shared == 0 && !title.is_empty() {
                return None;
            }
            let is_concluding = role == Some(Role::Result) && number + CONCLUSION >= roles.len();
            let figures =
                text.split([' ', '(']).filter(|word| word.starts_with(|c: char| c.is_ascii_digit())).count();
            let factors = [
                FIGURE.powi(figures.saturating_sub(1).min(6) as i32),
                [1.0, 0.85, 0.75, 0.15][purpose as usize],
                if ANNOUNCING.is_match(text) || is_concluding { 1.0 } else { UNANNOUNCED },
                OFF_TITLE + (1.0 - OFF_TITLE) * (1.5 * shared as f32 / title.len().max(1) as f32).min(1.0),
                FLAWED.powi(FLAW.find_iter(text).count().min(3) as i32),
                if role.is_none() { IN_BODY } else { 1.0 },
                if skipped > 0 { TRIMMED } else { 1.0 },
                VAGUE.powi(UNNAMED.find_iter(text).count() as i32),
                (PLAIN_WORDS / text.split_whitespace().count() as f32).min(1.0),
            ];
            let span = Span { start: span.start + skipped, ..span };
            Some(Statement { number, span, purpose, weight: factors.iter().product() })
        };
        self.spans().iter().enumerate().filter_map(statement).collect()
    }
}
