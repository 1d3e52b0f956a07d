//! Which pairs were first linked after some time, and which never were.

use std::collections::BTreeMap;

use fastrand::Rng;
use foldhash::HashSet;

use crate::PaperSet;

/// How often to draw for each pair that is wanted, before there are taken to be no more.
const DRAWS: usize = 300;

/// The papers of some numbered items, before a cut and after it. Two items are linked if a paper holds both.
#[derive(Clone, Debug)]
pub struct History {
    past: Vec<PaperSet>,
    future: Vec<PaperSet>,
    /// Of the items that have enough earlier papers.
    future_rows: Vec<Vec<u32>>,
    eligible: Vec<u32>,
}

/// Pairs on which to fit or to judge a scorer.
#[derive(Clone, Debug, Default)]
pub struct Trial {
    /// Pairs that were first linked after the cut.
    pub linked: Vec<[u32; 2]>,
    /// As many that never were, at random.
    pub random: Vec<[u32; 2]>,
    /// For each linked pair, one that never was, whose items have as many earlier papers to within half an octave.
    pub matched: Vec<Option<[u32; 2]>>,
}

impl History {
    /// Each row holds the items of one paper. Only items in `least_papers` earlier papers are drawn.
    pub fn new(past_rows: &[Vec<u32>], mut future_rows: Vec<Vec<u32>>, least_papers: u64) -> Self {
        let items = past_rows.iter().chain(&future_rows).flatten().max().map_or(0, |&last| last as usize + 1);
        let [past, future] = [past_rows, &future_rows].map(|rows| {
            let mut sets = vec![PaperSet::new(); items];
            (0..).zip(rows).for_each(|(paper, row)| {
                row.iter().for_each(|&item| _ = sets[item as usize].try_push(paper))
            });
            sets
        });
        let is_eligible = |item: &u32| past[*item as usize].len() >= least_papers.max(1);
        for row in &mut future_rows {
            row.retain(is_eligible);
            row.sort_unstable();
            row.dedup();
        }
        Self { eligible: (0..items as u32).filter(is_eligible).collect(), past, future, future_rows }
    }

    /// The items that have enough earlier papers, in order.
    pub fn eligible(&self) -> &[u32] {
        &self.eligible
    }

    /// How many papers hold both before the cut, and after it.
    pub fn links(&self, [a, c]: [u32; 2]) -> [u64; 2] {
        [&self.past, &self.future].map(|sets| {
            sets.get(a as usize).zip(sets.get(c as usize)).map_or(0, |(a, c)| a.intersection_len(c))
        })
    }

    /// Up to `wanted` pairs that were first linked after the cut, each as likely as any other.
    pub fn new_links(&self, wanted: usize, seed: u64) -> Vec<[u32; 2]> {
        let mut total = 0;
        let mut add = |row: &Vec<u32>| {
            total += (row.len() as u64).pow(2);
            total
        };
        let (ends, mut random, mut seen) =
            (Vec::from_iter(self.future_rows.iter().map(&mut add)), Rng::with_seed(seed), HashSet::default());
        let draw = |_| {
            let drawn = random.u64(..total);
            let row = &self.future_rows[ends.partition_point(|&end| end <= drawn)];
            let pair = ordered([(); 2].map(|()| row[random.usize(..row.len())]));
            // A pair in n papers is drawn n times as often.
            matches!(self.links(pair), [0, papers] if random.u64(..papers) == 0 && seen.insert(pair))
                .then_some(pair)
        };
        (0..(total.min(wanted as u64) as usize).saturating_mul(DRAWS)).filter_map(draw).take(wanted).collect()
    }

    /// Draws the pairs that were never linked, to set against `linked`. Pairs of items that are not
    /// eligible, or that were linked before the cut, are dropped.
    pub fn trial(&self, mut linked: Vec<[u32; 2]>, seed: u64) -> Trial {
        linked.retain(|&pair| {
            pair.iter().all(|item| self.eligible.binary_search(item).is_ok()) && self.links(pair)[0] == 0
        });
        let bin = |item: u32| (2.0 * (self.past[item as usize].len() as f64).log2()) as u32;
        let mut bins = BTreeMap::<u32, Vec<u32>>::new();
        self.eligible.iter().for_each(|&item| bins.entry(bin(item)).or_default().push(item));
        let mut random = Rng::with_seed(!seed);
        let mut never_linked = |pools: [&Vec<u32>; 2]| {
            let draws = (0..DRAWS).map(|_| ordered(pools.map(|pool| pool[random.usize(..pool.len())])));
            draws.into_iter().find(|&pair| self.links(pair) == [0, 0])
        };
        Trial {
            random: linked.iter().filter_map(|_| never_linked([&self.eligible; 2])).collect(),
            matched: linked.iter().map(|pair| never_linked(pair.map(|item| &bins[&bin(item)]))).collect(),
            linked,
        }
    }
}

fn ordered([a, c]: [u32; 2]) -> [u32; 2] {
    [a.min(c), a.max(c)]
}
