//! What a concept is, and how good a finding it would be.

use bytemuck::{Pod, Zeroable};
use lbd_corpus::text::{lemma, terms};

use super::census::ConceptUse;
use super::key;
use super::registry::{Draft, Origin};
use crate::english::{Class, is_instrument};
use crate::{Kind, Kinds, kind};

/// The share of its papers in which a concept must be given, or suffered, to count as a drug or a disease.
const GIVEN_SHARE: f32 = 0.15;
const SUFFERED_SHARE: f32 = 0.1;
/// Where indexers have named the subjects, a phrase of no known type that they did not name is seldom one.
const UNVOUCHED: f32 = 0.6;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Traits {
    pub kinds: Kinds,
    pub quality: f32,
    pub papers: u32,
    pub labelled: u32,
}

impl Traits {
    /// `is_indexed` tells whether headings or a vocabulary cover the corpus.
    pub fn of(name: &str, draft: &Draft, usage: &ConceptUse, is_indexed: bool) -> Self {
        let lemmas = terms(&key::natural_order(name)).map(|term| lemma(term.text)).collect::<Vec<_>>();
        let mut words: Vec<(&str, Class)> =
            lemmas.iter().map(|lemma| (lemma.as_str(), Class::of(lemma))).collect();
        // "Vitamin D" is a vitamin.
        while words.len() > 1 && matches!(words.last(), Some((_, Class::Number | Class::Letter))) {
            words.pop();
        }
        let head = words.last().map_or("", |(lemma, _)| lemma);
        let kinds = kinds(head, draft, usage);
        let vouched =
            if is_indexed && draft.origin == Origin::Text && kinds.is_empty() { UNVOUCHED } else { 1.0 };
        let is_nothing = draft.is_generic || name.chars().count() < 2;
        let quality =
            if is_nothing { 0.0 } else { draft.quality * vouched * by_name(&words, draft) * by_use(usage) };
        Self { kinds, quality, papers: usage.papers.get(), labelled: usage.labelled.get() }
    }
}

/// Rating scales, groups of people and strings of everyday words are seldom what a link is made of.
fn by_name(words: &[(&str, Class)], draft: &Draft) -> f32 {
    let count = |class| words.iter().filter(|(_, other)| *other == class).count();
    match words {
        _ if words.iter().any(|(lemma, _)| is_instrument(lemma)) => 0.3,
        _ if draft.origin == Origin::Vocabulary => 1.0,
        [.., (_, Class::Stop)] => 0.3,
        _ if count(Class::Content) + count(Class::Letter) == 0 && count(Class::Broad) < 2 => 0.5,
        _ => 1.0,
    }
}

/// "Aggregation" is mostly a part of other names, and nobody writes a paper about "heterogeneity".
fn by_use(usage: &ConceptUse) -> f32 {
    // Half of the papers is enough. The first share starts from a half, and the second from a quarter.
    let rating =
        |part: u32, whole: u32, prior: f32| (2.0 * (part as f32 + prior) / (whole as f32 + 2.0)).min(1.0);
    rating(usage.alone.get(), usage.in_text.get(), 1.0)
        * rating(usage.prominent.get(), usage.papers.get(), 0.5)
}

fn kinds(head: &str, draft: &Draft, usage: &ConceptUse) -> Kinds {
    let is_often = |count: u32, share: f32| count >= 2 && count as f32 >= share * usage.in_text.get() as f32;
    let mut kinds = draft.kinds;
    if kinds.is_empty() || draft.origin != Origin::Vocabulary {
        let is_suffered = is_often(usage.suffered.get(), SUFFERED_SHARE);
        kinds = kinds.with(kind::of_head(head).or(is_suffered.then_some(Kind::Disease)));
    }
    let can_be_given = kinds.is_empty() || kinds.contains(Kind::Chemical);
    kinds.with((can_be_given && is_often(usage.given.get(), GIVEN_SHARE)).then_some(Kind::Drug))
}
