//! The operations that models are made of. Each of [`Kernels`] has a fused form with its own backward pass, and a plain one.

mod activation;
mod attention;
mod chain;
mod cross_entropy;
mod fused;
mod info_nce;
mod linear;
mod low_rank;
mod lstm;
mod matrix;
mod norm;
mod packed;
mod pool;
mod residual;
mod softmax;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod vnni;

pub(crate) use activation::Activation;
pub(crate) use attention::Attention;
pub(crate) use chain::Chain;
pub(crate) use fused::{CHUNK, with_floats};
pub use info_nce::InfoNce;
pub(crate) use low_rank::{Adapted, Fixed};
pub(crate) use norm::Normalization;
pub(crate) use packed::Packed;
pub use pool::Pooling;

/// How operations are carried out. Both give the same values and gradients, to rounding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kernels {
    /// Ours, for the CPU, with instructions chosen at run time.
    #[default]
    Fused,
    /// Candle's differentiable operations, on any device. They are the reference for the fused ones.
    Plain,
}
