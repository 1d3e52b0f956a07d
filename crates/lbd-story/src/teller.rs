//! The whole pipeline: search, test, filter and rank.

use foldhash::HashSet;
use lbd_core::{Progress, Silent, Stage};
use lbd_eval::benjamini_hochberg;
use rayon::prelude::*;

use crate::region::{Region, Within};
use crate::search::Detour;
use crate::threshold::strictest;
use crate::{
    Chain, Dispersion, Error, InvertedIndex, Result, Rules, Search, Significance, Story, StoryFilter,
    StoryParams, Successors, Telling, Verdict,
};

/// A story of more documents is hard to follow.
const READABLE: usize = 5;
/// A threshold is workable once it gives one readable story for this many pairs, which leaves some to choose from.
const PAIRS_PER_READABLE: usize = 40;
/// How much the longest step weighs against the filters' merits.
const CLOSENESS: f32 = 2.0;
/// With few pairs, each is searched again, to make about this many searches in all.
const SEARCHES: usize = 600;
const SEARCHES_PER_PAIR: usize = 40;

/// With many pairs, the threshold is chosen on about this many.
const PILOT: usize = 150;

/// Finds stories between pairs of documents.
///
/// The paper searches once for each pair. Where there are few pairs we search again, around the step that a filter
/// broke or around the last story, so that a single pair has stories too.
#[derive(Clone)]
pub struct Storyteller<'a> {
    index: &'a InvertedIndex,
    successors: Option<&'a dyn Successors>,
    filters: Vec<&'a dyn StoryFilter>,
    avoided: &'a [u32],
    progress: &'a dyn Progress,
}

/// The searches at one threshold, which remember the neighbours that they work out.
struct Round<'a> {
    theta: f32,
    search: Search<'a>,
    significance: Significance<'a>,
}

struct Judged {
    chain: Chain,
    /// How many filters it passed.
    passed: usize,
    merit: f32,
}

impl<'a> Storyteller<'a> {
    /// With exact successors and no filter.
    pub fn new(index: &'a InvertedIndex) -> Self {
        Self { index, successors: None, filters: Vec::new(), avoided: &[], progress: &Silent }
    }

    /// Finds neighbours in another way.
    pub fn successors(self, successors: &'a dyn Successors) -> Self {
        Self { successors: Some(successors), ..self }
    }

    /// Adds a filter after the others.
    pub fn filter(mut self, filter: &'a dyn StoryFilter) -> Self {
        self.filters.push(filter);
        self
    }

    /// Keeps `documents` out of every story and clique.
    pub fn avoiding(self, documents: &'a [u32]) -> Self {
        Self { avoided: documents, ..self }
    }

    /// Reports to `progress`, which can also cancel.
    pub fn progress(self, progress: &'a dyn Progress) -> Self {
        Self { progress, ..self }
    }

    /// The best stories from the first of each pair to its second. With no filter they are ranked by cost, and
    /// otherwise by their merits and by how short their longest step is, with those of more than five documents last.
    pub fn tell(&self, pairs: &[[u32; 2]], params: &StoryParams) -> Result<Telling> {
        let is_unknown = |document: &&u32| **document as usize >= self.index.documents().len();
        if let Some(&document) = pairs.as_flattened().iter().find(is_unknown) {
            return Err(Error::UnknownDocument { document });
        }
        if self.successors.is_some() || self.index.documents().len() <= params.largest_searched {
            return self.tell_at_best(pairs, params);
        }
        let region = Region::around(self.index, pairs, params.region);
        let filters = Vec::from_iter(self.filters.iter().map(|&filter| Within(&region, filter)));
        let teller = Storyteller {
            index: &region.index,
            filters: filters.iter().map(|filter| filter as _).collect(),
            avoided: &Vec::from_iter(self.avoided.iter().filter_map(|&document| region.number(document))),
            ..*self
        };
        let pairs = pairs.iter().filter_map(|&[from, to]| Some([region.number(from)?, region.number(to)?]));
        let mut telling = teller.tell_at_best(&Vec::from_iter(pairs), params)?;
        for Story { chain: Chain { documents, support, .. }, .. } in &mut telling.stories {
            let all = documents.iter_mut().chain(support.iter_mut().flatten());
            all.for_each(|document| *document = region.members[*document as usize]);
        }
        Ok(telling)
    }

    fn tell_at_best(&self, pairs: &[[u32; 2]], params: &StoryParams) -> Result<Telling> {
        let searches = (SEARCHES / pairs.len().max(1)).clamp(1, SEARCHES_PER_PAIR);
        let wanted = |pairs: &[[u32; 2]]| pairs.len().div_ceil(PAIRS_PER_READABLE);
        let tell =
            |theta, pairs| self.tell_at(&self.round(theta, f64::INFINITY, params)?, pairs, searches, params);
        if let Some(theta) = params.theta {
            return Ok(tell(theta, pairs)?.1);
        }
        if searches > 1 {
            return strictest(wanted(pairs), |theta| tell(theta, pairs));
        }
        // With many pairs, a sample chooses the threshold. Chains that are too long to read would be most of the cost.
        let pilot = Vec::from_iter(pairs.iter().copied().step_by(pairs.len() / PILOT));
        let short = |theta: f32| self.round(theta, (READABLE - 1) as f64 * f64::from(theta), params);
        let mut last = None;
        let best =
            strictest(wanted(&pilot), |theta| self.tell_at(last.insert(short(theta)?), &pilot, 1, params))?;
        if !best.stories.is_empty() {
            let round = last.filter(|last| last.theta == best.theta).map_or_else(|| short(best.theta), Ok)?;
            return Ok(self.tell_at(&round, pairs, 1, params)?.1);
        }
        Ok(tell(strictest(1, |theta| tell(theta, &pilot))?.theta, pairs)?.1)
    }

    fn round(&self, theta: f32, ceiling: f64, params: &StoryParams) -> Result<Round<'_>> {
        let rules = Rules { theta, clique: params.clique, branching: params.branching };
        let search = Search::new(self.index.documents(), self.successors.unwrap_or(self.index), rules)?;
        Ok(Round {
            theta,
            search: search.avoiding(self.avoided.iter().copied()).below(ceiling),
            significance: Significance::new(self.index, rules, params.seed),
        })
    }

    /// With the number of readable stories that passed.
    fn tell_at(
        &self,
        &Round { theta, ref search, ref significance }: &Round<'_>,
        pairs: &[[u32; 2]],
        searches: usize,
        params: &StoryParams,
    ) -> Result<(usize, Telling)> {
        let documents = self.index.documents();
        let stage = Stage::begin(self.progress, &format!("Searching at θ {theta}"), pairs.len());
        let chains = |&pair: &[u32; 2]| {
            let chains = self.chains(search, pair, searches, params);
            let tested: Vec<_> = chains
                .into_iter()
                .map(|found| (significance.of_chain(&found.chain.documents), found))
                .collect();
            stage.advance(1)?;
            Ok(tested)
        };
        let found: Vec<Vec<_>> =
            pairs.par_iter().filter(|[from, to]| from != to).map(chains).collect::<Result<_>>()?;
        let (p_values, found): (Vec<f64>, Vec<Judged>) = found.into_iter().flatten().unzip();
        let (q_values, mut left) = (benjamini_hochberg(&p_values), Vec::from_iter(0..found.len()));
        let mut stages = vec![("search".to_owned(), left.len())];
        if let Some(level) = params.significance {
            // A q-value is never below its p-value.
            left.retain(|&at| q_values[at] <= level);
            stages.push(("significance".to_owned(), left.len()));
        }
        for (number, filter) in self.filters.iter().enumerate() {
            left.retain(|&at| found[at].passed > number);
            stages.push((filter.name().to_owned(), left.len()));
        }
        let is_long = |found: &Judged| found.chain.documents.len() > READABLE;
        let readable = left.iter().filter(|&&at| !is_long(&found[at])).count();
        left.sort_by(|&one, &other| {
            let [one, other] = [&found[one], &found[other]];
            let by_merit = is_long(one).cmp(&is_long(other)).then(other.merit.total_cmp(&one.merit));
            let by_cost = one.chain.cost.total_cmp(&other.chain.cost);
            if self.filters.is_empty() { by_cost } else { by_merit.then(by_cost) }
        });
        let mut is_distinct = distinct(pairs);
        let story = |at: usize| {
            let Chain { documents: path, .. } = &found[at].chain;
            Story {
                junctions: path.array_windows().map(|&[from, _]| significance.of_junction(from)).collect(),
                p_value: p_values[at],
                q_value: q_values[at],
                dispersion: Dispersion::of(documents, path, theta),
                chain: found[at].chain.clone(),
            }
        };
        let best = left.into_iter().filter(|&at| is_distinct(&found[at].chain.documents)).take(params.top);
        Ok((
            readable,
            Telling { theta, searched: documents.len(), stories: best.map(story).collect(), stages },
        ))
    }

    /// The chains of one pair, until enough have passed the filters.
    fn chains(
        &self,
        search: &Search<'_>,
        pair: [u32; 2],
        searches: usize,
        params: &StoryParams,
    ) -> Vec<Judged> {
        let (mut detour, mut found, mut stories) = (Detour::default(), Vec::new(), 0);
        while found.len() < searches && stories < params.top {
            let Some(chain) = search.chain_around(pair, &detour) else { break };
            let longest = chain.distances.iter().copied().fold(0.0, f32::max);
            let (mut passed, mut merit, path) = (0, CLOSENESS * (1.0 - longest).ln(), &chain.documents);
            let broken = self.filters.iter().find_map(|filter| match filter.judge(path) {
                Verdict::Passed { merit: more } => {
                    (passed, merit) = (passed + 1, merit + more);
                    None
                }
                Verdict::Broken { step } => Some(step.min(path.len() - 2)),
            });
            let [from, to] = [0, 1].map(|end| path[broken.unwrap_or((path.len() - 1) / 2) + end]);
            detour.steps.insert([from.min(to), from.max(to)]);
            if broken.is_none() {
                detour.documents.extend(&path[1..path.len() - 1]);
                stories += 1;
            }
            // A detour is longer still, and the next threshold will do better.
            let is_hopeless = params.theta.is_none() && path.len() > READABLE + 1;
            found.push(Judged { chain, passed, merit });
            if is_hopeless {
                break;
            }
        }
        found
    }
}

/// Accepts a story if under half of its documents are in those accepted before. An end that all pairs share does not count.
fn distinct(pairs: &[[u32; 2]]) -> impl FnMut(&[u32]) -> bool {
    let is_fixed = [0, 1].map(|end| pairs.iter().all(|pair| pair[end] == pairs[0][end]));
    let mut seen = HashSet::<u32>::default();
    move |story| {
        let free = &story[usize::from(is_fixed[0])..story.len() - usize::from(is_fixed[1])];
        let is_new = 2 * free.iter().filter(|&document| seen.contains(document)).count() < free.len().max(1);
        seen.extend(if is_new { free } else { &[] });
        is_new
    }
}
