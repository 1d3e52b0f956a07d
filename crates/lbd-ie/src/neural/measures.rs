//! The scores of a model on labelled papers.

use std::collections::{BTreeMap, HashSet};
use std::hash::Hash;

use lbd_eval::{Average, Confusion, Tally};

use crate::extraction::{Mention, Span};
use crate::labelled::Labelled;

/// One score, with the counts of each paper.
#[derive(Clone, Debug)]
pub struct Measure {
    /// What is measured.
    pub name: &'static str,
    /// `None` for the model, or else what was done in its place.
    pub baseline: Option<&'static str>,
    /// The counts.
    pub tally: Tally,
}

/// Each measure that the labels allow, followed by its baselines.
#[derive(Clone, Debug, Default)]
pub struct Measures(pub Vec<Measure>);

impl Measures {
    /// The counts of a model, or of one of its baselines.
    pub fn get(&self, name: &str, baseline: Option<&str>) -> Option<&Tally> {
        self.0.iter().find(|measure| measure.name == name && measure.baseline == baseline).map(|it| &it.tally)
    }

    /// Adds one paper's counts.
    pub(super) fn add(
        &mut self,
        name: &'static str,
        baseline: Option<&'static str>,
        average: Average,
        classes: Vec<Confusion>,
    ) {
        let documents = vec![classes];
        self.0.push(Measure { name, baseline, tally: Tally { average, documents } });
    }

    /// The same for a micro average.
    pub(super) fn count(&mut self, name: &'static str, baseline: Option<&'static str>, counts: Confusion) {
        self.add(name, baseline, Average::Corpus, vec![counts]);
    }

    /// The mean F1 of the model's measures that are `wanted`.
    pub(super) fn mean(&self, is_wanted: impl Fn(&str) -> bool) -> f64 {
        let own = Vec::from_iter(self.0.iter().filter(|it| it.baseline.is_none() && is_wanted(it.name)));
        own.iter().map(|measure| measure.tally.f1()).sum::<f64>() / own.len().max(1) as f64
    }

    pub(super) fn summary(&self) -> BTreeMap<String, f64> {
        let own = self.0.iter().filter(|measure| measure.baseline.is_none());
        own.map(|measure| (measure.name.to_owned(), (measure.tally.f1() * 1e3).round() / 1e3)).collect()
    }
}

impl FromIterator<Self> for Measures {
    fn from_iter<I: IntoIterator<Item = Self>>(papers: I) -> Self {
        let mut all: Vec<Measure> = Vec::new();
        for measure in papers.into_iter().flat_map(|paper| paper.0) {
            match all
                .iter_mut()
                .find(|known| (known.name, known.baseline) == (measure.name, measure.baseline))
            {
                Some(known) => known.tally.documents.extend(measure.tally.documents),
                None => all.push(measure),
            }
        }
        Self(all)
    }
}

pub(super) fn compare<T: Eq + Hash>(
    found: impl IntoIterator<Item = T>,
    gold: impl IntoIterator<Item = T>,
) -> Confusion {
    let mut counts = Confusion::default();
    counts.add(&HashSet::from_iter(found), &HashSet::from_iter(gold));
    counts
}

/// Spans and types must both be right. Only the types that are `wanted` count.
pub(super) fn compare_mentions(
    found: &[Mention],
    labelled: &Labelled,
    is_wanted: impl Fn(&str) -> bool,
) -> Confusion {
    let is_marked =
        |kind: &String| is_wanted(kind) && labelled.only.as_ref().is_none_or(|only| only.contains(kind));
    let gold = labelled.mentions.iter().flatten().map(|(span, kind)| (*span, kind));
    let found = found.iter().map(|mention| (mention.span, &mention.kind));
    compare(found.filter(|(_, kind)| is_marked(kind)), gold.filter(|(_, kind)| is_marked(kind)))
}

/// Over the pairs of mentions of one entity. Where only salient entities are labelled, a pair counts if it touches one.
pub(super) fn compare_entities(found: &[Vec<usize>], gold: &[Vec<usize>], are_all: bool) -> Confusion {
    let pairs = |entities: &[Vec<usize>]| {
        let of_entity =
            |own: &Vec<usize>| Vec::from_iter(own.iter().flat_map(|&a| own.iter().map(move |&b| [a, b])));
        Vec::from_iter(entities.iter().flat_map(of_entity).filter(|[a, b]| a < b))
    };
    let known = HashSet::<usize>::from_iter(gold.iter().flatten().copied());
    compare(
        pairs(found).into_iter().filter(|pair| are_all || pair.iter().any(|at| known.contains(at))),
        pairs(gold),
    )
}

/// The labelled entities, in terms of the mentions that have `numbers` among the labelled ones.
pub(super) fn gold_entities(labelled: &Labelled, numbers: &[usize]) -> Option<Vec<Vec<usize>>> {
    let places = BTreeMap::from_iter(numbers.iter().zip(0..));
    let placed = |mentions: &Vec<usize>| {
        let mut own = Vec::from_iter(mentions.iter().filter_map(|number| places.get(number).copied()));
        own.sort_unstable();
        own.dedup();
        own
    };
    Some(labelled.entities.as_ref()?.iter().map(placed).collect())
}

/// The labelled entity that has more than half of `spans` among its mentions.
pub(super) fn matching_entity(labelled: &Labelled, spans: &[Span]) -> Option<usize> {
    let mentions = labelled.mentions.as_ref()?;
    let shared =
        |own: &Vec<usize>| spans.iter().filter(|&&span| own.iter().any(|&at| mentions[at].0 == span)).count();
    labelled.entities.as_ref()?.iter().position(|own| 2 * shared(own) > spans.len())
}

/// The threshold with the best score. Each is judged with its neighbours, since few papers make the curve rough.
pub(super) fn best_threshold(score: impl Fn(f32) -> f64) -> f32 {
    let grid = Vec::from_iter((1..20).map(|step| (step as f32 / 20.0, score(step as f32 / 20.0))));
    let smooth = |near: &[(f32, f64)]| near[0].1 + 2.0 * near[1].1 + near[2].1;
    let mut windows = Vec::from_iter(grid.windows(3));
    // Ties go to the one nearest to even odds.
    windows.sort_by(|one, other| (other[1].0 - 0.5).abs().total_cmp(&(one[1].0 - 0.5).abs()));
    windows
        .into_iter()
        .max_by(|one, other| smooth(one).total_cmp(&smooth(other)))
        .map_or(0.5, |near| near[1].0)
}
