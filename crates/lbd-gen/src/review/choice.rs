//! The best of a paper's statements, and the best of the sentences that cite it.

use foldhash::HashSet;
use lbd_corpus::Paper;
use lbd_corpus::text::{lemma, terms};
use lbd_eval::Rouge;
use lbd_ie::extraction::Citance;
use lbd_ie::{find_abbreviations, is_dangling};

use super::statement::{leans, telling_words};
use super::{Article, SentenceScorer, Statement};
use crate::{Error, Result};

/// A sentence repeats another if it has all that one's words, and they are this share of its own.
const REPEAT: f32 = 0.7;
/// The stems of the words by which a paper speaks of itself.
#[rustfmt::skip]
const FRAME: &[&str] = &[
    "paper", "studi", "work", "articl", "show", "find", "found", "present", "propos", "report", "describ", "demonstr",
];
/// What a citance counts for if it leans on its neighbours.
const LEANING: f64 = 0.5;

impl Article<'_> {
    /// Some of its `statements` with their scores, the best first: by the score times the statement's weight.
    pub fn rank(
        &self,
        statements: Vec<Statement>,
        scorer: &dyn SentenceScorer,
    ) -> Result<Vec<(Statement, f32)>> {
        let scores =
            self.scores(&Vec::from_iter(statements.iter().map(|statement| statement.number)), scorer)?;
        let mut ranked = Vec::from_iter(statements.into_iter().zip(scores));
        ranked
            .sort_by(|(one, score), (other, rival)| (other.weight * rival).total_cmp(&(one.weight * score)));
        Ok(ranked)
    }

    /// The scorer's answer, checked.
    pub(super) fn scores(&self, wanted: &[usize], scorer: &dyn SentenceScorer) -> Result<Vec<f32>> {
        let scores = if wanted.is_empty() { Vec::new() } else { scorer.score(self, wanted)? };
        match scores.len() == wanted.len() && scores.iter().all(|score| score.is_finite() && *score >= 0.0) {
            true => Ok(scores),
            false => Err(Error::UnsoundScores { scorer: scorer.name().to_owned() }),
        }
    }
}

/// The sentences that a review has so far.
#[derive(Clone, Debug, Default)]
pub struct Said(Vec<(HashSet<String>, bool)>);

impl Said {
    /// Adds `sentence`, unless it repeats one that is there. It tells whether it did. Two that differ in a negation, or that
    /// each have a word of their own such as "raises" and "lowers", are no repeats.
    pub fn insert(&mut self, sentence: &str) -> bool {
        let mut words = telling_words(sentence);
        words.retain(|word| !FRAME.contains(&word.as_str()));
        let is_negated = terms(sentence).any(|term| {
            ["no", "not", "never", "neither", "cannot", "without"].contains(&lemma(term.text).as_str())
        });
        let covers = |long: &HashSet<String>, short: &HashSet<String>| {
            long.is_superset(short) && short.len() as f32 >= REPEAT * long.len() as f32
        };
        let is_new = !self.0.iter().any(|(earlier, was_negated)| {
            *was_negated == is_negated && (covers(earlier, &words) || covers(&words, earlier))
        });
        self.0.extend(is_new.then_some((words, is_negated)));
        is_new
    }
}

/// The citance that says most about `paper`: the nearest to its title and abstract, among those that cite few works and
/// stand alone. With it comes the text to quote, which starts a sentence earlier if it leans on that.
pub fn best_citance<'a>(paper: &Paper, citances: &'a [Citance]) -> Option<(&'a Citance, &'a str)> {
    let own = [Rouge::new(&format!("{} {}", paper.title, paper.abstract_text))];
    let merit = |citance: &Citance| {
        let sentence = citance.citing_sentence();
        let is_year = |word: &str| word.parse().is_ok_and(|year: u32| (1900..2100).contains(&year));
        let works = terms(sentence).filter(|term| is_year(term.text)).count().max(1) as f64;
        let overlap =
            Rouge::new(sentence).mean(&own, |counts| counts.correct as f64 / (counts.predicted + 25) as f64);
        overlap / works.sqrt() * if leans(sentence) { LEANING } else { 1.0 }
    };
    let rated = citances.iter().map(|citance| (merit(citance), citance));
    rated.min_by(|one, other| other.0.total_cmp(&one.0).then(one.1.citing.cmp(&other.1.citing))).map(
        |(_, best)| {
            let sentence = best.citing_sentence();
            let is_needed =
                |text: &&str| (is_dangling(sentence) || sentence.starts_with('(')) && !text.contains("\n\n");
            (best, best.text.get(..best.sentence.end).filter(is_needed).unwrap_or(sentence))
        },
    )
}

/// The short and long forms of the abbreviations that `sentence` uses, and that `paper` defines elsewhere.
pub fn glosses<'a>(paper: &'a Paper, sentence: &str) -> Vec<[&'a str; 2]> {
    let mut found = Vec::<[&str; 2]>::new();
    let is_used = |short: &str| {
        sentence.match_indices(short).any(|(at, _)| {
            let after = &sentence[at + short.len()..];
            !sentence[..at].ends_with(char::is_alphanumeric)
                && !after.trim_prefix('s').starts_with(char::is_alphanumeric)
        })
    };
    for (_, text) in paper.texts() {
        for abbreviation in find_abbreviations(text) {
            let [short, long] = [abbreviation.short, abbreviation.long].map(|bytes| &text[bytes]);
            let singular =
                short.strip_suffix('s').filter(|rest| rest.len() > 1 && rest.ends_with(char::is_uppercase));
            let is_explained = sentence.contains(long) || sentence.contains(&format!("({short}"));
            if is_used(singular.unwrap_or(short))
                && !is_explained
                && found.iter().all(|[known, _]| known.trim_end_matches('s') != short.trim_end_matches('s'))
            {
                found.push([short, long]);
            }
        }
    }
    found
}
