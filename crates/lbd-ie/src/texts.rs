//! The chosen papers as words of one lexicon, and how each word is used in them.

use std::ops::Range;

use lbd_core::Strings;
use lbd_corpus::Place;
use lbd_corpus::text::Gap;
use rayon::prelude::*;

use crate::english::{Class, has_adjective_ending};
use crate::tokens::{Definition, Label, Tokens};
use crate::word::{self, Cue, Spelling, Word};

/// How many papers a thread takes at a time.
const CHUNK_PAPERS: usize = 512;

/// Only what the chosen papers hold is counted or numbered, so the others can affect nothing.
pub(crate) struct Texts<'a> {
    pub parts: &'a [Tokens],
    pub papers: &'a [Option<Place>],
    /// The lemmas, sorted.
    pub lexicon: Strings,
    pub usage: Vec<Usage>,
    spellings: Vec<Vec<Spelling>>,
}

/// One paper.
pub(crate) struct Text<'a> {
    /// Its position among the chosen papers.
    pub index: usize,
    pub part: usize,
    pub words: &'a [Word],
    pub definitions: &'a [Definition],
    pub labels: &'a [Label],
}

impl<'a> Texts<'a> {
    pub fn new(parts: &'a [Tokens], papers: &'a [Option<Place>]) -> Self {
        let mut used: Vec<Vec<bool>> = parts.iter().map(|part| vec![false; part.spellings.len()]).collect();
        for &Place { batch, row } in papers.iter().flatten() {
            let used = &mut used[batch as usize];
            parts[batch as usize]
                .tokens
                .get(row as usize)
                .iter()
                .for_each(|token| used[token.spelling()] = true);
        }
        let used_lemmas = parts
            .iter()
            .zip(&used)
            .flat_map(|(part, used)| part.lemmas.iter().zip(used).filter(|(_, used)| **used));
        let mut lemmas: Vec<&str> =
            used_lemmas.map(|(lemma, _)| lemma).collect::<foldhash::HashSet<_>>().into_iter().collect();
        lemmas.par_sort_unstable();
        let lexicon: Strings = lemmas.into_iter().collect();
        let spellings = parts.par_iter().map(|part| spellings_of(part, &lexicon)).collect();
        let mut texts = Self { parts, papers, lexicon, usage: Vec::new(), spellings };
        texts.usage = texts.count_usage();
        texts
    }

    /// The paper at `index`, with its words in `buffer`. One that is left out has no content.
    pub fn text<'b>(&'b self, index: usize, buffer: &'b mut Vec<Word>) -> Text<'b> {
        let Some(Place { batch, row }) = self.papers[index] else {
            return Text { index, part: 0, words: &[], definitions: &[], labels: &[] };
        };
        let (part, row) = (batch as usize, row as usize);
        let tokens = &self.parts[part];
        word::resolve(tokens.tokens.get(row), &self.spellings[part], buffer);
        Text {
            index,
            part,
            words: buffer,
            definitions: tokens.definitions.get(row),
            labels: tokens.labels.get(row),
        }
    }

    /// Folds each chunk of papers into a value. The chunks are in order, and the same on any number of threads.
    pub fn fold_chunks<T: Default + Send>(
        &self,
        add: impl Fn(&mut T, Text<'_>) + Send + Sync,
    ) -> impl IndexedParallelIterator<Item = T> {
        (0..self.papers.len().div_ceil(CHUNK_PAPERS)).into_par_iter().map(move |chunk| {
            let (mut value, mut buffer) = (T::default(), Vec::new());
            let indexes = chunk * CHUNK_PAPERS..self.papers.len().min((chunk + 1) * CHUNK_PAPERS);
            indexes.for_each(|index| add(&mut value, self.text(index, &mut buffer)));
            value
        })
    }

    /// Makes room for work that does not read the papers.
    pub fn release(&self) {
        self.parts.iter().for_each(|part| part.tokens.items().release());
    }

    pub fn lemma(&self, number: u32) -> &str {
        self.lexicon.get(number as usize)
    }

    /// The class of a word in general. One that is mostly an acronym is not an everyday word here.
    pub fn class(&self, number: u32) -> Class {
        match Class::of(self.lemma(number)) {
            Class::Stop | Class::Light | Class::Broad
                if self.usage[number as usize].is_acronym() && self.lemma(number).len() > 1 =>
            {
                Class::Content
            }
            class => class,
        }
    }

    /// Whether the corpus uses a word as a noun. With no matcher, this goes by what stands around it.
    pub fn is_noun(&self, number: u32) -> bool {
        let usage = &self.usage[number as usize];
        let share = |count: u32| count as f32 / usage.count.max(1) as f32;
        let is_head = match has_adjective_ending(self.lemma(number)) {
            true => share(usage.closes) >= 0.35,
            false => share(usage.closes + usage.coordinated / 2) >= 0.12,
        };
        share(usage.verbal) < 0.3 && (is_head || share(usage.plural) >= 0.08 || usage.is_acronym())
    }

    /// Words as people should see them: as written, less the capitals that a title or a sentence lent them.
    pub fn written_at(&self, paper: usize, words: Range<usize>) -> String {
        let mut written = String::new();
        let Some(Place { batch, row }) = self.papers[paper] else { return written };
        let part = &self.parts[batch as usize];
        let (tokens, spellings) = (&part.tokens.get(row as usize)[words], &self.spellings[batch as usize]);
        // "Penn Treebank" is a name; "Question Answering" is a term that someone capitalised.
        let has_name =
            tokens.iter().any(|token| self.usage[spellings[token.spelling()].lemma as usize].is_name());
        for token in tokens {
            match token.gap() {
                _ if written.is_empty() => {}
                Gap::Fused => {}
                Gap::Hyphen => written.push('-'),
                Gap::Space | Gap::Break => written.push(' '),
            }
            let Spelling { lemma, shape, .. } = spellings[token.spelling()];
            let spelling = part.spellings.get(token.spelling());
            let usage = &self.usage[lemma as usize];
            let is_plain_capital = !token.is_in_title() && !token.opens_passage() && !shape.is_acronym();
            let is_true_acronym = shape.is_acronym() && (spelling.len() <= 5 || usage.is_acronym());
            let keeps_case = (is_plain_capital && (has_name || spelling.len() <= 2))
                || is_true_acronym
                || shape.is_possessive()
                || usage.is_name();
            if keeps_case { written.push_str(spelling) } else { written.push_str(&spelling.to_lowercase()) }
        }
        written
    }

    fn count_usage(&self) -> Vec<Usage> {
        let share = self.papers.len().div_ceil(rayon::current_num_threads().min(8)).max(1);
        let count = |(mut usage, mut buffer): (Vec<Usage>, Vec<Word>), index| {
            let words = self.text(index, &mut buffer).words;
            (0..words.len()).for_each(|at| usage[words[at].lemma as usize].count(words, at));
            (usage, buffer)
        };
        let empty = || vec![Usage::default(); self.lexicon.len()];
        let partial =
            (0..self.papers.len()).into_par_iter().with_min_len(share).fold(|| (empty(), Vec::new()), count);
        let sum = |one: Vec<Usage>, other: Vec<Usage>| {
            one.into_iter().zip(other).map(|(one, other)| one.plus(other)).collect()
        };
        partial.map(|(usage, _)| usage).reduce_with(sum).unwrap_or_default()
    }
}

pub(crate) fn spellings_of(part: &Tokens, lexicon: &Strings) -> Vec<Spelling> {
    let pairs = part.spellings.iter().zip(part.lemmas.iter());
    pairs.map(|(spelling, lemma)| Spelling::new(spelling, lemma, lexicon.find_sorted(lemma))).collect()
}

/// How often a word is used in each way.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub count: u32,
    closes: u32,
    coordinated: u32,
    verbal: u32,
    plural: u32,
    acronym: u32,
    lower_case: u32,
    possessive: u32,
    /// Inside a sentence, where a capital means something.
    inner: u32,
    inner_capitalised: u32,
}

impl Usage {
    fn count(&mut self, words: &[Word], at: usize) {
        let Word { shape, token, .. } = words[at];
        let [before, after] = [word::before(words, at), word::after(words, at)]
            .map(|word| word.map_or(Cue::None, |word| word.cue));
        // Adjectives seem to end a phrase too, in "is renal", "renal or hepatic" and "renal studies".
        let ends = word::after(words, at)
            .is_none_or(|next| next.shape.is_function_word() && !next.gap().is_within_word());
        let closes = ends && before != Cue::Copula && after != Cue::Conjunction;
        let is_inner = !token.is_in_title() && !token.opens_passage();
        *self = self.plus(Self {
            count: 1,
            closes: closes.into(),
            coordinated: (after == Cue::Conjunction).into(),
            verbal: (before == Cue::Subject || after == Cue::Determiner).into(),
            plural: shape.is_plural().into(),
            acronym: shape.is_acronym().into(),
            lower_case: (!shape.is_acronym() && !shape.is_capitalised()).into(),
            possessive: (shape.is_possessive() && shape.is_capitalised()).into(),
            inner: is_inner.into(),
            inner_capitalised: (is_inner && shape.is_capitalised()).into(),
        });
    }

    fn plus(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            closes: self.closes + other.closes,
            coordinated: self.coordinated + other.coordinated,
            verbal: self.verbal + other.verbal,
            plural: self.plural + other.plural,
            acronym: self.acronym + other.acronym,
            lower_case: self.lower_case + other.lower_case,
            possessive: self.possessive + other.possessive,
            inner: self.inner + other.inner,
            inner_capitalised: self.inner_capitalised + other.inner_capitalised,
        }
    }

    pub fn is_acronym(&self) -> bool {
        self.acronym * 2 > self.count
    }

    /// Whether it is an ordinary word, if perhaps an acronym too, as "load" is beside "LOAD".
    pub fn is_ordinary(&self) -> bool {
        !self.is_acronym() || self.lower_case * 5 > self.count
    }

    /// Whether it is a proper name.
    pub fn is_name(&self) -> bool {
        self.inner_capitalised * 4 > self.inner * 3
    }

    /// Whether things are named after it, as with "Raynaud's".
    pub fn is_eponym(&self) -> bool {
        self.possessive * 4 > self.count
    }
}
