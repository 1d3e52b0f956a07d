//! A bidirectional LSTM.

use candle_core::Tensor;

use crate::error::require;
use crate::{Kernels, Linear, Result, Weights};

/// One layer that reads each sequence in both directions. Its weights are the caller's [own](Weights::own).
pub struct BiLstm {
    kernels: Kernels,
    input: Linear,
    recurrent: Tensor,
}

impl BiLstm {
    /// Each direction has `width` units.
    pub fn new(weights: &Weights, name: &str, inputs: usize, width: usize) -> Result<Self> {
        let input = Linear::head(weights, &format!("{name}.input"), inputs, 8 * width)?;
        let spread = [0.0, (width as f32).sqrt().recip()];
        let recurrent = weights.own(&format!("{name}.recurrent"), &[2 * width, 4 * width], spread)?;
        Ok(Self { kernels: weights.kernels(), input, recurrent })
    }

    /// For each row of `x`, the forward state and the backward one. The rows are sequences of `lengths`, end to end.
    pub fn forward(&self, x: &Tensor, lengths: &[usize]) -> Result<Tensor> {
        require(lengths.iter().sum::<usize>() == x.dim(0)?, "the lengths", "as many as the rows in all")?;
        Ok(self.kernels.recur(&self.input.forward(x)?, &self.recurrent, lengths)?)
    }
}
