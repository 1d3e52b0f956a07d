//! Filling the registry from vocabularies, labels and mined phrases.

use std::cmp::Reverse;

use foldhash::HashMap;
use lbd_corpus::text::Gap;
use rayon::prelude::*;

use super::hierarchy::Hierarchy;
use super::key;
use super::registry::{Draft, Name, Origin, Registry, is_everyday};
use crate::english::{Class, has_adjective_ending};
use crate::matcher::Pattern;
use crate::phrases::Phrase;
use crate::texts::Texts;
use crate::{Entry, Kinds, Vocabulary};

/// A longer everyday word is not an acronym that a vocabulary happens to have in lower case.
const MAX_ACRONYM_LETTERS: usize = 5;
/// What follows an eponym in the names of one ailment.
const EPONYM_HEADS: &[&str] = &["disease", "phenomenon", "syndrome", "disorder", ""];

impl Registry {
    pub fn add_vocabularies<'a>(
        &mut self,
        vocabularies: &'a [Vocabulary],
        texts: &Texts<'_>,
    ) -> Hierarchy<'a> {
        let mut hierarchy = Hierarchy::default();
        for vocabulary in vocabularies {
            // Preferred names go first, so that no entry's synonym takes another's name.
            let names: Vec<Vec<Name>> =
                vocabulary.entries.par_iter().map(|entry| orders_of(&entry.name, texts)).collect();
            let mut concepts = Vec::new();
            for (entry, names) in
                vocabulary.entries.iter().zip(names).filter(|(_, names)| !names[0].key.is_empty())
            {
                let concept = self.add_entry(entry, names);
                hierarchy.add(concept, entry);
                concepts.push((concept, entry));
            }
            for chunk in concepts.chunks(8192) {
                let synonyms = chunk.par_iter().flat_map_iter(|&(concept, entry)| {
                    // Index forms such as "oil, fish" would match across the commas of a list.
                    let natural = entry.synonyms.iter().filter(|synonym| !synonym.contains(", "));
                    // A vocabulary in lower case hides that "aids" is no plural.
                    let in_capitals = natural
                        .clone()
                        .filter(|synonym| synonym.len() == 4 && synonym.ends_with('s'))
                        .map(|synonym| synonym.to_uppercase());
                    let others =
                        natural.filter(|synonym| synonym.len() != 4 || !synonym.ends_with('s')).cloned();
                    in_capitals.chain(others).map(move |synonym| (concept, Name::new(&synonym, texts)))
                });
                synonyms
                    .collect::<Vec<_>>()
                    .into_iter()
                    .for_each(|(concept, name)| self.add_synonym(concept, name, texts));
            }
        }
        hierarchy
    }

    fn add_entry(&mut self, entry: &Entry, names: Vec<Name>) -> u32 {
        let concept = self.find_or_add(&names[0].key, || Draft {
            name: entry.name.clone(),
            vocabulary_id: entry.id.clone(),
            is_generic: entry.is_generic() || is_everyday(&names[0].classes),
            ..Draft::new(Origin::Vocabulary, 1.0)
        });
        let draft = &mut self.drafts[concept as usize];
        draft.kinds = draft.kinds.with(entry.kinds().iter());
        // Gene symbols such as "WAS" and "MET" are everyday words in lower case.
        let is_symbol = entry.name.len() <= MAX_ACRONYM_LETTERS && !entry.name.contains(char::is_lowercase);
        for name in names {
            match name.classes[..] {
                [class] if is_symbol && (class != Class::Content || name.key.len() <= 3) => {
                    self.drafts[concept as usize].is_generic = entry.is_generic();
                    self.offer_in_capitals(concept, name);
                }
                // "Lead" is nearly always the verb, so only its heading counts.
                [Class::Stop] => self.offer(concept, name.key, None),
                _ => self.offer(concept, name.key, name.pattern),
            }
        }
        concept
    }

    /// Vocabularies are full of synonyms that usually mean something else: "administration", "abate", "ice".
    fn add_synonym(&mut self, concept: u32, name: Name, texts: &Texts<'_>) {
        let is_noun = || name.pattern.iter().flat_map(Pattern::lemmas).all(|lemma| texts.is_noun(lemma));
        match name.classes[..] {
            _ if name.key.len() <= 2 => {}
            [Class::Content] if name.key.len() > 3 && is_noun() => {
                self.offer(concept, name.key, name.pattern)
            }
            [Class::Content] if name.key.len() > MAX_ACRONYM_LETTERS => self.offer(concept, name.key, None),
            [_] if name.key.len() <= MAX_ACRONYM_LETTERS => self.offer_in_capitals(concept, name),
            _ if is_everyday(&name.classes)
                && (name.classes.len() == 1 || !self.drafts[concept as usize].is_generic) => {}
            _ => self.offer(concept, name.key, name.pattern),
        }
    }

    fn offer_in_capitals(&mut self, concept: u32, mut name: Name) {
        name.pattern.iter_mut().for_each(|pattern| pattern.needs_capitals = true);
        self.offer(concept, key::in_capitals(&name.key), name.pattern);
    }

    /// Returns, for each part of `texts`, the concept of each of its label names.
    pub fn add_labels(&mut self, texts: &Texts<'_>) -> Vec<Vec<Option<u32>>> {
        let mut uses: HashMap<&str, (u32, Kinds)> = HashMap::default();
        for place in texts.papers.iter().flatten() {
            let part = &texts.parts[place.batch as usize];
            for label in part.labels.get(place.row as usize) {
                let (count, kinds) = uses.entry(part.label_names.get(label.name as usize)).or_default();
                (*count, *kinds) = (*count + 1, kinds.with(label.kinds.iter()));
            }
        }
        // The commonest spelling of a label names its concept.
        let mut labels: Vec<_> = uses
            .into_par_iter()
            .map(|(label, (count, kinds))| (Reverse(count), label, kinds, orders_of(label, texts)))
            .collect();
        labels.par_sort_unstable_by_key(|&(count, label, ..)| (count, label));
        let mut concepts = HashMap::default();
        for (_, label, kinds, names) in labels.into_iter().filter(|(.., names)| !names[0].key.is_empty()) {
            let known = names.iter().find_map(|name| self.find(&name.key));
            let draft = || Draft {
                name: label.to_owned(),
                is_generic: is_everyday(&names[0].classes) || is_adjective(&names[0], texts),
                ..Draft::new(Origin::Label, 0.95)
            };
            let concept = known.unwrap_or_else(|| self.find_or_add(&names[0].key, draft));
            let draft = &mut self.drafts[concept as usize];
            if draft.origin != Origin::Vocabulary
                || !draft.kinds.is_empty() && kinds.contains(crate::Kind::Drug)
            {
                draft.kinds = draft.kinds.with(kinds.iter());
            }
            for name in names {
                if name.classes == [Class::Stop] && label.contains(char::is_lowercase) {
                    self.offer(concept, name.key, None);
                } else if name.key.len() > 2 && (name.key.len() > 3 || label.contains(char::is_lowercase)) {
                    self.offer(concept, name.key, name.pattern);
                } else {
                    self.offer_in_capitals(concept, name);
                }
            }
            concepts.insert(label, concept);
        }
        texts
            .parts
            .iter()
            .map(|part| part.label_names.iter().map(|label| concepts.get(label).copied()).collect())
            .collect()
    }

    /// `expansions` holds the key of the long form of each word that is an abbreviation.
    pub fn add_phrases(
        &mut self,
        phrases: &[Phrase],
        expansions: &HashMap<u32, Option<String>>,
        texts: &Texts<'_>,
    ) {
        let mut abbreviated = Vec::new();
        for Phrase { words, quality } in phrases {
            let key = key::of_lemmas(words.iter().map(|&word| texts.lemma(word)));
            if matches!(words[..], [word] if expansions.contains_key(&word)) {
                continue;
            }
            let concept = self.find_or_add(&key, || Draft::new(Origin::Text, *quality));
            self.offer(concept, key, Some(Pattern::new(words.iter().map(|&word| (word, Gap::Space)))));
            if words.iter().any(|word| expansions.contains_key(word)) {
                abbreviated.push((concept, words));
            }
        }
        // "LDL cholesterol" is "low-density lipoprotein cholesterol".
        for (concept, words) in abbreviated {
            let expand =
                |word: &u32| expansions.get(word).and_then(Option::as_deref).unwrap_or(texts.lemma(*word));
            self.find(&key::of_lemmas(words.iter().map(expand)))
                .into_iter()
                .for_each(|long| self.merge(concept, long));
        }
    }

    /// Catches the rare run-together spellings of known names, such as "antiinflammatory".
    pub fn add_joined_spellings(&mut self, texts: &Texts<'_>) {
        for (lemma, number) in texts.lexicon.iter().zip(0..).filter(|(lemma, _)| lemma.len() > 7) {
            if let Some(concept) =
                self.find(lemma).filter(|_| Class::of(lemma) == Class::Content && texts.is_noun(number))
            {
                self.forms.entry(Pattern::new([(number, Gap::Space)])).or_insert(concept);
            }
        }
    }

    /// "Beta-amyloid" is "amyloid beta", and "type I diabetes" is "type 1 diabetes".
    pub fn merge_variants(&mut self, texts: &Texts<'_>) {
        let variant = |(pattern, &concept): (&Pattern, &u32)| {
            let mut words: Vec<&str> = pattern.lemmas().map(|word| texts.lemma(word)).collect();
            match words.windows(2).position(|pair| matches!(pair, ["type" | "class" | "factor", "i" | "iv"]))
            {
                Some(at) => words[at + 1] = if words[at + 1] == "i" { "1" } else { "4" },
                None if matches!(words[..], ["alpha" | "beta" | "gamma", _]) => words.reverse(),
                None => return None,
            }
            Some((concept, self.find(&key::of_lemmas(words))?))
        };
        let mut pairs: Vec<(u32, u32)> = self.forms.iter().filter_map(variant).collect();
        pairs.sort_unstable();
        pairs.into_iter().for_each(|(one, other)| self.merge(one, other));
    }

    /// Authors write "Raynaud's disease", "Raynaud's phenomenon" and "Raynaud's" for one thing.
    pub fn merge_eponyms(&mut self, texts: &Texts<'_>) {
        for number in
            (0..texts.lexicon.len() as u32).filter(|&number| texts.usage[number as usize].is_eponym())
        {
            let with = |head: &str| key::of_lemmas([texts.lemma(number), head]);
            let named: Vec<(&str, u32)> =
                EPONYM_HEADS.iter().filter_map(|head| Some((*head, self.find(&with(head))?))).collect();
            let Some(&(_, first)) = named.first().filter(|(head, _)| !head.is_empty()) else { continue };
            named.iter().for_each(|&(_, concept)| self.merge(first, concept));
            for head in EPONYM_HEADS {
                let words =
                    [Some(number as usize), texts.lexicon.find_sorted(head).filter(|_| !head.is_empty())];
                let pattern = Pattern::new(words.into_iter().flatten().map(|word| (word as u32, Gap::Space)));
                self.offer(first, with(head), Some(pattern));
            }
        }
    }
}

/// A name in natural order, and then as written if that differs.
fn orders_of(name: &str, texts: &Texts<'_>) -> Vec<Name> {
    let natural = key::natural_order(name);
    let written = (natural != name).then(|| Name::new(name, texts));
    std::iter::once(Name::new(&natural, texts)).chain(written).collect()
}

/// Authors give keywords such as "preclinical".
fn is_adjective(name: &Name, texts: &Texts<'_>) -> bool {
    let is_used_as_noun = name.pattern.iter().flat_map(Pattern::lemmas).all(|lemma| texts.is_noun(lemma));
    name.classes.len() == 1 && has_adjective_ending(&name.key) && !is_used_as_noun
}
