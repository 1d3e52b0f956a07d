//! The mean of each sequence's rows.

use candle_core::Tensor;

use super::Kernels;
use super::fused::{Fused, Gradients, Inputs};
use super::matrix::sum_of_rows;
use crate::error::require;
use crate::{Batch, Result};

struct Mean {
    lengths: Vec<usize>,
    width: usize,
}

impl Kernels {
    /// One row for each sequence of `batch`: the mean of its rows of `states`.
    pub fn mean_pool(self, states: &Tensor, batch: &Batch) -> Result<Tensor> {
        let ((count, width), lengths) = (states.dims2()?, batch.lengths.clone());
        batch.check()?;
        require(count == batch.ids.len() && width > 0, "the states", "a row for each token")?;
        Ok(match self {
            Self::Fused => {
                Mean { lengths, width }.apply([Some(states), None, None], (batch.lengths.len(), width))?
            }
            Self::Plain => {
                let means = batch.spans().map(|span| states.narrow(0, span.start, span.len())?.mean(0));
                Tensor::stack(&means.collect::<Result<Vec<_>, _>>()?, 0)?
            }
        })
    }
}

impl Fused for Mean {
    fn forward(&self, [states, ..]: Inputs<'_>) -> Vec<f32> {
        let mean = |span: std::ops::Range<usize>| {
            let sum = sum_of_rows(&states[span.start * self.width..span.end * self.width], self.width);
            sum.into_iter().map(move |sum| sum / span.len() as f32)
        };
        crate::batch::spans(&self.lengths).flat_map(mean).collect()
    }

    fn backward(&self, _: Inputs<'_>, gradient: &[f32], _: [bool; 3]) -> Gradients {
        let spread = |(row, &length): (&[f32], &usize)| {
            Vec::from_iter(row.iter().map(|value| value / length as f32)).repeat(length)
        };
        [
            Some(Vec::from_iter(gradient.chunks(self.width).zip(&self.lengths).map(spread)).concat()),
            None,
            None,
        ]
    }
}
