//! The settings of LDA, and the fit.

use lbd_core::{Progress, Silent, Stage};

use crate::pass::TURNS;
use crate::sampler::Chain;
use crate::{Error, Lda, Result};

/// With fewer tokens in a shard, threads cost more than they save.
const LEAST_SHARD_TOKENS: usize = 4000;

/// The settings of latent Dirichlet allocation, fitted by collapsed Gibbs sampling (Griffiths and Steyvers 2004).
///
/// A sweep draws each token's topic k with odds `(n_dk + α) · (n_wk + β) / (n_k + Vβ)`, and costs tokens × topics
/// / 16 vector operations. Memory is four bytes for each topic of each document and of each word, where the
/// largest number in the documents is taken for the last word.
#[derive(Clone, Debug)]
pub struct LdaParams {
    pub(crate) topics: usize,
    pub(crate) alpha: f32,
    pub(crate) beta: f32,
    pub(crate) seed: u64,
    sweeps: usize,
    shards: Option<usize>,
}

impl LdaParams {
    /// So many topics, with α 0.1, β 0.01 and 500 sweeps.
    pub fn new(topics: usize) -> Self {
        Self { topics, alpha: 0.1, beta: 0.01, seed: 0, sweeps: 500, shards: None }
    }

    /// Another number of topics.
    pub fn topics(self, topics: usize) -> Self {
        Self { topics, ..self }
    }

    /// The prior count of each topic in a document.
    pub fn alpha(self, alpha: f32) -> Self {
        Self { alpha, ..self }
    }

    /// The prior count of each word in a topic.
    pub fn beta(self, beta: f32) -> Self {
        Self { beta, ..self }
    }

    /// How often each token is drawn.
    pub fn sweeps(self, sweeps: usize) -> Self {
        Self { sweeps, ..self }
    }

    /// The seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Into how many parts the work is cut; by default, three for each thread. The result depends on
    /// this number and not on the threads. With one, the sampler is exact; with more, each sees the others'
    /// changes to the sizes of the topics a little late (Yan et al. 2009).
    pub fn shards(self, shards: usize) -> Self {
        Self { shards: Some(shards), ..self }
    }

    /// Finds the topics of `documents`, which hold numbered words.
    pub fn fit(&self, documents: &[impl AsRef<[u32]>]) -> Result<Lda> {
        self.fit_with(documents, &Silent)
    }

    /// Like [`fit`](Self::fit), and reports to `progress`, which can also cancel.
    pub fn fit_with(&self, documents: &[impl AsRef<[u32]>], progress: &dyn Progress) -> Result<Lda> {
        let is_prior = |prior: f32| (1e-6..=1e6).contains(&prior);
        let checks = [
            ((1..=usize::from(u16::MAX)).contains(&self.topics), "topics", "from 1 to 65,535"),
            (is_prior(self.alpha), "alpha", "from 1e-6 to 1e6"),
            (is_prior(self.beta), "beta", "from 1e-6 to 1e6"),
        ];
        if let Some((_, name, range)) = checks.into_iter().find(|(is_sound, ..)| !is_sound) {
            return Err(Error::Parameter { name, range });
        }
        let documents: Vec<&[u32]> = documents.iter().map(AsRef::as_ref).collect();
        let tokens: usize = documents.iter().map(|document| document.len()).sum();
        if tokens == 0 {
            return Err(Error::NoWords);
        }
        let shards = self
            .shards
            .unwrap_or(TURNS * rayon::current_num_threads())
            .min(tokens / LEAST_SHARD_TOKENS)
            .max(1);
        let (mut chain, stage) =
            (Chain::new(self, &documents, shards), Stage::begin(progress, "Finding topics", self.sweeps));
        for _ in 0..self.sweeps {
            chain.sweep();
            stage.advance(1)?;
        }
        Ok(chain.into_model())
    }
}
