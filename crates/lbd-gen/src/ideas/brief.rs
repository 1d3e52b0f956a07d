//! What a library offers one problem.

use lbd_core::{Silent, TextRole, checksum};
use lbd_retrieve::{Horizon, Origin};
use serde::{Deserialize, Serialize};

use super::library::asked;
use super::vectors::embed;
use super::{Instance, Library, Problem, Work};
use crate::Result;

/// The paper takes 20 semantic neighbours and 5 cited titles. It sets no limit on graph neighbours, but its input has one.
const SEMANTIC: usize = 20;
const GRAPH: usize = 20;
const CITATIONS: usize = 5;

/// A kind of inspiration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Neighbours {
    /// The answers to the most similar problems.
    Semantic,
    /// The answers that the seed itself has had.
    Graph,
    /// The nearest titles among the cited papers.
    Citations,
}

/// Something from an earlier paper. Only a [`Brief`] makes one.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Inspiration<'a> {
    /// A concept, or a title.
    pub text: &'a str,
    /// The paper.
    pub work: &'a Work,
    /// Where the paper used the concept.
    pub instance: Option<&'a Instance>,
    /// A cosine with the problem, or for a graph neighbour a number of papers.
    pub score: f32,
}

/// A problem, and the library that it may draw on.
#[derive(Clone, Copy)]
pub struct Brief<'a> {
    /// What is asked.
    pub problem: Problem<'a>,
    /// Where citation neighbours come from.
    pub cited: &'a [Work],
    /// The id of the paper that it comes from, which is never drawn on.
    pub own: Option<&'a str>,
    pub(super) library: &'a Library<'a>,
}

impl<'a> Brief<'a> {
    /// Its inspirations of one kind, the best first.
    pub fn neighbours(&self, kind: Neighbours) -> Result<Vec<Inspiration<'a>>> {
        match kind {
            Neighbours::Semantic => self.nearest(SEMANTIC),
            Neighbours::Graph => {
                let Library { bank, inspirations, .. } = self.library;
                let seed = bank.find(self.problem.seed).map(|seed| asked(seed, self.problem.direction));
                let hops = seed.into_iter().flat_map(|seed| inspirations.graph(seed, self.horizon()));
                Ok(hops.take(GRAPH).map(|hop| self.inspiration(hop.index, hop.score)).collect())
            }
            Neighbours::Citations if self.cited.is_empty() => Ok(Vec::new()),
            Neighbours::Citations => {
                let titles = Vec::from_iter(self.cited.iter().map(|work| &work.title));
                let vectors = embed(self.library.embedder, &titles, TextRole::Document, &Silent)?;
                let origin =
                    |work: &Work| Origin { paper: u32::from(Some(&*work.id) != self.own), year: work.year };
                let rows = vectors.rows().into_iter().filter_map(|row| row.to_slice());
                let cited = Vec::from_iter(self.cited.iter().map(origin).zip(rows));
                let found =
                    Horizon { own: Some(0), ..self.horizon() }.citations(&self.vector()?, &cited, CITATIONS);
                let works = found.into_iter().map(|it| (&self.cited[it.index as usize], it.score));
                Ok(works
                    .map(|(work, score)| Inspiration { text: &work.title, work, instance: None, score })
                    .collect())
            }
        }
    }

    /// Of the `count` instances with the most similar problems, the first with each concept.
    pub fn nearest(&self, count: usize) -> Result<Vec<Inspiration<'a>>> {
        let Some(problems) = self.library.problems()? else { return Ok(Vec::new()) };
        let found = self.library.inspirations.semantic(problems, &self.vector()?, self.horizon(), count)?;
        Ok(found.into_iter().map(|it| self.inspiration(it.index, it.score)).collect())
    }

    /// `count` instances of its direction that have a background, drawn by `seed` and the problem.
    pub fn random(&self, count: usize, seed: u64) -> Vec<&'a Instance> {
        let is_fit = |it: &&Instance| {
            it.direction == self.problem.direction
                && !it.source.context.is_empty()
                && self.library.is_early(it)
                && Some(&*it.source.work.id) != self.own
        };
        let mut random = fastrand::Rng::with_seed(seed ^ checksum(self.problem.query([]).as_bytes()));
        random.choose_multiple(self.library.instances.iter().copied().filter(is_fit), count)
    }

    /// What an encoder or T5 reads, with the neighbours of one kind.
    pub(super) fn query(&self, kind: Option<Neighbours>) -> Result<(String, Vec<Inspiration<'a>>)> {
        let neighbours = kind.map(|kind| self.neighbours(kind)).transpose()?.unwrap_or_default();
        Ok((self.problem.query(neighbours.iter().map(|it| it.text)), neighbours))
    }

    fn horizon(&self) -> Horizon {
        Horizon {
            before: self.library.before,
            own: self.own.and_then(|id| self.library.papers.get(id).copied()),
        }
    }

    fn vector(&self) -> Result<Vec<f32>> {
        Ok(embed(self.library.embedder, &[self.problem.query([])], TextRole::Query, &Silent)?
            .into_iter()
            .collect())
    }

    fn inspiration(&self, index: u32, score: f32) -> Inspiration<'a> {
        let instance = self.library.instances[index as usize];
        Inspiration { text: &instance.concept, work: &instance.source.work, instance: Some(instance), score }
    }
}
