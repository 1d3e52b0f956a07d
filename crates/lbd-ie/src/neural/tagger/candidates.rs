//! The pairs of mentions, or of entities, that may be related.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use lbd_corpus::Field;

use super::relations::RelationDesign;
use crate::extraction::names::neighbours;
use crate::labelled::Arguments;
use crate::neural::layers::scaled;
use crate::neural::layout::{Layout, Phrase, kind_of};

/// A mention is paired with at most this many that follow it in its sentence, and this many words away.
const REACH: [usize; 2] = [24, 80];
/// Two entities are read at no more places than this, where they lie nearest.
const PLACES: usize = 6;
/// The commonest entities are paired even if they share no sentence.
const COMMONEST: usize = 20;
pub(super) const FEATURES: usize = 15;

/// Two arguments.
pub(super) struct Candidate {
    pub ends: [usize; 2],
    /// A mention of each, wherever they share a sentence.
    pub places: Vec<[usize; 2]>,
    /// The two of their mentions that lie nearest.
    pub nearest: [usize; 2],
    pub features: [f32; FEATURES],
}

pub(super) struct Candidates<'a> {
    pub layout: &'a Layout,
    pub phrases: &'a [Phrase],
    /// The mentions of each argument.
    pub arguments: Vec<Vec<usize>>,
    pub kinds: Vec<usize>,
    pub all: Vec<Candidate>,
}

impl<'a> Candidates<'a> {
    /// `phrases` are in the order of the text, and so are the mentions of each of `entities`.
    pub fn new(
        design: &RelationDesign,
        layout: &'a Layout,
        phrases: &'a [Phrase],
        entities: &[Vec<usize>],
    ) -> Self {
        let is_wide = design.arguments == Arguments::Entities;
        let arguments =
            if is_wide { entities.to_vec() } else { (0..phrases.len()).map(|at| vec![at]).collect() };
        let kinds = Vec::from_iter(arguments.iter().map(|mentions| kind_of(phrases, mentions)));
        let mut owners = vec![Vec::new(); phrases.len()];
        for (argument, mentions) in arguments.iter().enumerate() {
            mentions.iter().for_each(|&mention| owners[mention].push(argument));
        }
        // Mentions go in the order of the text, and entities in that of their types and their counts.
        let rank = |at: usize| (if is_wide { kinds[at] } else { 0 }, Reverse(arguments[at].len()), at);
        let mut places = BTreeMap::<[usize; 2], Vec<[usize; 2]>>::new();
        for (first, phrase) in phrases.iter().enumerate() {
            let is_near = |&at: &usize| {
                phrases[at].sentence == phrase.sentence
                    && phrases[at].words.start < phrase.words.end + REACH[1]
            };
            for second in (first + 1..phrases.len()).take(REACH[0]).take_while(is_near) {
                for (&one, &other) in
                    owners[first].iter().flat_map(|one| owners[second].iter().map(move |other| (one, other)))
                {
                    let (ends, place) = if rank(one) < rank(other) {
                        ([one, other], [first, second])
                    } else {
                        ([other, one], [second, first])
                    };
                    places.entry(ends).or_default().push(place);
                }
            }
        }
        let mut common =
            Vec::from_iter((0..arguments.len()).filter(|&at| is_wide && !arguments[at].is_empty()));
        common.sort_by_key(|&at| Reverse(arguments[at].len()));
        common.truncate(COMMONEST);
        for &one in &common {
            for &other in common.iter().filter(|&&other| rank(one) < rank(other)) {
                places.entry([one, other]).or_default();
            }
        }
        places.retain(|&[one, other], _| one != other && design.may_relate([kinds[one], kinds[other]]));
        let mut candidates = Self { layout, phrases, arguments, kinds, all: Vec::new() };
        candidates.all = places.into_iter().map(|(ends, places)| candidates.describe(ends, places)).collect();
        candidates
    }

    /// The words between two mentions.
    fn gap(&self, place: &[usize; 2]) -> usize {
        let [one, other] = place.map(|at| &self.phrases[at].words);
        one.start.max(other.start).saturating_sub(one.end.min(other.end))
    }

    fn describe(&self, ends: [usize; 2], mut places: Vec<[usize; 2]>) -> Candidate {
        let ([ones, others], count) = (ends.map(|end| &self.arguments[end]), self.layout.sentences.len());
        let mut shared = Vec::from_iter(places.iter().map(|place| self.phrases[place[0]].sentence));
        shared.dedup();
        places.sort_by_key(|place| self.gap(place));
        places.truncate(PLACES);
        let nearest =
            places.first().copied().or_else(|| neighbours(ones, others).min_by_key(|place| self.gap(place)));
        let nearest = nearest.unwrap_or([ones[0], others[0]]);
        let is_title = |sentence: usize| self.layout.field_of(sentence) == Field::Title;
        let own = |mentions: &[usize]| {
            let [first, last] =
                [mentions[0], mentions[mentions.len() - 1]].map(|at| self.phrases[at].sentence);
            [
                scaled(mentions.len()),
                f32::from(is_title(first)),
                f32::from(last + 2 >= count),
                (last - first) as f32 / count as f32,
            ]
        };
        let joint = [
            scaled(shared.len()),
            f32::from(shared.is_empty()),
            f32::from(shared.first().copied().is_some_and(is_title)),
            f32::from(shared.last().is_some_and(|last| last + 2 >= count)),
            scaled(self.gap(&nearest)),
            scaled(nearest[0].abs_diff(nearest[1])),
            scaled(self.phrases[nearest[0]].sentence.abs_diff(self.phrases[nearest[1]].sentence)),
        ];
        let all = [&own(ones)[..], &own(others), &joint].concat();
        Candidate { ends, places, nearest, features: std::array::from_fn(|at| all[at]) }
    }
}
