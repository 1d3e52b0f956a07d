//! The concept table.

mod build;
mod census;
mod gather;
mod hierarchy;
mod key;
mod meanings;
mod registry;
mod shorthands;
mod traits;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use lbd_core::{Array, ConceptId, Ragged, Strings};
use lbd_corpus::Paper;
use lbd_corpus::text::{lemma, terms};
use rayon::prelude::*;

pub use self::key::of_name as name_key;
use self::traits::Traits;
use crate::matcher::Matcher;
use crate::{Kinds, Passage, Tokens, texts, word};

const NO_CONCEPT: ConceptId = ConceptId(u32::MAX);
/// The least similarity, from 0 to 1, of a name that is offered for a mistyped one.
const NEAR: f64 = 0.7;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct FormCount {
    name: u32,
    papers: u32,
}

/// One way in which papers write a concept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form<'a> {
    /// Its commonest spelling. Case, number and hyphens do not make another form.
    pub text: &'a str,
    /// How many papers use it.
    pub papers: u32,
}

/// A concept in the text of a paper.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// The concept.
    pub concept: ConceptId,
    /// The title or sentence that holds it.
    pub passage: Passage,
    /// Its bytes in the passage's field.
    pub span: Range<usize>,
}

/// The concepts of a corpus, numbered in the order of their names.
///
/// A method that takes a [`ConceptId`] panics if the id is from another table.
#[derive(Clone, Debug)]
pub struct Concepts {
    names: Strings,
    vocabulary_ids: Strings,
    traits: Array<Traits>,
    forms: Ragged<FormCount>,
    form_names: Strings,
    broader: Ragged<ConceptId>,
    narrower: Ragged<ConceptId>,
    /// Sorted.
    keys: Strings,
    key_concepts: Array<ConceptId>,
    lexicon: Strings,
    matcher: Matcher,
    form_concepts: Array<ConceptId>,
}
lbd_core::stored!(Concepts {
    names,
    vocabulary_ids,
    traits,
    forms,
    form_names,
    broader,
    narrower,
    keys,
    key_concepts,
    lexicon,
    matcher,
    form_concepts
});

impl Concepts {
    /// Every concept.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = ConceptId> + use<> {
        (0..self.names.len() as u32).map(ConceptId)
    }

    /// The concept that people mean by `name`: in any case or number, or by a synonym or an abbreviation.
    pub fn find(&self, name: &str) -> Option<ConceptId> {
        let plain = || {
            [name, &name.to_lowercase(), &key::natural_order(name), &name.to_uppercase()]
                .into_iter()
                .find_map(|name| self.with_key(&key::of_name(name)))
        };
        match name.chars().skip(1).any(char::is_uppercase) {
            true => self
                .find_acronym(name)
                .or_else(|| plain().filter(|_| name.len() > 4))
                .or_else(|| self.with_key(&key::of_name(name))),
            false => plain().or_else(|| self.find_acronym(&name.to_uppercase())),
        }
    }

    /// The concept that `name` stands for where it is written in capitals, as "NO" and "WAS" may be.
    pub fn find_acronym(&self, name: &str) -> Option<ConceptId> {
        self.with_key(&key::in_capitals(&key::of_name(name)))
    }

    /// Whether some paper has each word of `text`, in any case, number or spelling.
    pub fn has_words(&self, text: &str) -> bool {
        terms(text).all(|term| self.lexicon.find_sorted(&lemma(term.text)).is_some())
    }

    fn with_key(&self, key: &str) -> Option<ConceptId> {
        Some(self.key_concepts[self.keys.find_sorted(key)?])
    }

    /// Up to `limit` concepts that have a name that starts with `text`: the good and common ones first.
    pub fn starting_with(&self, text: &str, limit: usize) -> Vec<ConceptId> {
        let wanted = key::of_name(text);
        let keys = [key::in_capitals(&wanted), wanted.clone()].map(|start| self.keys.starting_with(&start));
        let mut found = Vec::from_iter(keys.into_iter().flatten().map(|index| self.key_concepts[index]));
        found.retain(|&concept| self.papers(concept) > 0 && !wanted.is_empty());
        let merit = |concept| self.quality(concept) * self.papers(concept) as f32;
        found.sort_unstable_by(|&one, &other| merit(other).total_cmp(&merit(one)).then(one.cmp(&other)));
        found.dedup();
        found.truncate(limit);
        found
    }

    /// Up to `limit` concepts whose names are like `name`, the likeliest first.
    pub fn near(&self, name: &str, limit: usize) -> Vec<ConceptId> {
        let wanted = key::of_name(name);
        let rate = |index: usize| {
            let (key, concept) = (self.keys.get(index).trim_start_matches('^'), self.key_concepts[index]);
            let (shorter, longer) =
                if key.len() < wanted.len() { (key, wanted.as_str()) } else { (wanted.as_str(), key) };
            let lengths = shorter.len() as f64 / longer.len().max(1) as f64;
            let similarity = match () {
                () if shorter.len() > 4 && lengths > 0.3 && longer.contains(shorter) => NEAR + 0.2 * lengths,
                () if lengths >= NEAR => strsim::normalized_damerau_levenshtein(key, &wanted),
                () => 0.0,
            };
            let is_usable =
                similarity >= NEAR && (self.papers(concept) > 0 || !self.narrower(concept).is_empty());
            is_usable.then(|| (similarity + 0.01 * f64::from(self.papers(concept)).ln_1p(), concept))
        };
        let mut rated: Vec<(f64, ConceptId)> =
            (0..self.keys.len()).into_par_iter().filter_map(rate).collect();
        rated.sort_by(|one, other| other.0.total_cmp(&one.0).then(one.1.cmp(&other.1)));
        let mut seen = foldhash::HashSet::default();
        rated
            .into_iter()
            .map(|(_, concept)| concept)
            .filter(|&concept| seen.insert(concept))
            .take(limit)
            .collect()
    }

    /// Its preferred name: a vocabulary's, else a heading's, else the way in which papers mostly write it.
    pub fn name(&self, concept: ConceptId) -> &str {
        self.names.get(concept.index())
    }

    /// Its id in the vocabulary that it came from.
    pub fn vocabulary_id(&self, concept: ConceptId) -> Option<&str> {
        Some(self.vocabulary_ids.get(concept.index())).filter(|id| !id.is_empty())
    }

    /// Its plain types: by a vocabulary, or else by its qualifiers, its name and the words around it.
    pub fn kinds(&self, concept: ConceptId) -> Kinds {
        self.traits[concept.index()].kinds
    }

    /// From 0 to 1, how much it is a subject that papers are about. It is 0 for everyday words and for
    /// the terms of study design, which would link anything to anything.
    pub fn quality(&self, concept: ConceptId) -> f32 {
        self.traits[concept.index()].quality
    }

    /// How many papers hold it, not counting its narrower concepts.
    pub fn papers(&self, concept: ConceptId) -> u32 {
        self.traits[concept.index()].papers
    }

    /// How many papers have it as a heading, a chemical or a keyword.
    pub fn labelled_papers(&self, concept: ConceptId) -> u32 {
        self.traits[concept.index()].labelled
    }

    /// The ways in which papers write it, the commonest first.
    pub fn forms(&self, concept: ConceptId) -> impl Iterator<Item = Form<'_>> {
        let forms = self.forms.get(concept.index()).iter();
        forms.map(|form| Form { text: self.form_names.get(form.name as usize), papers: form.papers })
    }

    /// Everything above it in the vocabularies.
    pub fn broader(&self, concept: ConceptId) -> &[ConceptId] {
        self.broader.get(concept.index())
    }

    /// Everything below it in the vocabularies, sorted.
    pub fn narrower(&self, concept: ConceptId) -> &[ConceptId] {
        self.narrower.get(concept.index())
    }

    /// The concepts in a paper's [passages](crate::passages), in order. One may lie within another.
    pub fn mentions(&self, paper: &Paper) -> Vec<Mention> {
        let (tokens, spans) = Tokens::with_spans(paper);
        let mut words = Vec::new();
        word::resolve(tokens.tokens.get(0), &texts::spellings_of(&tokens, &self.lexicon), &mut words);
        let matches =
            self.matcher.tag(&words, tokens.definitions.get(0), |form| self.form_concepts[form as usize].0);
        let mentions = matches.into_iter().map(|found| {
            let ((passage, first), (_, last)) = (&spans[found.words.start], &spans[found.words.end - 1]);
            Mention {
                concept: self.form_concepts[found.form as usize],
                passage: passage.clone(),
                span: first.start..last.end,
            }
        });
        mentions.filter(|mention| mention.concept != NO_CONCEPT).collect()
    }
}
