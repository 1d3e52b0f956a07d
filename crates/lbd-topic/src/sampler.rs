//! The Gibbs sampler.
//!
//! Documents and words are each cut into as many shards as there are threads. In one round every thread has
//! its own documents and its own words, so no count is shared but the sizes of the topics.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use fastrand::Rng;
use lbd_core::vector::{LANES, prefetch};
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use crate::{Lda, LdaParams};

/// How many tokens ahead a word's counts are fetched.
const LOOKAHEAD: usize = 4;

/// The counts of 16 topics. They are floats, which are exact up to 16 million, so that nothing is converted.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Block([f32; LANES]);

#[derive(Clone, Copy)]
struct Token {
    /// Its row in its shard of the words.
    word: u32,
    topic: u32,
}

/// The tokens that a shard of the documents has from a shard of the words.
#[derive(Clone, Default)]
struct Cell {
    tokens: Vec<Token>,
    /// How many each document has.
    lengths: Vec<u32>,
}

struct Shard {
    documents: Vec<Block>,
    cells: Vec<Cell>,
    sizes: Vec<Block>,
    random: Rng,
}

pub(crate) struct Chain<'a> {
    params: &'a LdaParams,
    /// The blocks in a row of counts.
    width: usize,
    shards: Vec<Shard>,
    words: Vec<Vec<Block>>,
    /// The shard and the row of each word.
    homes: Vec<(u32, u32)>,
    sizes: Vec<Block>,
    /// The distinct words that occur.
    vocabulary: usize,
}

fn floats(blocks: &mut [Block]) -> &mut [f32] {
    cast_slice_mut(blocks)
}

/// Deals the words out, the commonest first, each to the shard that has the fewest tokens.
fn deal_words(documents: &[&[u32]], shards: usize) -> (Vec<(u32, u32)>, Vec<u32>, usize) {
    let tokens = || documents.iter().copied().flatten();
    let mut counts = vec![0u64; tokens().max().map_or(0, |&last| last as usize + 1)];
    tokens().for_each(|&word| counts[word as usize] += 1);
    let mut order = Vec::from_iter(0..counts.len());
    order.sort_by_key(|&word| std::cmp::Reverse(counts[word]));
    let (mut homes, mut loads, mut rows) = (vec![(0, 0); counts.len()], vec![0; shards], vec![0; shards]);
    for word in order {
        let shard = (0..shards).min_by_key(|&shard| loads[shard]).unwrap_or(0);
        homes[word] = (shard as u32, rows[shard]);
        rows[shard] += 1;
        loads[shard] += counts[word];
    }
    (homes, rows, counts.iter().filter(|&&count| count > 0).count())
}

impl<'a> Chain<'a> {
    pub fn new(params: &'a LdaParams, documents: &[&[u32]], count: usize) -> Self {
        let (width, mut random) = (params.topics.div_ceil(LANES), Rng::with_seed(params.seed));
        let zeros = |rows: usize| vec![Block::zeroed(); rows * width];
        let (homes, rows, vocabulary) = deal_words(documents, count);
        let (mut words, mut sizes) =
            (Vec::from_iter(rows.into_iter().map(|rows| zeros(rows as usize))), zeros(1));
        let mut shards = Vec::new();
        for first in 0..count {
            let own: Vec<&[u32]> = documents.iter().copied().skip(first).step_by(count).collect();
            let mut shard = Shard {
                documents: zeros(own.len()),
                cells: vec![Cell::default(); count],
                sizes: zeros(1),
                random: random.fork(),
            };
            for (index, document) in own.into_iter().enumerate() {
                shard.cells.iter_mut().for_each(|cell| cell.lengths.push(0));
                for (home, word) in document.iter().map(|&word| homes[word as usize]) {
                    let (topic, cell) = (random.usize(..params.topics), &mut shard.cells[home as usize]);
                    cell.tokens.push(Token { word, topic: topic as u32 });
                    cell.lengths[index] += 1;
                    floats(&mut shard.documents[index * width..])[topic] += 1.0;
                    floats(&mut words[home as usize][word as usize * width..])[topic] += 1.0;
                    floats(&mut sizes)[topic] += 1.0;
                }
            }
            shards.push(shard);
        }
        Self { params, width, shards, words, homes, sizes, vocabulary }
    }

    pub fn sweep(&mut self) {
        let (params, count, smoothing) =
            (self.params, self.shards.len(), self.vocabulary as f32 * self.params.beta);
        for round in 0..count {
            self.shards.par_iter_mut().zip(&mut self.words).enumerate().for_each(
                |(index, (shard, words))| {
                    shard.sizes.copy_from_slice(&self.sizes);
                    Arch::new().dispatch(Pass {
                        params,
                        smoothing,
                        shard,
                        cell: (index + round) % count,
                        words,
                    });
                },
            );
            self.words.rotate_left(1);
            for (topic, size) in floats(&mut self.sizes).iter_mut().enumerate() {
                *size +=
                    self.shards.iter_mut().map(|shard| floats(&mut shard.sizes)[topic] - *size).sum::<f32>();
            }
        }
    }

    pub fn into_model(self) -> Lda {
        let (count, topics) = (self.shards.len(), self.params.topics);
        let row = |blocks: &[Block], row: usize| {
            cast_slice::<_, f32>(&blocks[row * self.width..])[..topics].to_vec()
        };
        let documents = self.shards.iter().map(|shard| shard.documents.len() / self.width).sum();
        Lda::new(
            self.params,
            self.homes
                .iter()
                .flat_map(|&(home, word)| row(&self.words[home as usize], word as usize))
                .collect(),
            (0..documents)
                .flat_map(|index: usize| row(&self.shards[index % count].documents, index / count))
                .collect(),
            row(&self.sizes, 0).into(),
            self.vocabulary,
        )
    }
}

/// One thread's work in one round.
struct Pass<'a> {
    params: &'a LdaParams,
    smoothing: f32,
    shard: &'a mut Shard,
    cell: usize,
    words: &'a mut [Block],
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
        match self.shard.sizes.len() * LANES / S::F32_LANES {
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
        let (Shard { documents, cells, sizes, random }, words) =
            (self.shard, cast_slice_mut::<_, S::f32s>(self.words));
        let (Cell { tokens, lengths }, sizes) =
            (&mut cells[self.cell], &mut cast_slice_mut::<_, S::f32s>(sizes)[..width]);
        // Counts change by whole vectors, since a wide load must wait long for a narrow store.
        let ones = &table::<S>(count, |vector, lane| f32::from(vector == lane))[..count];
        let alphas =
            &table::<S>(width, |vector, lane| if vector * count + lane < topics { alpha } else { 0.0 })
                [..width];
        let masks = &table::<S>(count.ilog2() as usize, |step, lane| f32::from(lane >= 1 << step))
            [..count.ilog2() as usize];
        let (beta, smoothing, zero) =
            (simd.splat_f32s(beta), simd.splat_f32s(self.smoothing), simd.splat_f32s(0.0));
        let (factors, sums) = (&mut vec![zero; width][..], &mut vec![zero; width][..]);
        let (mut own_random, mut start) = (random.fork(), 0);
        for (document, &length) in
            cast_slice_mut::<_, S::f32s>(documents).chunks_exact_mut(width).zip(&*lengths)
        {
            macro_rules! refresh {
                ($at:expr) => {
                    factors[$at] = simd.div_f32s(
                        simd.add_f32s(document[$at], alphas[$at]),
                        simd.add_f32s(sizes[$at], smoothing),
                    )
                };
            }
            for at in 0..width {
                refresh!(at);
            }
            for index in start..start + length as usize {
                if let Some(later) = tokens.get(index + LOOKAHEAD) {
                    prefetch(&words[later.word as usize * width..][..width]);
                }
                let token = &mut tokens[index];
                let word = &mut words[token.word as usize * width..][..width];
                macro_rules! count {
                    ($change:ident) => {
                        let (at, one) = (token.topic as usize / count, ones[token.topic as usize % count]);
                        (document[at], word[at], sizes[at]) = (
                            simd.$change(document[at], one),
                            simd.$change(word[at], one),
                            simd.$change(sizes[at], one),
                        );
                        refresh!(at);
                    };
                }
                count!(sub_f32s);
                // The odds are summed down each lane, and then across the lanes.
                let mut down = zero;
                for at in 0..width {
                    down = simd.mul_add_e_f32s(factors[at], simd.add_f32s(word[at], beta), down);
                    sums[at] = down;
                }
                let mut across = down;
                for (step, &mask) in masks.iter().enumerate() {
                    across = simd.mul_add_e_f32s(simd.rotate_right_f32s(across, 1 << step), mask, across);
                }
                let target = simd.reduce_sum_f32s(down) * own_random.f32();
                let lane = lanes::<S>(&across)
                    .iter()
                    .map(|&sum| usize::from(sum <= target))
                    .sum::<usize>()
                    .min(count - 1);
                let rest = target - lanes::<S>(&simd.sub_f32s(across, down))[lane];
                let vector: usize =
                    sums[..width - 1].iter().map(|sum| usize::from(lanes::<S>(sum)[lane] <= rest)).sum();
                // Rounding may land on the padding.
                token.topic = (vector * count + lane).min(topics - 1) as u32;
                count!(add_f32s);
            }
            start += length as usize;
        }
    }
}
