//! Training an adapter against the sentences that cite each paper.

use lbd_core::Progress;
use lbd_ie::labelled::Labelled;
use lbd_ie::neural::Examples;
use lbd_nn::candle::{DType, Device, Tensor};
use lbd_nn::{ModelFiles, Pass, Task, TrainParams, Tuned};
use rayon::prelude::*;

use super::blocks::Blocks;
use super::{BertSum, Design};
use crate::review::target::ranking;
use crate::review::{Article, Objective, Surface};
use crate::{Error, Result};

/// Squared errors are about a thousandth, and would drown in AdamW's epsilon.
const ERROR_SCALE: f64 = 1000.0;

/// The settings of training a [`BertSum`].
#[derive(Clone, Debug)]
pub struct BertSumParams {
    /// What it learns.
    pub objective: Objective,
    /// The rank of the adapter.
    pub rank: usize,
    /// How many blocks of each full text it learns from: those that the surface scorer finds most promising.
    pub blocks: usize,
    /// An example is one block.
    pub training: TrainParams,
}

impl Default for BertSumParams {
    fn default() -> Self {
        let training = TrainParams { epochs: 3, batch: 16, is_split: true, ..TrainParams::default() };
        Self { objective: Objective::Regression, rank: 16, blocks: 6, training }
    }
}

type Targeted<'a> = (Article<'a>, Vec<f32>);

/// Each paper whole, and as its abstract alone, so that one model serves both.
fn views(set: &[Labelled], objective: Objective) -> Vec<Targeted<'_>> {
    let cited = set.par_iter().filter(|labelled| !labelled.citances.is_empty());
    let views = cited.flat_map_iter(|Labelled { paper, citances, .. }| {
        let articles =
            [Some(Article::of_abstract(paper)), Some(Article::new(paper)).filter(Article::has_body)];
        let targeted = |article: Article<'_>| objective.targets(&article, citances);
        articles.into_iter().flatten().map(move |article| (article.clone(), targeted(article)))
    });
    views.filter(|(_, targets)| !targets.is_empty()).collect()
}

struct Example {
    blocks: Blocks,
    targets: Vec<f32>,
    has_body: bool,
}

struct Lessons<'a> {
    model: &'a BertSum,
    objective: Objective,
    /// Each with one of its blocks.
    train: Vec<(&'a Example, usize)>,
    dev: &'a [Example],
    fingerprint: u128,
}

impl Example {
    fn promising(&self, most: usize) -> Vec<usize> {
        let mut blocks = Vec::new();
        for block in ranking(&self.blocks.logits).into_iter().map(|sentence| self.blocks.owner(sentence)) {
            if blocks.len() < most && !blocks.contains(&block) {
                blocks.push(block);
            }
        }
        blocks
    }
}

impl BertSumParams {
    /// The paper's baseline. At the default rate its encoder stops learning, so it has a lower one.
    pub fn classifier() -> Self {
        let default = Self::default();
        let training = TrainParams { rate: 2e-4, ..default.training };
        Self { objective: Objective::Classification, training, ..default }
    }

    /// Trains an adapter for the encoder in `files`, on the examples that have citances.
    pub fn fit(&self, files: &ModelFiles<'_>, examples: &Examples, progress: &dyn Progress) -> Result<Tuned> {
        let (train, dev) =
            (views(examples.train(), self.objective), views(examples.dev(), Objective::Regression));
        if let Some((_, purpose)) =
            [(&train, "for training"), (&dev, "for tuning")].into_iter().find(|(set, _)| set.is_empty())
        {
            return Err(Error::NoCitances { purpose });
        }
        let weights = files.weights_to_adapt(self.rank, self.training.seed)?;
        let model = BertSum::new(Surface::fit(&train), files, &weights)?;
        let prepare = |set: Vec<Targeted<'_>>| {
            let example = |(article, targets): Targeted<'_>| {
                Ok(Example { blocks: model.blocks(&article)?, targets, has_body: article.has_body() })
            };
            set.into_par_iter().map(example).collect::<Result<Vec<_>>>()
        };
        let (train, dev) = (prepare(train)?, prepare(dev)?);
        let blocks =
            |example| Example::promising(example, self.blocks).into_iter().map(move |block| (example, block));
        let under = format!("{:?} {} {}", self.objective, self.blocks, files.name());
        let lessons = Lessons {
            model: &model,
            objective: self.objective,
            train: train.iter().flat_map(blocks).collect(),
            dev: &dev,
            fingerprint: examples.fingerprint() ^ lbd_core::fingerprint(under.as_bytes()),
        };
        self.training.train(&weights, &lessons, progress)?;

        let design = Design::Review { objective: self.objective, surface: model.surface.clone() };
        let mut tuned = Tuned::new(files, &design, vec![weights.to_bytes(DType::F16)?.into()])?;
        lessons.top_scores()?.into_iter().for_each(|(name, score)| tuned.card.score(name, score));
        tuned.card.papers = examples.counts();
        Ok(tuned)
    }
}

impl Lessons<'_> {
    /// The mean ROUGE of the top sentence, for each kind of article that there is.
    fn top_scores(&self) -> lbd_nn::Result<Vec<(&'static str, f64)>> {
        let top = |Example { blocks, targets, has_body }: &Example| {
            let scores = self.model.scores(blocks, &Vec::from_iter(0..targets.len()))?;
            Ok((*has_body, f64::from(targets[ranking(&scores)[0]])))
        };
        let tops = self.dev.par_iter().map(top).collect::<lbd_nn::Result<Vec<_>>>()?;
        let mean = |(name, has_body)| {
            let own = Vec::from_iter(tops.iter().filter(|top| top.0 == has_body).map(|top| top.1));
            (!own.is_empty()).then(|| (name, own.iter().sum::<f64>() / own.len() as f64))
        };
        Ok([("top sentence of an abstract", false), ("top sentence of a full text", true)]
            .into_iter()
            .filter_map(mean)
            .collect())
    }
}

impl Task for Lessons<'_> {
    fn examples(&self) -> usize {
        self.train.len()
    }

    fn fingerprint(&self) -> u128 {
        self.fingerprint
    }

    fn loss(&self, examples: &[usize], pass: &mut Pass) -> lbd_nn::Result<Tensor> {
        let (mut logits, mut targets) = (Vec::new(), Vec::<f32>::new());
        for &(example, block) in examples.iter().map(|&at| &self.train[at]) {
            logits.push(self.model.logits(&example.blocks, block, pass)?);
            targets.extend(&example.targets[example.blocks.ranges[block].clone()]);
        }
        let logits = Tensor::cat(&logits, 0)?;
        if self.objective == Objective::Classification {
            let classes = Vec::from_iter(targets.iter().map(|&target| target as u32));
            return self.model.kernels.cross_entropy(&logits.pad_with_zeros(1, 1, 0)?, &classes);
        }
        let scores = (logits.flatten_all()?.neg()?.exp()? + 1.0)?.recip()?;
        Ok(((scores - Tensor::new(targets, &Device::Cpu)?)?.sqr()?.mean_all()? * ERROR_SCALE)?)
    }

    fn score(&self) -> lbd_nn::Result<Option<f32>> {
        Ok(Some(self.top_scores()?.iter().map(|(_, score)| *score as f32).sum()))
    }
}
