//! BERTScore and BARTScore from pretrained models.

use lbd_embed::SentenceEncoder;
use lbd_eval::{bart_score, bert_score};
use lbd_nn::{Batch, Mode, ModelFiles, T5, Tokenizer};

use super::Judge;
use crate::Result;

/// BARTScore's own model was trained to summarise the news articles on which T5 learned this prefix.
const PREFIX: &str = "summarize: ";
const MOST_TOKENS: usize = 256;

/// BERTScore from an encoder's last layer, and BARTScore as the likelihood under a T5.
pub struct NeuralJudge {
    models: [String; 2],
    encoder: SentenceEncoder,
    t5: T5,
    tokenizer: Tokenizer,
}

impl NeuralJudge {
    /// From the files of an encoder and of a T5.
    pub fn load(encoder: &ModelFiles<'_>, t5: &ModelFiles<'_>, mode: Mode) -> Result<Self> {
        Ok(Self {
            models: [encoder.name(), t5.name()],
            encoder: SentenceEncoder::load(encoder, mode)?,
            t5: T5::new(&t5.t5_config()?, &t5.weights(mode)?)?,
            tokenizer: t5.tokenizer()?.truncating(MOST_TOKENS)?,
        })
    }
}

impl Judge for NeuralJudge {
    fn models(&self) -> [String; 2] {
        self.models.clone()
    }

    fn scores(&self, candidates: &[&str], reference: &str) -> Result<Vec<[f64; 2]>> {
        if candidates.is_empty() {
            return Ok(Vec::new());
        }
        let (vectors, target) =
            (self.encoder.token_vectors(reference)?, self.tokenizer.encode(reference)?.ids);
        let inputs = candidates.iter().map(|text| Ok(self.tokenizer.encode(&format!("{PREFIX}{text}"))?.ids));
        let inputs = Batch::new(inputs.collect::<Result<Vec<_>>>()?);
        let chances = self.t5.log_chances(&inputs, &Batch::new(vec![target; candidates.len()]))?;
        let scores = |(text, chances): (&&str, Vec<f32>)| {
            Ok([bert_score(&self.encoder.token_vectors(text)?, &vectors)[2], bart_score(&chances)])
        };
        candidates.iter().zip(chances).map(scores).collect()
    }
}
