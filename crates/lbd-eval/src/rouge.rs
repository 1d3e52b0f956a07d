//! ROUGE (Lin 2004), as the `rouge-score` package computes it with no stemmer.

use std::cmp::Ordering;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::Confusion;

/// A text as ROUGE sees it: its runs of a to z and 0 to 9, after lower-casing. Each measure gives the counts that
/// precision, recall and F1 come from.
///
/// ```
/// use lbd_eval::Rouge;
///
/// let (summary, reference) = (Rouge::new("The cat sat."), Rouge::new("the cat then sat"));
/// assert_eq!(summary.unigrams(&reference).recall(), 0.75);
/// assert_eq!(summary.bigrams(&reference).precision(), 0.5);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Rouge {
    /// Hashed.
    words: Vec<u64>,
    /// Sorted, so that two texts are compared in one pass.
    unigrams: Vec<u64>,
    bigrams: Vec<[u64; 2]>,
}

fn shared<T: Ord>(summary: &[T], reference: &[T]) -> Confusion {
    let (mut one, mut other, mut correct) = (0, 0, 0);
    while one < summary.len() && other < reference.len() {
        let order = summary[one].cmp(&reference[other]);
        one += usize::from(order != Ordering::Greater);
        other += usize::from(order != Ordering::Less);
        correct += usize::from(order == Ordering::Equal);
    }
    Confusion { correct, predicted: summary.len(), gold: reference.len() }
}

impl Rouge {
    /// Splits `text`.
    pub fn new(text: &str) -> Self {
        let (text, hasher) = (text.to_lowercase(), BuildHasherDefault::<DefaultHasher>::new());
        let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let words = Vec::from_iter(words.map(|word| hasher.hash_one(word)));
        let (mut unigrams, mut bigrams) = (words.clone(), Vec::from_iter(words.array_windows().copied()));
        unigrams.sort_unstable();
        bigrams.sort_unstable();
        Self { words, unigrams, bigrams }
    }

    /// ROUGE-1.
    pub fn unigrams(&self, reference: &Self) -> Confusion {
        shared(&self.unigrams, &reference.unigrams)
    }

    /// ROUGE-2.
    pub fn bigrams(&self, reference: &Self) -> Confusion {
        shared(&self.bigrams, &reference.bigrams)
    }

    /// ROUGE-L, from the longest common subsequence. It costs the product of the lengths.
    pub fn subsequence(&self, reference: &Self) -> Confusion {
        let mut longest = vec![0; reference.words.len() + 1];
        for word in &self.words {
            let mut diagonal = 0;
            for (at, other) in reference.words.iter().enumerate() {
                let best = if word == other { diagonal + 1 } else { longest[at].max(longest[at + 1]) };
                diagonal = std::mem::replace(&mut longest[at + 1], best);
            }
        }
        Confusion {
            correct: longest[reference.words.len()],
            predicted: self.words.len(),
            gold: reference.words.len(),
        }
    }

    /// The mean of ROUGE-1 and ROUGE-2 over `references`, each by `measure`, such as [`Confusion::f1`]. With none it is 0.
    pub fn mean(&self, references: &[Self], measure: impl Fn(&Confusion) -> f64) -> f64 {
        let both = |reference| measure(&self.unigrams(reference)) + measure(&self.bigrams(reference));
        references.iter().map(both).fold(0.0, |sum, score| sum + score) / (2 * references.len().max(1)) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_match_the_rouge_score_package() {
        // RougeScorer(["rouge1", "rouge2", "rougeL"]).score(reference, summary), as precision, recall and F1.
        let (summary, reference) = (
            Rouge::new("The IL-1β of the mice, the naïve mice, rose 5.3%."),
            Rouge::new("In naive mice the IL 1 of the mice rose"),
        );
        let found =
            [summary.unigrams(&reference), summary.bigrams(&reference), summary.subsequence(&reference)];
        let expected = [[0.6154, 0.8, 0.6957], [0.5833, 0.7778, 0.6667], [0.5385, 0.7, 0.6087]];
        for (counts, expected) in found.iter().zip(expected) {
            let scores = [counts.precision(), counts.recall(), counts.f1()];
            assert!(
                scores.iter().zip(expected).all(|(score, expected)| (score - expected).abs() < 1e-4),
                "{scores:?}"
            );
        }
        assert_eq!(Rouge::new("β").mean(&[reference], Confusion::f1), 0.0);
    }
}
