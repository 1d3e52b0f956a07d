//! GELU and ReLU.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

use candle_core::{Result, Tensor};
use rayon::prelude::*;
use rten_simd::SimdUnaryOp;
use rten_vecmath::{ApproxGelu, Erf, Exp, Gelu, Tanh};

use super::Kernels;
use super::fused::{CHUNK, Fused, Gradients, Inputs};

/// √(2 / π).
const STEEPNESS: f32 = FRAC_2_SQRT_PI * FRAC_1_SQRT_2;
const CUBIC: f32 = 0.044715;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Activation {
    Gelu,
    /// GELU by its approximation with tanh.
    GeluTanh,
    Relu,
}

impl Kernels {
    /// GELU of each value.
    pub fn gelu(self, x: &Tensor) -> crate::Result<Tensor> {
        Ok(self.activate(x, Activation::Gelu)?)
    }

    pub(crate) fn activate(self, x: &Tensor, activation: Activation) -> Result<Tensor> {
        match (self, activation) {
            (Self::Fused, _) => activation.apply([Some(x), None, None], x.shape()),
            (Self::Plain, Activation::Gelu) => x.gelu_erf(),
            (Self::Plain, Activation::GeluTanh) => x.gelu(),
            (Self::Plain, Activation::Relu) => x.relu(),
        }
    }
}

impl Activation {
    pub(super) fn in_place(self, values: &mut [f32]) {
        match self {
            Self::Gelu => Gelu {}.map_mut(values),
            Self::GeluTanh => ApproxGelu {}.map_mut(values),
            Self::Relu => values.iter_mut().for_each(|value| *value = value.max(0.0)),
        }
    }

    fn slopes(self, x: &[f32], slopes: &mut [f32]) {
        fn fill(slopes: &mut [f32], x: &[f32], value: impl Fn(f32, f32) -> f32) {
            slopes.iter_mut().zip(x).for_each(|(slope, &x)| *slope = value(*slope, x));
        }
        match self {
            Self::Gelu => {
                let mut bell = Vec::from_iter(x.iter().map(|x| -0.5 * x * x));
                Exp {}.map_mut(&mut bell);
                fill(&mut bell, x, |bell, x| bell * x * STEEPNESS);
                fill(slopes, x, |_, x| x * FRAC_1_SQRT_2);
                Erf {}.map_mut(slopes);
                fill(slopes, &bell, |erf, bell| 0.5 * (1.0 + erf + bell));
            }
            Self::GeluTanh => {
                fill(slopes, x, |_, x| STEEPNESS * (x + CUBIC * x * x * x));
                Tanh {}.map_mut(slopes);
                fill(slopes, x, |tanh, x| {
                    0.5 * (1.0 + tanh + x * (1.0 - tanh * tanh) * STEEPNESS * (1.0 + 3.0 * CUBIC * x * x))
                });
            }
            Self::Relu => fill(slopes, x, |_, x| f32::from(x > 0.0)),
        }
    }
}

impl Fused for Activation {
    fn forward(&self, [x, ..]: Inputs<'_>) -> Vec<f32> {
        let mut out = vec![0.0; x.len()];
        out.par_chunks_mut(CHUNK).zip(x.par_chunks(CHUNK)).for_each(|(out, x)| {
            out.copy_from_slice(x);
            self.in_place(out);
        });
        out
    }

    fn backward(&self, [x, ..]: Inputs<'_>, gradient: &[f32], _: [bool; 3]) -> Gradients {
        let mut out = vec![0.0; x.len()];
        (out.par_chunks_mut(CHUNK), x.par_chunks(CHUNK), gradient.par_chunks(CHUNK))
            .into_par_iter()
            .for_each(|(out, x, gradient)| {
                self.slopes(x, out);
                out.iter_mut().zip(gradient).for_each(|(slope, gradient)| *slope *= gradient);
            });
        [Some(out), None, None]
    }
}
