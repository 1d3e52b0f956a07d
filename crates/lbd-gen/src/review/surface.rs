//! Scoring sentences by the words that they share with the rest of their paper.

use foldhash::HashMap;
use lbd_corpus::text::{is_stop_word, lemma, terms};
use lbd_eval::{Example, fit_logistic, sigmoid};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Article, SentenceScorer};
use crate::Result;

pub(super) const FEATURES: usize = 18;
/// The words of a typical citance, which is what F1 divides by beside the sentence's own.
const CITANCE_WORDS: f32 = 25.0;
/// So many sentences after the abstract count as the introduction.
const OPENING: usize = 25;
/// It keeps a weight near zero where few examples bear on it.
const PULL: f64 = 0.05;

/// A scorer that needs no neural model. Citers use the words that a paper's title, abstract and introduction repeat, so it
/// estimates a sentence's ROUGE against them by a logistic curve over how many such words, and pairs of words, it holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Surface {
    /// For an abstract alone, and for a full text.
    weights: [[f32; FEATURES]; 2],
}

/// Where in a paper a word, or a pair of words, occurs. Each sentence counts once.
#[derive(Clone, Copy, Default)]
pub(super) struct Spread {
    pub is_in_title: bool,
    pub in_abstract: u32,
    in_opening: u32,
    pub in_all: u32,
}

/// A word is a pair whose second is `ALONE`.
type Gram = [u32; 2];
const ALONE: u32 = u32::MAX;

/// A paper's words, counted.
pub(super) struct Usage<'a> {
    article: &'a Article<'a>,
    /// By how they are written.
    #[cfg_attr(
        not(feature = "neural"),
        expect(dead_code, reason = "only the encoder asks about single words")
    )]
    numbers: HashMap<&'a str, u32>,
    is_stop: Vec<bool>,
    spreads: HashMap<Gram, Spread>,
    /// The length and the distinct grams of each sentence.
    sentences: Vec<(usize, Vec<Gram>)>,
}

impl<'a> Usage<'a> {
    pub fn new(article: &'a Article<'a>) -> Self {
        let (mut numbers, mut lemmas, mut is_stop) = (HashMap::default(), HashMap::default(), Vec::new());
        let mut split = |text: &'a str| {
            let words = Vec::from_iter(terms(text).map(|term| {
                *numbers.entry(term.text).or_insert_with(|| {
                    *lemmas.entry(lemma(term.text)).or_insert_with_key(|lemma| {
                        is_stop.push(is_stop_word(lemma));
                        is_stop.len() as u32 - 1
                    })
                })
            }));
            let mut grams =
                Vec::from_iter(words.iter().map(|&word| [word, ALONE]).chain(words.array_windows().copied()));
            grams.sort_unstable();
            grams.dedup();
            (words.len(), grams)
        };
        let (title, mut spreads) = (split(&article.paper().title).1, HashMap::<Gram, Spread>::default());
        let sentences = Vec::from_iter(article.numbers().map(|number| split(article.text(number))));
        title.into_iter().for_each(|gram| spreads.entry(gram).or_default().is_in_title = true);
        for (number, (_, grams)) in sentences.iter().enumerate() {
            let [is_in_abstract, is_in_opening] = parts(article, number);
            for gram in grams {
                let spread = spreads.entry(*gram).or_default();
                spread.in_abstract += u32::from(is_in_abstract);
                spread.in_opening += u32::from(is_in_opening);
                spread.in_all += 1;
            }
        }
        Self { article, numbers, is_stop, spreads, sentences }
    }

    /// That of a term, as the paper writes it.
    #[cfg(feature = "neural")]
    pub fn spread(&self, term: &str) -> Spread {
        self.numbers.get(term).and_then(|&word| self.spreads.get(&[word, ALONE])).copied().unwrap_or_default()
    }

    pub fn features(&self, number: usize) -> [f32; FEATURES] {
        let ((length, grams), article) = (&self.sentences[number], self.article);
        let ([is_in_abstract, is_in_opening], all) = (parts(article, number), self.sentences.len());
        let abstracted = article.abstract_numbers().len();
        let share =
            |count: u32, is_own: bool, of: usize| (count - u32::from(is_own)) as f32 / of.max(1) as f32;
        // For function words, for other words, and for pairs.
        let mut sums = [[0.0; 4]; 3];
        for gram in grams {
            let (spread, kind) = (
                self.spreads[gram],
                if gram[1] == ALONE { usize::from(!self.is_stop[gram[0] as usize]) } else { 2 },
            );
            let shares = [
                f32::from(spread.is_in_title),
                share(spread.in_abstract, is_in_abstract, abstracted),
                share(spread.in_opening, is_in_opening, OPENING.min(all - abstracted)),
                share(spread.in_all, true, all).sqrt(),
            ];
            sums[kind].iter_mut().zip(shares).for_each(|(sum, share)| *sum += share);
        }
        let (length, text) = (*length as f32, article.text(number));
        let speaks_of_itself = terms(text).any(|term| ["we", "We", "paper"].contains(&term.text));
        let others = [
            1.0,
            length / (length + CITANCE_WORDS),
            f32::from(is_in_abstract),
            number as f32 / all as f32,
            1.0 / (1 + number) as f32,
            f32::from(speaks_of_itself),
        ];
        let mut features =
            sums.as_flattened().iter().map(|sum| 10.0 * sum / (length + CITANCE_WORDS)).chain(others);
        std::array::from_fn(|_| features.next().unwrap_or_default())
    }
}

/// Whether a sentence is in the abstract, and whether in the opening.
fn parts(article: &Article<'_>, number: usize) -> [bool; 2] {
    let end = article.abstract_numbers().end;
    [number < end, (end..end + OPENING).contains(&number)]
}

impl Surface {
    /// Fitted with the shipped model, on the same papers.
    pub fn shipped() -> Self {
        let card: serde_json::Value =
            serde_json::from_str(include_str!("../../models/review/card.json")).unwrap_or_default();
        Self::deserialize(&card["design"]["review"]["surface"]).expect("a test reads the shipped card")
    }

    /// Fits it to articles and the [targets](super::Objective::targets) of their sentences. Each article counts alike. If
    /// none is an abstract alone, or none has full text, it has nothing to say about that kind.
    pub fn fit(articles: &[(Article<'_>, Vec<f32>)]) -> Self {
        let examples = |(article, targets): &(Article<'_>, Vec<f32>)| {
            let (usage, weight) = (Usage::new(article), (targets.len() as f64).recip());
            Vec::from_iter(article.numbers().zip(targets).flat_map(|(number, &target)| {
                let features = usage.features(number).map(f64::from);
                [(true, target), (false, 1.0 - target)].map(|(is_positive, share)| Example {
                    features,
                    is_positive,
                    weight: weight * f64::from(share),
                })
            }))
        };
        let fit = |has_body| {
            let own = articles.par_iter().filter(|(article, _)| article.has_body() == has_body);
            let examples: Vec<_> = own.flat_map_iter(examples).collect();
            fit_logistic(&examples, [0.0; FEATURES], PULL).map(|weight| weight as f32)
        };
        Self { weights: [false, true].map(fit) }
    }

    pub(super) fn logit(&self, article: &Article<'_>, features: &[f32; FEATURES]) -> f32 {
        features
            .iter()
            .zip(self.weights[usize::from(article.has_body())])
            .map(|(value, weight)| value * weight)
            .sum()
    }
}

impl SentenceScorer for Surface {
    fn name(&self) -> &str {
        "surface"
    }

    fn score(&self, article: &Article<'_>, wanted: &[usize]) -> Result<Vec<f32>> {
        let usage = Usage::new(article);
        Ok(wanted
            .iter()
            .map(|&number| sigmoid(self.logit(article, &usage.features(number)).into()) as f32)
            .collect())
    }
}
