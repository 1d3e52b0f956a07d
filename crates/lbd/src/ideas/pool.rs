//! The papers that a question needs, and their instances.

use std::collections::BTreeSet;

use lbd_corpus::Paper;
use lbd_corpus::text::{fold, sentences};
use lbd_gen::ideas::{Direction, Instance, names};
use lbd_ie::Wording;
use lbd_kg::PaperSet;
use lbd_retrieve::Query;

use super::READ_WORDS;
use super::seed::Seed;
use crate::{Extractors, Literature, Note, Result};

/// Of the papers that are read, one in this many is on the seed. The rest are near the context and do not name the seed.
const ON_SEED: usize = 3;
/// A shorter context could be in a paper by chance.
const LEAST_OWN_BYTES: usize = 60;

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
}
