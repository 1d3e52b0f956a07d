//! The contrastive loss.

use std::sync::OnceLock;

use candle_core::Tensor;

use super::Kernels;
use super::cross_entropy::CrossEntropy;
use super::fused::{Fused, Gradients, Inputs};
use super::matrix::{multiply, rows};
use crate::Result;
use crate::error::require;

/// A logit this low has no share of a softmax.
const EXCLUDED: f32 = -1e4;

/// InfoNCE with an additive margin: the mean over the queries of `−ln softmax(t · (q · k − margin · [k is q's own]))`, at
/// the query's own key. For unit vectors the products are cosines. It costs three products of queries × keys × width.
#[derive(Clone, Debug, Default)]
pub struct InfoNce {
    /// By how much a query must be nearer to its own key than to the others.
    pub margin: f32,
    /// Pairs of a query and another's key that are no negatives, as when two examples have one answer.
    pub excluded: Vec<[usize; 2]>,
}

impl Kernels {
    /// The key of each query is in the same row, and any further keys are negatives for all. `log_scale` holds `ln t`, the
    /// log of the inverse temperature, and may be trained.
    pub fn info_nce(
        self,
        loss: &InfoNce,
        queries: &Tensor,
        keys: &Tensor,
        log_scale: &Tensor,
    ) -> Result<Tensor> {
        let ((count, width), (choices, key_width)) = (queries.dims2()?, keys.dims2()?);
        require(
            count * width > 0 && choices >= count && width == key_width,
            "the keys",
            "as wide as the queries, and at least as many",
        )?;
        require(log_scale.elem_count() == 1, "the scale", "one number")?;
        let is_negative = |&[query, key]: &[usize; 2]| query < count && key < choices && query != key;
        require(loss.excluded.iter().all(is_negative), "an excluded pair", "a query and another's key")?;
        let own = CrossEntropy { targets: (0..count as u32).collect() };
        if self == Self::Fused {
            let contrast = Contrast { loss: loss.clone(), own, width, logits: OnceLock::new() };
            return Ok(contrast.apply([Some(queries), Some(keys), Some(log_scale)], ())?);
        }
        let (mut margins, mut mask) = (vec![0.0; count * choices], vec![0.0; count * choices]);
        margins.iter_mut().step_by(choices + 1).take(count).for_each(|margin| *margin = loss.margin);
        loss.excluded.iter().for_each(|[query, key]| mask[query * choices + key] = EXCLUDED);
        let [margins, mask] =
            [margins, mask].map(|values| Tensor::from_vec(values, (count, choices), queries.device()));
        let logits =
            (queries.matmul(&keys.t()?)? - margins?)?.broadcast_mul(&log_scale.reshape((1, 1))?.exp()?)?;
        self.cross_entropy(&(logits + mask?)?, &own.targets)
    }
}

struct Contrast {
    loss: InfoNce,
    own: CrossEntropy,
    width: usize,
    /// Kept for the backward pass.
    logits: OnceLock<Vec<f32>>,
}

impl Contrast {
    fn logits(&self, [queries, keys, log_scale]: Inputs<'_>) -> &[f32] {
        self.logits.get_or_init(|| {
            let (choices, scale) = (keys.len() / self.width, log_scale[0].exp());
            let mut logits = multiply(rows(queries, self.width), rows(keys, self.width).transposed());
            (0..self.own.targets.len()).for_each(|query| logits[query * choices + query] -= self.loss.margin);
            logits.iter_mut().for_each(|logit| *logit *= scale);
            self.loss.excluded.iter().for_each(|[query, key]| logits[query * choices + key] = EXCLUDED);
            logits
        })
    }
}

impl Fused for Contrast {
    fn forward(&self, inputs: Inputs<'_>) -> Vec<f32> {
        self.own.forward([self.logits(inputs), &[], &[]])
    }

    fn backward(
        &self,
        inputs @ [queries, keys, log_scale]: Inputs<'_>,
        gradient: &[f32],
        wanted: [bool; 3],
    ) -> Gradients {
        let (logits, scale) = (self.logits(inputs), log_scale[0].exp());
        let [Some(of_products), ..] = self.own.backward([logits, &[], &[]], &[gradient[0] * scale], wanted)
        else {
            return [None, None, None];
        };
        let matrix = rows(&of_products, keys.len() / self.width);
        [
            wanted[0].then(|| multiply(matrix, rows(keys, self.width))),
            wanted[1].then(|| multiply(matrix.transposed(), rows(queries, self.width))),
            Some(vec![lbd_core::vector::dot(&of_products, logits) / scale]),
        ]
    }
}
