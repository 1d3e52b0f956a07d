//! Layer norm, and T5's RMS norm.

use candle_core::{Result, Tensor};
use lbd_core::vector::{dot, vectorized};
use rayon::prelude::*;
use rten_simd::SimdOp;
use rten_vecmath::{Sum, SumSquareSub};

use super::Kernels;
use super::fused::{CHUNK, Fused, Gradients, Inputs};
use super::matrix::sum_of_rows;

/// With a shift it is layer norm. With none the mean stays, and it is RMS norm.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Normalization {
    pub epsilon: f32,
}

impl Kernels {
    pub(crate) fn normalize(
        self,
        x: &Tensor,
        gain: &Tensor,
        shift: Option<&Tensor>,
        norm: Normalization,
    ) -> Result<Tensor> {
        match (self, shift) {
            (Self::Fused, _) => norm.apply([Some(x), Some(gain), shift], x.shape()),
            // The stock layers call kernels that have no backward pass.
            (Self::Plain, Some(shift)) => candle_nn::ops::layer_norm_slow(x, gain, shift, norm.epsilon),
            (Self::Plain, None) => candle_nn::ops::rms_norm_slow(x, gain, norm.epsilon),
        }
    }
}

impl Normalization {
    #[inline(always)]
    fn standardize(&self, row: &[f32], is_centred: bool, out: &mut [f32]) -> f32 {
        let mean = if is_centred { Sum::new(row).dispatch() / row.len() as f32 } else { 0.0 };
        let scale =
            (SumSquareSub::new(row, mean).dispatch() / row.len() as f32 + self.epsilon).sqrt().recip();
        for (out, value) in out.iter_mut().zip(row) {
            *out = (value - mean) * scale;
        }
        scale
    }
}

impl Fused for Normalization {
    fn forward(&self, [x, gain, shift]: Inputs<'_>) -> Vec<f32> {
        let (mut out, chunk) = (vec![0.0; x.len()], CHUNK.next_multiple_of(gain.len()));
        out.par_chunks_mut(chunk).zip(x.par_chunks(chunk)).for_each(|(out, x)| {
            vectorized(
                #[inline(always)]
                || {
                    for (out, row) in out.chunks_mut(gain.len()).zip(x.chunks(gain.len())) {
                        self.standardize(row, !shift.is_empty(), out);
                        for (out, gain) in out.iter_mut().zip(gain) {
                            *out *= gain;
                        }
                        for (out, shift) in out.iter_mut().zip(shift) {
                            *out += shift;
                        }
                    }
                },
            );
        });
        out
    }

    fn backward(&self, [x, gain, shift]: Inputs<'_>, gradient: &[f32], wanted: [bool; 3]) -> Gradients {
        let (width, is_centred) = (gain.len(), !shift.is_empty());
        let (mut out, chunk) = (vec![0.0; x.len()], CHUNK.next_multiple_of(width));
        let of_chunk = |(out, x, gradient): (&mut [f32], &[f32], &[f32])| {
            let (mut of_gain, mut standard) = (vec![0.0; width], vec![0.0; width]);
            for ((out, row), gradient) in
                out.chunks_mut(width).zip(x.chunks(width)).zip(gradient.chunks(width))
            {
                let scale = self.standardize(row, is_centred, &mut standard);
                for at in 0..width {
                    of_gain[at] += gradient[at] * standard[at];
                    out[at] = gradient[at] * gain[at];
                }
                let mean = if is_centred { Sum::new(out).dispatch() / width as f32 } else { 0.0 };
                let along = dot(out, &standard) / width as f32;
                out.iter_mut()
                    .zip(&standard)
                    .for_each(|(out, standard)| *out = scale * (*out - mean - along * standard));
            }
            of_gain
        };
        let of_gain: Vec<Vec<f32>> =
            (out.par_chunks_mut(chunk), x.par_chunks(chunk), gradient.par_chunks(chunk))
                .into_par_iter()
                .map(of_chunk)
                .collect();
        [
            Some(out),
            Some(sum_of_rows(&of_gain.concat(), width)),
            wanted[2].then(|| sum_of_rows(gradient, width)),
        ]
    }
}
