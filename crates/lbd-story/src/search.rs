//! The cheapest chain between two documents.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::{HashMap, HashSet};

use crate::documents::Probe;
use crate::steps::Steps;
use crate::{Documents, Error, Neighbour, Result, Successors};

const REMEMBERED_DISTANCES: usize = 8 << 20;

/// What each step of a chain must satisfy.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// θ, the greatest distance within a clique.
    pub theta: f32,
    /// k, the size of the clique that holds each step. With 2 it is a plain edge.
    pub clique: usize,
    /// b, how many cliques around a document are followed. They are the tightest among its m nearest neighbours,
    /// for the least m with C(m, k − 1) ≥ b. With `None`, all are.
    pub branching: Option<usize>,
}

/// A chain of cliques.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Chain {
    /// From the start to the end.
    pub documents: Vec<u32>,
    /// The length of each step.
    pub distances: Vec<f32>,
    /// For each step, the other documents of its clique.
    pub support: Vec<Vec<u32>>,
    /// The sum of the distances.
    pub cost: f64,
}

/// What one search must go around.
#[derive(Default)]
pub(crate) struct Detour {
    pub documents: HashSet<u32>,
    /// Each with the lesser number first.
    pub steps: HashSet<[u32; 2]>,
}

/// A* under the Soergel distance, which is also its heuristic. It works out the neighbours of only those documents
/// that it expands, and remembers them for later chains.
///
/// Nearly every document is at distance 1 from the goal, so the heuristic prunes little. Where steps are symmetric we
/// therefore depart from the paper and search from both ends (Pijls and Post 2009), which gives the same cost.
pub struct Search<'a> {
    documents: &'a Documents,
    steps: Steps<'a>,
    ceiling: f64,
    goals: Mutex<HashMap<u32, Arc<Goal<'a>>>>,
}

/// An end of chains. Many pairs share one, so it remembers how far each document is.
struct Goal<'a> {
    probe: Probe<'a>,
    /// The complement of each distance's bits, so that 0 means unknown.
    distances: Vec<AtomicU32>,
}

impl Goal<'_> {
    #[inline]
    fn distance(&self, document: u32) -> f32 {
        let known = &self.distances[document as usize];
        if known.load(Relaxed) == 0 {
            known.store(!self.probe.distance(document).to_bits(), Relaxed);
        }
        f32::from_bits(!known.load(Relaxed))
    }
}

/// The search from one end.
struct Side<'a> {
    goal: Arc<Goal<'a>>,
    /// The cost of the best way to each document, and the document before it.
    reached: HashMap<u32, (f64, u32)>,
    /// The bits of an estimated whole cost, which sort as it does; the document; and the steps to it.
    open: BinaryHeap<Reverse<(u64, u32, usize)>>,
    /// How many of those lie at each number of steps.
    widths: Vec<usize>,
}

impl Side<'_> {
    fn reach(&mut self, document: u32, cost: f64, before: u32, steps: usize) {
        self.reached.insert(document, (cost, before));
        self.open.push(Reverse((
            (cost + f64::from(self.goal.distance(document))).to_bits(),
            document,
            steps,
        )));
        self.widths.resize(self.widths.len().max(steps + 1), 0);
        self.widths[steps] += 1;
    }

    fn take_best(&mut self) -> Option<(u32, usize)> {
        let Reverse((_, document, steps)) = self.open.pop()?;
        self.widths[steps] -= 1;
        Some((document, steps))
    }

    /// How many documents this side must expand to get one step further.
    fn width(&self) -> usize {
        self.open.peek().map_or(0, |Reverse((.., steps))| self.widths[*steps])
    }

    fn cost(&self, document: u32) -> f64 {
        self.reached.get(&document).map_or(f64::INFINITY, |(cost, _)| *cost)
    }

    fn least_estimate(&self) -> f64 {
        self.open.peek().map_or(f64::INFINITY, |Reverse((bits, ..))| f64::from_bits(*bits))
    }

    fn way_back(&self, from: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(from), |at| Some(self.reached[at].1).filter(|before| before != at))
    }
}

impl<'a> Search<'a> {
    /// Prepares to search `documents`.
    pub fn new(documents: &'a Documents, successors: &'a dyn Successors, rules: Rules) -> Result<Self> {
        let checks = [
            (rules.theta > 0.0 && rules.theta < 1.0, "theta", "above 0 and below 1"),
            ((2..=12).contains(&rules.clique), "clique", "from 2 to 12"),
            (rules.branching.is_none_or(|b| (1..=10_000).contains(&b)), "branching", "from 1 to 10,000"),
        ];
        if let Some((_, name, range)) = checks.into_iter().find(|(is_sound, ..)| !is_sound) {
            return Err(Error::Parameter { name, range });
        }
        Ok(Self {
            documents,
            steps: Steps::new(documents, successors, rules),
            ceiling: f64::INFINITY,
            goals: Mutex::default(),
        })
    }

    /// Keeps `documents` out of every clique.
    pub fn avoiding(mut self, documents: impl IntoIterator<Item = u32>) -> Self {
        self.steps.avoided.extend(documents);
        self
    }

    /// Finds only chains that cost less than `ceiling`, and so gives up sooner.
    pub fn below(self, ceiling: f64) -> Self {
        Self { ceiling, ..self }
    }

    /// The cheapest chain, if there is one.
    pub fn chain(&self, from: u32, to: u32) -> Option<Chain> {
        self.chain_around([from, to], &Detour::default())
    }

    pub(crate) fn chain_around(&self, ends: [u32; 2], detour: &Detour) -> Option<Chain> {
        if ends.iter().any(|end| self.steps.avoided.contains(end)) {
            return None;
        }
        let documents = self.cheapest(ends, detour)?;
        let steps = || documents.array_windows().copied();
        let distances = Vec::from_iter(steps().map(|[from, to]| self.documents.distance(from, to)));
        Some(Chain {
            support: steps().map(|step| self.steps.support(step)).collect::<Option<_>>()?,
            cost: distances.iter().copied().map(f64::from).sum(),
            distances,
            documents,
        })
    }

    fn goal(&self, document: u32) -> Arc<Goal<'a>> {
        let mut goals = self.goals.lock().unwrap_or_else(PoisonError::into_inner);
        if goals.len() * self.documents.len() > REMEMBERED_DISTANCES {
            goals.clear();
        }
        let distances = || (0..self.documents.len()).map(|_| AtomicU32::new(0)).collect();
        let new = || Arc::new(Goal { probe: self.documents.probe(document), distances: distances() });
        Arc::clone(goals.entry(document).or_insert_with(new))
    }

    fn cheapest(&self, ends: [u32; 2], detour: &Detour) -> Option<Vec<u32>> {
        let mut sides = [0, 1].map(|side| {
            let goal = self.goal(ends[1 - side]);
            let mut started =
                Side { goal, reached: HashMap::default(), open: BinaryHeap::new(), widths: Vec::new() };
            started.reach(ends[side], 0.0, ends[side], 0);
            started
        });
        let is_two_sided = self.steps.are_symmetric();
        let (mut best, mut meeting, mut closed) =
            (sides[1].cost(ends[0]).min(self.ceiling), ends[0], HashSet::default());
        while sides.iter().all(|side| side.least_estimate() < best) {
            let [one, other] = &mut sides;
            let (side, far) =
                if is_two_sided && other.width() < one.width() { (other, one) } else { (one, other) };
            let (from, steps) = side.take_best()?;
            let cost = side.cost(from);
            if !closed.insert(from)
                || cost + far.least_estimate() - f64::from(far.goal.distance(from)) >= best
            {
                continue;
            }
            // No heuristic is above 1, so a longer step cannot be on a better chain.
            let radius = best - cost - (far.least_estimate() - 1.0);
            for &Neighbour { document: to, distance } in self.steps.leaving(from, radius as f32).iter() {
                let cost = cost + f64::from(distance);
                if cost < side.cost(to) && !closed.contains(&to) && self.is_allowed([from, to], detour) {
                    side.reach(to, cost, from, steps + 1);
                    if cost + far.cost(to) < best {
                        (best, meeting) = (cost + far.cost(to), to);
                    }
                }
            }
        }
        (best < self.ceiling).then(|| {
            let mut documents = Vec::from_iter(sides[0].way_back(meeting));
            documents.reverse();
            documents.extend(sides[1].way_back(meeting).skip(1));
            documents
        })
    }

    fn is_allowed(&self, [from, to]: [u32; 2], detour: &Detour) -> bool {
        !detour.documents.contains(&to)
            && !detour.steps.contains(&[from.min(to), from.max(to)])
            && self.steps.allows([from, to])
    }
}
