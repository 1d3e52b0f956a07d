//! Dropout, and the residual sum that follows it.

use candle_core::{Result, Tensor};
use lbd_core::vector::{add_scaled, vectorized};
use rayon::prelude::*;

use super::Kernels;
use super::fused::{CHUNK, Fused, Gradients, Inputs};
use crate::Pass;
use crate::pass::Dropout;

impl Kernels {
    /// In a training pass, zeroes the share `rate` of `x` and scales up the rest.
    pub fn dropout(self, x: &Tensor, rate: f32, pass: &mut Pass) -> crate::Result<Tensor> {
        crate::error::require((0.0..1.0).contains(&rate), "a rate of dropout", "at least 0 and below 1")?;
        let dropout = pass.dropout(rate);
        Ok(match self {
            _ if dropout.rate == 0.0 => x.clone(),
            Self::Fused => dropout.apply_to(x, None)?,
            Self::Plain => (x * dropout.mask(0, x.shape(), x.device())?)?,
        })
    }

    /// `dropout(x) + skipped`.
    pub(crate) fn residual(
        self,
        x: &Tensor,
        skipped: &Tensor,
        rate: f32,
        pass: &mut Pass,
    ) -> crate::Result<Tensor> {
        Ok(match self {
            Self::Fused => pass.dropout(rate).apply_to(x, Some(skipped))?,
            Self::Plain => (self.dropout(x, rate, pass)? + skipped)?,
        })
    }
}

impl Dropout {
    fn apply_to(self, x: &Tensor, skipped: Option<&Tensor>) -> Result<Tensor> {
        Residual(self).apply([Some(x), skipped, None], x.shape())
    }
}

struct Residual(Dropout);

impl Fused for Residual {
    fn forward(&self, [x, skipped, _]: Inputs<'_>) -> Vec<f32> {
        let mut out = vec![0.0; x.len()];
        out.par_chunks_mut(CHUNK).zip(x.par_chunks(CHUNK)).enumerate().for_each(|(chunk, (out, x))| {
            out.copy_from_slice(x);
            vectorized(
                #[inline(always)]
                || {
                    self.0.apply(chunk * CHUNK, out);
                    add_scaled(
                        out,
                        1.0,
                        skipped.get(chunk * CHUNK..chunk * CHUNK + x.len()).unwrap_or_default(),
                    );
                },
            );
        });
        out
    }

    fn backward(&self, _: Inputs<'_>, gradient: &[f32], wanted: [bool; 3]) -> Gradients {
        [Some(self.forward([gradient, &[], &[]])), wanted[1].then(|| gradient.to_vec()), None]
    }
}
