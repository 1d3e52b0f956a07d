//! Logistic regression on a few features.

const MAX_STEPS: usize = 100;
/// Newton's step overshoots where the examples can be separated.
const LONGEST_STEP: f64 = 2.0;

/// The logistic function.
pub fn sigmoid(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}

/// One thing to learn from.
#[derive(Clone, Copy, Debug)]
pub struct Example<const N: usize> {
    /// For an intercept, make one of them constant.
    pub features: [f64; N],
    /// Its class.
    pub is_positive: bool,
    /// How much it counts.
    pub weight: f64,
}

/// The weights that minimise the log loss plus `pull / 2 · ‖weights − prior‖²`, by Newton's method. With few
/// examples they stay near `prior`. `pull` must be positive.
pub fn fit_logistic<const N: usize>(examples: &[Example<N>], prior: [f64; N], pull: f64) -> [f64; N] {
    let mut weights = prior;
    for _ in 0..MAX_STEPS {
        let mut gradient: [f64; N] = std::array::from_fn(|at| pull * (weights[at] - prior[at]));
        let mut hessian: [[f64; N]; N] =
            std::array::from_fn(|row| std::array::from_fn(|column| pull * f64::from(row == column)));
        for Example { features, is_positive, weight } in examples {
            let chance =
                sigmoid(features.iter().zip(weights).map(|(feature, weight)| feature * weight).sum());
            for ((slope, row), feature) in gradient.iter_mut().zip(&mut hessian).zip(features) {
                *slope += weight * (chance - f64::from(*is_positive)) * feature;
                row.iter_mut()
                    .zip(features)
                    .for_each(|(cell, other)| *cell += weight * chance * (1.0 - chance) * feature * other);
            }
        }
        let step = solve(hessian, gradient);
        let length = step.iter().fold(0.0, |longest, part| part.abs().max(longest));
        weights
            .iter_mut()
            .zip(step)
            .for_each(|(weight, part)| *weight -= part * (LONGEST_STEP / length).min(1.0));
        if length < 1e-8 {
            break;
        }
    }
    weights
}

/// Gauss-Jordan elimination. A positive definite matrix needs no pivoting.
fn solve<const N: usize>(mut matrix: [[f64; N]; N], mut values: [f64; N]) -> [f64; N] {
    for pivot in 0..N {
        for row in (0..N).filter(|&row| row != pivot) {
            let factor = matrix[row][pivot] / matrix[pivot][pivot];
            matrix[row] = std::array::from_fn(|column| matrix[row][column] - factor * matrix[pivot][column]);
            values[row] -= factor * values[pivot];
        }
    }
    std::array::from_fn(|at| values[at] / matrix[at][at])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weights_are_the_log_odds_and_with_no_examples_the_prior() {
        let examples = [(0.0, true, 1.0), (0.0, false, 3.0), (1.0, true, 4.0), (1.0, false, 1.0)]
            .map(|(feature, is_positive, weight)| Example { features: [1.0, feature], is_positive, weight });
        let [intercept, slope] = fit_logistic(&examples, [5.0, -5.0], 1e-9);
        assert!((intercept + 3f64.ln()).abs() < 1e-5 && (slope - 12f64.ln()).abs() < 1e-5);
        assert_eq!(fit_logistic(&[], [1.0, 2.0], 1.0), [1.0, 2.0]);
    }
}
