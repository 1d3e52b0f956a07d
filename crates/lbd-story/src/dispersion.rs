//! How far a story keeps from doubling back.

use crate::Documents;

/// The pairs of a story's documents that are near each other though they are not consecutive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dispersion {
    /// How many documents the story has.
    pub length: usize,
    /// The positions i and j of each such pair, with j ≥ i + 2.
    pub shortcuts: Vec<[usize; 2]>,
}

impl Dispersion {
    /// Finds the shortcuts within `theta`.
    pub fn of(documents: &Documents, story: &[u32], theta: f32) -> Self {
        let pairs = (0..story.len()).flat_map(|i| (i + 2..story.len()).map(move |j| [i, j]));
        let shortcuts = pairs.filter(|&[i, j]| documents.distance(story[i], story[j]) <= theta).collect();
        Self { length: story.len(), shortcuts }
    }

    /// `1 − Σ 1 / (n − (j − i)) / (n − 2)` over the shortcuts: 1 with none, and 0 with all.
    pub fn coefficient(&self) -> f64 {
        let penalty: f64 = self.shortcuts.iter().map(|[i, j]| 1.0 / (self.length - (j - i)) as f64).sum();
        (1.0 - penalty / (self.length.max(3) - 2) as f64).max(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_coefficient_has_the_values_in_the_paper() {
        let of = |length, shortcuts: &[_]| Dispersion { length, shortcuts: shortcuts.to_vec() }.coefficient();
        assert!((of(5, &[[1, 3]]) - 0.89).abs() < 0.005);
        assert_eq!([of(2, &[]), of(5, &[]), of(4, &[[0, 2], [1, 3], [0, 3]])], [1.0, 1.0, 0.0]);
    }
}
