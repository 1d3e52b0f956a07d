#![doc = include_str!("../README.md")]

mod error;
pub mod ideas;
pub mod review;

pub use error::{Error, Result};
pub use lbd_core as core;
pub use lbd_corpus as corpus;
#[cfg(feature = "neural")]
pub use lbd_embed as embed;
pub use lbd_ie as ie;
#[cfg(feature = "neural")]
pub use lbd_nn as nn;
pub use lbd_retrieve as retrieve;
