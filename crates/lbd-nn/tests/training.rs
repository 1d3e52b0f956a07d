//! The training loop, on a task that a tiny model can learn.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use candle_nn::{AdamW, Optimizer, ParamsAdamW};
use lbd_core::{Progress, Silent};
use lbd_nn::candle::Tensor;
use lbd_nn::{
    Batch, Bert, BertConfig, Error, Kernels, Linear, Mode, Pass, Result, Task, TrainParams, Weights,
};

const EXAMPLES: usize = 24;

/// Whether a sequence starts with an odd token.
struct Parity {
    bert: Bert,
    head: Linear,
    /// What the next epochs will score, from the last.
    scores: Mutex<Vec<f32>>,
}

impl Parity {
    fn new(weights: &Weights) -> Self {
        let config = BertConfig {
            vocab_size: 9,
            hidden_size: 16,
            num_hidden_layers: 1,
            num_attention_heads: 2,
            intermediate_size: 16,
            ..BertConfig::default()
        };
        Self {
            bert: Bert::new(&config, weights).unwrap(),
            head: Linear::head(weights, "head", 16, 2).unwrap(),
            scores: Mutex::default(),
        }
    }

    fn whole_loss(&self) -> f32 {
        self.loss(&Vec::from_iter(0..EXAMPLES), &mut Pass::inference()).unwrap().to_scalar().unwrap()
    }
}

impl Task for Parity {
    fn examples(&self) -> usize {
        EXAMPLES
    }

    fn loss(&self, examples: &[usize], pass: &mut Pass) -> Result<Tensor> {
        let batch = Batch::new(examples.iter().map(|&example| [example as u32 % 6, 6 + example as u32 / 8]));
        let logits =
            self.head.forward(&Kernels::Fused.mean_pool(&self.bert.forward(&batch, pass)?, &batch)?)?;
        Kernels::Fused
            .cross_entropy(&logits, &Vec::from_iter(examples.iter().map(|&example| example as u32 % 2)))
    }

    fn score(&self) -> Result<Option<f32>> {
        Ok(self.scores.lock().unwrap().pop())
    }
}

fn params() -> TrainParams {
    TrainParams { epochs: 30, batch: 8, rate: 0.03, ..TrainParams::default() }
}

#[test]
fn what_is_learned_and_saved_runs_frozen() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for mode in [Mode::Train, Mode::Adapt { rank: 4 }] {
        let weights = Weights::random(1, mode);
        let task = Parity::new(&weights);
        let before = task.whole_loss();
        params().train(&weights, &task, &Silent).unwrap();
        weights.save(file.path()).unwrap();
        let frozen =
            Weights::random(1, Mode::Float).tuned(file.path(), std::fs::read(&file).unwrap()).unwrap();
        let (after, loaded) = (task.whole_loss(), Parity::new(&frozen).whole_loss());
        assert!(
            before > 0.5 && after < 0.05 && (loaded / after - 1.0).abs() < 0.05,
            "{before} {after} {loaded}"
        );
    }
}

/// Cancels after some steps.
struct Fuse(AtomicU64);

impl Progress for Fuse {
    fn begin(&self, _: &str, _: u64) {}
    fn advance(&self, steps: u64) {
        self.0.fetch_sub(steps, Ordering::Relaxed);
    }
    fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed) == 0
    }
}

#[test]
fn a_resumed_run_ends_exactly_as_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let run = |checkpoint: Option<&str>, seed, steps| {
        let weights = Weights::random(1, Mode::Train);
        let (task, params) = (
            Parity::new(&weights),
            TrainParams {
                epochs: 4,
                seed,
                checkpoint: checkpoint.map(|name| folder.path().join(name)),
                ..params()
            },
        );
        params.train(&weights, &task, &Fuse(AtomicU64::new(steps))).map(|epochs| (epochs, task.whole_loss()))
    };
    for steps in [4, 2] {
        assert!(matches!(run(Some("kept"), 0, steps), Err(Error::Cancelled(_))));
    }
    assert!(matches!(run(Some("kept"), 1, 99), Err(Error::OtherCheckpoint { .. })));
    assert_eq!(run(Some("kept"), 0, 7).unwrap(), run(None, 0, 99).unwrap());
    assert_ne!(run(None, 1, 99).unwrap(), run(None, 0, 99).unwrap());
}

#[test]
fn training_stops_early_and_goes_back_to_the_best_epoch() {
    let run = |patience| {
        let weights = Weights::random(1, Mode::Train);
        let task = Parity { scores: Mutex::new(vec![0.0, 0.0, 0.0, 0.0, 2.0, 1.0]), ..Parity::new(&weights) };
        (
            TrainParams { patience, ..params() }.train(&weights, &task, &Silent).unwrap().len(),
            task.whole_loss(),
        )
    };
    let [hasty, patient] = [1, 3].map(run);
    assert_eq!((hasty.0, patient.0, hasty.1), (3, 5, patient.1));
}

#[test]
fn a_weight_with_no_gradient_and_a_diverged_run_are_errors() {
    let weights = Weights::random(1, Mode::Train);
    let task = Parity::new(&weights);
    Linear::head(&weights, "unused", 2, 2).unwrap();
    assert!(
        matches!(params().train(&weights, &task, &Silent), Err(Error::NoGradient { weight }) if weight == "unused.bias")
    );
    assert!(matches!(
        TrainParams { rate: 1e30, ..params() }.train(&weights, &task, &Silent),
        Err(Error::Diverged { .. })
    ));
}

struct Bowl(Tensor);

impl Task for Bowl {
    fn examples(&self) -> usize {
        1
    }

    fn loss(&self, _: &[usize], _: &mut Pass) -> Result<Tensor> {
        Ok((&self.0 - 1.0)?.sqr()?.sum_all()?)
    }
}

#[test]
fn the_steps_are_those_of_candles_adam_w_under_the_schedule() {
    let [own, reference] = [(); 2].map(|()| Weights::random(1, Mode::Train));
    let [task, other] =
        [&own, &reference].map(|weights| Bowl(weights.own("point", &[3, 5], [0.0, 2.0]).unwrap()));
    TrainParams { epochs: 5, rate: 0.3, warm_up: 0.4, decay: 0.1, clip: f32::MAX, ..params() }
        .train(&own, &task, &Silent)
        .unwrap();
    let mut optimizer = AdamW::new(
        reference.trained().into_values().collect(),
        ParamsAdamW { weight_decay: 0.1, ..ParamsAdamW::default() },
    )
    .unwrap();
    for rate in [0.15, 0.3, 0.3, 0.2, 0.1] {
        optimizer.set_learning_rate(rate);
        optimizer.backward_step(&other.loss(&[], &mut Pass::inference()).unwrap()).unwrap();
    }
    assert!((task.0 - other.0).unwrap().abs().unwrap().max_all().unwrap().to_scalar::<f32>().unwrap() < 1e-4);
}
