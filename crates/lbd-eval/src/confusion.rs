//! How well a system finds what it should.

use std::collections::HashSet;
use std::hash::Hash;

/// Counts of predicted and true items, from which come micro-averaged precision, recall and F1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Confusion {
    /// Items both predicted and true.
    pub correct: usize,
    /// Items predicted.
    pub predicted: usize,
    /// Items true.
    pub gold: usize,
}

impl Confusion {
    /// Adds one example's predicted and true items.
    pub fn add<T: Eq + Hash>(&mut self, predicted: &HashSet<T>, gold: &HashSet<T>) {
        self.correct += predicted.intersection(gold).count();
        self.predicted += predicted.len();
        self.gold += gold.len();
    }

    /// The share of predictions that are true.
    pub fn precision(&self) -> f64 {
        self.correct as f64 / self.predicted.max(1) as f64
    }

    /// The share of true items that were predicted.
    pub fn recall(&self) -> f64 {
        self.correct as f64 / self.gold.max(1) as f64
    }

    /// The harmonic mean of precision and recall.
    pub fn f1(&self) -> f64 {
        2.0 * self.correct as f64 / (self.predicted + self.gold).max(1) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn f1_pools_examples() {
        let mut counts = Confusion::default();
        counts.add(&[1, 2].into(), &[2, 3, 4].into());
        counts.add(&[].into(), &[5].into());
        assert_eq!((counts.precision(), counts.recall(), counts.f1()), (0.5, 0.25, 1.0 / 3.0));
    }
}
