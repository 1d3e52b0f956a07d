//! The papers that a question needs, and their instances.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use lbd_corpus::Paper;
use lbd_corpus::text::{fold, sentences};
use lbd_gen::ideas::{Brief, Direction, Instance, Problem, Proposals, gist, is_answer, names};
use lbd_ie::{Wording, name_key, specificity};
use lbd_kg::PaperSet;
use lbd_retrieve::Query;
use rayon::prelude::*;

use super::seed::Seed;
use super::{IdeasParams, READ_WORDS};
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
/// A word in fewer papers is mostly a name that a paper gave its own system, and a gene or a chemical is mostly a slip of the
/// tagger. A large corpus needs one more.
const ESTABLISHED: u64 = 3;
const LARGE: usize = 20_000;
/// Such names serve only until there are this many concepts.
const LEAST_CONCEPTS: usize = 20;
/// So many concepts are kept for each idea that is wanted.
const SEARCHED_PER_IDEA: usize = 12;
/// A paper's third best concept is seldom its point.
const OF_ONE_PAPER: usize = 2;
/// These types say where a study was done, and not what it tried.
const SETTINGS: [&str; 2] = ["species", "cell-line"];

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Rare,
    Established,
    Common,
    Subject,
}

pub(super) struct Pool {
    pub instances: Vec<Instance>,
    pub read: usize,
    /// Those that the context is from.
    pub own: PaperSet,
    /// The ids of those that name the seed.
    on_seed: BTreeSet<String>,
}

fn is_source_of(paper: &Paper, context: &str) -> bool {
    let (own, all) = (fold(&format!("{} {}", paper.title, paper.abstract_text)), sentences(context));
    let copied: usize =
        all.filter(|bytes| own.contains(&fold(&context[bytes.clone()]))).map(|bytes| bytes.len()).sum();
    copied >= LEAST_OWN_BYTES && 2 * copied > context.len()
}

impl Literature {
    /// The `count` papers that rank best for `query`, among those that pass and may serve as evidence.
    pub(super) fn best_papers(
        &self,
        query: &Query,
        count: usize,
        passes: impl Fn(u32) -> bool,
    ) -> Result<Vec<u32>> {
        let (places, index) = (self.places_to_index()?, self.keywords()?);
        let mut depth = count.saturating_mul(2);
        loop {
            let found = index.search(query, depth)?;
            let fit = found
                .hits
                .iter()
                .filter(|hit| passes(hit.paper) && self.is_trusted(places[hit.paper as usize]));
            let fit = Vec::from_iter(fit.take(count).map(|hit| hit.paper));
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
        // Even its broad words count: without "entities" and "training", a context may keep only its turns of phrase.
        let words = Vec::from_iter(context.split_whitespace().take(READ_WORDS)).join(" ");
        let words = Vec::from_iter((!words.is_empty()).then_some(Query::Words(words)));
        let query = Query::Plain([&[Query::Words(seed.name.clone())], &words[..]].concat());
        let on_seed = self.best_papers(&query, size / ON_SEED, |paper| seed.papers.contains(paper))?;
        // The seed's words would bring its own field under other names, where the aim is the same trouble in other fields.
        let query = if words.is_empty() { query } else { Query::Plain(words) };
        let others = self.best_papers(&query, size - on_seed.len(), |paper| !seed.papers.contains(paper))?;
        let numbers = on_seed.iter().chain(&others).chain(cited).copied();
        let numbers = Vec::from_iter(BTreeSet::from_iter(numbers));
        let found = self.tagged(&numbers, extractors, |_, paper, found| {
            Ok(if is_source_of(paper, context) {
                Err(paper.id.clone())
            } else {
                Ok(Instance::of(paper, found, Vec::new()))
            })
        })?;
        let mut pool = Pool {
            instances: Vec::new(),
            read: numbers.len(),
            own: PaperSet::new(),
            on_seed: BTreeSet::new(),
        };
        for (number, found) in numbers.into_iter().zip(found) {
            match found {
                Ok(instances) => {
                    let on_seed = instances.first().filter(|_| seed.papers.contains(number));
                    pool.on_seed.extend(on_seed.map(|it| it.source.work.id.clone()));
                    pool.instances.extend(instances);
                }
                Err(id) => notes.extend(pool.own.insert(number).then_some(Note::OwnPaper(id))),
            }
        }
        Ok(pool)
    }

    fn standing(&self, phrase: &str) -> Result<Standing> {
        let (papers, all) = (self.keywords()?.papers_with(phrase)?.len(), self.places_to_index()?.len());
        Ok(match papers {
            _ if papers > COMMON.1 && papers as f32 > SUBJECT * all as f32 => Standing::Subject,
            _ if papers > COMMON.1 && papers as f32 > COMMON.0 * all as f32 => Standing::Common,
            _ if papers < ESTABLISHED + u64::from(all > LARGE) => Standing::Rare,
            _ => Standing::Established,
        })
    }
}

impl Pool {
    /// Whether the paper of `instance` worked on the seed, so that its concept has been tried there.
    pub fn is_on(&self, seed: &Seed, instance: &Instance) -> bool {
        let Instance { source, sentence, .. } = instance;
        self.on_seed.contains(&source.work.id)
            || seed.is_in(&instance.seed)
            || [&source.work.title, sentence].iter().any(|text| names(text, &seed.name))
            || (instance.direction != Direction::Linked
                && seed.keyword.as_ref().is_some_and(|word| names(&source.work.title, word)))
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

    /// Puts first the instances that are worth comparing with the problem, and tells how many they are: the best by `proposals`,
    /// one for each concept, and enough for so many `ideas`.
    pub fn sift(
        &mut self,
        literature: &Literature,
        (seed, brief): (&Seed, &Brief<'_>),
        proposals: &Proposals,
        ideas: usize,
    ) -> Result<usize> {
        let fit = self.fit(literature, seed, &brief.problem)?;
        let scores =
            proposals.scores(brief, &Vec::from_iter(fit.iter().map(|&(at, _)| &self.instances[at])))?;
        let mut rated = Vec::from_iter(fit.into_iter().zip(scores));
        rated.sort_by(|(one, own), (other, score)| one.1.cmp(&other.1).then(score.total_cmp(own)));
        let most = ideas.max(IdeasParams::TOP).saturating_mul(SEARCHED_PER_IDEA).min(Proposals::CONSIDERED);
        let (mut places, mut seen, mut on_seed) = (HashMap::default(), foldhash::HashSet::default(), 0);
        let mut lent = HashMap::<&str, usize>::default();
        let concepts = &literature.links()?.concepts;
        // The corpus knows which names are abbreviations of others.
        let key = |name: &str| name_key(concepts.find(name).map_or(name, |concept| concepts.name(concept)));
        for ((at, is_coined), _) in rated {
            let instance = &self.instances[at];
            let (is_known, lent) =
                (self.is_on(seed, instance), lent.entry(&instance.source.work.id).or_default());
            if places.len() < if is_coined { LEAST_CONCEPTS } else { most }
                && *lent < OF_ONE_PAPER
                && (!is_known || on_seed < most / SEARCHED_ON_SEED)
                && seen.insert(key(gist(&instance.concept)))
            {
                (on_seed, *lent) = (on_seed + usize::from(is_known), *lent + 1);
                places.insert(at, places.len());
            }
        }
        let mut numbered = Vec::from_iter(std::mem::take(&mut self.instances).into_iter().enumerate());
        numbered.sort_by_key(|(at, _)| places.get(at).copied().unwrap_or(usize::MAX));
        self.instances = numbered.into_iter().map(|(_, instance)| instance).collect();
        Ok(places.len())
    }

    /// The instances whose concepts could be ideas, and whether each is a coined name.
    fn fit(&self, literature: &Literature, seed: &Seed, problem: &Problem<'_>) -> Result<Vec<(usize, bool)>> {
        let gists = Vec::from_iter(self.instances.iter().map(|it| gist(&it.concept)));
        let standings =
            BTreeSet::from_iter(&gists).into_par_iter().map(|&name| Ok((name, literature.standing(name)?)));
        let standings = standings.collect::<Result<BTreeMap<_, _>>>()?;
        let subjects = standings
            .iter()
            .filter(|(name, standing)| **standing == Standing::Subject && specificity(name) >= 1.0);
        let (subjects, key) =
            (Vec::from_iter(subjects.map(|(name, _)| Wording::of(name))), name_key(&seed.name));
        let own = self.instances.iter().filter(|it| name_key(&it.concept) == key);
        let is_drug = own.map(|it| if it.kind == "chemical" { 1 } else { -1 }).sum::<isize>() > 0;
        // Except for a drug, a disease near the context is mostly the problem in other words.
        let is_testable = |kind: &str| !SETTINGS.contains(&kind) && (kind != "disease" || is_drug);
        let is_fit = |&at: &usize| {
            let (it, standing) = (&self.instances[at], standings[&gists[at]]);
            let wording = Wording::of(&it.concept);
            matches!(standing, Standing::Rare | Standing::Established)
                && it.could_answer(problem)
                && (problem.kind.is_some() || is_testable(&it.kind))
                && is_answer(&it.concept, &seed.name)
                && !seed.is_in(&it.concept)
                && !subjects.iter().any(|subject| wording.contains(subject))
        };
        // Several words can describe a new method, as "linear noise model" does.
        let is_coined = |at: usize| {
            standings[&gists[at]] == Standing::Rare
                && (problem.direction == Direction::Linked || !gists[at].contains(' '))
        };
        Ok((0..gists.len()).filter(is_fit).map(|at| (at, is_coined(at))).collect())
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
