//! Mining the words and phrases that name concepts.
//!
//! Candidates are the frequent runs of words, and a run must be significantly more frequent than any
//! two halves of it would make it by chance, as in ToPMine (El-Kishky et al. 2014):
//!
//! ```text
//! significance = (f(P) − f(left)·f(right) / N) / √f(P)
//! ```
//!
//! It must also meet AutoPhrase's tests (Shang et al. 2018) of *completeness*, that it often spans a
//! whole noun phrase, and of *informativeness*. We have neither their knowledge base nor their
//! part-of-speech matcher: word classes and the company that a word keeps stand in for both.

mod counts;

use foldhash::HashMap;
use rayon::prelude::*;

use self::counts::Counts;
use crate::english::Class;
use crate::texts::Texts;

/// The least significance, as a share of the most that the run's count allows.
const SIGNIFICANCE: f32 = 0.8;
/// The least share of a phrase's uses that start a noun phrase, and that end one.
const COMPLETENESS: f32 = 0.25;
/// The least share of its rarer half's uses that a phrase takes up.
const COHESION: f32 = 0.02;
/// The same for a phrase of everyday words, and for one that has a light word at its edge.
const FIXED_COHESION: f32 = 0.08;
const LIGHT_COHESION: f32 = 0.3;

pub(crate) struct Phrase {
    pub words: Vec<u32>,
    /// From 0 to 1: how surely it is a unit.
    pub quality: f32,
}

/// The concept names of `texts`, in sorted order.
pub(crate) fn mine(texts: &Texts<'_>) -> Vec<Phrase> {
    let items = counts::items(texts);
    texts.release();
    let support = 2 + (items.len() as f32 / 200_000.0).sqrt().round() as usize;
    let runs = counts::frequent_runs(&items, texts.lexicon.len(), [support.min(3), support]);
    let judge = Judge {
        texts,
        classes: (0..texts.lexicon.len() as u32).into_par_iter().map(|lemma| texts.class(lemma)).collect(),
        counts: runs.iter().map(|(words, counts)| (words.as_slice(), *counts)).collect(),
        total: items.len() as f32,
    };
    let rate = |(words, counts): &(Vec<u32>, Counts)| {
        let quality = match words[..] {
            [word] => judge.word(word),

            _ => judge.phrase(words, *counts),
        };
        Some(Phrase { quality: quality?, words: words.clone() })
    };
    runs.par_iter().filter_map(rate).collect()
}

struct Judge<'a> {
    texts: &'a Texts<'a>,
    classes: Vec<Class>,
    counts: HashMap<&'a [u32], Counts>,
    total: f32,
}

impl Judge<'_> {
    /// A stop word is in a run only as part of a compound, where it is light.
    fn class(&self, word: u32) -> Class {
        Some(self.classes[word as usize]).filter(|&class| class != Class::Stop).unwrap_or(Class::Light)
    }

    fn count(&self, words: &[u32]) -> f32 {
        self.counts.get(words).map_or(1.0, |counts| counts.all as f32)
    }

    fn word(&self, word: u32) -> Option<f32> {
        let is_long =
            self.texts.lemma(word).len() >= if self.texts.usage[word as usize].is_acronym() { 3 } else { 4 };
        (self.class(word) == Class::Content && is_long && self.texts.is_noun(word)).then_some(0.7)
    }

    fn phrase(&self, words: &[u32], counts: Counts) -> Option<f32> {
        let classes: Vec<Class> = words.iter().map(|&word| self.class(word)).collect();
        let count = counts.all as f32;
        let halves = (1..words.len()).map(|split| (self.count(&words[..split]), self.count(&words[split..])));
        let expected = halves.clone().map(|(left, right)| left * right / self.total).fold(0.0, f32::max);
        // The count is its own evidence where the corpus is too small for chance to be measured.
        let is_significant =
            (count - expected) / count.sqrt() >= SIGNIFICANCE * count.sqrt() || self.total < 1000.0;
        let is_complete = counts.opens.min(counts.closes) as f32 >= COMPLETENESS * count;
        let cohesion = count / halves.map(|(left, right)| left.min(right)).fold(0.0, f32::max);
        let least_cohesion = match () {
            () if classes.contains(&Class::Of) => LIGHT_COHESION,
            () if classes.contains(&Class::Content) => COHESION,
            () => FIXED_COHESION,
        };
        let is_unit = is_significant && is_complete && cohesion >= least_cohesion;
        (is_unit && self.is_noun_phrase(words, &classes) && !self.has_idle_edge(words, &classes)).then(|| {
            (0.55 + 0.45 * (cohesion / 0.25).sqrt().min(1.0))
                * if classes.contains(&Class::Content) { 1.0 } else { 0.8 }
        })
    }

    fn is_noun_phrase(&self, words: &[u32], classes: &[Class]) -> bool {
        let has = |class| classes.contains(&class);
        let is_code = classes[0] == Class::Letter
            && classes.iter().all(|class| matches!(class, Class::Letter | Class::Number));
        let starts_well = !matches!(
            classes,
            [Class::Of, ..] | [Class::Number, Class::Light | Class::Broad | Class::Number, ..]
        );
        let head = words[words.len() - 1];
        let ends_well = match self.classes[head as usize] {
            Class::Stop | Class::Of => false,
            Class::Number | Class::Letter => true,
            Class::Light | Class::Broad | Class::Content => self.texts.is_noun(head),
        };
        // "Platelets of rats" is two things, where "parts of speech" is one.
        let joins_two_concepts =
            has(Class::Of) && (words.len() > 4 || !has(Class::Content) || classes[0] != Class::Content);
        (has(Class::Content) || has(Class::Broad) || is_code)
            && starts_well
            && ends_well
            && !joins_two_concepts
    }

    /// Whether light words at an edge add nothing to the rest.
    fn has_idle_edge(&self, words: &[u32], classes: &[Class]) -> bool {
        let leading = classes.iter().take_while(|&&class| class == Class::Light).count();
        let trailing = classes.iter().rev().take_while(|&&class| class == Class::Light).count();
        let is_idle = |rest: &[u32], stands_alone: bool| {
            self.count(words)
                < self.count(rest) * if stands_alone { LIGHT_COHESION } else { FIXED_COHESION / 2.0 }
        };
        let stands_alone = |rest: &[u32]| match rest {
            [word] => self.word(*word).is_some(),
            _ => self
                .counts
                .get(rest)
                .is_some_and(|counts| counts.closes as f32 >= COMPLETENESS * counts.all as f32),
        };
        let (after, before) = (&words[leading..], &words[..words.len() - trailing]);
        (leading > 0 && is_idle(after, stands_alone(after)))
            || (trailing > 0 && is_idle(before, stands_alone(before)))
    }
}
