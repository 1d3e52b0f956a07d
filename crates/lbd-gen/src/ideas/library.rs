//! Earlier instances, indexed for new problems.

use std::sync::OnceLock;

use foldhash::HashMap;
use lbd_core::{Embedder, Progress, Silent, Stage, TextRole};
use lbd_retrieve::{ExactIndex, Horizon, Inspirations, Origin, Precedent};
use rayon::prelude::*;

use super::bank::Bank;
use super::vectors::{cosines, embed};
use super::{Brief, Direction, Instance, Problem, Work};
use crate::{Error, Result};

/// The instances that new problems may draw on.
pub struct Library<'a> {
    pub(super) instances: Vec<&'a Instance>,
    pub(super) embedder: &'a dyn Embedder,
    pub(super) progress: &'a dyn Progress,
    pub(super) bank: Bank,
    /// The seed and the concept of each instance.
    pub(super) ends: Vec<[u32; 2]>,
    pub(super) papers: HashMap<&'a str, u32>,
    pub(super) inspirations: Inspirations,
    pub(super) before: Option<i32>,
    searched: usize,
    problems: OnceLock<Option<ExactIndex>>,
}

/// One number for a seed in a direction.
pub(super) fn asked(seed: u32, direction: Direction) -> u32 {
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

    pub(super) fn problems(&self) -> Result<Option<&ExactIndex>> {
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
