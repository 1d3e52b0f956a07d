//! What each abbreviation means across the corpus.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::prelude::*;

use super::key;
use super::registry::{Draft, Origin, Registry, is_everyday};
use crate::english::Class;
use crate::matcher::{Pattern, has_capitals};
use crate::texts::Texts;

/// The share of an abbreviation's definitions that must agree before it is resolved in papers that do
/// not define it.
const AGREEMENT: f32 = 0.7;
/// Two letters stand for many things, so they need more agreement, and more definitions.
const TWO_LETTER_AGREEMENT: f32 = 0.85;
/// So many definitions are not one author's whim.
const SURE_DEFINITIONS: u32 = 3;

/// Long forms of one abbreviation that differ only in order or in everyday words.
struct Meaning {
    /// The commonest first.
    longs: Vec<Pattern>,
    definitions: u32,
    content: Vec<String>,
}

impl Registry {
    /// Returns, for each word that is an acronym, the key of its usual long form if it has one.
    pub fn add_abbreviations(&mut self, texts: &Texts<'_>) -> HashMap<u32, Option<String>> {
        let found = texts.fold_chunks(|found: &mut Vec<(Pattern, Pattern)>, text| {
            found.extend(text.definitions.iter().map(|definition| {
                let words = &text.words[definition.short()];
                let mut short = Pattern::of(words);
                short.needs_capitals = has_capitals(words);
                (short, Pattern::of(&text.words[definition.long()]))
            }));
        });
        let mut definitions = BTreeMap::<Pattern, BTreeMap<Pattern, u32>>::new();
        for (short, long) in found.collect::<Vec<_>>().into_iter().flatten() {
            *definitions.entry(short).or_default().entry(long).or_default() += 1;
        }
        let mut expansions = HashMap::default();
        for (short, longs) in definitions {
            let usual = self.add_abbreviation(&short, &meanings(longs, texts), texts);
            if let [word] = short.lemmas().collect::<Vec<_>>()[..]
                && texts.usage[word as usize].is_acronym()
                && (usual.is_some() || texts.lemma(word).len() <= 3)
            {
                let known: &mut Option<String> = expansions.entry(word).or_default();
                *known = known.take().or(usual);
            }
        }
        expansions
    }

    /// Returns the key of the usual long form.
    fn add_abbreviation(
        &mut self,
        short: &Pattern,
        meanings: &[Meaning],
        texts: &Texts<'_>,
    ) -> Option<String> {
        let key_of = |pattern: &Pattern| key::of_lemmas(pattern.lemmas().map(|lemma| texts.lemma(lemma)));
        let (usual, short_key) = (&meanings[0], key_of(short));
        let concept = self.add_meaning(usual, texts);
        let (mut agreeing, mut all) = (usual.definitions, usual.definitions);
        for meaning in &meanings[1..] {
            let is_variant = meaning.content.iter().any(|word| usual.content.contains(word));
            // A variant that only one paper uses is left to mean the usual thing.
            let is_same = (meaning.definitions == 1 && is_variant)
                || self.add_meaning(meaning, texts) == self.leader(concept);
            agreeing += if is_same || is_variant { meaning.definitions } else { 0 };
            all += meaning.definitions;
        }
        let is_agreed = match short_key.len() {
            // "A2" and "T3" label all sorts of things.
            _ if short_key.chars().filter(|c| c.is_alphabetic()).count() < 2 => false,
            2 => agreeing as f32 >= TWO_LETTER_AGREEMENT * all as f32 && agreeing >= SURE_DEFINITIONS,
            _ => agreeing as f32 >= AGREEMENT * all as f32,
        };
        let is_ordinary = |lemma: u32| texts.usage[lemma as usize].is_ordinary();
        let is_word = short
            .lemmas()
            .all(|lemma| is_ordinary(lemma) && !matches!(texts.class(lemma), Class::Number | Class::Letter));
        // One author's "combination (COMB)" must not make every combination a comb.
        let is_same = |known: &u32| {
            self.drafts[*known as usize].origin == Origin::Text
                || (agreeing >= SURE_DEFINITIONS && !self.drafts[concept as usize].is_generic)
                || (self.drafts[*known as usize].origin == Origin::Label && !usual.content.is_empty())
        };
        let known = self.find(&short_key).filter(|_| !is_word).filter(is_same);
        let mut pattern = short.clone();
        if is_agreed && short_key.len() > 3 && !is_word {
            // Distinct enough to be read in any case, and to be the same as a keyword or a vocabulary's term.
            known.into_iter().for_each(|known| self.merge(known, concept));
            pattern.needs_capitals = false;
            self.offer(concept, short_key, Some(pattern));
        } else if is_agreed && short.needs_capitals {
            known.into_iter().for_each(|known| self.merge(known, concept));
            self.keys.insert(key::in_capitals(&short_key), concept);
            self.forms.insert(pattern, concept);
        } else {
            return None;
        }
        Some(key_of(&usual.longs[0]))
    }

    fn add_meaning(&mut self, meaning: &Meaning, texts: &Texts<'_>) -> u32 {
        let mut first = None;
        for long in &meaning.longs {
            let key = key::of_lemmas(long.lemmas().map(|lemma| texts.lemma(lemma)));
            let is_generic = is_everyday(&long.lemmas().map(|lemma| texts.class(lemma)).collect::<Vec<_>>());
            let concept =
                self.find_or_add(&key, || Draft { is_generic, ..Draft::new(Origin::Abbreviation, 0.95) });
            self.offer(concept, key, Some(long.clone()));
            self.merge(*first.get_or_insert(concept), concept);
        }
        self.leader(first.unwrap_or_default())
    }
}

/// The meanings of one abbreviation, the commonest first.
fn meanings(longs: BTreeMap<Pattern, u32>, texts: &Texts<'_>) -> Vec<Meaning> {
    let mut longs = Vec::from_iter(longs);
    longs.sort_by_key(|(_, count)| Reverse(*count));
    let mut meanings: Vec<Meaning> = Vec::new();
    let mut by_content: HashMap<Vec<String>, usize> = HashMap::default();
    for (long, definitions) in longs {
        let stems = |is_wanted: &dyn Fn(Class) -> bool| {
            let wanted = long.lemmas().filter(|&lemma| is_wanted(texts.class(lemma)));
            let mut stems: Vec<String> =
                wanted.map(|lemma| lbd_corpus::text::stem(texts.lemma(lemma))).collect();
            stems.sort_unstable();
            stems
        };
        let content = stems(&|class| class == Class::Content);
        let telling = stems(&|class| matches!(class, Class::Content | Class::Letter | Class::Number));
        // With one telling word, the everyday ones are the difference: "heart rate", "heart resistance".
        let signature = if telling.len() > 1 { telling } else { stems(&|class| class != Class::Of) };
        let index = *by_content.entry(signature).or_insert(meanings.len());
        if index == meanings.len() {
            meanings.push(Meaning { longs: Vec::new(), definitions: 0, content });
        }
        meanings[index].longs.push(long);
        meanings[index].definitions += definitions;
    }
    meanings.sort_by_key(|meaning| Reverse(meaning.definitions));
    meanings
}
