//! Comparing names by their words.

use lbd_corpus::text::{is_stop_word, lemma, stem, terms};

use crate::english::Class;

/// Words that only say that something is an illness.
const AILMENTS: &[&str] = &["disease", "disorder", "syndrome", "phenomenon"];

/// The stems that carry a name's meaning, in no order: "Aggregation, Platelet" and "severe platelet
/// aggregates" have the same wording.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Wording {
    stems: Vec<String>,
}

impl Wording {
    /// The wording of `name`.
    pub fn of(name: &str) -> Self {
        let words: Vec<(String, Class)> = terms(name)
            .map(|term| lemma(term.text))
            .map(|lemma| (lemma.clone(), Class::of(&lemma)))
            .collect();
        let is_specific = words.iter().any(|(_, class)| *class == Class::Content);
        // Among everyday words, a light one does make the difference: "language model", "language test".
        let matters = |(lemma, class): &&(String, Class)| match class {
            Class::Light | Class::Stop | Class::Of if is_specific => {
                lemma == "a" || lemma == "non" || lemma == "anti"
            }
            _ if is_specific && AILMENTS.contains(&lemma.as_str()) => false,
            _ => !is_stop_word(lemma),
        };
        let mut stems: Vec<String> = words.iter().filter(matters).map(|(lemma, _)| stem(lemma)).collect();
        stems.sort_unstable();
        stems.dedup();
        Self { stems }
    }

    /// Whether this name has all the words of `other`, and so names the same thing or an aspect of it.
    pub fn contains(&self, other: &Self) -> bool {
        !other.stems.is_empty() && other.stems.iter().all(|stem| self.stems.contains(stem))
    }

    /// Whether either name contains the other.
    pub fn overlaps(&self, other: &Self) -> bool {
        // "Migraineurs" is derived from "migraine", which the stemmer does not know.
        let is_derived = |root: &Self, word: &Self| matches!((&root.stems[..], &word.stems[..]), ([root], [word]) if root.len() > 6 && word.starts_with(root));
        self.contains(other) || other.contains(self) || is_derived(self, other) || is_derived(other, self)
    }

    /// Whether the two have a word in common.
    pub fn touches(&self, other: &Self) -> bool {
        self.stems.iter().any(|stem| other.stems.contains(stem))
    }

    /// Whether the two say the same.
    pub fn equals(&self, other: &Self) -> bool {
        self.contains(other) && other.contains(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn order_inflection_and_light_words_make_no_difference() {
        assert!(Wording::of("Aggregation, Platelet").equals(&Wording::of("severe platelet aggregates")));
        assert!(Wording::of("Migraine Disorders").equals(&Wording::of("migraine")));
    }

    #[test]
    fn a_shared_word_is_not_an_overlap() {
        let [viscosity, pressure] = ["blood viscosity", "blood pressure"].map(Wording::of);
        assert!(viscosity.touches(&pressure) && !viscosity.overlaps(&pressure));
        assert!(!Wording::of("vitamin A").overlaps(&Wording::of("vitamin D")));
    }
}
