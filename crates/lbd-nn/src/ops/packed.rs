//! `x · Wᵀ + b` and an activation, for weights that are packed once.

use std::sync::Arc;

use candle_core::{Result, Tensor, bail};
use lbd_core::vector::vectorized;
use rayon::prelude::*;
use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::SimdOp;
use rten_vecmath::MinMax;

use super::Activation;
use super::fused::{Fused, Gradients, Inputs};
use super::matrix::{SHAPES, rows};
use super::softmax::ROUNDER;

/// The output of this many rows stays in the cache until it is activated.
const BLOCK_ROWS: usize = 96;

thread_local! {
    /// Making one asks the processor what it can do, which is slow in a virtual machine.
    static INT8: GemmExecutor<u8, i8, i32> = GemmExecutor::new();
}

pub(crate) struct Packed {
    inputs: usize,
    bias: Vec<f32>,
    weights: Weights,
}

enum Weights {
    Float(PackedBMatrix<f32>),
    /// Each output has its own step, as has each row of the input, so a text's result never depends on its batch.
    Int8 {
        levels: Levels,
        steps: Vec<f32>,
        sums: Vec<f32>,
    },
}

enum Levels {
    Portable(PackedBMatrix<i8>),
    #[cfg(target_arch = "x86_64")]
    Vnni(super::vnni::Panels),
}

impl Levels {
    fn new(levels: &[i8], inputs: usize) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(panels) = super::vnni::Panels::new(levels, inputs) {
            return Self::Vnni(panels);
        }
        Self::Portable(INT8.with(|gemm| gemm.prepack_b(rows(levels, inputs).transposed())))
    }

    fn multiply(&self, bytes: &[u8], inputs: usize, out: &mut [i32]) {
        match self {
            Self::Portable(levels) => INT8.with(|gemm| {
                let bytes = gemm.prepack_a(rows(bytes, inputs));
                gemm.gemm(
                    out,
                    GemmInputA::Packed(&bytes),
                    GemmInputB::Packed(levels),
                    GemmOptions::default(),
                )
                .expect(SHAPES);
            }),
            #[cfg(target_arch = "x86_64")]
            Self::Vnni(panels) => panels.multiply(bytes, out),
        }
    }
}

impl Packed {
    /// `weight` has a row for each value of `bias`.
    pub fn new(weight: &[f32], bias: Vec<f32>, is_quantized: bool) -> Self {
        let inputs = weight.len() / bias.len();
        let weights = match is_quantized {
            true => quantized(weight, inputs),
            false => Weights::Float(GemmExecutor::<f32>::new().prepack_b(rows(weight, inputs).transposed())),
        };
        Self { inputs, bias, weights }
    }

    pub fn forward(self: &Arc<Self>, x: &Tensor, activation: Option<Activation>) -> Result<Tensor> {
        let (count, width) = x.dims2()?;
        if width != self.inputs {
            bail!("a layer of {} inputs was given {width}", self.inputs);
        }
        Frozen(Arc::clone(self), activation).apply([Some(x), None, None], (count, self.bias.len()))
    }

    pub(super) fn multiply(&self, x: &[f32], activation: Option<Activation>) -> Vec<f32> {
        let (count, outputs) = (x.len() / self.inputs, self.bias.len());
        let block = count.div_ceil(count.div_ceil(BLOCK_ROWS).max(1)).max(1).next_multiple_of(24);
        let mut out = vec![0.0; count * outputs];
        x.par_chunks(block * self.inputs).zip(out.par_chunks_mut(block * outputs)).for_each(|(x, out)| {
            self.block(x, out);
            activation.iter().for_each(|activation| activation.in_place(out));
        });
        out
    }

    fn block(&self, x: &[f32], out: &mut [f32]) {
        match &self.weights {
            Weights::Float(weights) => {
                let options =
                    GemmOptions { bias: Some(BiasVector::Row(&self.bias)), ..GemmOptions::default() };
                let x = GemmInputA::Unpacked(rows(x, self.inputs));
                GemmExecutor::<f32>::new().gemm(out, x, GemmInputB::Packed(weights), options).expect(SHAPES);
            }
            Weights::Int8 { levels, steps, sums } => {
                let mut bytes = vec![0; x.len()];
                let scales = Vec::from_iter(
                    x.chunks(self.inputs)
                        .zip(bytes.chunks_mut(self.inputs))
                        .map(|(row, bytes)| quantize_row(row, bytes)),
                );
                levels.multiply(&bytes, self.inputs, bytemuck::cast_slice_mut(out));
                vectorized(
                    #[inline(always)]
                    || {
                        for (row, (least, step)) in out.chunks_mut(steps.len()).zip(scales) {
                            for (((value, own), sum), bias) in
                                row.iter_mut().zip(steps).zip(sums).zip(&self.bias)
                            {
                                *value = value.to_bits() as i32 as f32 * (step * own) + (least * sum + bias);
                            }
                        }
                    },
                );
            }
        }
    }
}

fn quantized(weight: &[f32], inputs: usize) -> Weights {
    let mut levels = vec![0i8; weight.len()];
    // Without VNNI, pairs of products are summed in 16 bits.
    let top = if INT8.with(GemmExecutor::may_saturate) { 63.0 } else { 127.0 };
    let quantize = |(row, levels): (&[f32], &mut [i8])| {
        let (least, most) = MinMax::new(row).dispatch();
        let step = (most.max(-least) / top).max(f32::MIN_POSITIVE);
        levels
            .iter_mut()
            .zip(row)
            .for_each(|(level, value)| *level = (value / step + ROUNDER).to_bits() as i8);
        (step, step * levels.iter().map(|&level| i32::from(level)).sum::<i32>() as f32)
    };
    let (steps, sums) = weight.par_chunks(inputs).zip(levels.par_chunks_mut(inputs)).map(quantize).unzip();
    Weights::Int8 { levels: Levels::new(&levels, inputs), steps, sums }
}

/// Afterwards a value is about `least + step · byte`. Returns those two.
fn quantize_row(row: &[f32], bytes: &mut [u8]) -> (f32, f32) {
    let (least, most) = MinMax::new(row).dispatch();
    // With zero on a level, the many values that an activation leaves there have no error. That costs one level.
    let step = ((most.max(0.0) - least.min(0.0)) / 254.0).max(1e-30);
    let (least, scale) = ((least.min(0.0) / step).floor() * step, 1.0 / step);
    vectorized(
        #[inline(always)]
        || {
            for (byte, value) in bytes.iter_mut().zip(row) {
                *byte = ((value - least) * scale + ROUNDER).to_bits() as u8;
            }
        },
    );
    (least, step)
}

struct Frozen(Arc<Packed>, Option<Activation>);

impl Fused for Frozen {
    fn forward(&self, [x, ..]: Inputs<'_>) -> Vec<f32> {
        self.0.multiply(x, self.1)
    }

    fn backward(&self, _: Inputs<'_>, _: &[f32], _: [bool; 3]) -> Gradients {
        [None, None, None]
    }
}
