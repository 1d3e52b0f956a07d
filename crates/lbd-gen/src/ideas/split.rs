//! Instances for training, tuning and testing.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use lbd_core::{Embedder, Progress, TextRole, checksum};

use super::Instance;
use super::vectors::embed;
use crate::Result;

/// The paper keeps the tenth whose sentences are least like their contexts.
const CHALLENGING: usize = 10;

/// The dated instances that have a background, split by year. Each part is in an order that the seed has shuffled.
#[derive(Clone, Debug, Default)]
pub struct Split<'a> {
    /// The year for tuning.
    pub cut: i32,
    /// Those from before it.
    pub train: Vec<&'a Instance>,
    /// Those from that year.
    pub dev: Vec<&'a Instance>,
    /// Those from after it.
    pub test: Vec<&'a Instance>,
}

impl<'a> Split<'a> {
    /// With no `cut`, it is the last year but one that has any.
    pub fn new(instances: &'a [Instance], cut: Option<i32>, seed: u64) -> Self {
        let usable = Self::shuffled(instances, seed)
            .into_iter()
            .filter(|instance| !instance.source.context.is_empty());
        let dated =
            Vec::from_iter(usable.filter_map(|instance| Some((instance.source.work.year?, instance))));
        let years = BTreeSet::from_iter(dated.iter().map(|(year, _)| *year));
        let cut = cut.or(years.iter().rev().take(2).next_back().copied()).unwrap_or_default();
        let part =
            |order| dated.iter().filter(|(year, _)| year.cmp(&cut) == order).map(|(_, it)| *it).collect();
        Self { cut, train: part(Less), dev: part(Equal), test: part(Greater) }
    }

    /// In an order in which each one's place depends only on itself and on `seed`.
    pub fn shuffled(instances: &'a [Instance], seed: u64) -> Vec<&'a Instance> {
        let mut all = Vec::from_iter(instances);
        all.sort_by_cached_key(|it| {
            checksum(format!("{seed} {} {} {}", it.source.work.id, it.seed, it.concept).as_bytes())
        });
        all
    }

    /// The paper's challenging subset of one part: the tenth with the lowest cosine between context and sentence.
    pub fn challenging(
        part: &[&'a Instance],
        embedder: &dyn Embedder,
        progress: &dyn Progress,
    ) -> Result<Vec<&'a Instance>> {
        if part.is_empty() {
            return Ok(Vec::new());
        }
        let texts = BTreeSet::from_iter(part.iter().flat_map(|it| [&it.source.context, &it.sentence]));
        let vectors = embed(embedder, &Vec::from_iter(&texts), TextRole::Document, progress)?;
        let rows = HashMap::from_iter(texts.into_iter().zip(vectors.rows()));
        let cosine = |it: &Instance| rows[&it.source.context].dot(&rows[&it.sentence]);
        let mut rated = Vec::from_iter(part.iter().map(|it| cosine(it)).zip(0..));
        rated.sort_by(|one, other| one.0.total_cmp(&other.0));
        let kept = HashSet::from_iter(rated[..part.len().div_ceil(CHALLENGING)].iter().map(|(_, at)| *at));
        Ok((0..part.len()).filter(|at| kept.contains(at)).map(|at| part[at]).collect())
    }

    /// The first `count` for tuning.
    #[cfg(feature = "neural")]
    pub(super) fn tuning(&self, count: usize) -> &[&'a Instance] {
        &self.dev[..self.dev.len().min(count)]
    }

    /// How many papers the part for training comes from, and the first `tuning` for tuning.
    #[cfg(feature = "neural")]
    pub(super) fn papers(&self, tuning: usize) -> crate::Result<[usize; 2]> {
        let count = |part: &[&Instance], purpose| match part.is_empty() {
            true => Err(crate::Error::NoInstances { purpose }),
            false => Ok(HashSet::from_iter(part.iter().map(|it| &it.source.work.id)).len()),
        };
        Ok([count(&self.train, "before the cut year")?, count(self.tuning(tuning), "of the cut year")?])
    }
}
