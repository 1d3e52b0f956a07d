//! Cross-entropy from logits.

use candle_core::Tensor;
use rayon::prelude::*;
use rten_simd::SimdOp;
use rten_vecmath::{MaxNum, SumExpSub};

use super::Kernels;
use super::fused::{Fused, Gradients, Inputs};
use super::softmax::softmax;
use crate::Result;
use crate::error::require;

pub(super) struct CrossEntropy {
    pub targets: Vec<u32>,
}

impl Kernels {
    /// The mean, over the rows of `logits`, of the negative log chance of each row's target.
    pub fn cross_entropy(self, logits: &Tensor, targets: &[u32]) -> Result<Tensor> {
        let (count, classes) = logits.dims2()?;
        let is_sound =
            count > 0 && targets.len() == count && targets.iter().all(|&target| (target as usize) < classes);
        require(is_sound, "the targets", "one class for each row of the logits")?;
        Ok(match self {
            Self::Fused => {
                CrossEntropy { targets: targets.to_vec() }.apply([Some(logits), None, None], ())?
            }
            Self::Plain => candle_nn::loss::cross_entropy(logits, &Tensor::new(targets, logits.device())?)?,
        })
    }
}

impl Fused for CrossEntropy {
    fn forward(&self, [logits, ..]: Inputs<'_>) -> Vec<f32> {
        let loss = |(row, &target): (&[f32], &u32)| {
            let most = MaxNum::new(row).dispatch();
            most - row[target as usize] + SumExpSub::new(row, most).dispatch().ln()
        };
        let losses: Vec<f32> =
            logits.par_chunks(logits.len() / self.targets.len()).zip(&self.targets).map(loss).collect();
        vec![losses.iter().sum::<f32>() / losses.len() as f32]
    }

    fn backward(&self, [logits, ..]: Inputs<'_>, gradient: &[f32], _: [bool; 3]) -> Gradients {
        let (mut out, classes, scale) = (
            vec![0.0; logits.len()],
            logits.len() / self.targets.len(),
            gradient[0] / self.targets.len() as f32,
        );
        (out.par_chunks_mut(classes), logits.par_chunks(classes), &self.targets).into_par_iter().for_each(
            |(out, row, &target)| {
                out.copy_from_slice(row);
                softmax(out, classes);
                out[target as usize] -= 1.0;
                out.iter_mut().for_each(|value| *value *= scale);
            },
        );
        [Some(out), None, None]
    }
}
