//! Vectors for whole texts, from a pretrained encoder.

use lbd_core::vector::normalize;
use lbd_core::{EmbedError, Embedder, TextRole};
use lbd_nn::candle::Tensor;
use lbd_nn::{
    Batch, Bert, Error, Kernels, Mode, ModelFiles, Pass, Pooling, Result, Tokenizer, Tuned, Weights,
};
use ndarray::Array2;
use rayon::prelude::*;
use serde::Deserialize;

/// Short texts go through the model together, up to this many tokens, which stay in the cache.
const BATCH_TOKENS: usize = 256;

#[derive(Default, Deserialize)]
struct Length {
    max_seq_length: Option<usize>,
}

#[derive(Deserialize)]
struct Pooler {
    #[serde(default)]
    pooling_mode_cls_token: bool,
    #[serde(default)]
    pooling_mode_mean_tokens: bool,
    /// Newer files say it so.
    pooling_mode: Option<String>,
}

#[derive(Default, Deserialize)]
struct Prompts {
    #[serde(default)]
    prompts: std::collections::BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Module {
    r#type: String,
}

/// A model of the `sentence-transformers` library, or any encoder with its states averaged. A text past the model's length
/// is cut there. A text's vector does not depend on the texts that it is embedded with.
pub struct SentenceEncoder {
    id: String,
    bert: Bert,
    tokenizer: Tokenizer,
    takes_first_token: bool,
    /// What goes before a query, and before a document.
    prompts: [String; 2],
}

impl SentenceEncoder {
    /// [`Mode::Int8`] is the fastest.
    pub fn load(files: &ModelFiles<'_>, mode: Mode) -> Result<Self> {
        Self::new(files, &files.weights(mode)?, usize::MAX, &format!("{mode:?}"))
    }

    /// With the adapter that [`DualParams`](crate::DualParams) trained for the encoder in `files`. It runs in 8 bits.
    pub fn adapted(model: &Tuned, files: &ModelFiles<'_>) -> Result<Self> {
        let weights = model.adapted_weights(files)?;
        Self::new(files, &weights, usize::MAX, &model.id(0))
    }

    /// `variant` tells these weights from others of the same model.
    pub(crate) fn new(
        files: &ModelFiles<'_>,
        weights: &Weights,
        most_tokens: usize,
        variant: &str,
    ) -> Result<Self> {
        let config = files.bert_config()?;
        if let Some(kind) =
            config.architectures.iter().flatten().find(|kind| kind.ends_with("Classification"))
        {
            return Err(Error::Unsupported {
                setting: "architecture",
                value: kind.clone(),
                supported: "an encoder, and not a classifier or a reranker",
            });
        }
        let modules = files.settings::<Vec<Module>>("modules.json")?.unwrap_or_default();
        let is_known = |module: &Module| {
            ["Transformer", "Pooling", "Normalize"].iter().any(|name| module.r#type.ends_with(name))
        };
        if let Some(module) = modules.into_iter().find(|module| !is_known(module)) {
            return Err(Error::Unsupported {
                setting: "module",
                value: module.r#type,
                supported: "an encoder, a pooling or a normalisation",
            });
        }
        let takes_first_token = match files.settings::<Pooler>("1_Pooling/config.json")? {
            Some(pooling)
                if pooling.pooling_mode_cls_token || pooling.pooling_mode.as_deref() == Some("cls") =>
            {
                true
            }
            Some(pooling)
                if !pooling.pooling_mode_mean_tokens && pooling.pooling_mode.as_deref() != Some("mean") =>
            {
                return Err(Error::Unsupported {
                    setting: "pooling",
                    value: pooling.pooling_mode.unwrap_or("other".into()),
                    supported: "mean or cls",
                });
            }
            _ => false,
        };
        let length = files.settings::<Length>("sentence_bert_config.json")?.unwrap_or_default();
        let tokens = length.max_seq_length.unwrap_or(usize::MAX).min(config.max_tokens()).min(most_tokens);
        let mut given =
            files.settings::<Prompts>("config_sentence_transformers.json")?.unwrap_or_default().prompts;
        let prompts = [given.remove("query"), given.remove("document").or(given.remove("passage"))]
            .map(Option::unwrap_or_default);
        let (bert, tokenizer) = rayon::join(|| Bert::new(&config, weights), || files.tokenizer());
        Ok(Self {
            id: format!("{} {variant} {tokens} {takes_first_token} {prompts:?}", files.id()?),
            bert: bert?,
            tokenizer: tokenizer?.truncating(tokens)?,
            takes_first_token,
            prompts,
        })
    }

    /// A unit vector for each token of `text`, with the special ones at its ends.
    pub fn token_vectors(&self, text: &str) -> Result<Vec<Vec<f32>>> {
        let batch = Batch::new([self.tokenizer.encode(text)?.ids]);
        let mut vectors = self.bert.forward(&batch, &mut Pass::inference())?.to_vec2()?;
        vectors.iter_mut().for_each(|vector| normalize(vector));
        Ok(vectors)
    }

    pub(crate) fn split(&self, text: &str, role: TextRole) -> Result<Vec<u32>> {
        let prompt = &self.prompts[usize::from(role == TextRole::Document)];
        Ok(self.tokenizer.encode(&format!("{prompt}{text}"))?.ids)
    }

    /// A row for each text, which is not yet of unit length.
    pub(crate) fn pooled(&self, texts: &[Vec<u32>], pass: &mut Pass) -> Result<Tensor> {
        let batch = Batch::new(texts);
        let rows =
            batch.spans().map(|span| if self.takes_first_token { span.start..span.start + 1 } else { span });
        Kernels::Fused.pool(&self.bert.forward(&batch, pass)?, rows, Pooling::Mean)
    }

    pub(crate) fn vectors(&self, texts: &[&str], role: TextRole) -> Result<Array2<f32>> {
        let (ids, mut tokens) =
            (texts.par_iter().map(|text| self.split(text, role)).collect::<Result<Vec<_>>>()?, 0);
        let batches = Vec::from_iter(ids.chunk_by(|last, next| {
            tokens += last.len();
            let fits = tokens + next.len() <= BATCH_TOKENS;
            tokens *= usize::from(fits);
            fits
        }));
        let pool =
            |texts: &&[Vec<u32>]| Ok(self.pooled(texts, &mut Pass::inference())?.flatten_all()?.to_vec1()?);
        let pooled = batches.par_iter().with_max_len(1).map(pool).collect::<Result<Vec<Vec<f32>>>>()?;
        let (mut values, width) = (pooled.concat(), self.bert.config().hidden_size);
        values.chunks_mut(width).for_each(normalize);
        Ok(Array2::from_shape_vec((texts.len(), width), values).expect("each text has one row"))
    }
}

impl Embedder for SentenceEncoder {
    fn id(&self) -> &str {
        &self.id
    }

    fn embed(&self, texts: &[&str], role: TextRole) -> Result<Array2<f32>, EmbedError> {
        Ok(self.vectors(texts, role)?)
    }
}
