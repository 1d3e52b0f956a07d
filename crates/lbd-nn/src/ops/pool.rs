//! One row for each group of rows.

use candle_core::{D, Tensor};
use lbd_core::Ragged;
use lbd_core::vector::{add_scaled, dot, vectorized};

use super::Kernels;
use super::fused::{Fused, Gradients, Inputs};
use super::softmax::softmax;
use crate::error::require;
use crate::{Batch, Result};

/// How the rows of a group become one. An empty group gives zeros.
#[derive(Clone, Copy, Debug)]
pub enum Pooling<'a> {
    /// Their sum. Groups of one row look rows up.
    Sum,
    /// Their mean.
    Mean,
    /// The greatest value in each column.
    Max,
    /// Their mean, weighted by the softmax of these scores, of which each row has one.
    Attention(&'a Tensor),
}

struct Weighted {
    groups: Ragged<u32>,
    width: usize,
    is_mean: bool,
}

struct Greatest {
    groups: Ragged<u32>,
    width: usize,
}

impl Kernels {
    /// One row for each sequence of `batch`: the mean of its rows of `states`.
    pub fn mean_pool(self, states: &Tensor, batch: &Batch) -> Result<Tensor> {
        batch.check()?;
        require(states.dim(0)? == batch.ids.len(), "the states", "a row for each token")?;
        self.pool(states, batch.spans(), Pooling::Mean)
    }

    /// One row for each of `groups`, which list rows of `x`.
    pub fn pool(
        self,
        x: &Tensor,
        groups: impl IntoIterator<Item = impl IntoIterator<Item = usize>>,
        pooling: Pooling<'_>,
    ) -> Result<Tensor> {
        let (count, width) = x.dims2()?;
        let groups = Ragged::from_iter(
            groups.into_iter().map(|group| group.into_iter().map(|row| row.min(count) as u32)),
        );
        let scores = if let Pooling::Attention(scores) = pooling { Some(scores) } else { None };
        let is_sound = width > 0
            && !groups.is_empty()
            && groups.iter().flatten().all(|&row| (row as usize) < count)
            && scores.is_none_or(|scores| scores.elem_count() == count);
        require(is_sound, "the groups", "one or more, of rows that exist")?;
        let shape = (groups.len(), width);
        Ok(match (self, pooling) {
            (Self::Plain, _) => {
                let rows = groups.iter().map(|group| plain(x, group, pooling));
                Tensor::stack(&rows.collect::<Result<Vec<_>, _>>()?, 0)?
            }
            (_, Pooling::Max) => Greatest { groups, width }.apply([Some(x), None, None], shape)?,
            _ => Weighted { groups, width, is_mean: matches!(pooling, Pooling::Mean) }
                .apply([Some(x), scores, None], shape)?,
        })
    }
}

fn plain(x: &Tensor, group: &[u32], pooling: Pooling<'_>) -> candle_core::Result<Tensor> {
    if group.is_empty() {
        return Tensor::zeros(x.dim(1)?, x.dtype(), x.device());
    }
    let group = Tensor::new(group, x.device())?;
    let rows = x.contiguous()?.index_select(&group, 0)?;
    match pooling {
        Pooling::Sum => rows.sum(0),
        Pooling::Mean => rows.mean(0),
        Pooling::Max => rows.max(0),
        Pooling::Attention(scores) => {
            let scores = scores.flatten_all()?.index_select(&group, 0)?.unsqueeze(0)?;
            candle_nn::ops::softmax(&scores, D::Minus1)?.matmul(&rows)?.squeeze(0)
        }
    }
}

fn row(values: &[f32], number: u32, width: usize) -> &[f32] {
    &values[number as usize * width..][..width]
}

impl Weighted {
    fn weigh(&self, group: &[u32], scores: &[f32], weights: &mut Vec<f32>) {
        let even = if self.is_mean { (group.len() as f32).recip() } else { 1.0 };
        weights.clear();
        weights.extend(group.iter().map(|&row| scores.get(row as usize).copied().unwrap_or(even)));
        if !scores.is_empty() && !group.is_empty() {
            softmax(weights, group.len());
        }
    }
}

impl Fused for Weighted {
    fn forward(&self, [x, scores, _]: Inputs<'_>) -> Vec<f32> {
        let (mut out, mut weights) = (vec![0.0; self.groups.len() * self.width], Vec::new());
        vectorized(
            #[inline(always)]
            || {
                for (out, group) in out.chunks_mut(self.width).zip(self.groups.iter()) {
                    self.weigh(group, scores, &mut weights);
                    for (&number, &weight) in group.iter().zip(&weights) {
                        add_scaled(out, weight, row(x, number, self.width));
                    }
                }
            },
        );
        out
    }

    fn backward(&self, [x, scores, _]: Inputs<'_>, gradient: &[f32], _: [bool; 3]) -> Gradients {
        let (mut of_x, mut of_scores, mut weights) =
            (vec![0.0; x.len()], vec![0.0; scores.len()], Vec::new());
        vectorized(
            #[inline(always)]
            || {
                for (gradient, group) in gradient.chunks(self.width).zip(self.groups.iter()) {
                    self.weigh(group, scores, &mut weights);
                    for (&number, &weight) in group.iter().zip(&weights) {
                        add_scaled(&mut of_x[number as usize * self.width..][..self.width], weight, gradient);
                    }
                    if !scores.is_empty() {
                        let slopes =
                            Vec::from_iter(group.iter().map(|&at| dot(gradient, row(x, at, self.width))));
                        let mean = dot(&slopes, &weights);
                        for ((&number, weight), slope) in group.iter().zip(&weights).zip(slopes) {
                            of_scores[number as usize] += weight * (slope - mean);
                        }
                    }
                }
            },
        );
        [Some(of_x), Some(of_scores), None]
    }
}

impl Greatest {
    /// For each value of the output, the row that it comes from.
    fn winners(&self, x: &[f32]) -> (Vec<f32>, Vec<u32>) {
        let size = self.groups.len() * self.width;
        let (mut values, mut winners) = (vec![0.0; size], vec![u32::MAX; size]);
        let outs = values.chunks_mut(self.width).zip(winners.chunks_mut(self.width));
        vectorized(
            #[inline(always)]
            || {
                for ((values, winners), group) in outs.zip(self.groups.iter()) {
                    for &number in group {
                        let columns = values.iter_mut().zip(&mut *winners).zip(row(x, number, self.width));
                        for ((most, winner), &value) in columns {
                            let wins = (value > *most) | (*winner == u32::MAX);
                            (*most, *winner) = if wins { (value, number) } else { (*most, *winner) };
                        }
                    }
                }
            },
        );
        (values, winners)
    }
}

impl Fused for Greatest {
    fn forward(&self, [x, ..]: Inputs<'_>) -> Vec<f32> {
        self.winners(x).0
    }

    fn backward(&self, [x, ..]: Inputs<'_>, gradient: &[f32], _: [bool; 3]) -> Gradients {
        let mut of_x = vec![0.0; x.len()];
        for ((winner, slope), column) in
            self.winners(x).1.into_iter().zip(gradient).zip((0..self.width).cycle())
        {
            if winner != u32::MAX {
                of_x[winner as usize * self.width + column] += slope;
            }
        }
        [Some(of_x), None, None]
    }
}
