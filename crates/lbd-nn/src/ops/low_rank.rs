//! `x · (W + B · A)ᵀ + b`, where only the thin factors learn. The sum is never formed, and nor is its gradient.

use std::sync::Arc;

use candle_core::{Result, Tensor, bail};

use super::Packed;
use super::fused::{Fused, Gradients, Inputs};
use super::matrix::{add_product, multiply, rows, transposed};

/// The frozen part of an adapted layer, packed for both passes.
pub(crate) struct Adapted {
    ahead: Packed,
    back: Packed,
    inputs: usize,
    outputs: usize,
}

impl Adapted {
    /// `weight` has a row for each value of `bias`. Quantised, both large products are in 8 bits (Wortsman et al. 2023).
    pub fn new(weight: &[f32], bias: Vec<f32>, is_quantized: bool) -> Self {
        Self::packed(weight, bias, [is_quantized; 2])
    }

    fn packed(weight: &[f32], bias: Vec<f32>, is_quantized: [bool; 2]) -> Self {
        let (outputs, inputs) = (bias.len(), weight.len() / bias.len());
        let back = Packed::new(&transposed(weight, inputs), vec![0.0; inputs], is_quantized[1]);
        Self { ahead: Packed::new(weight, bias, is_quantized[0]), back, inputs, outputs }
    }

    fn shape_for(&self, x: &Tensor) -> Result<(usize, usize)> {
        let (count, width) = x.dims2()?;
        if width != self.inputs {
            bail!("a layer of {} inputs was given {width}", self.inputs);
        }
        Ok((count, self.outputs))
    }

    pub fn forward(self: &Arc<Self>, x: &Tensor, [b, a]: [&Tensor; 2]) -> Result<Tensor> {
        Arc::clone(self).apply([Some(x), Some(b), Some(a)], self.shape_for(x)?)
    }
}

impl Fused for Arc<Adapted> {
    fn forward(&self, [x, b, a]: Inputs<'_>) -> Vec<f32> {
        let (rank, mut out) = (a.len() / self.inputs, self.ahead.multiply(x, None));
        let thin = multiply(rows(x, self.inputs), rows(a, self.inputs).transposed());
        add_product(&mut out, rows(&thin, rank), rows(b, rank).transposed());
        out
    }

    fn backward(&self, [x, b, a]: Inputs<'_>, gradient: &[f32], wanted: [bool; 3]) -> Gradients {
        let (rank, slopes) = (a.len() / self.inputs, rows(gradient, self.outputs));
        let (x, a) = (rows(x, self.inputs), rows(a, self.inputs));
        let (thin, of_thin) = (multiply(x, a.transposed()), multiply(slopes, rows(b, rank)));
        let of_x = wanted[0].then(|| {
            let mut of_x = self.back.multiply(gradient, None);
            add_product(&mut of_x, rows(&of_thin, rank), a);
            of_x
        });
        // Found transposed, so that the wide matrix is read along its rows.
        let of_b = transposed(&multiply(rows(&thin, rank).transposed(), slopes), self.outputs);
        [of_x, Some(of_b), Some(multiply(rows(&of_thin, rank).transposed(), x))]
    }
}

/// A layer that learns nothing, and hands the gradient on.
pub(crate) struct Fixed(Adapted);

impl Fixed {
    /// The way back is never quantised: in the gradient of a softmax, most of the words would round to zero.
    pub fn new(weight: &[f32], bias: Vec<f32>, is_quantized: bool) -> Self {
        Self(Adapted::packed(weight, bias, [is_quantized, false]))
    }

    pub fn forward(self: &Arc<Self>, x: &Tensor) -> Result<Tensor> {
        Arc::clone(self).apply([Some(x), None, None], self.0.shape_for(x)?)
    }
}

impl Fused for Arc<Fixed> {
    fn forward(&self, [x, ..]: Inputs<'_>) -> Vec<f32> {
        self.0.ahead.multiply(x, None)
    }

    fn backward(&self, _: Inputs<'_>, gradient: &[f32], wanted: [bool; 3]) -> Gradients {
        [wanted[0].then(|| self.0.back.multiply(gradient, None)), None, None]
    }
}
