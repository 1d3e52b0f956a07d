//! T5 (Raffel et al. 2020), in its original form and as Flan-T5 has it.

mod config;
mod stack;

use candle_core::Tensor;

pub use self::config::T5Config;
use self::stack::{AttentionLayer, Stack};
use crate::error::require;
use crate::layers::look_up;
use crate::ops::{Activation, Attention};
use crate::{Batch, DecodeParams, Generated, Kernels, Linear, Pass, Result, Weights};

/// An encoder and a decoder.
pub struct T5 {
    config: T5Config,
    kernels: Kernels,
    shared: Tensor,
    encoder: Stack,
    decoder: Stack,
    lm_head: Linear,
}

/// What the decoder looks at.
struct Source<'a> {
    /// The encoder's keys and values, for each block.
    memories: &'a [Tensor],
    /// For each input, how many rows of the decoder attend to it, and how many tokens it has.
    lengths: [&'a [usize]; 2],
}

/// The keys and values of the tokens that each beam has so far, for each block.
#[derive(Default)]
struct Cache {
    memories: Vec<Tensor>,
    length: usize,
    /// The next step's rows, among these and the new ones after them.
    order: Vec<u32>,
}

impl Cache {
    /// Prepares for a step in which each beam continues one of `beams` earlier ones.
    fn follow(&mut self, parents: &[usize], beams: usize) {
        let rows = |(beam, parent): (usize, &usize)| {
            (parent * self.length..(parent + 1) * self.length).chain([beams * self.length + beam])
        };
        self.order = parents.iter().enumerate().flat_map(rows).map(|row| row as u32).collect();
        self.length += 1;
    }

    fn extended(&mut self, block: usize, new: Tensor) -> Result<Tensor> {
        match self.memories.get_mut(block) {
            Some(memory) => *memory = look_up(&Tensor::cat(&[&*memory, &new], 0)?, &self.order)?,
            None => self.memories.push(new),
        }
        Ok(self.memories[block].clone())
    }
}

impl T5 {
    /// Builds the model that `config` describes.
    pub fn new(config: &T5Config, weights: &Weights) -> Result<Self> {
        config.check()?;
        let table = |name| weights.get(name, &[config.vocab_size, config.d_model]);
        let shared = table("shared.weight")?;
        Ok(Self {
            config: config.clone(),
            kernels: weights.kernels(),
            encoder: Stack::new(config, weights, false)?,
            decoder: Stack::new(config, weights, true)?,
            lm_head: Linear::of_matrix(
                weights,
                if config.is_tied() { shared.clone() } else { table("lm_head.weight")? },
            )?,
            shared,
        })
    }

    /// The encoder's last hidden state of each token.
    pub fn encode(&self, inputs: &Batch, pass: &mut Pass) -> Result<Tensor> {
        self.run(&self.encoder, inputs, None, None, pass)
    }

    /// The decoder's last hidden state before each token of `targets`, given the tokens before it. Each of `inputs` has
    /// equally many targets in turn, and `encoded` is what [`encode`](Self::encode) made of those.
    pub fn decode(
        &self,
        encoded: &Tensor,
        inputs: &Batch,
        targets: &Batch,
        pass: &mut Pass,
    ) -> Result<Tensor> {
        targets.check()?;
        let is_paired =
            targets.lengths.len().is_multiple_of(inputs.lengths.len()) && encoded.dim(0)? == inputs.ids.len();
        require(is_paired, "the targets", "equally many for each encoded input")?;
        let own = targets.lengths.chunks(targets.lengths.len() / inputs.lengths.len());
        let rows = Vec::from_iter(own.map(|lengths| lengths.iter().sum()));
        let shifted = targets.spans().map(|span| {
            [&[self.config.decoder_start_token_id], &targets.ids[span.start..span.end - 1]].concat()
        });
        let source = Source { memories: &self.memories(encoded)?, lengths: [&rows, &inputs.lengths] };
        self.run(&self.decoder, &Batch::new(shifted), Some(&source), None, pass)
    }

    /// A row of logits for each of the decoder's `states`.
    pub fn logits(&self, states: &Tensor) -> Result<Tensor> {
        let scale = if self.config.is_tied() { (self.config.d_model as f64).sqrt().recip() } else { 1.0 };
        self.lm_head.forward(&(states * scale)?)
    }

    /// The mean cross-entropy of the tokens of `targets`.
    pub fn loss(&self, inputs: &Batch, targets: &Batch, pass: &mut Pass) -> Result<Tensor> {
        let states = self.decode(&self.encode(inputs, pass)?, inputs, targets, pass)?;
        self.kernels.cross_entropy(&self.logits(&states)?, &targets.ids)
    }

    /// The log chance of each token of each of `targets`. They belong to `inputs` as in [`decode`](Self::decode).
    pub fn log_chances(&self, inputs: &Batch, targets: &Batch) -> Result<Vec<Vec<f32>>> {
        let pass = &mut Pass::inference();
        let logits = self.logits(&self.decode(&self.encode(inputs, pass)?, inputs, targets, pass)?)?;
        let of_token = |at: usize| {
            let loss = self.kernels.cross_entropy(&logits.narrow(0, at, 1)?, &targets.ids[at..=at])?;
            Ok(-loss.to_scalar::<f32>()?)
        };
        targets.spans().map(|span| span.map(of_token).collect()).collect()
    }

    /// The likeliest outputs for one input, the best first. Each step costs one token for each beam, since keys and values are kept.
    pub fn generate(&self, input: &[u32], params: &DecodeParams<'_>) -> Result<Vec<Generated>> {
        // Inside the pool, the many small products do not each have to wake it.
        rayon::scope(|_| {
            let memories = self.memories(&self.encode(&Batch::new([input]), &mut Pass::inference())?)?;
            let (mut cache, mut beams) = (Cache::default(), 0);
            params.search(
                [self.config.decoder_start_token_id, self.config.eos_token_id],
                |parents, tokens| {
                    cache.follow(parents, std::mem::replace(&mut beams, tokens.len()));
                    let source = Source { memories: &memories, lengths: [&[tokens.len()], &[input.len()]] };
                    let states = self.run(
                        &self.decoder,
                        &Batch::new(tokens.chunks(1)),
                        Some(&source),
                        Some(&mut cache),
                        &mut Pass::inference(),
                    )?;
                    Ok(self.logits(&states)?.flatten_all()?.to_vec1()?)
                },
            )
        })
    }

    fn memories(&self, encoded: &Tensor) -> Result<Vec<Tensor>> {
        self.decoder
            .blocks
            .iter()
            .flat_map(|block| &block.cross_attention)
            .map(|layer| layer.kv.forward(encoded))
            .collect()
    }

    fn run(
        &self,
        stack: &Stack,
        batch: &Batch,
        source: Option<&Source<'_>>,
        mut cache: Option<&mut Cache>,
        pass: &mut Pass,
    ) -> Result<Tensor> {
        batch.check()?;
        let (kernels, rate) = (self.kernels, self.config.dropout_rate);
        let keys =
            cache.as_ref().map_or(batch.lengths.clone(), |cache| vec![cache.length; batch.lengths.len()]);
        let bias = stack.relative_attention_bias.up_to(keys.iter().copied().max().unwrap_or(1))?;
        let attention = |[queries, keys]: [&[usize]; 2], is_causal, pass: &mut Pass| Attention {
            heads: self.config.num_heads,
            width: self.config.d_kv,
            scale: 1.0,
            queries: queries.to_vec(),
            keys: keys.to_vec(),
            is_causal,
            dropout: pass.dropout(rate),
        };
        let mut x = kernels.dropout(&look_up(&self.shared, &batch.ids)?, rate, pass)?;
        for (number, block) in stack.blocks.iter().enumerate() {
            let AttentionLayer { layer_norm, q, kv, o } = &block.self_attention;
            let normed = layer_norm.forward(&x)?;
            let memory = match &mut cache {
                Some(cache) => cache.extended(number, kv.forward(&normed)?)?,
                None => kv.forward(&normed)?,
            };
            let mixed = kernels.attend(
                attention([&batch.lengths, &keys], source.is_some(), pass),
                &q.forward(&normed)?,
                &memory,
                Some(&bias),
            )?;
            x = kernels.residual(&o.forward(&mixed)?, &x, rate, pass)?;
            if let (Some(AttentionLayer { layer_norm, q, o, .. }), Some(source)) =
                (&block.cross_attention, source)
            {
                let queries = q.forward(&layer_norm.forward(&x)?)?;
                let mixed = kernels.attend(
                    attention(source.lengths, false, pass),
                    &queries,
                    &source.memories[number],
                    None,
                )?;
                x = kernels.residual(&o.forward(&mixed)?, &x, rate, pass)?;
            }
            let normed = block.layer_norm.forward(&x)?;
            let inner = match &block.wi_1 {
                Some(wi_1) => {
                    (block.wi.activated(&normed, Some(Activation::GeluTanh))? * wi_1.forward(&normed)?)?
                }
                None => block.wi.activated(&normed, Some(Activation::Relu))?,
            };
            x = kernels.residual(
                &block.wo.forward(&kernels.dropout(&inner, rate, pass)?)?,
                &x,
                rate,
                pass,
            )?;
        }
        kernels.dropout(&stack.final_layer_norm.forward(&x)?, rate, pass)
    }
}
