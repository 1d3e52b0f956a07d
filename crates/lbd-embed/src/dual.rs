//! Training an encoder to put a query near its answer, as SimKGC does (Wang et al. 2022).

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use fastrand::Rng;
use lbd_core::{Progress, TextRole};
use lbd_eval::Rank;
use lbd_nn::candle::{D, DType, Tensor};
use lbd_nn::{Error, InfoNce, Kernels, ModelFiles, Pass, Result, Task, TrainParams, Tuned};
use rayon::prelude::*;
use serde::Serialize;

use crate::SentenceEncoder;

/// SimKGC starts its temperature here.
const TEMPERATURE: f32 = 0.05;

/// A query and its answer. Concepts are given by their numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pair {
    /// The text of the query.
    pub query: String,
    /// The right concept.
    pub answer: u32,
    /// Other concepts that would be right, and so are no negatives.
    pub also_right: Vec<u32>,
    /// The concept that the query asks about: its self-negative.
    pub seed: u32,
    /// The concepts that the query mentions: its in-context negatives.
    pub in_context: Vec<u32>,
}

/// What a dual encoder learns from.
#[derive(Clone, Copy, Debug)]
pub struct Pairs<'a> {
    /// The name of each concept.
    pub concepts: &'a [String],
    /// What it is trained on.
    pub train: &'a [Pair],
    /// What chooses its best epoch.
    pub dev: &'a [Pair],
}

/// The settings of training a dual encoder.
///
/// The loss is InfoNCE with an additive margin and a learned temperature. A query's negatives are the other answers of its
/// batch, those of the batches before, and the seeds and in-context concepts of the batch. Unlike in SimKGC, one adapter
/// reads both queries and concepts.
#[derive(Clone, Debug)]
pub struct DualParams {
    /// The rank of the adapter.
    pub rank: usize,
    /// By how much a query must be nearer to its answer than to the negatives.
    pub margin: f32,
    /// How many earlier batches lend their answers. A resumed run starts with none.
    pub pre_batches: usize,
    /// The most in-context negatives of a query. They are drawn at random.
    pub in_context: usize,
    /// The most tokens of a query that are read in training.
    pub tokens: usize,
    /// An example is one pair.
    pub training: TrainParams,
}

impl Default for DualParams {
    fn default() -> Self {
        let training =
            TrainParams { epochs: 2, batch: 96, rate: 2e-3, warm_up: 0.05, ..TrainParams::default() };
        Self { rank: 16, margin: 0.02, pre_batches: 2, in_context: 5, tokens: 128, training }
    }
}

struct Lessons<'a> {
    params: &'a DualParams,
    pairs: Pairs<'a>,
    encoder: SentenceEncoder,
    log_scale: Tensor,
    /// The answers of the last batches, and their vectors.
    earlier: Mutex<VecDeque<(Vec<u32>, Tensor)>>,
    fingerprint: u128,
}

impl DualParams {
    /// Trains an adapter for the encoder in `files`. [`SentenceEncoder::adapted`] runs it. `design` goes into its card.
    pub fn fit(
        &self,
        files: &ModelFiles<'_>,
        pairs: Pairs<'_>,
        design: &impl Serialize,
        progress: &dyn Progress,
    ) -> Result<Tuned> {
        let is_known = |pair: &Pair| {
            pair.in_context
                .iter()
                .chain([&pair.answer, &pair.seed])
                .all(|&at| (at as usize) < pairs.concepts.len())
        };
        if pairs.dev.is_empty() || !pairs.train.iter().chain(pairs.dev).all(is_known) {
            return Err(Error::Parameter {
                name: "the pairs",
                range: "of known concepts, with some for tuning",
            });
        }
        let weights = files.weights_to_adapt(self.rank, self.training.seed)?;
        let lessons = Lessons {
            params: self,
            pairs,
            encoder: SentenceEncoder::new(files, &weights, self.tokens, "")?,
            log_scale: weights.own("head.log_scale", &[1], [-TEMPERATURE.ln(), 0.0])?,
            earlier: Mutex::default(),
            fingerprint: lbd_core::fingerprint(
                format!(
                    "{pairs:?} {:?} {}",
                    Self { training: TrainParams::default(), ..self.clone() },
                    files.name()
                )
                .as_bytes(),
            ),
        };
        let epochs = self.training.train(&weights, &lessons, progress)?;
        let best = epochs.iter().filter_map(|epoch| epoch.score).fold(0.0, f32::max);
        let mut tuned = Tuned::new(files, design, vec![weights.to_bytes(DType::F16)?.into()])?;
        tuned.card.score("MRR among the tuning concepts", best.into());
        Ok(tuned)
    }
}

impl Lessons<'_> {
    fn name(&self, concept: &u32) -> &str {
        &self.pairs.concepts[*concept as usize]
    }

    /// Each pair's answer in order, and then every other negative once.
    fn keys(&self, batch: &[&Pair], mut random: Rng) -> Vec<u32> {
        let mut keys = Vec::from_iter(batch.iter().map(|pair| pair.answer));
        for pair in batch {
            let in_context = random.choose_multiple(pair.in_context.iter().copied(), self.params.in_context);
            for negative in in_context.into_iter().chain([pair.seed]) {
                keys.extend((!keys.contains(&negative)).then_some(negative));
            }
        }
        keys
    }
}

impl Task for Lessons<'_> {
    fn examples(&self) -> usize {
        self.pairs.train.len()
    }

    fn fingerprint(&self) -> u128 {
        self.fingerprint
    }

    fn loss(&self, examples: &[usize], pass: &mut Pass) -> Result<Tensor> {
        let batch = Vec::from_iter(examples.iter().map(|&at| &self.pairs.train[at]));
        let mut keys = self.keys(&batch, Rng::with_seed(examples[0] as u64));
        let queries = batch.iter().map(|pair| (pair.query.as_str(), TextRole::Query));
        let texts =
            Vec::from_iter(queries.chain(keys.iter().map(|key| (self.name(key), TextRole::Document))));
        let ids = texts.par_iter().map(|&(text, role)| self.encoder.split(text, role));
        let pooled = self.encoder.pooled(&ids.collect::<Result<Vec<_>>>()?, pass)?;
        let vectors = pooled.broadcast_div(&pooled.sqr()?.sum_keepdim(D::Minus1)?.sqrt()?)?;

        let (count, mut earlier) = (batch.len(), self.earlier.lock().unwrap_or_else(PoisonError::into_inner));
        let own = vectors.narrow(0, count, keys.len())?;
        let all = Tensor::cat(&Vec::from_iter([&own].into_iter().chain(earlier.iter().map(|it| &it.1))), 0)?;
        keys.extend(earlier.iter().flat_map(|(answers, _)| answers));
        earlier.push_front((keys[..count].to_vec(), own.narrow(0, 0, count)?.detach().copy()?));
        earlier.truncate(self.params.pre_batches);
        drop(earlier);

        let is_right = |&[query, key]: &[usize; 2]| {
            query != key && (batch[query].answer == keys[key] || batch[query].also_right.contains(&keys[key]))
        };
        let cells = (0..count).flat_map(|query| (0..keys.len()).map(move |key| [query, key]));
        let loss = InfoNce { margin: self.params.margin, excluded: cells.filter(is_right).collect() };
        Kernels::Fused.info_nce(&loss, &vectors.narrow(0, 0, count)?, &all, &self.log_scale)
    }

    fn score(&self) -> Result<Option<f32>> {
        let dev = self.pairs.dev;
        let mut keys =
            Vec::from_iter(dev.iter().flat_map(|pair| pair.in_context.iter().chain([&pair.answer])));
        keys.sort_unstable();
        keys.dedup();
        let queries =
            self.encoder.vectors(&Vec::from_iter(dev.iter().map(|it| it.query.as_str())), TextRole::Query)?;
        let concepts = self
            .encoder
            .vectors(&Vec::from_iter(keys.iter().map(|key| self.name(key))), TextRole::Document)?;
        let reciprocal = |(pair, query): (&Pair, ndarray::ArrayView1<'_, f32>)| {
            let scores = concepts.dot(&query);
            let is_rival =
                |key: &u32| *key != pair.answer && *key != pair.seed && !pair.also_right.contains(key);
            let rivals = keys.iter().zip(&scores).filter(|(key, _)| is_rival(key)).map(|(_, score)| *score);
            Rank::among(scores[keys.partition_point(|key| **key < pair.answer)], rivals).reciprocal()
        };
        Ok(Some((dev.iter().zip(queries.rows()).map(reciprocal).sum::<f64>() / dev.len() as f64) as f32))
    }
}
