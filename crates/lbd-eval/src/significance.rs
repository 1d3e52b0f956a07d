//! Tests of association, and their correction when many are made.

use statrs::function::factorial::ln_binomial;

/// The natural log of the chance that sets of `first` and `second` items, drawn at random from
/// `total`, share at least `shared`: Fisher's one-sided exact test.
///
/// Summed in log space, because the tail underflows `f64` for the strongest pairs. The cost is about
/// the standard deviation of the overlap.
pub fn ln_hypergeometric_tail(total: u64, first: u64, second: u64, shared: u64) -> f64 {
    let total = total.max(first).max(second);
    let (least, most) = ((first + second).saturating_sub(total), first.min(second));
    if shared <= least {
        return 0.0;
    }
    if shared > most {
        return f64::NEG_INFINITY;
    }
    let ln_chance =
        |x| ln_binomial(first, x) + ln_binomial(total - first, second - x) - ln_binomial(total, second);
    let next_over_this = |x: u64| {
        (first - x) as f64 * (second - x) as f64 / ((x + 1) as f64 * (total + x + 1 - first - second) as f64)
    };
    // Terms shrink away from the mean, so the sum starts at the largest of whichever tail excludes it.
    if shared as f64 * total as f64 > first as f64 * second as f64 {
        (ln_chance(shared) + sum_of_products((shared..most).map(next_over_this)).ln()).min(0.0)
    } else {
        let below = sum_of_products((least..shared - 1).rev().map(|x| next_over_this(x).recip()));
        (-(ln_chance(shared - 1).exp() * below).min(1.0)).ln_1p()
    }
}

/// 1 + r₁ + r₁r₂ + …, until the terms no longer matter.
fn sum_of_products(ratios: impl Iterator<Item = f64>) -> f64 {
    let products = ratios.scan(1.0, |product, ratio| {
        *product *= ratio;
        (*product > f64::EPSILON).then_some(*product)
    });
    1.0 + products.sum::<f64>()
}

/// Benjamini and Hochberg's q-values, in the order of `p_values`: for each test, the lowest false
/// discovery rate at which it would be accepted.
pub fn benjamini_hochberg(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut q_values = vec![1.0; p_values.len()];
    let mut lowest: f64 = 1.0;
    for (rank, &index) in order.iter().enumerate().rev() {
        lowest = lowest.min(p_values[index] * p_values.len() as f64 / (rank + 1) as f64);
        q_values[index] = lowest;
    }
    q_values
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn the_tail_matches_scipy() {
        // scipy.stats.hypergeom.sf(9, 10000, 50, 100)
        assert!((ln_hypergeometric_tail(10_000, 50, 100, 10).exp() / 4.6641e-11 - 1.0).abs() < 1e-4);
    }

    #[test]
    fn the_strongest_pairs_stay_comparable() {
        let [strong, stronger] = [4_000, 4_001].map(|x| ln_hypergeometric_tail(1_000_000, 5_000, 5_000, x));
        assert!(stronger.is_finite() && stronger < strong);
    }

    #[test]
    fn q_values_never_fall_as_p_rises() {
        assert_eq!(benjamini_hochberg(&[0.5, 0.125, 0.1, 0.01]), [0.5, 0.5 / 3.0, 0.5 / 3.0, 0.04]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_tail_equals_the_plain_sum(first in 0..60u64, second in 0..60u64, rest in 0..60u64, shared in 0..40u64) {
            let total = first.max(second) + rest;
            let plain: f64 = (shared..=first.min(second))
                .map(|x| (ln_binomial(first, x) + ln_binomial(total - first, second - x) - ln_binomial(total, second)).exp())
                .sum();
            let fast = ln_hypergeometric_tail(total, first, second, shared).exp();
            prop_assert!((fast - plain).abs() <= 1e-9 * plain, "{fast} against {plain}");
        }
    }
}
