//! The vectorised draws of one thread in one round.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use fastrand::Rng;
use lbd_core::vector::{LANES, prefetch};
use pulp::{Simd, WithSimd};

use crate::LdaParams;
use crate::sampler::{Block, Shard, Token};

/// How many tokens ahead a word's counts are fetched.
const LOOKAHEAD: usize = 4;

/// One or two shards, each with its words. A draw must wait for the one before it in its shard, so two
/// shards in turns keep the processor busier.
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

#[inline(always)]
fn lanes<S: Simd>(vector: &S::f32s) -> &[f32] {
    cast_slice(std::slice::from_ref(vector))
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
            1 => self.run(simd, 1),
            2 => self.run(simd, 2),
            4 => self.run(simd, 4),
            width => self.run(simd, width),
        }
    }
}

impl Pass<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S, width: usize) {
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
        let (Some(mut one), mut other) = (cursors.next(), cursors.next()) else { return };
        for index in 0..one.tokens.len().max(other.as_ref().map_or(0, |other| other.tokens.len())) {
            one.draw(index, &constants);
            if let Some(other) = &mut other {
                other.draw(index, &constants);
            }
        }
    }
}

impl<S: Simd> Cursor<'_, S> {
    #[inline(always)]
    fn draw(&mut self, index: usize, constants: &Constants<'_, S>) {
        let (&Constants { simd, width, topics, ones, alphas, masks, beta, smoothing }, count) =
            (constants, S::F32_LANES);
        if let Some(later) = self.tokens.get(index + LOOKAHEAD) {
            prefetch(&self.words[later.word as usize * width..][..width]);
        }
        let Some(token) = self.tokens.get_mut(index) else { return };
        let document = &mut self.documents[token.document as usize * width..][..width];
        let word = &mut self.words[token.word as usize * width..][..width];
        let (sizes, factors, sums) =
            (&mut self.sizes[..width], &mut self.factors[..width], &mut self.sums[..width]);
        // Macros, since a closure would not be compiled for the wider instructions.
        macro_rules! refresh {
            ($at:expr) => {
                factors[$at] = simd
                    .div_f32s(simd.add_f32s(document[$at], alphas[$at]), simd.add_f32s(sizes[$at], smoothing))
            };
        }
        macro_rules! count {
            ($change:ident) => {
                let (at, one) = (token.topic as usize / count, ones[token.topic as usize % count]);
                document[at] = simd.$change(document[at], one);
                word[at] = simd.$change(word[at], one);
                sizes[at] = simd.$change(sizes[at], one);
                refresh!(at);
            };
        }
        if std::mem::replace(&mut self.document, token.document) != token.document {
            for at in 0..width {
                refresh!(at);
            }
        }
        count!(sub_f32s);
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
        let target = simd.reduce_sum_f32s(down) * self.random.f32();
        let mut passed = 0u32;
        for &sum in lanes::<S>(&across) {
            passed += u32::from(sum <= target);
        }
        let lane = (passed as usize).min(count - 1);
        let (rest, mut vector) = (target - lanes::<S>(&simd.sub_f32s(across, down))[lane], 0);
        for sum in &sums[..width - 1] {
            vector += usize::from(lanes::<S>(sum)[lane] <= rest);
        }
        // Rounding may land on the padding.
        token.topic = (vector * count + lane).min(topics - 1) as u32;
        count!(add_f32s);
    }
}
