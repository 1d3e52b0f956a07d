//! The sizes and the form of a T5.

use serde::Deserialize;

use crate::Result;
use crate::error::{require, unsupported};

/// A model's `config.json`. The defaults are those of T5-small.
#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
#[allow(missing_docs, reason = "the fields are named and defined by the file")]
pub struct T5Config {
    pub model_type: String,
    pub vocab_size: usize,
    pub d_model: usize,
    pub d_kv: usize,
    pub d_ff: usize,
    pub num_heads: usize,
    pub num_layers: usize,
    pub num_decoder_layers: Option<usize>,
    pub feed_forward_proj: String,
    pub relative_attention_num_buckets: usize,
    pub relative_attention_max_distance: usize,
    pub dropout_rate: f32,
    pub layer_norm_epsilon: f32,
    pub tie_word_embeddings: bool,
    pub scale_decoder_outputs: Option<bool>,
    pub decoder_start_token_id: u32,
    pub eos_token_id: u32,
}

impl Default for T5Config {
    fn default() -> Self {
        Self {
            model_type: "t5".into(),
            vocab_size: 32_128,
            d_model: 512,
            d_kv: 64,
            d_ff: 2048,
            num_heads: 8,
            num_layers: 6,
            num_decoder_layers: None,
            feed_forward_proj: "relu".into(),
            relative_attention_num_buckets: 32,
            relative_attention_max_distance: 128,
            dropout_rate: 0.1,
            layer_norm_epsilon: 1e-6,
            tie_word_embeddings: true,
            scale_decoder_outputs: None,
            decoder_start_token_id: 0,
            eos_token_id: 1,
        }
    }
}

impl T5Config {
    /// Newer files say this with the second setting.
    pub(super) fn is_tied(&self) -> bool {
        self.scale_decoder_outputs.unwrap_or(self.tie_word_embeddings)
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.model_type != "t5" {
            return unsupported("model_type", &self.model_type, "t5");
        }
        if !["relu", "gated-gelu"].contains(&self.feed_forward_proj.as_str()) {
            return unsupported("feed_forward_proj", &self.feed_forward_proj, "relu or gated-gelu");
        }
        let sizes = [
            self.vocab_size,
            self.d_model,
            self.d_kv,
            self.d_ff,
            self.num_heads,
            self.relative_attention_num_buckets / 4,
        ];
        require(!sizes.contains(&0), "each size of a model", "positive")
    }
}
