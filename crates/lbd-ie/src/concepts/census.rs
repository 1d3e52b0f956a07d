//! Tagging every paper, and counting how each concept and form is used.

use std::iter::repeat_with;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use lbd_core::{Cancelled, ConceptId, Occurrence, Places, Stage};
use rayon::prelude::*;

use super::registry::Registry;
use crate::english::Class;
use crate::matcher::{Match, Matcher};
use crate::texts::{Text, Texts};
use crate::word::{self, Cue, Word};

/// How many uses of a form are kept, to find its commonest spelling.
const SAMPLES: usize = 5;

/// Sums and minimums do not depend on the order in which threads arrive.
#[derive(Default)]
pub(super) struct Counter(AtomicU32);

impl Counter {
    fn add(&self, happened: bool) {
        if happened {
            self.0.fetch_add(1, Relaxed);
        }
    }

    pub fn get(&self) -> u32 {
        self.0.load(Relaxed)
    }
}

/// Of the papers that hold a concept, how many use it in each way.
#[derive(Default)]
pub(super) struct ConceptUse {
    pub papers: Counter,
    pub labelled: Counter,
    pub in_text: Counter,
    pub prominent: Counter,
    /// As a noun phrase of its own, and not only within another.
    pub alone: Counter,
    /// As something that is given.
    pub given: Counter,
    /// As something that patients have.
    pub suffered: Counter,
}

#[derive(Default)]
pub(super) struct FormUse {
    pub papers: Counter,
    /// The complement of the least paper and position, among the papers of each remainder. The paper's bits are
    /// reversed, since the first papers by id may all be from one venue.
    samples: [AtomicU64; SAMPLES],
}

impl FormUse {
    /// Some papers that use the form, and its first word in each.
    pub fn samples(&self) -> impl Iterator<Item = (usize, usize)> {
        let filled = self.samples.iter().map(|sample| sample.load(Relaxed)).filter(|&sample| sample != 0);
        filled.map(|sample| (((!sample >> 32) as u32).reverse_bits() as usize, !sample as u32 as usize))
    }
}

/// The concepts of some papers, end to end.
#[derive(Default)]
pub(super) struct Rows {
    occurrences: Vec<Occurrence>,
    ends: Vec<usize>,
}

impl Rows {
    fn shrunk(mut self) -> Self {
        self.occurrences.shrink_to_fit();
        self
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Occurrence]> {
        self.ends.iter().scan(0, |start, &end| Some(&self.occurrences[std::mem::replace(start, end)..end]))
    }
}

pub(super) struct Census<'a> {
    pub matcher: &'a Matcher,
    pub form_concepts: Vec<u32>,
    /// For each part of the texts, the concept of each label name.
    pub label_concepts: Vec<Vec<Option<u32>>>,
    pub concepts: Vec<ConceptUse>,
    pub forms: Vec<FormUse>,
}

/// One use of a concept in a paper.
#[derive(Clone, Copy, Default)]
struct Use {
    places: Places,
    is_part: bool,
    is_alone: bool,
    is_given: bool,
    is_suffered: bool,
}

impl<'a> Census<'a> {
    /// For the concepts as `registry` has them now. `forms` and `labels` may name ones that have since been merged.
    pub fn new(
        matcher: &'a Matcher,
        forms: &[u32],
        labels: &[Vec<Option<u32>>],
        registry: &Registry,
    ) -> Self {
        let leader = |&concept: &u32| registry.leader(concept);
        Self {
            matcher,
            form_concepts: forms.iter().map(leader).collect(),
            label_concepts: labels
                .iter()
                .map(|part| part.iter().map(|concept| concept.as_ref().map(leader)).collect())
                .collect(),
            concepts: repeat_with(ConceptUse::default).take(registry.drafts.len()).collect(),
            forms: repeat_with(FormUse::default).take(forms.len()).collect(),
        }
    }

    pub fn take(&self, texts: &Texts<'_>, stage: &Stage<'_>) -> Result<Vec<Rows>, Cancelled> {
        let chunks = texts.fold_chunks(|rows: &mut Rows, text| {
            self.count(&text, &mut rows.occurrences);
            rows.ends.push(rows.occurrences.len());
        });
        chunks.map(|rows| stage.advance(rows.ends.len()).map(|()| rows.shrunk())).collect()
    }

    fn count(&self, text: &Text<'_>, occurrences: &mut Vec<Occurrence>) {
        let concept_of = |form: u32| self.form_concepts[form as usize];
        let matches = self.matcher.tag(text.words, text.definitions, concept_of);
        let places = places_of(text.words);
        let (mut uses, mut forms) =
            (Vec::with_capacity(matches.len() + text.labels.len()), Vec::with_capacity(matches.len()));
        // The end and the concept of each match that has not ended yet.
        let mut open: Vec<(usize, u32)> = Vec::new();
        for Match { words, form, is_abbreviated } in matches {
            let concept = concept_of(form);
            open.retain(|&(end, _)| end > words.start);
            if open.iter().any(|&(end, outer)| end >= words.end && outer == concept) {
                continue;
            }
            let outer_end = open.iter().map(|&(end, _)| end).max().unwrap_or(0);
            let is_nested = words.end <= outer_end;
            open.push((words.end, concept));
            forms.extend((!is_abbreviated).then_some((form, words.start)));
            // A phrase that ends a longer one is still meant: "whole blood viscosity".
            let is_part = is_nested && (words.end < outer_end || words.len() == 1);
            let place = Use { places: places[words.start], is_part, ..Use::default() };
            uses.push((concept, if is_nested { place } else { in_context(place, text.words, words) }));
        }
        let labelled =
            text.labels.iter().filter_map(|label| self.label_concepts[text.part][label.name as usize]);
        uses.extend(labelled.map(|concept| (concept, Use { places: Places::HEADING, ..Use::default() })));

        forms.sort_unstable();
        forms.dedup_by_key(|(form, _)| *form);
        for (form, start) in forms {
            let usage = &self.forms[form as usize];
            usage.papers.add(true);
            usage.samples[text.index % SAMPLES]
                .fetch_max(!(u64::from((text.index as u32).reverse_bits()) << 32 | start as u64), Relaxed);
        }
        uses.sort_unstable_by_key(|(concept, _)| *concept);
        for same in uses.chunk_by(|one, other| one.0 == other.0) {
            let mark = if same.iter().all(|(_, one)| one.is_part) {
                Places::WITHIN_NAMES
            } else {
                Places::default()
            };
            let places = same.iter().fold(mark, |places, (_, one)| places | one.places);
            let usage = &self.concepts[same[0].0 as usize];
            usage.papers.add(true);
            usage.labelled.add(places.contains(Places::HEADING));
            usage.in_text.add(places.is_in_text());
            usage.prominent.add(places.is_prominent());
            usage.alone.add(same.iter().any(|(_, one)| one.is_alone));
            usage.given.add(same.iter().any(|(_, one)| one.is_given));
            usage.suffered.add(same.iter().any(|(_, one)| one.is_suffered));
            occurrences.push(Occurrence { concept: ConceptId(same[0].0), places });
        }
    }
}

/// The title or sentence of each word.
fn places_of(words: &[Word]) -> Vec<Places> {
    let mut sentences = 0;
    let place = |word: &Word| {
        if word.token.is_in_title() {
            return Places::TITLE;
        }
        sentences += usize::from(word.token.opens_passage());
        Places::sentence(sentences - 1)
    };
    words.iter().map(place).collect()
}

fn in_context(place: Use, words: &[Word], span: Range<usize>) -> Use {
    let (before, after) = (word::before(words, span.start), word::after(words, span.end - 1));
    let two_before = before.and_then(|_| word::before(words, span.start - 1));
    let cue = |word: Option<Word>| word.map_or(Cue::None, |word| word.cue);
    let is_of = before.is_some_and(|word| word.class == Class::Of);
    let closes = word::closes_phrase(words, span.end - 1)
        || after.is_some_and(|word| word.class == Class::Light && !word.gap().is_within_word());
    let is_given =
        matches!((cue(two_before), cue(before)), (_, Cue::Gives) | (Cue::Treats | Cue::Dosing, Cue::With))
            || (is_of && cue(two_before) == Cue::Dosing);
    Use {
        is_alone: closes && word::opens_phrase(words, span.start),
        is_given: (closes && is_given) || cue(after) == Cue::Dosing,
        is_suffered: closes && (cue(two_before), cue(before)) == (Cue::Sufferer, Cue::With),
        ..place
    }
}
