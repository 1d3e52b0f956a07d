//! BERT (Devlin et al. 2019), and the encoders that share its layout: MiniLM, SciBERT, RoBERTa and MPNet.

use candle_core::Tensor;
use rayon::prelude::*;
use serde::Deserialize;

use crate::error::{require, unsupported};
use crate::layers::{Norm, RelativeBias, look_up};
use crate::ops::{Activation, Attention};
use crate::{Batch, Kernels, Linear, Pass, Result, Weights};

const MPNET_MAX_DISTANCE: usize = 128;

/// A model's `config.json`. The defaults are those of BERT-base.
#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
#[allow(missing_docs, reason = "the fields are named and defined by the file")]
pub struct BertConfig {
    pub model_type: String,
    pub architectures: Option<Vec<String>>,
    pub vocab_size: usize,
    pub hidden_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    pub intermediate_size: usize,
    pub hidden_act: String,
    pub hidden_dropout_prob: f32,
    pub attention_probs_dropout_prob: f32,
    pub max_position_embeddings: usize,
    pub position_embedding_type: String,
    pub type_vocab_size: usize,
    pub layer_norm_eps: f32,
    pub pad_token_id: Option<u32>,
    pub relative_attention_num_buckets: usize,
}

impl Default for BertConfig {
    fn default() -> Self {
        Self {
            model_type: "bert".into(),
            architectures: None,
            vocab_size: 30_522,
            hidden_size: 768,
            num_hidden_layers: 12,
            num_attention_heads: 12,
            intermediate_size: 3072,
            hidden_act: "gelu".into(),
            hidden_dropout_prob: 0.1,
            attention_probs_dropout_prob: 0.1,
            max_position_embeddings: 512,
            position_embedding_type: "absolute".into(),
            type_vocab_size: 2,
            layer_norm_eps: 1e-12,
            pad_token_id: None,
            relative_attention_num_buckets: 32,
        }
    }
}

impl BertConfig {
    /// The most tokens in a sequence.
    pub fn max_tokens(&self) -> usize {
        self.max_position_embeddings.saturating_sub(self.first_position() as usize)
    }

    /// RoBERTa and MPNet count from after their padding token.
    fn first_position(&self) -> u32 {
        if self.model_type == "bert" { 0 } else { self.pad_token_id.unwrap_or(1).saturating_add(1) }
    }

    pub(crate) fn check(&self) -> Result<Activation> {
        if !["bert", "roberta", "xlm-roberta", "mpnet"].contains(&self.model_type.as_str()) {
            return unsupported("model_type", &self.model_type, "bert, roberta, xlm-roberta or mpnet");
        }
        if self.position_embedding_type != "absolute" {
            return unsupported("position_embedding_type", &self.position_embedding_type, "absolute");
        }
        let is_split = self.hidden_size > 0 && self.hidden_size.is_multiple_of(self.num_attention_heads);
        require(
            is_split && self.intermediate_size > 0,
            "hidden_size",
            "a positive multiple of num_attention_heads",
        )?;
        require(self.relative_attention_num_buckets >= 4, "relative_attention_num_buckets", "at least 4")?;
        match self.hidden_act.as_str() {
            "gelu" => Ok(Activation::Gelu),
            "gelu_new" | "gelu_pytorch_tanh" => Ok(Activation::GeluTanh),
            "relu" => Ok(Activation::Relu),
            _ => unsupported("hidden_act", &self.hidden_act, "gelu, gelu_new or relu"),
        }
    }
}

/// An encoder, without any head.
pub struct Bert {
    config: BertConfig,
    kernels: Kernels,
    activation: Activation,
    word_embeddings: Tensor,
    position_embeddings: Tensor,
    token_type_embeddings: Option<Tensor>,
    norm: Norm,
    relative_attention_bias: Option<RelativeBias>,
    layers: Vec<Layer>,
}

struct Layer {
    query: Linear,
    key_value: Linear,
    attention_output: Linear,
    attention_norm: Norm,
    intermediate: Linear,
    output: Linear,
    output_norm: Norm,
}

impl Layer {
    fn new(config: &BertConfig, weights: &Weights, number: usize) -> Result<Self> {
        let (width, inner) = (config.hidden_size, config.intermediate_size);
        let [query, key, value, output, attention_norm] = match config.model_type.as_str() {
            "mpnet" => ["attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm"],
            _ => ["self.query", "self.key", "self.value", "output.dense", "output.LayerNorm"],
        }
        .map(|name| format!("encoder.layer.{number}.attention.{name}"));
        let named = |name: &str| format!("encoder.layer.{number}.{name}");
        let linear = |names: &[String], shape| Linear::load(weights, names, shape, true);
        let norm = |name: &str| Norm::load(weights, name, width, config.layer_norm_eps, true);
        Ok(Self {
            query: linear(&[query], [width, width])?,
            key_value: linear(&[key, value], [width, width])?,
            attention_output: linear(&[output], [width, width])?,
            attention_norm: norm(&attention_norm)?,
            intermediate: linear(&[named("intermediate.dense")], [inner, width])?,
            output: linear(&[named("output.dense")], [width, inner])?,
            output_norm: norm(&named("output.LayerNorm"))?,
        })
    }
}

impl Bert {
    /// Builds the encoder that `config` describes.
    pub fn new(config: &BertConfig, weights: &Weights) -> Result<Self> {
        let (activation, is_mpnet, width) =
            (config.check()?, config.model_type == "mpnet", config.hidden_size);
        let table = |name: &str, rows: usize| {
            weights.get(&format!("embeddings.{name}_embeddings.weight"), &[rows, width])
        };
        let buckets = [config.relative_attention_num_buckets, config.num_attention_heads];
        let bias =
            is_mpnet.then(|| weights.get("encoder.relative_attention_bias.weight", &buckets)).transpose()?;
        Ok(Self {
            config: config.clone(),
            kernels: weights.kernels(),
            activation,
            word_embeddings: table("word", config.vocab_size)?,
            position_embeddings: table("position", config.max_position_embeddings)?,
            token_type_embeddings: (!is_mpnet)
                .then(|| table("token_type", config.type_vocab_size))
                .transpose()?,
            norm: Norm::load(weights, "embeddings.LayerNorm", width, config.layer_norm_eps, true)?,
            relative_attention_bias: bias.map(|table| RelativeBias {
                table,
                max_distance: MPNET_MAX_DISTANCE,
                is_two_sided: true,
            }),
            layers: (0..config.num_hidden_layers)
                .into_par_iter()
                .map(|number| Layer::new(config, weights, number))
                .collect::<Result<_>>()?,
        })
    }

    /// Its configuration.
    pub fn config(&self) -> &BertConfig {
        &self.config
    }

    /// The last hidden state of each token.
    pub fn forward(&self, batch: &Batch, pass: &mut Pass) -> Result<Tensor> {
        self.forward_marked(batch, None, pass)
    }

    /// The same, with a row of `marks` added to each token's embedding. They can tell it what its tokens do not, such as case.
    pub fn forward_marked(&self, batch: &Batch, marks: Option<&Tensor>, pass: &mut Pass) -> Result<Tensor> {
        let (config, kernels, rate) = (&self.config, self.kernels, self.config.hidden_dropout_prob);
        let mut x = kernels.dropout(&self.embed(batch, marks)?, rate, pass)?;
        let bias =
            self.relative_attention_bias.as_ref().map(|bias| bias.up_to(batch.longest())).transpose()?;
        let (heads, width) = (config.num_attention_heads, config.hidden_size / config.num_attention_heads);
        for layer in &self.layers {
            let attention = Attention {
                heads,
                width,
                scale: (width as f32).sqrt().recip(),
                queries: batch.lengths.clone(),
                keys: batch.lengths.clone(),
                is_causal: false,
                dropout: pass.dropout(config.attention_probs_dropout_prob),
            };
            let mixed = kernels.attend(
                attention,
                &layer.query.forward(&x)?,
                &layer.key_value.forward(&x)?,
                bias.as_ref(),
            )?;
            x = layer.attention_norm.forward(&kernels.residual(
                &layer.attention_output.forward(&mixed)?,
                &x,
                rate,
                pass,
            )?)?;
            let inner = layer.intermediate.activated(&x, Some(self.activation))?;
            x = layer.output_norm.forward(&kernels.residual(
                &layer.output.forward(&inner)?,
                &x,
                rate,
                pass,
            )?)?;
        }
        Ok(x)
    }

    fn embed(&self, batch: &Batch, marks: Option<&Tensor>) -> Result<Tensor> {
        batch.check()?;
        require(
            batch.longest() <= self.config.max_tokens(),
            "a sequence",
            "no longer than the model's positions",
        )?;
        let positions = Vec::from_iter(
            batch.lengths.iter().flat_map(|&length| (self.config.first_position()..).take(length)),
        );
        // Candle's own sum would wake a pool of spinning threads.
        let add = |sum: &Tensor, table, ids| {
            self.kernels.residual(&look_up(table, ids)?, sum, 0.0, &mut Pass::inference())
        };
        let mut sum =
            add(&look_up(&self.word_embeddings, &batch.ids)?, &self.position_embeddings, &positions)?;
        if let Some(table) = &self.token_type_embeddings {
            sum = add(&sum, table, &batch.segments)?;
        }
        if let Some(marks) = marks {
            require(marks.shape() == sum.shape(), "the marks", "a row for each token")?;
            sum = self.kernels.residual(marks, &sum, 0.0, &mut Pass::inference())?;
        }
        self.norm.forward(&sum)
    }
}
