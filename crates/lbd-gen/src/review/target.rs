//! What a scorer should say of each sentence, given the sentences that cite its paper.

use lbd_eval::{Confusion, Rouge};
use lbd_ie::extraction::Citance;
use serde::{Deserialize, Serialize};

use super::Article;

/// As in BERTSUM.
const SUMMARY_SENTENCES: usize = 3;

/// What a scorer learns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    /// Each sentence's mean F1 in ROUGE-1 and ROUGE-2 against the citances, by squared error (Nikiforovskaya et al. 2020).
    Regression,
    /// Whether a greedy search for the summary of up to three sentences that is best by that measure takes it, by cross-entropy (Liu 2019).
    Classification,
}

pub(super) fn references(citances: &[Citance]) -> Vec<Rouge> {
    citances.iter().map(|citance| Rouge::new(citance.citing_sentence())).collect()
}

/// Some sentences as one text, in their paper's order.
pub(super) fn summary(article: &Article<'_>, sentences: &[usize]) -> Rouge {
    let mut sentences = sentences.to_vec();
    sentences.sort_unstable();
    Rouge::new(&Vec::from_iter(sentences.into_iter().map(|number| article.text(number))).join(" "))
}

/// The numbers of `scores`, the highest first. Ties go to the earlier.
pub(super) fn ranking(scores: &[f32]) -> Vec<usize> {
    let mut numbers = Vec::from_iter(0..scores.len());
    numbers.sort_by(|&one, &other| scores[other].total_cmp(&scores[one]));
    numbers
}

impl Objective {
    /// The right answer for each sentence, from 0 to 1.
    pub fn targets(self, article: &Article<'_>, citances: &[Citance]) -> Vec<f32> {
        let references = references(citances);
        let with = |taken: &[usize]| {
            let score =
                |number| summary(article, &[taken, &[number]].concat()).mean(&references, Confusion::f1);
            Vec::from_iter(
                article
                    .numbers()
                    .map(|number| if taken.contains(&number) { 0.0 } else { score(number) as f32 }),
            )
        };
        if self == Self::Regression {
            return with(&[]);
        }
        let (mut taken, mut reached) = (Vec::new(), 0.0);
        for _ in 0..SUMMARY_SENTENCES {
            let scores = with(&taken);
            let Some(&best) = ranking(&scores).first().filter(|&&best| scores[best] > reached) else { break };
            reached = scores[best];
            taken.push(best);
        }
        article.numbers().map(|number| f32::from(taken.contains(&number))).collect()
    }
}
