//! Skip-gram with negative sampling (Mikolov et al. 2013) and subwords (Bojanowski et al. 2017).

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use fastrand::Rng;
use lbd_core::vector::{LANES, add_scaled, dot, prefetch, vectorized};
use lbd_core::{Cancelled, Progress, Ragged, Stage};
use rayon::prelude::*;

use crate::subwords::Subwords;
use crate::{Error, Result, Vectors};

const TEXTS_PER_TASK: usize = 16;
/// So a few hundred texts are trained on one thread, and repeat exactly.
const LEAST_TASKS_PER_THREAD: usize = 12;
/// The table of negative words has this many entries for each word, on average.
const NOISE_PER_WORD: f64 = 8.0;

/// The settings of the skip-gram trainer. A text is any sequence of numbered items, so a random walk is one too.
///
/// A word's vector is the mean of its own row and those of its character n-grams. Where fastText sums and
/// updates these for each word of the window, we do so once for the window, and its words share their negative
/// samples (Ji et al. 2016). Time is linear in the text. Threads race, so only one thread repeats exactly.
#[derive(Clone, Debug)]
pub struct SkipGramParams {
    /// The length of a vector.
    pub dimensions: usize,
    /// The most words on each side that count as context.
    pub window: usize,
    /// The negative samples for each word of context.
    pub negatives: usize,
    /// The passes over the texts.
    pub epochs: usize,
    /// The first learning rate, which falls evenly to zero.
    pub rate: f32,
    /// Words with more than about this share of the text are passed over at random.
    pub subsampling: f64,
    /// The lengths of the character n-grams, or `None` for word2vec.
    pub subwords: Option<RangeInclusive<usize>>,
    /// The seed.
    pub seed: u64,
}

impl Default for SkipGramParams {
    fn default() -> Self {
        Self {
            dimensions: 100,
            window: 5,
            negatives: 5,
            epochs: 5,
            rate: 0.05,
            subsampling: 1e-3,
            subwords: Some(3..=6),
            seed: 0,
        }
    }
}

/// A lock for each row keeps the threads' updates whole, and costs less than the row's cache misses.
struct Rows<'a>(Vec<Mutex<&'a mut [f32]>>);

impl<'a> Rows<'a> {
    fn of(values: &'a mut [f32], width: usize) -> Self {
        // Rows that start on a cache line touch one line fewer.
        let start = values.as_ptr().align_offset(64).min(LANES);
        Self(values[start..].chunks_exact_mut(width).map(Mutex::new).collect())
    }

    #[inline(always)]
    fn lock(&self, row: u32) -> MutexGuard<'_, &'a mut [f32]> {
        self.0[row as usize].lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Model<'a> {
    params: &'a SkipGramParams,
    width: usize,
    subwords: Subwords,
    input: Rows<'a>,
    output: Rows<'a>,
    /// For each word, the chance that an occurrence is kept.
    kept: Vec<f32>,
    noise: Vec<u32>,
}

impl SkipGramParams {
    /// Trains a vector for each of `words`. `texts` hold their numbers.
    pub fn fit(
        &self,
        words: &[impl AsRef<str>],
        texts: &Ragged<u32>,
        progress: &dyn Progress,
    ) -> Result<Vectors> {
        let settings = [
            ("dimensions", self.dimensions > 0),
            ("window", self.window > 0),
            ("rate", self.rate > 0.0),
            ("subsampling", self.subsampling > 0.0),
        ];
        if let Some((name, _)) = settings.into_iter().find(|(_, is_sound)| !is_sound) {
            return Err(Error::Parameter { name });
        }
        let mut counts = vec![0.0; words.len()];
        for &word in texts.iter().flatten() {
            *counts.get_mut(word as usize).ok_or(Error::UnknownWord { word, words: words.len() })? += 1.0;
        }
        let (subwords, width) =
            (Subwords::new(words, self.subwords.as_ref()), self.dimensions.next_multiple_of(LANES));
        let [mut input, mut output] =
            [subwords.rows, words.len()].map(|rows| vec![0.0; rows * width + LANES]);
        let common = self.subsampling * counts.iter().sum::<f64>();
        let model = Model {
            params: self,
            width,
            subwords,
            input: Rows::of(&mut input, width),
            output: Rows::of(&mut output, width),
            kept: counts.iter().map(|count| ((common / count).sqrt() + common / count) as f32).collect(),
            noise: noise_table(&counts),
        };
        let mut random = Rng::with_seed(self.seed);
        for row in 0..model.subwords.rows as u32 {
            model.input.lock(row)[..self.dimensions]
                .fill_with(|| (random.f32() - 0.5) / self.dimensions as f32);
        }
        model.train(texts, progress)?;
        let (mut values, mut vector) = (Vec::with_capacity(words.len() * self.dimensions), vec![0.0; width]);
        for word in 0..words.len() as u32 {
            model.compose(word, &mut vector);
            values.extend(&vector[..self.dimensions]);
        }
        Ok(Vectors::new(words.iter().collect(), values, self.dimensions))
    }
}

/// Each word in proportion to its count to the power ¾.
fn noise_table(counts: &[f64]) -> Vec<u32> {
    let scale =
        NOISE_PER_WORD * counts.len() as f64 / counts.iter().map(|count| count.powf(0.75)).sum::<f64>();
    let (mut table, mut end) = (Vec::new(), 0.0);
    for (count, word) in counts.iter().zip(0..).filter(|(count, _)| **count > 0.0) {
        end += count.powf(0.75) * scale;
        table.resize(end.round() as usize, word);
    }
    table
}

impl Model<'_> {
    fn train(&self, texts: &Ragged<u32>, progress: &dyn Progress) -> Result<(), Cancelled> {
        // Corpora come sorted by year or by subject, and the last texts would have the last word.
        let mut order = Vec::from_iter(0..texts.len());
        Rng::with_seed(self.params.seed).shuffle(&mut order);
        let parts: Vec<&[usize]> = order.chunks(TEXTS_PER_TASK).collect();
        let (tasks, next) = (parts.len() * self.params.epochs, AtomicUsize::new(0));
        let stage = Stage::begin(progress, "Training vectors", tasks);
        let threads = rayon::current_num_threads().min(parts.len() / LEAST_TASKS_PER_THREAD).max(1);
        (0..threads).into_par_iter().try_for_each(|_| {
            std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
                .take_while(|&task| task < tasks)
                .try_for_each(|task| {
                    let rate = self.params.rate * (1.0 - task as f32 / tasks as f32);
                    let mut random = Rng::with_seed(self.params.seed ^ Rng::with_seed(task as u64).u64(..));
                    for &text in parts[task % parts.len()] {
                        vectorized(
                            #[inline(always)]
                            || self.learn(texts.get(text), rate, &mut random),
                        );
                    }
                    stage.advance(1)
                })
        })
    }

    #[inline(always)]
    fn compose(&self, word: u32, vector: &mut [f32]) {
        let (shared, own) = (self.subwords.shared.get(word as usize), self.subwords.own_parts[word as usize]);
        let share = 1.0 / (own + shared.len() as f32);
        vector.fill(0.0);
        add_scaled(vector, own * share, &self.input.lock(word));
        for &row in shared {
            add_scaled(vector, share, &self.input.lock(row));
        }
    }

    #[inline(always)]
    fn learn(&self, text: &[u32], rate: f32, random: &mut Rng) {
        let text: Vec<u32> =
            text.iter().copied().filter(|&word| random.f32() < self.kept[word as usize]).collect();
        let (mut vector, mut gradient, mut targets) =
            (vec![0.0; self.width], vec![0.0; self.width], Vec::new());
        for (at, &word) in text.iter().enumerate() {
            let reach = random.usize(1..=self.params.window);
            let context = text[at.saturating_sub(reach)..at].iter().chain(text[at + 1..].iter().take(reach));
            targets.clear();
            targets.extend(context.map(|&near| (near, 1.0, rate)));
            // Each negative stands for one of every context word's.
            let noise_rate = rate * targets.len() as f32;
            for _ in 0..self.params.negatives {
                let negative = self.noise[random.usize(..self.noise.len())];
                prefetch(&self.output.lock(negative));
                targets.push((negative, 0.0, noise_rate));
            }
            self.compose(word, &mut vector);
            gradient.fill(0.0);
            for &(target, label, rate) in &targets {
                let mut row = self.output.lock(target);
                let step = rate * (label - 1.0 / (1.0 + (-dot(&vector, &row)).exp()));
                add_scaled(&mut gradient, step, &row);
                add_scaled(&mut row, step, &vector);
            }
            for &row in [word].iter().chain(self.subwords.shared.get(word as usize)) {
                add_scaled(&mut self.input.lock(row), 1.0, &gradient);
            }
        }
    }
}
