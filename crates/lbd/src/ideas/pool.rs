//! The papers that a question needs, and their instances.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use lbd_corpus::Paper;
use lbd_corpus::text::{fold, sentences};
use lbd_gen::ideas::{Direction, DualEncoder, Instance, Library, Problem, Proposals, gist, is_answer};
use lbd_ie::{Wording, name_key, specificity};
use lbd_kg::PaperSet;
use lbd_retrieve::Query;
use rayon::prelude::*;

use super::seed::Seed;
use crate::map::near_words;
use crate::{Extractors, Literature, Note, Result};

/// Of the papers that are read, one in this many is on the seed. The rest are near the context and do not name the seed.
const ON_SEED: usize = 3;
/// Of the instances that are compared with the problem, one in this many may be on the seed.
const SEARCHED_ON_SEED: usize = 5;
/// A shorter context could be in a paper by chance.
const LEAST_OWN_BYTES: usize = 60;
/// A concept is too common to be an idea if over this share of the papers name it, and over this many.
const COMMON: (f32, u64) = (0.02, 40);
/// A concept in over this share of the papers is the field's own subject, and any name that holds it is common too.
const SUBJECT: f32 = 0.1;
/// A name in fewer papers is mostly one that a paper coined, or a slip of the tagger. A large corpus needs one more.
const ESTABLISHED: u64 = 3;
const LARGE: usize = 20_000;
/// Coined names serve only until there are this many concepts.
const LEAST_CONCEPTS: usize = 30;
/// These types say where a study was done, and not what it tried.
const SETTINGS: [&str; 2] = ["species", "cell-line"];
/// What the nearest paper adds to the cosine of a concept, when the instances are sifted.
const NEARNESS: f32 = 0.25;

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Coined,
    Established,
    Common,
    Subject,
}

pub(super) struct Pool {
    pub instances: Vec<Instance>,
    /// Of the paper of each, from 0 to 1.
    nearness: Vec<f32>,
    pub read: usize,
    /// Those that the context is from.
    pub own: PaperSet,
    /// The ids of those that name the seed.
    on_seed: BTreeSet<String>,
}

fn is_source_of(paper: &Paper, context: &str) -> bool {
    let own = fold(&paper.abstract_text);
    context.len() >= LEAST_OWN_BYTES && sentences(context).all(|bytes| own.contains(&fold(&context[bytes])))
}

impl Literature {
    /// The `count` papers that rank best for `query`, among those that pass and may serve as evidence.
    pub(super) fn best_papers(
        &self,
        query: &Query,
        count: usize,
        passes: impl Fn(u32) -> bool,
    ) -> Result<Vec<(u32, f32)>> {
        let (places, index) = (self.places_to_index()?, self.keywords()?);
        let mut depth = count.saturating_mul(2);
        loop {
            let found = index.search(query, depth)?;
            let fit = found
                .hits
                .iter()
                .filter(|hit| passes(hit.paper) && self.is_trusted(places[hit.paper as usize]));
            let fit = Vec::from_iter(fit.take(count).map(|hit| (hit.paper, hit.score)));
            if fit.len() == count || depth >= found.total {
                return Ok(fit);
            }
            depth = found.total;
        }
    }

    pub(super) fn pool(
        &self,
        (seed, context): (&Seed, &str),
        cited: &[u32],
        size: usize,
        extractors: &Extractors,
        notes: &mut Vec<Note>,
    ) -> Result<Pool> {
        let words = near_words(context);
        let query = Query::Plain([&[Query::Words(seed.name.clone())], &words[..]].concat());
        let on_seed = self.best_papers(&query, size / ON_SEED, |paper| seed.papers.contains(paper))?;
        // The seed's words would bring its own field under other names, where the aim is the same trouble in other fields.
        let query = if words.is_empty() { query } else { Query::Plain(words) };
        let others = self.best_papers(&query, size - on_seed.len(), |paper| !seed.papers.contains(paper))?;
        let mut nearness = BTreeMap::new();
        for hits in [on_seed, others] {
            nearness
                .extend(hits.iter().map(|&(paper, score)| (paper, score / hits[0].1.max(f32::MIN_POSITIVE))));
        }
        nearness.extend(cited.iter().map(|&paper| (paper, 1.0)));
        let numbers = Vec::from_iter(nearness.keys().copied());
        let found = self.tagged(&numbers, extractors, |_, paper, found| {
            Ok(if is_source_of(paper, context) {
                Err(paper.id.clone())
            } else {
                Ok(Instance::of(paper, found, Vec::new()))
            })
        })?;
        let mut pool = Pool {
            instances: Vec::new(),
            nearness: Vec::new(),
            read: numbers.len(),
            own: PaperSet::new(),
            on_seed: BTreeSet::new(),
        };
        for ((number, nearness), found) in nearness.into_iter().zip(found) {
            match found {
                Ok(instances) => {
                    let on_seed = instances.first().filter(|_| seed.papers.contains(number));
                    pool.on_seed.extend(on_seed.map(|it| it.source.work.id.clone()));
                    pool.instances.extend(instances);
                }
                Err(id) => notes.extend(pool.own.insert(number).then_some(Note::OwnPaper(id))),
            }
            pool.nearness.resize(pool.instances.len(), nearness);
        }
        Ok(pool)
    }

    fn standing(&self, phrase: &str) -> Result<Standing> {
        let (papers, all) = (self.keywords()?.papers_with(phrase)?.len(), self.places_to_index()?.len());
        Ok(match papers {
            _ if papers > COMMON.1 && papers as f32 > SUBJECT * all as f32 => Standing::Subject,
            _ if papers > COMMON.1 && papers as f32 > COMMON.0 * all as f32 => Standing::Common,
            _ if papers >= ESTABLISHED + u64::from(all > LARGE) => Standing::Established,
            _ => Standing::Coined,
        })
    }
}

impl Pool {
    /// Whether the paper of `instance` worked on the seed, so that its concept has been tried there.
    pub fn is_on(&self, seed: &Seed, instance: &Instance) -> bool {
        self.on_seed.contains(&instance.source.work.id) || seed.is_in(&instance.seed)
    }

    /// The direction that was asked for, or else the seed's usual one. Where the relations have none, it is a link.
    pub fn direction(&self, seed: &Seed, asked: Option<Direction>, notes: &mut Vec<Note>) -> Direction {
        let count = |direction, is_counted: &dyn Fn(&Instance) -> bool| {
            self.instances.iter().filter(|it| it.direction == direction && is_counted(it)).count()
        };
        if 2 * count(Direction::Linked, &|_| true) > self.instances.len() {
            notes.extend(asked.filter(|&asked| asked != Direction::Linked).map(|_| Note::Undirected));
            return Direction::Linked;
        }
        let own = Wording::of(&seed.name);
        let [forward, backward] = [Direction::Forward, Direction::Backward]
            .map(|direction| count(direction, &|it| Wording::of(&it.seed).equals(&own)));
        asked.unwrap_or(if forward > backward { Direction::Forward } else { Direction::Backward })
    }

    /// Puts first the instances that are worth comparing with the problem, and tells how many they are: the likeliest by the
    /// ranker and by their papers, one for each concept.
    pub fn sift(
        &mut self,
        literature: &Literature,
        (seed, problem): (&Seed, Problem<'_>),
        ranker: &DualEncoder,
    ) -> Result<usize> {
        let fit = self.fit(literature, seed, &problem)?;
        let (mut places, mut seen, mut on_seed) = (HashMap::default(), foldhash::HashSet::default(), 0);
        for (wanted, most) in
            [(Standing::Established, Proposals::CONSIDERED), (Standing::Coined, LEAST_CONCEPTS)]
        {
            let own =
                Vec::from_iter(fit.iter().filter(|it| it.1 == wanted && places.len() < most).map(|it| it.0));
            for at in self.ranked(own, problem, ranker)? {
                let is_known = self.is_on(seed, &self.instances[at]);
                if places.len() < most
                    && (!is_known || on_seed < Proposals::CONSIDERED / SEARCHED_ON_SEED)
                    && seen.insert(name_key(gist(&self.instances[at].concept)))
                {
                    on_seed += usize::from(is_known);
                    places.insert(at, places.len());
                }
            }
        }
        let mut numbered = Vec::from_iter(std::mem::take(&mut self.instances).into_iter().enumerate());
        numbered.sort_by_key(|(at, _)| places.get(at).copied().unwrap_or(usize::MAX));
        self.instances = numbered.into_iter().map(|(_, instance)| instance).collect();
        Ok(places.len())
    }

    /// The instances whose concepts could be ideas, each with its standing.
    fn fit(
        &self,
        literature: &Literature,
        seed: &Seed,
        problem: &Problem<'_>,
    ) -> Result<Vec<(usize, Standing)>> {
        let gists = Vec::from_iter(self.instances.iter().map(|it| gist(&it.concept)));
        let standings =
            BTreeSet::from_iter(&gists).into_par_iter().map(|&name| Ok((name, literature.standing(name)?)));
        let standings = standings.collect::<Result<BTreeMap<_, _>>>()?;
        let mut all = Vec::from_iter(gists.iter().map(|name| standings[name]).enumerate());
        let subjects = standings
            .iter()
            .filter(|(name, standing)| **standing == Standing::Subject && specificity(name) >= 1.0);
        let (subjects, key) =
            (Vec::from_iter(subjects.map(|(name, _)| Wording::of(name))), name_key(&seed.name));
        let is_drug = self.instances.iter().any(|it| it.kind == "chemical" && name_key(&it.concept) == key);
        // Except for a drug, a disease near the context is mostly the problem in other words.
        let is_testable = |kind: &str| !SETTINGS.contains(&kind) && (kind != "disease" || is_drug);
        all.retain(|&(at, _)| {
            let it = &self.instances[at];
            let wording = Wording::of(&it.concept);
            it.could_answer(problem)
                && (problem.kind.is_some() || is_testable(&it.kind))
                && is_answer(&it.concept, &seed.name)
                && !seed.is_in(&it.concept)
                && !subjects.iter().any(|subject| wording.contains(subject))
        });
        Ok(all)
    }

    fn ranked(
        &self,
        instances: Vec<usize>,
        problem: Problem<'_>,
        ranker: &DualEncoder,
    ) -> Result<Vec<usize>> {
        let concepts = Vec::from_iter(instances.iter().map(|&at| &*self.instances[at].concept));
        let scores = ranker.scores(&Library::new([], &*ranker.embedder).brief(problem), &concepts)?;
        let mut rated = Vec::from_iter(instances.into_iter().zip(scores));
        rated.iter_mut().for_each(|(at, score)| *score += NEARNESS * self.nearness[*at]);
        rated.sort_by(|one, other| other.1.total_cmp(&one.1));
        Ok(rated.into_iter().map(|(at, _)| at).collect())
    }

    /// Why no instance is worth comparing.
    pub fn lack(&self, problem: &Problem<'_>) -> Note {
        let kinds =
            self.instances.iter().filter(|it| it.direction == problem.direction).map(|it| it.kind.clone());
        let kinds = BTreeSet::from_iter(kinds);
        let is_to_blame = problem.kind.is_some_and(|kind| !kinds.contains(kind));
        Note::NoPrecedents { papers: self.read, kinds: kinds.into_iter().filter(|_| is_to_blame).collect() }
    }
}
