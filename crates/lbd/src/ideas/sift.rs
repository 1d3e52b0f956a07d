//! Which of a pool's instances could be ideas.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use lbd_gen::ideas::{Brief, Direction, Problem, Proposals, gist, is_answer};
use lbd_ie::{Wording, name_key, specificity};
use rayon::prelude::*;

use super::IdeasParams;
use super::pool::Pool;
use super::seed::Seed;
use crate::{Literature, Note, Result};

/// Of the instances that are compared with the problem, one in this many may be on the seed.
const SEARCHED_ON_SEED: usize = 5;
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

impl Literature {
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
