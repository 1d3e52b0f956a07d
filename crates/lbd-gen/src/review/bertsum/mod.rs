//! BERTSUM (Liu 2019) as a regression over overlapping blocks (Nikiforovskaya et al. 2020).

mod blocks;
mod train;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use lbd_nn::candle::{Device, Tensor};
use lbd_nn::{Batch, Bert, Linear, ModelFiles, Pass, Pooling, Tokenizer, Tuned, Weights};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::blocks::{BLOCK_TOKENS, Blocks, LEAST_SENTENCES, MARKS};
pub use self::train::BertSumParams;
use super::surface::FEATURES;
use super::{Article, Objective, SentenceScorer, Surface};
use crate::Result;

/// Marks are learned at the rate of the head, which is too fast for embeddings.
const MARK_SCALE: f64 = 0.3;
/// The states are many, and the targets differ by little.
const STATE_SCALE: f64 = 0.1;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Design {
    Review { objective: Objective, surface: Surface },
}

/// A sentence's score is a sigmoid over a linear layer on its `[CLS]` vector. The encoder reads blocks of up to 512 tokens
/// that overlap by five sentences, in which each sentence has its own `[CLS]` and `[SEP]`, and the segments alternate.
///
/// Unlike in the paper, each block starts with the title, each token is marked with how the whole paper uses its word,
/// and the linear layer also sees the mean of the sentence's tokens and corrects the [`Surface`] scorer. A sentence that
/// is in two blocks is scored in the one where it is more central. It costs about 1.6 passes of the encoder over the text.
pub struct BertSum {
    name: String,
    surface: Surface,
    bert: Bert,
    tokenizer: Tokenizer,
    marks: Tensor,
    head: Linear,
    kernels: lbd_nn::Kernels,
}

impl BertSum {
    /// The shipped model, trained on ScisummNet and on the citances in two corpora of biology.
    pub fn shipped() -> Tuned {
        let weights = include_bytes!("../../../models/review/weights.safetensors");
        Tuned::embedded(include_str!("../../../models/review/card.json"), &[weights])
            .expect("a test reads the shipped cards")
    }

    /// The shipped baseline: the same design and data, with [`Objective::Classification`].
    pub fn classifier() -> Tuned {
        let weights = include_bytes!("../../../models/classifier/weights.safetensors");
        Tuned::embedded(include_str!("../../../models/classifier/card.json"), &[weights])
            .expect("a test reads the shipped cards")
    }

    /// The shipped model that is called `name`, which is `review` or `classifier`, or else the one in that folder.
    pub fn named(name: &Path) -> Result<Tuned> {
        match name.to_str() {
            Some("review") => Ok(Self::shipped()),
            Some("classifier") => Ok(Self::classifier()),
            _ if name.is_dir() => Ok(Tuned::open(name)?),
            _ => {
                let reason = "it is not review, classifier or surface, nor a folder".into();
                Err(lbd_nn::Error::Unusable { path: name.to_owned(), reason }.into())
            }
        }
    }

    /// `files` are those of the encoder that the model's card names. It runs in 8 bits.
    pub fn load(model: &Tuned, files: &ModelFiles<'_>) -> Result<Self> {
        let Design::Review { surface, .. } = model.design("for reviews")?;
        let weights = model.adapted_weights(files)?;
        Ok(Self { name: model.card.name.clone(), ..Self::new(surface, files, &weights)? })
    }

    fn new(surface: Surface, files: &ModelFiles<'_>, weights: &Weights) -> lbd_nn::Result<Self> {
        let config = files.bert_config()?;
        let (bert, tokenizer) = rayon::join(|| Bert::new(&config, weights), || files.tokenizer());
        Ok(Self {
            name: String::new(),
            surface,
            bert: bert?,
            tokenizer: tokenizer?.truncating(config.max_tokens().min(BLOCK_TOKENS) / LEAST_SENTENCES)?,
            marks: weights.own("head.marks", &[MARKS, config.hidden_size], [0.0; 2])?,
            head: Linear::head(weights, "head.score", 2 * config.hidden_size + FEATURES, 1)?,
            kernels: weights.kernels(),
        })
    }

    fn blocks(&self, article: &Article<'_>) -> lbd_nn::Result<Blocks> {
        Blocks::new(
            article,
            &self.tokenizer,
            &self.surface,
            self.bert.config().max_tokens().min(BLOCK_TOKENS),
        )
    }

    /// A column with the logit of each sentence in one block.
    fn logits(&self, blocks: &Blocks, block: usize, pass: &mut Pass) -> lbd_nn::Result<Tensor> {
        let range = blocks.ranges[block].clone();
        let lines = || std::iter::once(&blocks.title).chain(&blocks.lines[range.clone()]);
        let kinds = self.bert.config().type_vocab_size.clamp(1, 2);
        let segments = lines()
            .enumerate()
            .flat_map(|(number, line)| line.ids.iter().map(move |_| (number % kinds) as u32));
        let batch = Batch::new([Vec::from_iter(lines().flat_map(|line| line.ids.iter().copied()))]);
        let marks = lines().flat_map(|line| &line.marks).map(|&mark| [mark]);
        let marks = self.kernels.pool(&(&self.marks * MARK_SCALE)?, marks, Pooling::Sum)?;
        let states =
            self.bert.forward_marked(&batch.with_segments(segments.collect()), Some(&marks), pass)?;

        let rows = Batch::new(lines().map(|line| &line.ids));
        let groups = rows.spans().skip(1).flat_map(|rows| [rows.start..rows.start + 1, rows]);
        let vectors = self.kernels.pool(&states, groups, Pooling::Mean)?.reshape((range.len(), ()))?;
        let table = |values: &[f32]| Tensor::new(values, &Device::Cpu)?.reshape((range.len(), ()));
        let inputs = Tensor::cat(
            &[(vectors * STATE_SCALE)?, table(blocks.features[range.clone()].as_flattened())?],
            1,
        )?;
        Ok((self.head.forward(&inputs)? + table(&blocks.logits[range.clone()])?)?)
    }

    /// Only the blocks that the `wanted` sentences need are read.
    fn scores(&self, blocks: &Blocks, wanted: &[usize]) -> lbd_nn::Result<Vec<f32>> {
        let read = |block| {
            Ok((block, self.logits(blocks, block, &mut Pass::inference())?.flatten_all()?.to_vec1()?))
        };
        let owners = BTreeSet::from_iter(wanted.iter().map(|&sentence| blocks.owner(sentence)));
        let logits: BTreeMap<usize, Vec<f32>> =
            owners.into_par_iter().map(read).collect::<lbd_nn::Result<_>>()?;
        let score = |&sentence: &usize| {
            let block = blocks.owner(sentence);
            lbd_eval::sigmoid(logits[&block][sentence - blocks.ranges[block].start].into()) as f32
        };
        Ok(wanted.iter().map(score).collect())
    }
}

impl SentenceScorer for BertSum {
    fn name(&self) -> &str {
        &self.name
    }

    fn score(&self, article: &Article<'_>, wanted: &[usize]) -> Result<Vec<f32>> {
        Ok(self.scores(&self.blocks(article)?, wanted)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shipped_cards_are_whole_and_of_their_objectives() {
        for (name, expected) in [("review", Objective::Regression), ("classifier", Objective::Classification)]
        {
            let model =
                Tuned::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("models").join(name)).unwrap();
            let Design::Review { objective, .. } = model.design("for reviews").unwrap();
            assert_eq!((objective, model.id(0)), (expected, BertSum::named(name.as_ref()).unwrap().id(0)));
        }
    }
}
