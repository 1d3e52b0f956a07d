//! Which names in a paper mean one thing.
//!
//! Mentions with one name always do. A classifier rates each two names by their vectors and their spelling. Then each
//! name, the commonest first, joins the entity whose names it fits best on average, if it fits any.

use std::cmp::Reverse;

use foldhash::HashMap;
use lbd_corpus::Paper;
use lbd_corpus::text::{lemma, terms};
use lbd_nn::candle::Tensor;
use lbd_nn::{Linear, Pooling, Result, Weights};

use super::layers::{MENTION, beside, chances_of_yes, linear, look_up, pool, scaled, table, yes_or_no_loss};
use super::layout::{Phrase, kind_of};
use crate::extraction::names::{Glossary, commonest, owners};
use crate::extraction::{GENERIC, Mention};

const WIDTH: usize = 48;
const FEATURES: usize = 18;
/// A name is compared with at most this many commoner ones, so time is linear in the names.
const RIVALS: usize = 100;

/// The mentions that have one name.
pub(super) struct Name {
    pub mentions: Vec<usize>,
    pub lemmas: Vec<String>,
    kind: usize,
    is_generic: bool,
    joined: String,
    initials: String,
}

/// The commonest first, and generic ones last.
pub(super) struct Names(pub Vec<Name>);

/// Pairs of names, the later one second, with what their spelling and their places say.
pub(super) struct Pairs {
    pairs: Vec<[usize; 2]>,
    features: Vec<[f32; FEATURES]>,
}

impl Names {
    pub fn new(paper: &Paper, phrases: &[Phrase], mentions: &[Mention]) -> Self {
        let glossary = Glossary::new(paper, mentions);
        let name = |members: Vec<usize>| {
            let first = &mentions[members[0]];
            let lemmas = Vec::from_iter(terms(&glossary.name(first)).map(|term| lemma(term.text)));
            Name {
                kind: kind_of(phrases, &members),
                is_generic: first.kind == GENERIC,
                joined: lemmas.concat().chars().take(60).collect(),
                initials: lemmas.iter().filter_map(|lemma| lemma.chars().next()).collect(),
                lemmas,
                mentions: members,
            }
        };
        let mut names = Vec::from_iter(glossary.by_name(mentions).into_iter().map(name));
        names.sort_by_key(|name| (name.is_generic, Reverse(name.mentions.len())));
        Self(names)
    }

    pub fn groups(&self) -> Vec<Vec<usize>> {
        self.0.iter().map(|name| name.mentions.clone()).collect()
    }

    /// Those that may be one entity, and that `is_wanted`.
    pub fn pairs(&self, phrases: &[Phrase], is_wanted: impl Fn([usize; 2]) -> bool) -> Pairs {
        let (mut pairs, mut earlier) = (Vec::new(), HashMap::<usize, Vec<usize>>::default());
        for (later, name) in self.0.iter().enumerate() {
            let alike = earlier.entry(name.kind).or_default();
            let rivals = if name.is_generic { (0..later.min(RIVALS)).collect() } else { alike.clone() };
            pairs.extend(rivals.into_iter().map(|rival| [rival, later]).filter(|&pair| is_wanted(pair)));
            alike.extend((alike.len() < RIVALS).then_some(later));
        }
        Pairs {
            features: pairs
                .iter()
                .map(|&[one, other]| self.0[one].compare(&self.0[other], phrases))
                .collect(),
            pairs,
        }
    }

    /// The pairs to learn from, and whether each is of one of the `entities`. If those are not `all` that there are, two
    /// names outside them teach nothing.
    pub fn labelled_pairs(
        &self,
        phrases: &[Phrase],
        entities: &[Vec<usize>],
        are_all: bool,
    ) -> (Pairs, Vec<bool>) {
        let owners = owners(entities, phrases.len());
        let owner = |name: &Name| commonest(name.mentions.iter().filter_map(|&at| Some((owners[at]?, 1.0))));
        let owners = Vec::from_iter(self.0.iter().map(owner));
        let pairs = self.pairs(phrases, |pair| are_all || pair.iter().any(|&name| owners[name].is_some()));
        let answers =
            pairs.pairs.iter().map(|&[one, other]| owners[one].is_some() && owners[one] == owners[other]);
        let answers = answers.collect();
        (pairs, answers)
    }
}

impl Name {
    fn compare(&self, later: &Self, phrases: &[Phrase]) -> [f32; FEATURES] {
        let shared = self.lemmas.iter().filter(|lemma| later.lemmas.contains(lemma)).count() as f32;
        let share = |name: &Self| shared / name.lemmas.len().max(1) as f32;
        let either = |test: &dyn Fn(&Self, &Self) -> bool| f32::from(test(self, later) || test(later, self));
        let digits = |name: &Self| String::from_iter(name.joined.matches(char::is_numeric));
        // From the later name's first mention to this one's nearest on each side.
        let (own, next) =
            (&phrases[later.mentions[0]], self.mentions.partition_point(|&at| at < later.mentions[0]));
        let before = next.checked_sub(1).map(|at| self.mentions[at]);
        let after = self.mentions.get(next).map(|&at| &phrases[at]);
        let nearness = |gap: Option<usize>| gap.map_or(0.0, |gap| 1.0 / (1.0 + gap as f32).sqrt());
        [
            share(self),
            share(later),
            f32::from(share(self).max(share(later)) >= 1.0),
            f32::from(self.lemmas.last() == later.lemmas.last()),
            f32::from(self.lemmas.first() == later.lemmas.first()),
            either(&|one, other| one.joined.contains(&other.joined)),
            either(&|one, other| one.initials.len() > 1 && other.joined.starts_with(&one.initials)),
            f32::from(digits(self) != digits(later)),
            strsim::sorensen_dice(&self.joined, &later.joined) as f32,
            f32::from(self.is_generic),
            f32::from(later.is_generic),
            scaled(self.mentions.len()),
            scaled(later.mentions.len()),
            nearness(before.map(|at| own.words.start.saturating_sub(phrases[at].words.end))),
            nearness(before.map(|at| own.sentence - phrases[at].sentence)),
            nearness(before.map(|at| later.mentions[0] - at)),
            nearness(after.map(|after| after.words.start.saturating_sub(own.words.end))),
            nearness(Some(self.mentions[0])),
        ]
    }
}

pub(super) struct Coreference {
    project: Linear,
    hidden: Linear,
    out: Linear,
}

impl Coreference {
    pub fn new(weights: &Weights) -> Result<Self> {
        Ok(Self {
            project: linear(weights, "coreference.project", MENTION, WIDTH)?,
            hidden: linear(weights, "coreference.hidden", 3 * WIDTH + FEATURES, 64)?,
            out: linear(weights, "coreference.out", 64, 2)?,
        })
    }

    fn logits(&self, mentions: &Tensor, names: &Names, pairs: &Pairs) -> Result<Tensor> {
        let vectors =
            self.project.forward(&pool(mentions, names.0.iter().map(|it| &it.mentions), Pooling::Mean)?)?;
        let [one, other] = [0, 1].map(|side| look_up(&vectors, pairs.pairs.iter().map(|pair| pair[side])));
        let (one, other, features) = (one?, other?, (table(pairs.features.iter().copied())? * 3.0)?);
        self.out.forward(&self.hidden.gelu(&beside(&[&(&one * &other)?, &one, &other, &features])?)?)
    }

    pub fn loss(
        &self,
        mentions: &Tensor,
        names: &Names,
        (pairs, answers): &(Pairs, Vec<bool>),
    ) -> Result<Option<Tensor>> {
        let loss = || yes_or_no_loss(&self.logits(mentions, names, pairs)?, answers.iter().copied());
        (!answers.is_empty()).then(loss).transpose()
    }

    /// The mentions of each entity, ascending.
    pub fn entities(&self, mentions: &Tensor, names: &Names, phrases: &[Phrase]) -> Result<Vec<Vec<usize>>> {
        let pairs = names.pairs(phrases, |_| true);
        if pairs.pairs.is_empty() {
            return Ok(names.groups());
        }
        let chances = chances_of_yes(&self.logits(mentions, names, &pairs)?)?;
        let mut rated = pairs.pairs.iter().zip(chances).peekable();
        let (mut entities, mut owners) = (Vec::<Vec<usize>>::new(), Vec::<usize>::new());
        for (later, name) in names.0.iter().enumerate() {
            let mut fits = std::collections::BTreeMap::<usize, f32>::new();
            while let Some((&[rival, _], chance)) = rated.next_if(|(pair, _)| pair[1] == later) {
                let share = names.0[rival].mentions.len() as f32 / entities[owners[rival]].len() as f32;
                *fits.entry(owners[rival]).or_default() += share * chance;
            }
            let best =
                fits.into_iter().filter(|(_, fit)| *fit > 0.5).max_by(|one, other| one.1.total_cmp(&other.1));
            owners.push(best.map_or(entities.len(), |(entity, _)| entity));
            entities.resize(entities.len().max(owners[later] + 1), Vec::new());
            entities[owners[later]].extend(&name.mentions);
        }
        entities.iter_mut().for_each(|mentions| mentions.sort_unstable());
        Ok(entities)
    }
}
