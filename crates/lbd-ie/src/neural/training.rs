//! Which papers a model learns from, and which it is tuned on.

use std::collections::BTreeSet;

use foldhash::HashSet;
use lbd_core::{Progress, Stage, checksum, fingerprint};
use lbd_corpus::Paper;
use lbd_corpus::text::fold;
use rayon::prelude::*;

use crate::extraction::Extractor;
use crate::labelled::Labelled;
use crate::{Error, Result};

/// Of one task, dataset, method and metric of a paper. SciREX has up to 840.
const MOST_COMBINATIONS: usize = 20_000;

/// Labelled papers for training, and others for choosing the best epoch and the thresholds.
#[derive(Clone, Debug)]
pub struct Examples {
    pub(super) train: Vec<Labelled>,
    pub(super) dev: Vec<Labelled>,
}

/// A paper is known again by its PMID, or by the words of its title and abstract.
fn keys(paper: &Paper) -> impl Iterator<Item = u64> {
    let words =
        fold(&format!("{} {}", paper.title, paper.abstract_text)).replace(|c: char| !c.is_alphanumeric(), "");
    [words, paper.pmid.clone()].into_iter().filter(|key| !key.is_empty()).map(|key| checksum(key.as_bytes()))
}

impl Examples {
    /// Papers of `train` that are also in `dev` are left out of it.
    pub fn new(train: Vec<Labelled>, dev: Vec<Labelled>) -> Self {
        let Self { train, .. } = Self { train, dev: Vec::new() }.without(&dev);
        Self { train, dev }
    }

    /// Moves `count` of the fully labelled papers from training to tuning, or by default an eighth. The choice depends on
    /// their text alone, so every seed is tuned on the same ones.
    pub fn holding_out(mut self, count: Option<usize>) -> Self {
        let is_whole = |labelled: &Labelled| {
            (labelled.has_labels() || !labelled.citances.is_empty()) && labelled.only.is_none()
        };
        self.train.sort_by_cached_key(|labelled| (!is_whole(labelled), keys(&labelled.paper).next()));
        let whole = self.train.iter().filter(|labelled| is_whole(labelled)).count();
        self.dev.extend(self.train.drain(..count.unwrap_or(whole.div_ceil(8)).min(whole)));
        Self::new(self.train, self.dev)
    }

    /// Leaves out of training the papers that are also in `test`.
    pub fn without(mut self, test: &[Labelled]) -> Self {
        let known = HashSet::from_iter(test.iter().flat_map(|labelled| keys(&labelled.paper)));
        self.train.retain(|labelled| !keys(&labelled.paper).any(|key| known.contains(&key)));
        self
    }

    /// Cuts whole papers into [sections](Labelled::sections), since a tagger reads only abstracts.
    pub fn by_sections(self) -> Self {
        let [train, dev] =
            [self.train, self.dev].map(|set| set.iter().flat_map(Labelled::sections).collect());
        Self { train, dev }
    }

    /// Lets `teacher` label the entities and relations of the training papers that have none. So a slow model can teach a
    /// quick one (Hinton et al. 2015). Such papers count as partly labelled.
    pub fn taught_by(mut self, teacher: &dyn Extractor, progress: &dyn Progress) -> Result<Self> {
        let kinds = BTreeSet::from_iter(self.train.iter().flat_map(Labelled::kinds).map(String::from));
        let arguments = self.train.iter().find_map(|labelled| Some(labelled.links.as_ref()?.0));
        let pupils = Vec::from_iter(self.train.iter_mut().filter(|labelled| labelled.mentions.is_none()));
        teacher.prepare(progress)?;
        let stage = Stage::begin(progress, "Labelling papers", pupils.len());
        pupils.into_par_iter().try_for_each(|labelled| {
            labelled.learn(&teacher.extract(&labelled.paper, &[])?, arguments);
            labelled.only = Some(kinds.clone());
            Ok::<_, Error>(stage.advance(1)?)
        })?;
        Ok(self)
    }

    /// How many papers there are for training, and for tuning.
    pub fn counts(&self) -> [usize; 2] {
        [self.train.len(), self.dev.len()]
    }

    /// The papers for training.
    pub fn train(&self) -> &[Labelled] {
        &self.train
    }

    /// Those for tuning.
    pub fn dev(&self) -> &[Labelled] {
        &self.dev
    }

    /// Every paper, so that it can be given its citances.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Labelled> {
        self.train.iter_mut().chain(&mut self.dev)
    }

    /// Changes with any of the papers or their labels.
    pub fn fingerprint(&self) -> u128 {
        let sums: Vec<u64> = self
            .train
            .par_iter()
            .chain(&self.dev)
            .map(|labelled| checksum(format!("{labelled:?}").as_bytes()))
            .collect();
        fingerprint(bytemuck::cast_slice(&sums))
    }

    pub(super) fn require(&self, labels: &'static str, has_them: impl Fn(&Labelled) -> bool) -> Result<()> {
        require(&self.train, "for training", labels, &has_them)?;
        require(&self.dev, "for tuning", labels, &has_them)
    }
}

pub(super) fn require(
    set: &[Labelled],
    purpose: &'static str,
    labels: &'static str,
    has_them: impl Fn(&Labelled) -> bool,
) -> Result<()> {
    if let Some(unsound) = set.iter().find(|labelled| !labelled.is_sound()) {
        return Err(Error::Labels {
            reason: format!("those of {:?} name a mention or an entity that it lacks", unsound.paper.id),
        });
    }
    let combinations = |results: &Vec<[usize; 4]>| {
        (0..4)
            .map(|slot| HashSet::from_iter(results.iter().map(|result| result[slot])).len())
            .fold(1, usize::saturating_mul)
    };
    if let Some(large) =
        set.iter().find(|labelled| labelled.results.as_ref().map_or(0, combinations) > MOST_COMBINATIONS)
    {
        return Err(Error::Labels {
            reason: format!(
                "the entities in the results of {:?} make over {MOST_COMBINATIONS} combinations",
                large.paper.id
            ),
        });
    }
    set.iter().any(has_them).ok_or(Error::Unlabelled { purpose, labels })
}
