//! The layers of T5's encoder or decoder, named as its checkpoints name them.

use rayon::prelude::*;

use super::T5Config;
use crate::layers::{Norm, RelativeBias};
use crate::{Error, Linear, Result, Weights};

pub(super) struct Stack {
    pub relative_attention_bias: RelativeBias,
    pub blocks: Vec<Block>,
    pub final_layer_norm: Norm,
}

pub(super) struct Block {
    pub self_attention: AttentionLayer,
    pub cross_attention: Option<AttentionLayer>,
    pub layer_norm: Norm,
    pub wi: Linear,
    /// Flan's second input layer, which the first gates.
    pub wi_1: Option<Linear>,
    pub wo: Linear,
}

pub(super) struct AttentionLayer {
    pub layer_norm: Norm,
    pub q: Linear,
    pub kv: Linear,
    pub o: Linear,
}

impl Stack {
    pub fn new(config: &T5Config, weights: &Weights, is_decoder: bool) -> Result<Self> {
        let (stack, width, inner) =
            (if is_decoder { "decoder" } else { "encoder" }, config.d_model, config.num_heads * config.d_kv);
        let norm = |name: String| Norm::load(weights, &name, width, config.layer_norm_epsilon, false);
        let linear = |name: String, shape| Linear::load(weights, &[name], shape, false);
        let attention = |layer: String, name: &str| {
            Ok::<_, Error>(AttentionLayer {
                layer_norm: norm(format!("{layer}.layer_norm"))?,
                q: linear(format!("{layer}.{name}.q"), [inner, width])?,
                kv: Linear::load(
                    weights,
                    &["k", "v"].map(|part| format!("{layer}.{name}.{part}")),
                    [inner, width],
                    false,
                )?,
                o: linear(format!("{layer}.{name}.o"), [width, inner])?,
            })
        };
        let block = |number: usize| {
            let layer = |layer: usize| format!("{stack}.block.{number}.layer.{layer}");
            let (last, is_gated) = (layer(1 + usize::from(is_decoder)), config.feed_forward_proj != "relu");
            let input = |name: &str| linear(format!("{last}.DenseReluDense.{name}"), [config.d_ff, width]);
            Ok(Block {
                self_attention: attention(layer(0), "SelfAttention")?,
                cross_attention: is_decoder.then(|| attention(layer(1), "EncDecAttention")).transpose()?,
                layer_norm: norm(format!("{last}.layer_norm"))?,
                wi: input(if is_gated { "wi_0" } else { "wi" })?,
                wi_1: is_gated.then(|| input("wi_1")).transpose()?,
                wo: linear(format!("{last}.DenseReluDense.wo"), [width, config.d_ff])?,
            })
        };
        let name = format!("{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight");
        let table = weights.get(&name, &[config.relative_attention_num_buckets, config.num_heads])?;
        let depth = config.num_decoder_layers.filter(|_| is_decoder).unwrap_or(config.num_layers);
        Ok(Self {
            relative_attention_bias: RelativeBias {
                table,
                max_distance: config.relative_attention_max_distance,
                is_two_sided: !is_decoder,
            },
            blocks: (0..depth).into_par_iter().map(block).collect::<Result<_>>()?,
            final_layer_norm: norm(format!("{stack}.final_layer_norm"))?,
        })
    }
}
