//! The vectorised draws of one thread in one round.

use bytemuck::{Zeroable, cast_slice_mut};
use fastrand::Rng;
use lbd_core::vector::{LANES, prefetch};
use pulp::{Simd, WithSimd};

use crate::LdaParams;
use crate::sampler::{Block, Shard, Token};

/// How many tokens ahead a word's counts are fetched.
const LOOKAHEAD: usize = 4;

/// How many shards a thread takes in turns. A draw must wait for the one before it in its shard, so several keep
/// the processor busier.
pub(crate) const TURNS: usize = 3;

/// Up to [`TURNS`] shards, each with its words.
pub(crate) struct Pass<'a> {
    pub params: &'a LdaParams,
    pub smoothing: f32,
    pub shards: &'a mut [Shard],
    pub words: &'a mut [Vec<Block>],
    pub first_cell: usize,
}

struct Constants<'a, S: Simd> {
    simd: S,
    /// The vectors in a row of counts.
    width: usize,
    topics: usize,
    /// For each lane, a vector with a one there. Counts change by whole vectors, since a wide load must wait
    /// long for a narrow store.
    ones: &'a [S::f32s],
    /// Zero in the padding, which is therefore never drawn.
    alphas: &'a [S::f32s],
    /// For each step of a prefix sum, the lanes that take part.
    masks: &'a [S::f32s],
    /// Each lane's number, times the width.
    numbers: S::f32s,
    beta: S::f32s,
    smoothing: S::f32s,
}

struct Cursor<'a, S: Simd> {
    tokens: &'a mut [Token],
    documents: &'a mut [S::f32s],
    words: &'a mut [S::f32s],
    sizes: &'a mut [S::f32s],
    random: Rng,
    /// The document that `factors` are of.
    document: u32,
    /// (n_dk + α) / (n_k + Vβ).
    factors: Vec<S::f32s>,
    sums: Vec<S::f32s>,
}

/// `count` vectors, with the value that `value` gives for each vector and lane.
fn table<S: Simd>(count: usize, value: impl Fn(usize, usize) -> f32) -> Vec<S::f32s> {
    let mut vectors = vec![S::f32s::zeroed(); count];
    let values = cast_slice_mut::<_, f32>(&mut vectors).iter_mut().enumerate();
    values.for_each(|(at, slot)| *slot = value(at / S::F32_LANES, at % S::F32_LANES));
    vectors
}

impl WithSimd for Pass<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        // With a known width, the loops over a row unroll.
        match self.shards[0].sizes.len() * LANES / S::F32_LANES {
            1 => self.run::<S, 1>(simd),
            2 => self.run::<S, 2>(simd),
            4 => self.run::<S, 4>(simd),
            _ => self.run::<S, 0>(simd),
        }
    }
}

impl Pass<'_> {
    /// `WIDTH` is the number of vectors in a row, or 0 for any.
    #[inline(always)]
    fn run<S: Simd, const WIDTH: usize>(self, simd: S) {
        let width = if WIDTH > 0 { WIDTH } else { self.shards[0].sizes.len() * LANES / S::F32_LANES };
        let (&LdaParams { topics, alpha, beta, .. }, count) = (self.params, S::F32_LANES);
        let steps = count.ilog2() as usize;
        let constants = Constants {
            simd,
            width,
            topics,
            ones: &table::<S>(count, |vector, lane| f32::from(vector == lane))[..count],
            alphas: &table::<S>(
                width,
                |vector, lane| if vector * count + lane < topics { alpha } else { 0.0 },
            )[..width],
            masks: &table::<S>(steps, |step, lane| f32::from(lane >= 1 << step))[..steps],
            numbers: table::<S>(1, |_, lane| (lane * width) as f32)[0],
            beta: simd.splat_f32s(beta),
            smoothing: simd.splat_f32s(self.smoothing),
        };
        let mut cursors =
            self.shards.iter_mut().zip(self.words).zip(self.first_cell..).map(|((shard, words), cell)| {
                let cell = cell % shard.cells.len();
                Cursor::<S> {
                    tokens: &mut shard.cells[cell],
                    documents: cast_slice_mut(&mut shard.documents),
                    words: cast_slice_mut(words),
                    sizes: cast_slice_mut(&mut shard.sizes),
                    random: shard.random.fork(),
                    document: u32::MAX,
                    factors: vec![Zeroable::zeroed(); width],
                    sums: vec![Zeroable::zeroed(); width],
                }
            });
        let [mut first, mut second, mut third] =
            [(); TURNS].map(|()| cursors.next().unwrap_or_else(Cursor::idle));
        for index in 0..first.tokens.len().max(second.tokens.len()).max(third.tokens.len()) {
            // All draw before any stores, since a load waits for a store whose address is not yet known.
            let topics = [
                first.draw(index, &constants),
                second.draw(index, &constants),
                third.draw(index, &constants),
            ];
            first.assign(index, topics[0], &constants);
            second.assign(index, topics[1], &constants);
            third.assign(index, topics[2], &constants);
        }
    }
}

impl<S: Simd> Cursor<'_, S> {
    fn idle() -> Self {
        Self {
            tokens: &mut [],
            documents: &mut [],
            words: &mut [],
            sizes: &mut [],
            random: Rng::with_seed(0),
            document: 0,
            factors: Vec::new(),
            sums: Vec::new(),
        }
    }

    #[inline(always)]
    fn refresh(&mut self, at: usize, &Constants { simd, width, alphas, smoothing, .. }: &Constants<'_, S>) {
        let counts = simd.add_f32s(self.documents[self.document as usize * width + at], alphas[at]);
        self.factors[at] = simd.div_f32s(counts, simd.add_f32s(self.sizes[at], smoothing));
    }

    /// Puts `token` into the counts, or takes it out.
    #[inline(always)]
    fn count(&mut self, token: Token, is_added: bool, constants: &Constants<'_, S>) {
        let (&Constants { simd, width, ones, .. }, topic) = (constants, token.topic as usize);
        let (at, one) = (topic / S::F32_LANES, ones[topic % S::F32_LANES]);
        let (document, word) = (token.document as usize * width + at, token.word as usize * width + at);
        for counts in [&mut self.documents[document], &mut self.words[word], &mut self.sizes[at]] {
            *counts = if is_added { simd.add_f32s(*counts, one) } else { simd.sub_f32s(*counts, one) };
        }
        self.refresh(at, constants);
    }

    #[inline(always)]
    fn assign(&mut self, index: usize, topic: u32, constants: &Constants<'_, S>) {
        let Some(token) = self.tokens.get_mut(index) else { return };
        token.topic = topic;
        self.count(self.tokens[index], true, constants);
    }

    /// Takes a token out of the counts, and draws its next topic.
    #[inline(always)]
    fn draw(&mut self, index: usize, constants: &Constants<'_, S>) -> u32 {
        let (&Constants { simd, width, topics, masks, beta, .. }, count) = (constants, S::F32_LANES);
        if let Some(later) = self.tokens.get(index + LOOKAHEAD) {
            prefetch(&self.words[later.word as usize * width..][..width]);
        }
        let Some(&token) = self.tokens.get(index) else { return 0 };
        if std::mem::replace(&mut self.document, token.document) != token.document {
            for at in 0..width {
                self.refresh(at, constants);
            }
        }
        self.count(token, false, constants);
        let word = &self.words[token.word as usize * width..][..width];
        let (factors, sums) = (&self.factors[..width], &mut self.sums[..width]);
        // The odds are summed down each lane, and then across the lanes.
        let mut down = simd.splat_f32s(0.0);
        for at in 0..width {
            down = simd.mul_add_e_f32s(factors[at], simd.add_f32s(word[at], beta), down);
            sums[at] = down;
        }
        let mut across = down;
        for (step, &mask) in masks.iter().enumerate() {
            across = simd.mul_add_e_f32s(simd.rotate_right_f32s(across, 1 << step), mask, across);
        }
        let target = simd.splat_f32s(simd.reduce_sum_f32s(down) * self.random.f32_inclusive());
        // Each lane works out its own topic, as if it were drawn. The first lane past the target has the least.
        let rests = simd.sub_f32s(target, simd.sub_f32s(across, down));
        let mut drawn = constants.numbers;
        for &sum in &sums[..width - 1] {
            let next = simd.add_f32s(drawn, simd.splat_f32s(1.0));
            drawn = simd.select_f32s(simd.less_than_or_equal_f32s(sum, rests), next, drawn);
        }
        let last = simd.splat_f32s((count * width - 1) as f32);
        let drawn =
            simd.reduce_min_f32s(simd.select_f32s(simd.less_than_or_equal_f32s(across, target), last, drawn));
        let drawn = drawn as u32 as usize;
        // Rounding may land on the padding.
        (drawn % width * count + drawn / width).min(topics - 1) as u32
    }
}
