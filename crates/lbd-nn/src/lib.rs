//! [BERT](Bert)-family encoders and [T5] on candle, for inference and training on a CPU.
//!
//! Each architecture is written once, over a few [kernels](Kernels). Its [`Weights`] decide whether it is frozen
//! and quantised, or [trained](TrainParams) in full or through low-rank adapters. Texts lie end to end in a
//! [`Batch`], so no work goes to padding. A [`BiLstm`], a [`Crf`] and [`Pooling`] serve the heads on top.
//!
//! ```
//! use lbd_nn::{Batch, Bert, BertConfig, Mode, Pass, Weights};
//!
//! // A tiny model with random weights. `Hub::model` finds a real one.
//! let config = BertConfig { vocab_size: 50, hidden_size: 16, num_attention_heads: 2, ..BertConfig::default() };
//! let bert = Bert::new(&config, &Weights::random(7, Mode::Int8))?;
//! let states = bert.forward(&Batch::new([vec![1, 5, 2], vec![1, 2]]), &mut Pass::inference())?;
//!
//! assert_eq!(states.dims(), [5, 16]);
//! # Ok::<(), lbd_nn::Error>(())
//! ```
//!
//! The `online` feature, on by default, downloads models. `cuda` lets the plain kernels run on a GPU.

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
pub use lstm::BiLstm;
pub use model_files::ModelFiles;
pub use ops::{InfoNce, Kernels, Pooling};
pub use pass::Pass;
pub use t5::{T5, T5Config};
pub use tokenizer::{Tokenized, Tokenizer};
pub use train::{Epoch, Task, TrainParams};
pub use tuned::{Card, Tuned};
pub use weights::{Mode, Weights};
