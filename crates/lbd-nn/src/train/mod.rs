//! The training loop.

mod adam_w;
mod state;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use candle_core::Tensor;
use fastrand::Rng;
use lbd_core::vector::{dot, vectorized};
use lbd_core::{Progress, Stage, checksum};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::adam_w::Step;
use self::state::State;
use crate::error::require;
use crate::ops::with_floats;
use crate::{Error, Pass, Result, Weights};

const BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(120);

/// What a model is to learn.
pub trait Task: Sync {
    /// How many training examples there are.
    fn examples(&self) -> usize;

    /// Changes with the examples, so that the checkpoint of other ones is not resumed.
    fn fingerprint(&self) -> u128 {
        self.examples() as u128
    }

    /// The loss on some of them, by number.
    fn loss(&self, examples: &[usize], pass: &mut Pass) -> Result<Tensor>;

    /// How good the model now is on held-out examples, where higher is better. With `None`, training never stops early.
    fn score(&self) -> Result<Option<f32>> {
        Ok(None)
    }
}

/// One pass over the examples.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Epoch {
    /// The mean over its steps.
    pub loss: f32,
    /// The task's score after it.
    pub score: Option<f32>,
}

/// The settings of training with AdamW.
#[derive(Clone, Debug)]
pub struct TrainParams {
    /// The most passes over the examples.
    pub epochs: usize,
    /// How many examples make a step.
    pub batch: usize,
    /// Whether each example's gradient is found apart, side by side with the others, and their mean is taken. That is faster
    /// for long examples, but no loss can then compare two.
    pub is_split: bool,
    /// The learning rate at its peak. It rises in a line during the warm-up, and then falls in a line to zero.
    pub rate: f32,
    /// Other peak rates, for the weights whose names start with these.
    pub rates: Vec<(String, f32)>,
    /// The share of the steps that is warm-up.
    pub warm_up: f32,
    /// The weight decay of matrices. Biases and gains have none.
    pub decay: f32,
    /// The greatest length of the whole gradient.
    pub clip: f32,
    /// Training stops after this many epochs with no better score.
    pub patience: usize,
    /// The seed of the order and of dropout.
    pub seed: u64,
    /// A file that is written after each epoch, every two minutes, and on cancelling. If it exists, training resumes from it, and
    /// ends with the very weights that an unbroken run gives.
    pub checkpoint: Option<PathBuf>,
}

impl Default for TrainParams {
    /// The rate suits adapters. For all the weights, take about 3e-5.
    fn default() -> Self {
        Self {
            epochs: 10,
            batch: 32,
            is_split: false,
            rate: 1e-3,
            rates: Vec::new(),
            warm_up: 0.1,
            decay: 0.01,
            clip: 1.0,
            patience: 3,
            seed: 0,
            checkpoint: None,
        }
    }
}

/// The first epoch with the best score.
fn best_epoch(epochs: &[Epoch]) -> Option<usize> {
    let scored = epochs
        .iter()
        .enumerate()
        .filter_map(|(number, epoch)| Some((number, epoch.score.filter(|score| !score.is_nan())?)));
    scored.min_by(|one, other| other.1.total_cmp(&one.1)).map(|(number, _)| number)
}

impl TrainParams {
    /// Trains `weights`, from which the model of `task` was built. They end as they were after the epoch with the best score.
    pub fn train(&self, weights: &Weights, task: &dyn Task, progress: &dyn Progress) -> Result<Vec<Epoch>> {
        let settings = format!("{:?} {}", Self { checkpoint: None, ..self.clone() }, task.fingerprint());
        let mut state = State::new(weights.trained(), &settings)?;
        require(!state.weights.is_empty(), "the mode of the weights", "Train or Adapt")?;
        require(self.batch > 0 && task.examples() > 0, "the batch and the examples", "at least 1")?;
        self.checkpoint.iter().filter(|path| path.exists()).try_for_each(|path| state.resume(path))?;
        let has_stalled = |epochs: &[Epoch]| {
            best_epoch(epochs).is_some_and(|best| epochs.len() - best > self.patience.max(1))
        };
        while state.tally.epochs.len() < self.epochs && !has_stalled(&state.tally.epochs) {
            // Inside the pool, operations do not each have to wake it.
            rayon::scope(|_| self.epoch(&mut state, task, progress))?;
        }
        if !state.best.is_empty() {
            state.restore(&state.best)?;
        }
        Ok(state.tally.epochs)
    }

    fn seed_of(&self, purpose: &str, number: usize) -> u64 {
        checksum(format!("{} {purpose} {number}", self.seed).as_bytes())
    }

    fn epoch(&self, state: &mut State, task: &dyn Task, progress: &dyn Progress) -> Result<()> {
        let (number, mut order) = (state.tally.epochs.len(), Vec::from_iter(0..task.examples()));
        Rng::with_seed(self.seed_of("order", number)).shuffle(&mut order);
        let (steps, mut saved) = (order.len().div_ceil(self.batch), Instant::now());
        let batches = order.chunks(self.batch).skip(state.tally.step - number * steps);
        let stage = Stage::begin(progress, &format!("Epoch {}", number + 1), batches.len());
        let save = |state: &State| self.checkpoint.iter().try_for_each(|path| state.save(path));
        for examples in batches {
            let (loss, gradients) = self.gradients(state, task, examples)?;
            self.step(state, &gradients, steps * self.epochs)?;
            state.tally.loss += f64::from(loss);
            let going_on = stage.advance(1);
            if going_on.is_err() || saved.elapsed() > BETWEEN_CHECKPOINTS {
                save(state)?;
                saved = Instant::now();
            }
            going_on?;
        }
        if let Some((weight, _)) =
            state.weights.keys().zip(&state.tally.updates).find(|(_, updates)| **updates == 0)
        {
            return Err(Error::NoGradient { weight: weight.clone() });
        }
        let loss = (std::mem::take(&mut state.tally.loss) / steps as f64) as f32;
        state.tally.epochs.push(Epoch { loss, score: task.score()? });
        if best_epoch(&state.tally.epochs) == Some(number) {
            state.best = state.values()?;
        }
        save(state)
    }

    /// The loss, and the gradient of each weight that has one.
    fn gradients(
        &self,
        state: &State,
        task: &dyn Task,
        examples: &[usize],
    ) -> Result<(f32, Vec<Option<Tensor>>)> {
        let parts = examples.par_chunks(if self.is_split { 1 } else { examples.len() });
        let (share, seed) = ((parts.len() as f64).recip(), self.seed_of("dropout", state.tally.step));
        let of_part = |(number, examples): (usize, &[usize])| {
            let loss = (task.loss(examples, &mut Pass::training(seed ^ number as u64))? * share)?;
            let mut gradients = loss.backward()?;
            let own = Vec::from_iter(state.weights.values().map(|weight| gradients.remove(weight)));
            Ok((loss.sum_all()?.to_scalar::<f32>()?, own))
        };
        let parts = parts.enumerate().with_max_len(1).map(of_part).collect::<Result<Vec<_>>>()?;
        // Summed in their order, so that the threads change nothing.
        let sum = |weight: usize| {
            let mut terms =
                parts.iter().filter_map(|(_, gradients)| gradients[weight].as_ref().map(Tensor::detach));
            terms.next().map(|first| terms.try_fold(first, |sum, term| sum + term)).transpose()
        };
        let sums = (0..state.weights.len()).into_par_iter().map(sum).collect::<Result<_, _>>()?;
        Ok((parts.iter().map(|(loss, _)| loss).sum(), sums))
    }

    fn step(
        &self,
        State { weights, moments: [means, squares], tally, .. }: &mut State,
        gradients: &[Option<Tensor>],
        steps: usize,
    ) -> Result<()> {
        let square = |gradient| {
            with_floats(gradient, |values| {
                vectorized(
                    #[inline(always)]
                    || dot(values, values),
                )
            })
        };
        let length = gradients.iter().flatten().map(square).sum::<Result<f32, _>>()?.sqrt();
        if !length.is_finite() {
            return Err(Error::Diverged { step: tally.step });
        }
        let (done, warm_up) = (tally.step as f32, (self.warm_up * steps as f32).ceil());
        let schedule = if done < warm_up {
            (done + 1.0) / warm_up
        } else {
            (steps as f32 - done) / (steps as f32 - warm_up)
        };
        let mut start = 0;
        for (((name, weight), updates), gradient) in weights.iter().zip(&mut tally.updates).zip(gradients) {
            let own = start..start + weight.elem_count();
            start = own.end;
            let Some(gradient) = gradient else { continue };
            *updates += 1;
            let step = Step {
                number: *updates,
                rate: schedule
                    * self
                        .rates
                        .iter()
                        .find(|(prefix, _)| name.starts_with(prefix))
                        .map_or(self.rate, |(_, rate)| *rate),
                decay: if weight.rank() > 1 { self.decay } else { 0.0 },
                clipping: (self.clip / (length + 1e-6)).min(1.0),
            };
            step.take(weight, gradient, [&mut means[own.clone()], &mut squares[own]])?;
        }
        tally.step += 1;
        Ok(())
    }
}
