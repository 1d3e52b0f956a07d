//! Earlier instances, and what they offer a new problem.

use std::sync::OnceLock;

use foldhash::HashMap;
use lbd_core::ndarray::{Array2, Axis, concatenate};
use lbd_core::{Embedder, Progress, Silent, Stage, TextRole, checksum};
use lbd_retrieve::{ExactIndex, Horizon, Inspirations, Origin, Precedent};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::bank::Bank;
use super::{Direction, Instance, Problem, Work};
use crate::{Error, Result};

/// The paper takes 20 semantic neighbours and 5 cited titles. It sets no limit on graph neighbours, but its input has one.
const SEMANTIC: usize = 20;
const GRAPH: usize = 20;
const CITATIONS: usize = 5;
/// A second or two of encoding.
const CHUNK_TEXTS: usize = 2048;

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

/// The instances that new problems may draw on.
pub struct Library<'a> {
    pub(super) instances: Vec<&'a Instance>,
    pub(super) embedder: &'a dyn Embedder,
    pub(super) progress: &'a dyn Progress,
    pub(super) bank: Bank,
    /// The seed and the concept of each instance.
    pub(super) ends: Vec<[u32; 2]>,
    papers: HashMap<&'a str, u32>,
    inspirations: Inspirations,
    before: Option<i32>,
    searched: usize,
    problems: OnceLock<Option<ExactIndex>>,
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

/// A unit row for each of `texts`, of which there must be some.
pub(super) fn embed(
    embedder: &dyn Embedder,
    texts: &[impl AsRef<str>],
    role: TextRole,
    progress: &dyn Progress,
) -> Result<Array2<f32>> {
    let stage = (texts.len() > CHUNK_TEXTS).then(|| Stage::begin(progress, "Encoding", texts.len()));
    let part = |texts: &[_]| {
        let vectors = embedder
            .embed_checked(&Vec::from_iter(texts.iter().map(AsRef::as_ref)), role)
            .map_err(Error::Embedder)?;
        stage.iter().try_for_each(|stage| stage.advance(texts.len()))?;
        Ok(vectors)
    };
    let parts = texts.chunks(CHUNK_TEXTS).map(part).collect::<Result<Vec<_>>>()?;
    let all = concatenate(Axis(0), &Vec::from_iter(parts.iter().map(|part: &Array2<f32>| part.view())));
    Ok(all.map_err(|flaw| Error::Embedder(flaw.into()))?.as_standard_layout().into_owned())
}

/// The cosine of `text`, as a query, with each of `others`.
pub(super) fn cosines(
    embedder: &dyn Embedder,
    text: &str,
    others: &[&str],
    progress: &dyn Progress,
) -> Result<Vec<f32>> {
    if others.is_empty() {
        return Ok(Vec::new());
    }
    let own = embed(embedder, &[text], TextRole::Query, &Silent)?;
    Ok(embed(embedder, others, TextRole::Document, progress)?.dot(&own.row(0)).to_vec())
}

fn asked(seed: u32, direction: Direction) -> u32 {
    3 * seed + direction as u32
}

impl<'a> Library<'a> {
    /// `embedder` tells how similar two problems are. It reads them all when semantic neighbours are first wanted.
    pub fn new(instances: impl IntoIterator<Item = &'a Instance>, embedder: &'a dyn Embedder) -> Self {
        let instances = Vec::from_iter(instances);
        let (mut bank, mut papers) = (Bank::default(), HashMap::default());
        let ends =
            Vec::from_iter(instances.iter().map(|it| [&it.seed, &it.concept].map(|name| bank.add(name))));
        let precedent = |(instance, &[seed, concept]): (&'a Instance, &[u32; 2])| {
            let (Work { id, year, .. }, next) = (&instance.source.work, papers.len() as u32);
            let origin = Origin { paper: *papers.entry(id.as_str()).or_insert(next), year: *year };
            Precedent { origin, seed: asked(seed, instance.direction), concept }
        };
        let inspirations = Inspirations::new(instances.iter().copied().zip(&ends).map(precedent).collect());
        Self {
            searched: instances.len(),
            instances,
            embedder,
            progress: &Silent,
            bank,
            ends,
            papers,
            inspirations,
            before: None,
            problems: OnceLock::new(),
        }
    }

    /// One that offers only what is known to be from before `year`. Its semantic neighbours are those with a background.
    pub fn before(year: i32, instances: &'a [Instance], embedder: &'a dyn Embedder) -> Self {
        let is_searched = |it: &&Instance| {
            it.source.work.year.is_some_and(|own| own < year) && !it.source.context.is_empty()
        };
        let (searched, rest): (Vec<_>, Vec<_>) = instances.iter().partition(is_searched);
        Self {
            before: Some(year),
            searched: searched.len(),
            ..Self::new(searched.into_iter().chain(rest), embedder)
        }
    }

    /// Seeks semantic neighbours among the first `count` instances alone, which spares encoding the rest.
    pub fn searching(self, count: usize) -> Self {
        Self { searched: count.min(self.instances.len()), problems: OnceLock::new(), ..self }
    }

    /// Reports long work to `progress`, which can also cancel it.
    pub fn with_progress(self, progress: &'a dyn Progress) -> Self {
        Self { progress, ..self }
    }

    /// The name of each concept, whatever its year.
    pub fn concepts(&self) -> &[String] {
        &self.bank.names
    }

    /// For a new problem, which cites nothing.
    pub fn brief(&'a self, problem: Problem<'a>) -> Brief<'a> {
        Brief { problem, cited: &[], own: None, library: self }
    }

    /// For the problem that the paper of `instance` had.
    pub fn brief_of(&'a self, instance: &'a Instance) -> Brief<'a> {
        Brief {
            cited: &instance.source.cited,
            own: Some(&instance.source.work.id),
            ..self.brief(instance.problem())
        }
    }

    /// The cosine of `text` with each of `others`, by its own embedder.
    pub(super) fn cosines<'t>(
        &self,
        text: &str,
        others: impl IntoIterator<Item = &'t str>,
    ) -> Result<Vec<f32>> {
        cosines(self.embedder, text, &Vec::from_iter(others), self.progress)
    }

    /// Does `work` on each of `items`. The first goes alone, so that what is built on first need is built once.
    pub(super) fn for_each<T: Sync, R: Send>(
        &self,
        stage: &str,
        items: &[T],
        work: impl Fn(&T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let Some((first, rest)) = items.split_first() else { return Ok(Vec::new()) };
        let (first, stage) = (work(first)?, Stage::begin(self.progress, stage, rest.len()));
        let rest =
            rest.par_iter().map(|item| Ok((work(item)?, stage.advance(1)?).0)).collect::<Result<Vec<_>>>()?;
        Ok([first].into_iter().chain(rest).collect())
    }

    pub(super) fn is_early(&self, instance: &Instance) -> bool {
        Horizon { before: self.before, own: None }
            .admits(Origin { paper: 0, year: instance.source.work.year })
    }

    fn problems(&self) -> Result<Option<&ExactIndex>> {
        if let Some(problems) = self.problems.get() {
            return Ok(problems.as_ref());
        }
        let queries = Vec::from_iter(self.instances[..self.searched].iter().map(|it| it.problem().query([])));
        let index = || {
            let vectors = embed(self.embedder, &queries, TextRole::Document, self.progress)?;
            let width = vectors.ncols();
            Ok::<_, Error>(ExactIndex::new(vectors.into_raw_vec_and_offset().0, width)?)
        };
        let index = (!queries.is_empty()).then(index).transpose()?;
        Ok(self.problems.get_or_init(|| index).as_ref())
    }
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
