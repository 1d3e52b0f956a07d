//! Which pairs were first linked after some time, and which never were.

use std::collections::BTreeMap;

use fastrand::Rng;
use foldhash::HashSet;
use lbd_core::Ragged;

/// How often to draw for each pair that is wanted, before there are taken to be no more.
const DRAWS: usize = 300;

/// The papers of some numbered items, before a cut and after it. Two items are linked if a paper holds both.
#[derive(Clone, Debug)]
pub struct History {
    past: Ragged<u32>,
    future: Ragged<u32>,
    /// Of the items that have enough earlier papers.
    future_rows: Ragged<u32>,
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
    pub fn new(past_rows: &Ragged<u32>, future_rows: &Ragged<u32>, least_papers: u64) -> Self {
        let items = past_rows
            .items()
            .iter()
            .chain(future_rows.items().iter())
            .max()
            .map_or(0, |&last| last as usize + 1);
        let [past, future] = [past_rows, future_rows].map(|rows| {
            let rows = Ragged::from_fn(rows.len(), |row| distinct(rows.get(row).to_vec()));
            Ragged::grouped(items, || {
                rows.iter()
                    .zip(0u32..)
                    .flat_map(|(row, paper)| row.iter().map(move |&item| (item as usize, paper)))
            })
        });
        let is_eligible = |item: &u32| past.get(*item as usize).len() as u64 >= least_papers.max(1);
        let future_rows = Ragged::from_fn(future_rows.len(), |row| {
            distinct(future_rows.get(row).iter().copied().filter(is_eligible).collect())
        });
        Self { eligible: (0..items as u32).filter(is_eligible).collect(), past, future, future_rows }
    }

    /// The items that have enough earlier papers, in order.
    pub fn eligible(&self) -> &[u32] {
        &self.eligible
    }

    /// How many papers hold both before the cut, and after it.
    pub fn links(&self, pair: [u32; 2]) -> [u64; 2] {
        [&self.past, &self.future].map(|papers| shared(papers, pair).count() as u64)
    }

    /// Up to `wanted` pairs that were first linked after the cut, each as likely as any other.
    pub fn new_links(&self, wanted: usize, seed: u64) -> Vec<[u32; 2]> {
        let mut total = 0;
        let mut add = |row: &[u32]| {
            total += (row.len() as u64).pow(2);
            total
        };
        let (ends, mut random, mut seen) =
            (Vec::from_iter(self.future_rows.iter().map(&mut add)), Rng::with_seed(seed), HashSet::default());
        let draw = |_| {
            let drawn = random.u64(..total);
            let row = self.future_rows.get(ends.partition_point(|&end| end <= drawn));
            let pair = ordered([(); 2].map(|()| row[random.usize(..row.len())]));
            let is_new = shared(&self.past, pair).next().is_none();
            // A pair in n papers is drawn n times as often.
            (is_new && random.u64(..shared(&self.future, pair).count() as u64) == 0 && seen.insert(pair))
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
        let bin = |item: u32| (2.0 * (self.past.get(item as usize).len() as f64).log2()) as u32;
        let mut bins = BTreeMap::<u32, Vec<u32>>::new();
        self.eligible.iter().for_each(|&item| bins.entry(bin(item)).or_default().push(item));
        let mut random = Rng::with_seed(!seed);
        let mut never_linked = |pools: [&Vec<u32>; 2]| {
            let draws = (0..DRAWS).map(|_| ordered(pools.map(|pool| pool[random.usize(..pool.len())])));
            draws
                .into_iter()
                .find(|&pair| shared(&self.past, pair).chain(shared(&self.future, pair)).next().is_none())
        };
        Trial {
            random: linked.iter().filter_map(|_| never_linked([&self.eligible; 2])).collect(),
            matched: linked.iter().map(|pair| never_linked(pair.map(|item| &bins[&bin(item)]))).collect(),
            linked,
        }
    }
}

fn distinct(mut items: Vec<u32>) -> Vec<u32> {
    items.sort_unstable();
    items.dedup();
    items
}

/// The papers that hold both items.
fn shared(papers: &Ragged<u32>, pair: [u32; 2]) -> impl Iterator<Item = &u32> {
    let mut lists =
        pair.map(|item| if (item as usize) < papers.len() { papers.get(item as usize) } else { &[] });
    lists.sort_by_key(|list| list.len());
    lists[0].iter().filter(move |paper| lists[1].binary_search(paper).is_ok())
}

fn ordered([a, c]: [u32; 2]) -> [u32; 2] {
    [a.min(c), a.max(c)]
}
