//! Whether a forward pass drops out, and what.

use candle_core::{Device, Shape, Tensor};
use fastrand::Rng;

/// One forward pass. In training it holds the seed of the dropout masks.
#[derive(Clone, Debug)]
pub struct Pass(Option<Rng>);

impl Pass {
    /// With no dropout.
    pub fn inference() -> Self {
        Self(None)
    }

    /// With dropout. The same seed gives the same masks, on any kernels.
    pub fn training(seed: u64) -> Self {
        Self(Some(Rng::with_seed(seed)))
    }

    pub(crate) fn dropout(&mut self, rate: f32) -> Dropout {
        self.0
            .as_mut()
            .map_or(Dropout { rate: 0.0, seed: 0 }, |random| Dropout { rate, seed: random.u32(..) })
    }
}

/// A mask that is a hash of each value's position, so that a backward pass can make it again.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dropout {
    pub rate: f32,
    seed: u32,
}

impl Dropout {
    /// Masks and rescales `values`, the first of which is at `first`.
    #[inline(always)]
    pub fn apply(self, first: usize, values: &mut [f32]) {
        if self.rate == 0.0 {
            return;
        }
        let (least, scale) = ((self.rate * u32::MAX as f32) as u32, 1.0 / (1.0 - self.rate));
        for (offset, value) in values.iter_mut().enumerate() {
            // Two rounds of multiplying and folding.
            let hash = (first as u32).wrapping_add(offset as u32).wrapping_mul(0x9e37_79b9) ^ self.seed;
            let hash = (hash ^ hash >> 16).wrapping_mul(0x85eb_ca6b);
            *value *= if (hash ^ hash >> 13).wrapping_mul(0xc2b2_ae35) < least { 0.0 } else { scale };
        }
    }

    pub fn mask(self, first: usize, shape: &Shape, device: &Device) -> candle_core::Result<Tensor> {
        let mut mask = vec![1.0; shape.elem_count()];
        self.apply(first, &mut mask);
        Tensor::from_vec(mask, shape, device)
    }
}
