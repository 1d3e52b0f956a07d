//! Fitted topics.

use lbd_core::{Array, Format};
use statrs::function::gamma::ln_gamma;

use crate::{LdaParams, TopicModel};

const INFERENCE_ROUNDS: usize = 50;

/// The topics that [`LdaParams::fit`] found. A method panics if it is given a topic or a document that is not there.
///
/// Save it with `Lda::FORMAT.save(&topics, path)`, and open it with `Lda::FORMAT.load(path)`.
#[derive(Clone, Debug)]
pub struct Lda {
    /// The count of each topic, for each word.
    words: Array<f32>,
    documents: Array<f32>,
    sizes: Array<f32>,
    alpha: f32,
    beta: f32,
    vocabulary: usize,
}
lbd_core::stored!(Lda { words, documents, sizes; alpha, beta, vocabulary });

impl TopicModel for Lda {
    fn topics(&self) -> usize {
        self.sizes.len()
    }

    fn words(&self, topic: usize) -> Vec<(u32, f32)> {
        let shares = self.words.chunks(self.topics()).map(|counts| counts[topic] / self.sizes[topic]);
        let mut words: Vec<(u32, f32)> = (0..).zip(shares).filter(|(_, share)| *share > 0.0).collect();
        words.sort_by(|one, other| other.1.total_cmp(&one.1));
        words
    }
}

fn normalized(mut values: Vec<f32>) -> Vec<f32> {
    let sum: f32 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= sum);
    values
}

impl Lda {
    /// The file that holds them.
    pub const FORMAT: Format = Format::new(b"topics  ", 1);

    pub(crate) fn new(
        params: &LdaParams,
        words: Array<f32>,
        documents: Array<f32>,
        sizes: Array<f32>,
        vocabulary: usize,
    ) -> Self {
        Self { words, documents, sizes, alpha: params.alpha, beta: params.beta, vocabulary }
    }

    /// A topic's share of all tokens.
    pub fn share(&self, topic: usize) -> f32 {
        self.sizes[topic] / self.sizes.iter().sum::<f32>()
    }

    /// Each topic's share of one of the documents that were fitted.
    pub fn mixture(&self, document: usize) -> Vec<f32> {
        normalized(
            self.documents[document * self.topics()..][..self.topics()]
                .iter()
                .map(|count| count + self.alpha)
                .collect(),
        )
    }

    /// Each topic's share of a new document, by expectation maximisation with the topics fixed. Unknown words are ignored.
    pub fn infer(&self, document: &[u32]) -> Vec<f32> {
        let (topics, smoothing) = (self.topics(), self.vocabulary as f32 * self.beta);
        let known = document.iter().filter_map(|&word| self.words.chunks(topics).nth(word as usize));
        let known: Vec<&[f32]> = known.filter(|counts| counts.iter().any(|&count| count > 0.0)).collect();
        (0..INFERENCE_ROUNDS).fold(normalized(vec![1.0; topics]), |mixture, _| {
            let mut expected = vec![self.alpha; topics];
            for counts in &known {
                let odds = (0..topics).map(|topic| {
                    mixture[topic] * (counts[topic] + self.beta) / (self.sizes[topic] + smoothing)
                });
                expected.iter_mut().zip(normalized(odds.collect())).for_each(|(sum, share)| *sum += share);
            }
            normalized(expected)
        })
    }

    /// The log of the joint probability of the words and their topics, for each token.
    pub fn log_likelihood(&self) -> f64 {
        let (alpha, beta, topics) = (f64::from(self.alpha), f64::from(self.beta), self.topics());
        let gain = |count: f32, prior: f64| {
            if count > 0.0 { ln_gamma(f64::from(count) + prior) - ln_gamma(prior) } else { 0.0 }
        };
        let gains = |counts: &[f32], prior: f64| counts.iter().map(|&count| gain(count, prior)).sum::<f64>();
        let lengths: Vec<f32> = self.documents.chunks(topics).map(|counts| counts.iter().sum()).collect();
        let of_words = gains(&self.words, beta) - gains(&self.sizes, beta * self.vocabulary as f64);
        let of_documents = gains(&self.documents, alpha) - gains(&lengths, alpha * topics as f64);
        (of_words + of_documents) / self.sizes.iter().copied().map(f64::from).sum::<f64>()
    }

    /// How well the `top` words of a topic go together in `documents`, from −1 to 1: their mean normalised pointwise
    /// mutual information (Lau et al. 2014). `None` if it has fewer than two words.
    pub fn coherence(&self, topic: usize, top: usize, documents: &[impl AsRef<[u32]>]) -> Option<f32> {
        let holders = |(word, _): (u32, f32)| {
            Vec::from_iter(documents.iter().map(|document| document.as_ref().contains(&word)))
        };
        let held: Vec<Vec<bool>> = self.words(topic).into_iter().take(top).map(holders).collect();
        let share = |one: usize, other: usize| {
            held[one].iter().zip(&held[other]).filter(|(one, other)| **one && **other).count() as f32
                / documents.len().max(1) as f32
        };
        let npmi = |(one, other)| match share(one, other) {
            0.0 => -1.0,
            1.0 => 1.0,
            both => (both / (share(one, one) * share(other, other))).ln() / -both.ln(),
        };
        let values: Vec<f32> =
            (0..held.len()).flat_map(|one| (0..one).map(move |other| (one, other))).map(npmi).collect();
        (!values.is_empty()).then(|| values.iter().sum::<f32>() / values.len() as f32)
    }
}
