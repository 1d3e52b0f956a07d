//! Cross-entropy, and the in-context contrastive loss on the decoder's states.

use lbd_core::checksum;
use lbd_corpus::text::sentences;
use lbd_ie::name_key;
use lbd_nn::candle::{DType, Tensor};
use lbd_nn::{Batch, Kernels, Linear, ModelFiles, Pass, Task, TrainParams, Tuned};
use rayon::prelude::*;

use super::{Design, Target, TunedT5};
use crate::Result;
use crate::ideas::{Instance, Library, Neighbours, Split};

/// As in the paper.
const NEGATIVE_SENTENCES: usize = 2;
const NEGATIVE_CONCEPTS: usize = 10;
/// The paper gives none.
const TEMPERATURE: f64 = 1.0;
/// More would tell the epochs apart no better.
const DEV_INSTANCES: usize = 400;

/// The settings of fine-tuning T5, through a low-rank adapter.
///
/// The contrastive loss is `−ln softmax(y / τ)` at the true output, among it and some negatives from the input, where
/// `y = σ(mean(W · h + b))` over the decoder's states `h` as it reads each. The negatives of a sentence are two of the prompt
/// and the context's sentences, and those of a concept are up to ten of the context's concepts.
#[derive(Clone, Debug)]
pub struct TunedT5Params {
    /// What it learns to write.
    pub target: Target,
    /// What it reads beside the problem.
    pub neighbours: Option<Neighbours>,
    /// Whether the contrastive loss is added.
    pub is_contrastive: bool,
    /// The rank of the adapter.
    pub rank: usize,
    /// An example is one instance.
    pub training: TrainParams,
}

impl Default for TunedT5Params {
    fn default() -> Self {
        let training =
            TrainParams { epochs: 1, batch: 16, is_split: true, warm_up: 0.05, ..TrainParams::default() };
        Self { target: Target::Sentences, neighbours: None, is_contrastive: true, rank: 16, training }
    }
}

#[derive(Debug)]
struct Example {
    input: Vec<u32>,
    /// The true one, and then the negatives.
    outputs: Vec<Vec<u32>>,
}

struct Lessons {
    model: TunedT5,
    head: Option<Linear>,
    train: Vec<Example>,
    dev: Vec<Example>,
    fingerprint: u128,
}

impl TunedT5Params {
    /// Trains an adapter for the T5 in `files`. Any neighbours come from `library`.
    pub fn fit(&self, files: &ModelFiles<'_>, library: &Library<'_>, split: &Split<'_>) -> Result<Tuned> {
        let (papers, &Self { target, neighbours, is_contrastive, rank, ref training }) =
            (split.papers(DEV_INSTANCES)?, self);
        let weights = files.weights_to_adapt(rank, training.seed)?;
        let model = TunedT5::new(files, &weights, target, neighbours)?;
        let example = |instance: &&Instance| {
            let outputs = self
                .outputs(instance)
                .iter()
                .map(|text| model.output(text))
                .collect::<lbd_nn::Result<_>>()?;
            Ok(Example { input: model.input(&library.brief_of(instance))?.0, outputs })
        };
        let [train, dev] = [&split.train[..], split.tuning(DEV_INSTANCES)]
            .map(|part| library.for_each("Finding neighbours", part, example));
        let (train, dev) = (train?, dev?);
        let has_negatives = train.iter().any(|example| example.outputs.len() > 1);
        let lessons = Lessons {
            head: has_negatives
                .then(|| Linear::head(&weights, "head.contrast", files.t5_config()?.d_model, 1))
                .transpose()?,
            fingerprint: lbd_core::fingerprint(format!("{train:?} {dev:?} {}", files.name()).as_bytes()),
            model,
            train,
            dev,
        };
        let epochs = training.train(&weights, &lessons, library.progress)?;
        let design = Design::T5 { target, neighbours, is_contrastive, instances: lessons.train.len() };
        let mut tuned = Tuned::new(files, &design, vec![weights.to_bytes(DType::F16)?.into()])?;
        let best = epochs.iter().filter_map(|epoch| epoch.score).fold(0.0, f32::max);
        tuned.card.score("typical chance of a token", best.into());
        tuned.card.papers = papers;
        Ok(tuned)
    }

    fn outputs(&self, instance: &Instance) -> Vec<String> {
        let (problem, source) = (instance.problem(), &instance.source);
        let (truth, negatives, count) = match self.target {
            Target::Sentences => {
                let own = sentences(problem.context).map(|span| problem.context[span].to_owned());
                (&instance.sentence, Vec::from_iter(own.chain([problem.prompt()])), NEGATIVE_SENTENCES)
            }
            Target::Concepts => {
                let (names, key) =
                    (source.in_context.iter().map(|[name, _]| name), name_key(&instance.concept));
                (
                    &instance.concept,
                    names.filter(|name| name_key(name) != key).cloned().collect(),
                    NEGATIVE_CONCEPTS,
                )
            }
        };
        let mut random =
            fastrand::Rng::with_seed(self.training.seed ^ checksum(problem.query([]).as_bytes()));
        let negatives = random.choose_multiple(negatives, if self.is_contrastive { count } else { 0 });
        [truth.clone()].into_iter().chain(negatives).collect()
    }
}

impl Lessons {
    fn loss_of(&self, Example { input, outputs }: &Example, pass: &mut Pass) -> lbd_nn::Result<Tensor> {
        let (t5, input, batch) = (&self.model.t5, Batch::new([input]), Batch::new(outputs));
        let states = t5.decode(&t5.encode(&input, pass)?, &input, &batch, pass)?;
        let logits = t5.logits(&states.narrow(0, 0, outputs[0].len())?)?;
        let loss = Kernels::Fused.cross_entropy(&logits, &outputs[0])?;
        let Some(head) = self.head.as_ref().filter(|_| outputs.len() > 1) else { return Ok(loss) };
        let scores = head.forward(&Kernels::Fused.mean_pool(&states, &batch)?)?;
        // The sigmoid, by way of tanh, which cannot overflow.
        let chances = (scores * 0.5)?.tanh()?.affine(0.5, 0.5)?;
        Ok((loss + Kernels::Fused.cross_entropy(&(chances.reshape((1, ()))? / TEMPERATURE)?, &[0])?)?)
    }
}

impl Task for Lessons {
    fn examples(&self) -> usize {
        self.train.len()
    }

    fn fingerprint(&self) -> u128 {
        self.fingerprint
    }

    fn loss(&self, examples: &[usize], pass: &mut Pass) -> lbd_nn::Result<Tensor> {
        let losses = examples.iter().map(|&at| self.loss_of(&self.train[at], pass));
        Ok(Tensor::stack(&losses.collect::<lbd_nn::Result<Vec<_>>>()?, 0)?.mean_all()?)
    }

    /// One over the perplexity.
    fn score(&self) -> lbd_nn::Result<Option<f32>> {
        let loss = |Example { input, outputs }: &Example| {
            let loss = self.model.t5.loss(
                &Batch::new([input]),
                &Batch::new(&outputs[..1]),
                &mut Pass::inference(),
            )?;
            Ok(loss.to_scalar::<f32>()?)
        };
        let losses = self.dev.par_iter().map(loss).collect::<lbd_nn::Result<Vec<f32>>>()?;
        Ok(Some((-losses.iter().sum::<f32>() / losses.len() as f32).exp()))
    }
}
