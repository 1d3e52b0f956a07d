//! `x · Wᵀ + b`, for weights that change.

use candle_core::{Result, Tensor, bail};
use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions};

use super::Kernels;
use super::fused::{Fused, Gradients, Inputs};
use super::matrix::{SHAPES, multiply, rows, sum_of_rows};

struct Affine {
    inputs: usize,
    outputs: usize,
}

impl Kernels {
    pub(crate) fn linear(self, x: &Tensor, weight: &Tensor, bias: Option<&Tensor>) -> Result<Tensor> {
        let ((count, width), (outputs, inputs)) = (x.dims2()?, weight.dims2()?);
        match self {
            _ if width != inputs => bail!("a layer of {inputs} inputs was given {width}"),
            Self::Fused => Affine { inputs, outputs }.apply([Some(x), Some(weight), bias], (count, outputs)),
            Self::Plain => x.apply(&candle_nn::Linear::new(weight.clone(), bias.cloned())),
        }
    }
}

impl Fused for Affine {
    fn forward(&self, [x, weight, bias]: Inputs<'_>) -> Vec<f32> {
        let mut out = vec![0.0; x.len() / self.inputs * self.outputs];
        let (x, weight) = (GemmInputA::Unpacked(rows(x, self.inputs)), rows(weight, self.inputs));
        let options = GemmOptions {
            bias: (!bias.is_empty()).then_some(BiasVector::Row(bias)),
            ..GemmOptions::default()
        };
        GemmExecutor::<f32>::new()
            .gemm(&mut out, x, GemmInputB::Unpacked(weight.transposed()), options)
            .expect(SHAPES);
        out
    }

    fn backward(&self, [x, weight, _]: Inputs<'_>, gradient: &[f32], wanted: [bool; 3]) -> Gradients {
        let matrix = rows(gradient, self.outputs);
        let (of_x, (of_weight, of_bias)) = rayon::join(
            || wanted[0].then(|| multiply(matrix, rows(weight, self.inputs))),
            || {
                (
                    wanted[1].then(|| multiply(matrix.transposed(), rows(x, self.inputs))),
                    wanted[2].then(|| sum_of_rows(gradient, self.outputs)),
                )
            },
        );
        [of_x, of_weight, of_bias]
    }
}
