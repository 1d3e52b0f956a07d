//! The Gibbs sampler.
//!
//! Documents and words are each cut into shards. In one round every shard of the documents has its own shard of
//! the words, so no count is shared but the sizes of the topics.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use fastrand::Rng;
use lbd_core::vector::LANES;
use pulp::Arch;
use rayon::prelude::*;

use crate::pass::{Pass, TURNS};
use crate::{Lda, LdaParams};

/// The counts of 16 topics. They are floats, which are exact up to 16 million, so that nothing is converted.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block([f32; LANES]);

#[derive(Clone, Copy)]
pub(crate) struct Token {
    /// Its document's row in its shard.
    pub document: u32,
    /// Likewise its word's.
    pub word: u32,
    pub topic: u32,
}

pub(crate) struct Shard {
    pub documents: Vec<Block>,
    /// Its tokens from each shard of the words.
    pub cells: Vec<Vec<Token>>,
    pub sizes: Vec<Block>,
    pub random: Rng,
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
                cells: vec![Vec::new(); count],
                sizes: zeros(1),
                random: random.fork(),
            };
            for (index, document) in own.into_iter().enumerate() {
                for (home, word) in document.iter().map(|&word| homes[word as usize]) {
                    let (topic, cell) = (random.usize(..params.topics), &mut shard.cells[home as usize]);
                    cell.push(Token { document: index as u32, word, topic: topic as u32 });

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
            self.shards.iter_mut().for_each(|shard| shard.sizes.copy_from_slice(&self.sizes));
            self.shards.par_chunks_mut(TURNS).zip(self.words.par_chunks_mut(TURNS)).enumerate().for_each(
                |(group, (shards, words))| {
                    Arch::new().dispatch(Pass {
                        params,
                        smoothing,
                        shards,
                        words,
                        first_cell: TURNS * group + round,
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
