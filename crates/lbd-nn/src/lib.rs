#![doc = include_str!("../README.md")]

mod batch;
mod bert;
mod crf;
mod decode;
mod error;
mod hub;
mod layers;
mod lstm;
mod model_files;
mod ops;
mod pass;
mod t5;
mod tokenizer;
mod train;
mod tuned;
mod weights;

pub use batch::Batch;
pub use bert::{Bert, BertConfig};
pub use candle_core as candle;
pub use crf::Crf;
pub use decode::{DecodeParams, Generated, Trie};
pub use error::{Error, Result};
pub use hub::{Hub, MINI_LM, T5_SMALL};
pub use layers::Linear;
pub use lbd_core as core;
pub use lstm::BiLstm;
pub use model_files::ModelFiles;
pub use ops::{InfoNce, Kernels, Pooling};
pub use pass::Pass;
pub use t5::{T5, T5Config};
pub use tokenizer::{Tokenized, Tokenizer};
pub use train::{Epoch, Task, TrainParams};
pub use tuned::{Card, Tuned};
pub use weights::{Mode, Weights};
