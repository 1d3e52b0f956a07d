//! Attention within each sequence of a batch.

use candle_core::{D, Result, Tensor};
use lbd_core::vector::{add_scaled, dot, vectorized};
use rayon::prelude::*;
use rten_tensor::Matrix;

use super::Kernels;
use super::fused::{Fused, Gradients, Inputs};
use super::matrix::{multiply, multiply_into, rows, strided, sum_of_rows};
use super::softmax::softmax;
use crate::batch::spans;
use crate::pass::Dropout;

/// Its inputs are the queries; the keys with the values beside them; and perhaps a bias, with a row for each head and a
/// column for each distance from a query to a key, where the middle one is for 0.
#[derive(Clone, Debug)]
pub(crate) struct Attention {
    pub heads: usize,
    /// Of one head.
    pub width: usize,
    pub scale: f32,
    /// The number of queries in each sequence. They are its last positions.
    pub queries: Vec<usize>,
    /// Likewise of keys.
    pub keys: Vec<usize>,
    pub is_causal: bool,
    pub dropout: Dropout,
}

/// One sequence.
struct Part<'a> {
    queries: &'a [f32],
    memory: &'a [f32],
    /// How many of each.
    shape: [usize; 2],
    /// The position of its first weight in the dropout mask.
    first: usize,
}

impl Kernels {
    pub(crate) fn attend(
        self,
        attention: Attention,
        queries: &Tensor,
        memory: &Tensor,
        bias: Option<&Tensor>,
    ) -> Result<Tensor> {
        match self {
            Self::Fused => attention.apply([Some(queries), Some(memory), bias], queries.shape()),
            Self::Plain => attention.plain(queries, memory, bias),
        }
    }
}

/// Copies the rows of `block` into the columns of `out` from `column` on.
fn place(out: &mut [f32], stride: usize, column: usize, block: &[f32], width: usize) {
    out.chunks_mut(stride)
        .zip(block.chunks(width))
        .for_each(|(out, row)| out[column..column + width].copy_from_slice(row));
}

/// Cuts `values` into a piece for each of `lengths` rows.
fn pieces<'a>(mut values: &'a mut [f32], lengths: &[usize], width: usize) -> Vec<&'a mut [f32]> {
    lengths.iter().filter_map(|length| values.split_off_mut(..length * width)).collect()
}

impl Attention {
    fn full_width(&self) -> usize {
        self.heads * self.width
    }

    fn parts<'a>(&self, queries: &'a [f32], memory: &'a [f32]) -> Vec<Part<'a>> {
        let (width, mut first) = (self.full_width(), 0);
        let part = |(own, seen): (std::ops::Range<usize>, std::ops::Range<usize>)| Part {
            queries: &queries[own.start * width..own.end * width],
            memory: &memory[seen.start * 2 * width..seen.end * 2 * width],
            shape: [own.len(), seen.len()],
            first: {
                let next = first + self.heads * own.len() * seen.len();
                std::mem::replace(&mut first, next)
            },
        };
        spans(&self.queries).zip(spans(&self.keys)).map(part).collect()
    }

    /// One head's queries, keys and values.
    fn head<'a>(&self, part: &Part<'a>, head: usize) -> [Matrix<'a>; 3] {
        let (full, column, [queries, keys]) = (self.full_width(), head * self.width, part.shape);
        let of_memory = |column: usize| strided(&part.memory[column..], [keys, self.width], 2 * full);
        [
            strided(&part.queries[column..], [queries, self.width], full),
            of_memory(column),
            of_memory(full + column),
        ]
    }

    /// Where in a head's row of the bias the first key of `query` is.
    fn bias_start(distances: usize, [queries, keys]: [usize; 2], query: usize) -> usize {
        distances / 2 + queries - keys - query
    }

    /// Before dropout.
    fn weigh(&self, part: &Part<'_>, head: usize, bias: &[f32], weights: &mut [f32]) {
        let ([queries, keys, _], [count, length], distances) =
            (self.head(part, head), part.shape, bias.len() / self.heads);
        multiply_into(weights, self.scale, queries, keys.transposed());
        for (query, row) in weights.chunks_mut(length).enumerate() {
            if distances > 0 {
                add_scaled(
                    row,
                    1.0,
                    &bias[head * distances + Self::bias_start(distances, part.shape, query)..][..length],
                );
            }
            if self.is_causal {
                row[length - count + query + 1..].fill(f32::NEG_INFINITY);
            }
        }
        softmax(weights, length);
    }

    fn drop_out(&self, part: &Part<'_>, head: usize, weights: &mut [f32]) {
        vectorized(
            #[inline(always)]
            || self.dropout.apply(part.first + head * weights.len(), weights),
        );
    }

    /// Returns the gradient of the bias.
    fn backward_part(
        &self,
        part: &Part<'_>,
        bias: &[f32],
        gradient: &[f32],
        [of_queries, of_memory]: [&mut [f32]; 2],
    ) -> Vec<f32> {
        let (full, width, [count, length], distances) =
            (self.full_width(), self.width, part.shape, bias.len() / self.heads);
        let (mut weights, mut of_bias) = (vec![0.0; count * length], vec![0.0; bias.len()]);
        for head in 0..self.heads {
            let ([queries, keys, values], column) = (self.head(part, head), head * width);
            let gradient = strided(&gradient[column..], [count, width], full);
            self.weigh(part, head, bias, &mut weights);
            let mut of_scores = multiply(gradient, values.transposed());
            self.drop_out(part, head, &mut of_scores);
            for (query, (row, weights)) in
                of_scores.chunks_mut(length).zip(weights.chunks(length)).enumerate()
            {
                let mean = dot(row, weights);
                row.iter_mut()
                    .zip(weights)
                    .for_each(|(value, weight)| *value = (*value - mean) * weight * self.scale);
                if distances > 0 {
                    let start = head * distances + Self::bias_start(distances, part.shape, query);
                    add_scaled(&mut of_bias[start..start + length], 1.0 / self.scale, row);
                }
            }
            self.drop_out(part, head, &mut weights);
            let of_scores = rows(&of_scores, length);
            place(of_queries, full, column, &multiply(of_scores, keys), width);
            place(of_memory, 2 * full, column, &multiply(of_scores.transposed(), queries), width);
            place(
                of_memory,
                2 * full,
                full + column,
                &multiply(rows(&weights, length).transposed(), gradient),
                width,
            );
        }
        of_bias
    }

    fn plain(&self, queries: &Tensor, memory: &Tensor, bias: Option<&Tensor>) -> Result<Tensor> {
        let (device, full, mut first, mut outputs) = (queries.device(), self.full_width(), 0, Vec::new());
        let by_head =
            |rows: Tensor| rows.reshape(((), self.heads, self.width))?.transpose(0, 1)?.contiguous();
        for (own, seen) in spans(&self.queries).zip(spans(&self.keys)) {
            let ([count, length], memory) =
                ([own.len(), seen.len()], memory.narrow(0, seen.start, seen.len())?);
            let (keys, values) =
                (by_head(memory.narrow(1, 0, full)?)?, by_head(memory.narrow(1, full, full)?)?);
            let mut scores =
                (by_head(queries.narrow(0, own.start, count)?)?.matmul(&keys.t()?)? * f64::from(self.scale))?;
            let cells = || (0..count).flat_map(|query| (0..length).map(move |key| (query, key)));
            if let Some(bias) = bias {
                let distances = bias.dim(1)?;
                let columns = cells()
                    .map(|(query, key)| (Self::bias_start(distances, [count, length], query) + key) as u32);
                scores = (&scores
                    + bias
                        .contiguous()?
                        .index_select(&Tensor::from_iter(columns, device)?, 1)?
                        .reshape(scores.shape())?)?;
            }
            if self.is_causal {
                let mask = cells()
                    .map(|(query, key)| if key + count > length + query { f32::NEG_INFINITY } else { 0.0 });
                scores = scores.broadcast_add(&Tensor::from_iter(mask, device)?.reshape((count, length))?)?;
            }
            let mut weights = candle_nn::ops::softmax(&scores, D::Minus1)?;
            if self.dropout.rate > 0.0 {
                weights = (weights * self.dropout.mask(first, scores.shape(), device)?)?;
            }
            first += scores.elem_count();
            outputs.push(weights.matmul(&values)?.transpose(0, 1)?.reshape((count, full))?);
        }
        Tensor::cat(&outputs, 0)
    }
}

impl Fused for Attention {
    fn forward(&self, [queries, memory, bias]: Inputs<'_>) -> Vec<f32> {
        let (mut out, full) = (vec![0.0; queries.len()], self.full_width());
        self.parts(queries, memory).into_par_iter().zip(pieces(&mut out, &self.queries, full)).for_each(
            |(part, out)| {
                let [count, length] = part.shape;
                let (mut weights, mut mixed) = (vec![0.0; count * length], vec![0.0; count * self.width]);
                for head in 0..self.heads {
                    self.weigh(&part, head, bias, &mut weights);
                    self.drop_out(&part, head, &mut weights);
                    multiply_into(&mut mixed, 1.0, rows(&weights, length), self.head(&part, head)[2]);
                    place(out, full, head * self.width, &mixed, self.width);
                }
            },
        );
        out
    }

    /// The weights are worked out again, so memory does not grow with the square of the length.
    fn backward(
        &self,
        [queries, memory, bias]: Inputs<'_>,
        gradient: &[f32],
        wanted: [bool; 3],
    ) -> Gradients {
        let (mut of_queries, mut of_memory, full) =
            (vec![0.0; queries.len()], vec![0.0; memory.len()], self.full_width());
        let outs =
            (pieces(&mut of_queries, &self.queries, full), pieces(&mut of_memory, &self.keys, 2 * full));
        let work =
            (self.parts(queries, memory), self.parts(gradient, memory), outs.0, outs.1).into_par_iter();
        let of_bias: Vec<_> = work
            .map(|(part, gradient, one, other)| {
                self.backward_part(&part, bias, gradient.queries, [one, other])
            })
            .collect();
        [Some(of_queries), Some(of_memory), wanted[2].then(|| sum_of_rows(&of_bias.concat(), bias.len()))]
    }
}
