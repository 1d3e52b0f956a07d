//! Earlier work that may inspire an idea: the three kinds of neighbour of Wang et al. (2023).

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use lbd_core::vector::cosine;

use crate::{Neighbour, Result, VectorIndex};

/// The paper that something comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The caller's number for it.
    pub paper: u32,
    /// Its year.
    pub year: Option<i32>,
}

/// What a query may draw on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Horizon {
    /// If set, only papers that are known to be from before this year.
    pub before: Option<i32>,
    /// The query's own paper, which is never drawn on.
    pub own: Option<u32>,
}

impl Horizon {
    /// Whether the query may draw on it.
    pub fn admits(self, Origin { paper, year }: Origin) -> bool {
        self.own != Some(paper) && self.before.is_none_or(|cut| year.is_some_and(|year| year < cut))
    }

    /// Citation neighbours: the `count` of the `cited` papers whose titles have the vectors nearest to `query`.
    pub fn citations(self, query: &[f32], cited: &[(Origin, &[f32])], count: usize) -> Vec<Neighbour> {
        let admitted = (0..).zip(cited).filter(|(_, (origin, _))| self.admits(*origin));
        let mut found = Vec::from_iter(
            admitted.map(|(index, (_, title))| Neighbour { index, score: cosine(query, title) }),
        );
        found.sort_by(|one, other| other.score.total_cmp(&one.score));
        found.truncate(count);
        found
    }
}

/// A time that a paper answered a seed term with a concept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Precedent {
    /// The paper.
    pub origin: Origin,
    /// The caller's number for the seed, as it was asked about.
    pub seed: u32,
    /// That for the answer.
    pub concept: u32,
}

/// Finds precedents for a query, and names them by their positions.
#[derive(Clone, Debug, Default)]
pub struct Inspirations {
    precedents: Vec<Precedent>,
    by_seed: HashMap<u32, Vec<u32>>,
}

impl Inspirations {
    /// Indexes `precedents` by their seeds.
    pub fn new(precedents: Vec<Precedent>) -> Self {
        let mut by_seed = HashMap::<u32, Vec<u32>>::default();
        (0..)
            .zip(&precedents)
            .for_each(|(at, precedent)| by_seed.entry(precedent.seed).or_default().push(at));
        Self { precedents, by_seed }
    }

    /// Semantic neighbours: of the `count` precedents whose problems are nearest to `query`, the first with each concept.
    /// `problems` holds their vectors in order. Any precedents after its last are passed over.
    pub fn semantic(
        &self,
        problems: &dyn VectorIndex,
        query: &[f32],
        horizon: Horizon,
        count: usize,
    ) -> Result<Vec<Neighbour>> {
        let is_admitted =
            |at: u32| self.precedents.get(at as usize).is_some_and(|it| horizon.admits(it.origin));
        let (mut found, mut seen) = (problems.nearest(query, count, Some(&is_admitted))?, HashSet::default());
        found.retain(|neighbour| seen.insert(self.precedents[neighbour.index as usize].concept));
        Ok(found)
    }

    /// Knowledge-graph neighbours: the first precedent of each concept that is one hop from `seed`. Its score is how many
    /// precedents that hop has, and the commonest come first.
    pub fn graph(&self, seed: u32, horizon: Horizon) -> Vec<Neighbour> {
        let mut hops = HashMap::<u32, (u32, u32)>::default();
        for &at in self.by_seed.get(&seed).into_iter().flatten() {
            let Precedent { origin, concept, .. } = self.precedents[at as usize];
            if horizon.admits(origin) {
                hops.entry(concept).or_insert((at, 0)).1 += 1;
            }
        }
        let mut hops = Vec::from_iter(hops.into_values());
        hops.sort_unstable_by_key(|&(first, count)| (Reverse(count), first));
        hops.into_iter().map(|(index, count)| Neighbour { index, score: count as f32 }).collect()
    }
}
