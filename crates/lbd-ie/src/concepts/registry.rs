//! Concepts while they are gathered: the names, keys and forms of each, and which are the same.

use foldhash::HashMap;
use lbd_corpus::text::{Gap, lemma, terms};

use super::key;
use crate::Kinds;
use crate::english::Class;
use crate::matcher::Pattern;
use crate::texts::Texts;

/// What vouches for a concept, the strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Origin {
    Vocabulary,
    Label,
    Abbreviation,
    Text,
}

#[derive(Clone, Debug)]
pub(super) struct Draft {
    /// Empty if it is to be named by its commonest form.
    pub name: String,
    pub vocabulary_id: String,
    pub origin: Origin,
    pub kinds: Kinds,
    /// From 0 to 1: how surely it is a unit, before its use in the corpus is known.
    pub quality: f32,
    pub is_generic: bool,
}

impl Draft {
    pub fn new(origin: Origin, quality: f32) -> Self {
        Self {
            name: String::new(),
            vocabulary_id: String::new(),
            origin,
            kinds: Kinds::default(),
            quality,
            is_generic: false,
        }
    }
}

/// A name from a vocabulary or a label, analysed.
pub(super) struct Name {
    pub key: String,
    /// How it would stand in the text, if the corpus has all its words.
    pub pattern: Option<Pattern>,
    pub classes: Vec<Class>,
}

impl Name {
    pub fn new(name: &str, texts: &Texts<'_>) -> Self {
        let words: Vec<(String, Gap)> = terms(name).map(|term| (lemma(term.text), term.gap)).collect();
        let numbered: Option<Vec<_>> =
            words.iter().map(|(lemma, gap)| Some((texts.lexicon.find_sorted(lemma)? as u32, *gap))).collect();
        Self {
            key: key::of_lemmas(words.iter().map(|(lemma, _)| lemma)),
            pattern: numbered.filter(|words| !words.is_empty()).map(Pattern::new),
            classes: words.iter().map(|(lemma, _)| Class::of(lemma)).collect(),
        }
    }
}

/// Whether a name of these words is too everyday to be a finding: "Patients", "Blood", "Time Factors".
pub(super) fn is_everyday(classes: &[Class]) -> bool {
    let count = |class| classes.iter().filter(|&&other| other == class).count();
    let is_code = count(Class::Letter) > 0 && classes.len() > 1;
    count(Class::Content) == 0
        && !is_code
        && (classes.len() == 1 || count(Class::Stop) > 0 || count(Class::Broad) == 0)
}

#[derive(Default)]
pub(super) struct Registry {
    pub drafts: Vec<Draft>,
    /// The draft that each was merged into, or itself.
    leaders: Vec<u32>,
    pub keys: HashMap<String, u32>,
    pub forms: HashMap<Pattern, u32>,
}

impl Registry {
    /// The concept with this key.
    pub fn find(&self, key: &str) -> Option<u32> {
        self.keys.get(key).map(|&concept| self.leader(concept))
    }

    /// The concept with this key, made from `draft` if there is none.
    pub fn find_or_add(&mut self, key: &str, draft: impl FnOnce() -> Draft) -> u32 {
        self.find(key).unwrap_or_else(|| {
            let concept = self.drafts.len() as u32;
            self.drafts.push(draft());
            self.leaders.push(concept);
            self.keys.insert(key.to_owned(), concept);
            concept
        })
    }

    /// Gives a concept a key and a form, unless others have them already.
    pub fn offer(&mut self, concept: u32, key: String, pattern: Option<Pattern>) {
        let owner = *self.keys.entry(key).or_insert(concept);
        if let Some(pattern) = pattern {
            self.forms.entry(pattern).or_insert(owner);
        }
    }

    pub fn leader(&self, mut concept: u32) -> u32 {
        while self.leaders[concept as usize] != concept {
            concept = self.leaders[concept as usize];
        }
        concept
    }

    /// Makes two concepts one, unless a vocabulary tells them apart. The better vouched for leads.
    pub fn merge(&mut self, one: u32, other: u32) {
        let mut pair = [one, other].map(|concept| self.leader(concept));
        pair.sort_by_key(|&concept| (self.drafts[concept as usize].origin, concept));
        let [leader, follower] = pair;
        let Draft { origin, kinds, quality, .. } = self.drafts[follower as usize];
        if origin != Origin::Vocabulary {
            self.leaders[follower as usize] = leader;
            let draft = &mut self.drafts[leader as usize];
            draft.quality = draft.quality.max(quality);
            if draft.origin != Origin::Vocabulary {
                draft.kinds = draft.kinds.with(kinds.iter());
            }
        }
    }
}
