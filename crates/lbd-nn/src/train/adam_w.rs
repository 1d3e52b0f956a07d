//! AdamW (Loshchilov and Hutter 2019), in one pass over each weight.

use std::cell::RefCell;

use candle_core::{CpuStorage, Device, InplaceOp1, Layout, Result, Tensor, Var, bail};
use lbd_core::vector::vectorized;
use rayon::prelude::*;

use crate::ops::{CHUNK, with_floats};

const BETAS: [f32; 2] = [0.9, 0.999];
const EPSILON: f32 = 1e-8;

/// One step for one weight.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// Counted from 1.
    pub number: u64,
    pub rate: f32,
    pub decay: f32,
    /// What the gradient is multiplied by.
    pub clipping: f32,
}

struct Update<'a> {
    step: Step,
    gradient: &'a [f32],
    moments: RefCell<[&'a mut [f32]; 2]>,
}

impl Step {
    /// The moments stay on the host, so a weight on a GPU goes there and back.
    pub fn take(self, weight: &Var, gradient: &Tensor, moments: [&mut [f32]; 2]) -> Result<()> {
        let (on_host, [means, squares]) = (weight.to_device(&Device::Cpu)?, moments);
        with_floats(gradient, |gradient| {
            on_host.inplace_op1(&Update { step: self, gradient, moments: RefCell::new([means, squares]) })
        })??;
        if weight.device().is_cpu() { Ok(()) } else { weight.set(&on_host.to_device(weight.device())?) }
    }
}

impl InplaceOp1 for Update<'_> {
    fn name(&self) -> &'static str {
        "AdamW"
    }

    fn cpu_fwd(&self, storage: &mut CpuStorage, _: &Layout) -> Result<()> {
        let CpuStorage::F32(weights) = storage else { bail!("weights are trained in f32") };
        let (Step { number, rate, decay, clipping }, [means, squares]) =
            (self.step, &mut *self.moments.borrow_mut());
        let [first, second] = BETAS.map(|beta| (1.0 - f64::from(beta).powf(number as f64)).recip() as f32);
        let chunks = (
            weights.par_chunks_mut(CHUNK),
            self.gradient.par_chunks(CHUNK),
            means.par_chunks_mut(CHUNK),
            squares.par_chunks_mut(CHUNK),
        );
        chunks.into_par_iter().for_each(|(weights, gradient, means, squares)| {
            vectorized(
                #[inline(always)]
                || {
                    for (((weight, slope), mean), square) in
                        weights.iter_mut().zip(gradient).zip(means).zip(squares)
                    {
                        let slope = slope * clipping;
                        // Left to fade into subnormal numbers, the moments of rare words would slow every step.
                        let flushed = |value: f32| if value.abs() < 1e-30 { 0.0 } else { value };
                        *mean = flushed(BETAS[0] * *mean + (1.0 - BETAS[0]) * slope);
                        *square = flushed(BETAS[1] * *square + (1.0 - BETAS[1]) * slope * slope);
                        *weight = *weight * (1.0 - rate * decay)
                            - rate * first * *mean / ((second * *square).sqrt() + EPSILON);
                    }
                },
            );
        });
        Ok(())
    }
}
