//! T5, fine-tuned to write an idea's sentence or to name its concept.

mod train;

use std::sync::Arc;

use lbd_eval::bart_score;
use lbd_nn::{Batch, DecodeParams, ModelFiles, T5, Tokenizer, Trie, Tuned, Weights};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use self::train::TunedT5Params;
use super::{Brief, Draft, Drafts, Generator, Inspiration, Neighbours, Predictor};
use crate::Result;

/// These are the paper's settings.
const INPUT_TOKENS: usize = 512;
const SENTENCE_BEAMS: usize = 5;
const REPETITION_PENALTY: f32 = 1.5;
const CONCEPT_BEAMS: usize = 10;
const DIVERSITY: f32 = 15.0;

/// What a model learns to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    /// The sentence that states the idea.
    Sentences,
    /// The name of its concept.
    Concepts,
}

impl Target {
    fn most_tokens(self) -> usize {
        match self {
            Self::Sentences => 80,
            Self::Concepts => 24,
        }
    }
}

/// How concepts are decoded.
#[derive(Clone, Copy, Debug)]
pub enum Search<'a> {
    /// In ten groups that avoid each other's words. It can name what no paper has.
    Diverse,
    /// Only these names.
    Constrained(&'a [&'a str]),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Design {
    T5 { target: Target, neighbours: Option<Neighbours>, is_contrastive: bool, instances: usize },
}

/// A [`Generator`] or a [`Predictor`], as its [`Target`] was. It reads the kind of neighbour that it was trained with.
#[derive(Clone)]
pub struct TunedT5 {
    name: String,
    t5: Arc<T5>,
    tokenizer: Arc<Tokenizer>,
    end: u32,
    target: Target,
    neighbours: Option<Neighbours>,
    allowed: Option<Trie>,
}

impl TunedT5 {
    /// What `model` writes, if it is a T5.
    pub fn target_of(model: &Tuned) -> Option<Target> {
        model.design("").ok().map(|Design::T5 { target, .. }| target)
    }

    /// `files` are those of the T5 that the model's card names. It runs in 8 bits.
    pub fn load(model: &Tuned, files: &ModelFiles<'_>) -> Result<Self> {
        let Design::T5 { target, neighbours, .. } = model.design("that writes ideas")?;
        let weights = model.adapted_weights(files)?;
        Ok(Self { name: model.card.name.clone(), ..Self::new(files, &weights, target, neighbours)? })
    }

    /// By default the search is diverse.
    pub fn searching(&self, search: Search<'_>) -> Result<Self> {
        let (how, allowed) = match search {
            Search::Diverse => ("diverse", None),
            Search::Constrained(names) => {
                let outputs =
                    names.par_iter().map(|name| self.output(name)).collect::<lbd_nn::Result<Vec<_>>>()?;
                ("constrained", Some(Trie::new(outputs)))
            }
        };
        Ok(Self { name: format!("{}, {how}", self.name), allowed, ..self.clone() })
    }

    fn new(
        files: &ModelFiles<'_>,
        weights: &Weights,
        target: Target,
        neighbours: Option<Neighbours>,
    ) -> lbd_nn::Result<Self> {
        let config = files.t5_config()?;
        let (t5, tokenizer) = rayon::join(|| T5::new(&config, weights), || files.tokenizer());
        let (tokenizer, end) = (Arc::new(tokenizer?.truncating(INPUT_TOKENS)?), config.eos_token_id);
        Ok(Self { name: String::new(), t5: Arc::new(t5?), tokenizer, end, target, neighbours, allowed: None })
    }

    fn input<'a>(&self, brief: &Brief<'a>) -> Result<(Vec<u32>, Vec<Inspiration<'a>>)> {
        let (query, inspirations) = brief.query(self.neighbours)?;
        Ok((self.tokenizer.encode(&query)?.ids, inspirations))
    }

    /// One that is cut short gets no end token, so that the model does not learn to stop in the middle.
    fn output(&self, text: &str) -> lbd_nn::Result<Vec<u32>> {
        let mut ids = self.tokenizer.encode(text)?.ids;
        ids.extend((ids.last() != Some(&self.end)).then_some(self.end));
        ids.truncate(self.target.most_tokens());
        Ok(ids)
    }

    /// The mean log chance of the tokens of each.
    fn likelihoods(&self, brief: &Brief<'_>, outputs: &[&str]) -> Result<Vec<f64>> {
        let outputs = outputs.iter().map(|text| self.output(text)).collect::<lbd_nn::Result<Vec<_>>>()?;
        let chances = self.t5.log_chances(&Batch::new([self.input(brief)?.0]), &Batch::new(outputs))?;
        Ok(chances.iter().map(|chances| bart_score(chances)).collect())
    }

    /// The outputs that came to their end, or with none of those the best.
    fn decode(&self, input: &[u32], params: DecodeParams<'_>) -> Result<Vec<(String, f32)>> {
        let mut outputs =
            self.t5.generate(input, &DecodeParams { max_tokens: self.target.most_tokens(), ..params })?;
        let best = outputs.first().cloned();
        outputs.retain(|output| output.tokens.last() == Some(&self.end));
        outputs.extend(best.filter(|_| outputs.is_empty()));
        outputs
            .iter()
            .map(|output| Ok((self.tokenizer.decode(&output.tokens)?.trim().to_owned(), output.score)))
            .collect()
    }
}

impl Generator for TunedT5 {
    fn name(&self) -> &str {
        &self.name
    }

    fn generate<'a>(&'a self, brief: &'a Brief<'a>) -> Result<Drafts<'a>> {
        let (input, inspirations) = self.input(brief)?;
        let params = DecodeParams {
            beams: SENTENCE_BEAMS,
            repetition_penalty: REPETITION_PENALTY,
            ..DecodeParams::default()
        };
        let draft = move |(text, _)| Ok(Draft { text, concept: None, inspirations: inspirations.clone() });
        Ok(Box::new(self.decode(&input, params)?.into_iter().map(draft)))
    }

    fn loss(&self, brief: &Brief<'_>, sentence: &str) -> Result<Option<f64>> {
        Ok(Some(-self.likelihoods(brief, &[sentence])?[0]))
    }
}

impl Predictor for TunedT5 {
    fn name(&self) -> &str {
        &self.name
    }

    fn predict(&self, brief: &Brief<'_>, count: usize) -> Result<Vec<(String, f32)>> {
        let params =
            DecodeParams { beams: CONCEPT_BEAMS, allowed: self.allowed.as_ref(), ..DecodeParams::default() };
        let params = match self.allowed {
            Some(_) => params,
            None => DecodeParams { groups: CONCEPT_BEAMS, diversity: DIVERSITY, ..params },
        };
        let mut concepts = self.decode(&self.input(brief)?.0, params)?;
        concepts.truncate(count);
        Ok(concepts)
    }

    /// As a search that is constrained to them would.
    fn choose(&self, brief: &Brief<'_>, options: &[&str]) -> Result<Option<Vec<f32>>> {
        Ok(Some(self.likelihoods(brief, options)?.into_iter().map(|score| score as f32).collect()))
    }
}
