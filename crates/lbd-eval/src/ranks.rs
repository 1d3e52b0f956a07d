//! Where the right answer stands in a ranking.

/// The place of the right answer, counted from 1. It is infinite if the answer was not given at all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rank(pub f64);

impl Rank {
    /// Of an answer with the `score`, among the scores of its `rivals`. It stands in the middle of those that it ties with.
    pub fn among(score: f32, rivals: impl IntoIterator<Item = f32>) -> Self {
        let halves = rivals.into_iter().map(|rival| u32::from(rival > score) + u32::from(rival >= score));
        Self(1.0 + f64::from(halves.sum::<u32>()) / 2.0)
    }

    /// Of the first in a list that `is_right`.
    pub fn of_first(is_right: impl IntoIterator<Item = bool>) -> Self {
        Self(is_right.into_iter().position(|is_right| is_right).map_or(f64::INFINITY, |at| at as f64 + 1.0))
    }

    /// Its mean is the MRR.
    pub fn reciprocal(self) -> f64 {
        self.0.recip()
    }

    /// Its mean is Hits@k.
    pub fn hit(self, k: usize) -> f64 {
        f64::from(self.0 <= k as f64)
    }
}

/// The Avg and Max forms of a measure over a ranked list of answers (Wang et al. 2023): the mean of their `scores`, each
/// weighted by one over its rank, and the best of them. `None` for an empty list.
pub fn avg_and_max(scores: &[f64]) -> Option<[f64; 2]> {
    let weights = || (1..=scores.len()).map(|rank| (rank as f64).recip());
    let sum: f64 = weights().zip(scores).map(|(weight, score)| weight * score).sum();
    Some([sum / weights().sum::<f64>(), scores.iter().copied().reduce(f64::max)?])
}

/// Normalised discounted cumulative gain at `depth`, for yes-or-no relevance.
///
/// `hits` tells whether each ranked result is relevant, and `relevant` is how many relevant items
/// exist. It is 0 when none do.
pub fn ndcg(hits: impl IntoIterator<Item = bool>, relevant: usize, depth: usize) -> f64 {
    let discount = |rank: usize| 1.0 / (rank as f64 + 2.0).log2();
    let gain: f64 = hits
        .into_iter()
        .take(depth)
        .enumerate()
        .filter(|(_, hit)| *hit)
        .map(|(rank, _)| discount(rank))
        .sum();
    let ideal: f64 = (0..relevant.min(depth)).map(discount).sum();
    if ideal > 0.0 { gain / ideal } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tie_is_neither_won_nor_lost() {
        assert_eq!(Rank::among(0.5, [0.9, 0.1]), Rank(2.0));
        assert_eq!(Rank::among(0.0, [0.0; 3]), Rank(2.5));
        assert_eq!([2, 3].map(|k| Rank(2.5).hit(k)), [0.0, 1.0]);
    }

    #[test]
    fn an_answer_that_is_not_given_counts_for_nothing() {
        assert_eq!(Rank::of_first([false, true, true]).reciprocal(), 0.5);
        assert_eq!(Rank::of_first([false]).reciprocal(), 0.0);
    }

    #[test]
    fn early_answers_weigh_more_in_the_avg_form() {
        assert_eq!(avg_and_max(&[0.0, 3.0]), Some([1.0, 3.0]));
        assert_eq!(avg_and_max(&[]), None);
    }

    #[test]
    fn ndcg_discounts_by_rank_and_stops_at_the_depth() {
        assert_eq!(ndcg([true, false], 1, 10), 1.0);
        assert_eq!(ndcg([false, false, true], 1, 10), 0.5);
        assert_eq!(ndcg([false, false, true], 1, 2), 0.0);
        assert_eq!(ndcg([false], 0, 10), 0.0);
    }
}
