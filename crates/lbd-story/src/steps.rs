//! The steps that the rules allow, and their cliques.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::sync::{Mutex, OnceLock, PoisonError};

use foldhash::{HashMap, HashSet};

use crate::clique::{combinations, for_each_clique};
use crate::successors::Rows;
use crate::{Documents, Neighbour, Rules, Successors};

/// How many neighbours are tried in a first, greedy look for a clique.
const GREEDY: usize = 64;

pub(crate) struct Steps<'a> {
    documents: &'a Documents,
    rows: Rows<'a>,
    rules: Rules,
    pub avoided: HashSet<u32>,
    /// With a bound on branching, where each document leads.
    branches: Vec<OnceLock<Vec<Neighbour>>>,
    /// With none, whether each step that took a full search has a clique.
    searched: Mutex<HashMap<[u32; 2], bool>>,
}

impl<'a> Steps<'a> {
    pub fn new(documents: &'a Documents, successors: &'a dyn Successors, rules: Rules) -> Self {
        Self {
            documents,
            rows: Rows::new(successors, documents.len(), rules.theta),
            rules,
            avoided: HashSet::default(),
            branches: vec![OnceLock::new(); rules.branching.map_or(0, |_| documents.len())],
            searched: Mutex::default(),
        }
    }

    pub fn are_symmetric(&self) -> bool {
        self.rules.branching.is_none() && self.rows.successors.is_symmetric()
    }

    /// At least the steps within `radius`. Each must still be [allowed](Self::allows), which costs more.
    pub fn leaving(&self, from: u32, radius: f32) -> Cow<'_, [Neighbour]> {
        let Some(b) = self.rules.branching else { return self.rows.within(from, radius) };
        Cow::Borrowed(self.branches[from as usize].get_or_init(|| {
            let mut members = self.tightest(from, b).concat();
            members.sort_unstable_by_key(|found| found.document);
            members.dedup();
            members
        }))
    }

    pub fn allows(&self, step @ [_, to]: [u32; 2]) -> bool {
        if self.avoided.contains(&to) {
            return false;
        }
        let is_settled = self.rules.clique == 2 || self.rules.branching.is_some();
        if is_settled {
            return true;
        }
        let searched = || self.searched.lock().unwrap_or_else(PoisonError::into_inner);
        let search = || {
            let has_clique = self.support(step).is_some();
            searched().insert(step, has_clique);
            has_clique
        };
        let known = searched().get(&step).copied();
        known.unwrap_or_else(|| self.has_greedy_clique(step) || search())
    }

    /// In a dense neighbourhood this succeeds at once, where a full search would measure every neighbour.
    fn has_greedy_clique(&self, [from, to]: [u32; 2]) -> bool {
        let mut members = vec![to];
        self.rows.of(from).iter().take(GREEDY).any(|&Neighbour { document, .. }| {
            let fits = !self.avoided.contains(&document)
                && members.iter().all(|&member| self.is_near(document, member));
            members.extend(fits.then_some(document));
            members.len() + 1 == self.rules.clique
        })
    }

    fn is_near(&self, one: u32, other: u32) -> bool {
        match self.are_symmetric() {
            true => self.rows.joins(one, other),
            false => one != other && self.documents.distance(one, other) <= self.rules.theta,
        }
    }

    fn nearest_first(&self, neighbours: impl Iterator<Item = Neighbour>) -> Vec<Neighbour> {
        let mut pool = Vec::from_iter(neighbours.filter(|found| !self.avoided.contains(&found.document)));
        pool.sort_by(|one, other| one.distance.total_cmp(&other.distance));
        pool
    }

    /// The best `b` cliques around `from`, each without it.
    fn tightest(&self, from: u32, b: usize) -> Vec<Vec<Neighbour>> {
        let (mut pool, size) =
            (self.nearest_first(self.rows.of(from).iter().copied()), self.rules.clique - 1);
        pool.truncate(
            (size..pool.len()).find(|&m| combinations(m, size).round() >= b as f64).unwrap_or(pool.len()),
        );
        let (mut cliques, is_near) =
            (Vec::new(), |one: Neighbour, other: Neighbour| self.is_near(one.document, other.document));
        _ = for_each_clique(&pool, size, &is_near, &mut |clique| {
            cliques.push(clique.to_vec());
            ControlFlow::<()>::Continue(())
        });
        cliques.sort_by_cached_key(|clique| clique.iter().map(|found| found.distance).sum::<f32>().to_bits());
        cliques.truncate(b);
        cliques
    }

    /// The other documents of a clique that holds the step.
    pub fn support(&self, [from, to]: [u32; 2]) -> Option<Vec<u32>> {
        let others = |clique: &[Neighbour]| {
            Vec::from_iter(clique.iter().map(|found| found.document).filter(|&document| document != to))
        };
        match self.rules.branching {
            _ if self.rules.clique == 2 => Some(Vec::new()),
            Some(b) => self
                .tightest(from, b)
                .iter()
                .map(|clique| others(clique))
                .find(|rest| rest.len() + 2 == self.rules.clique),
            None => {
                let pool = self.nearest_first(
                    self.rows.of(from).iter().copied().filter(|found| self.is_near(to, found.document)),
                );
                let is_near = |one: Neighbour, other: Neighbour| self.is_near(one.document, other.document);
                for_each_clique(&pool, self.rules.clique - 2, &is_near, &mut |clique| {
                    ControlFlow::Break(others(clique))
                })
                .break_value()
            }
        }
    }
}
