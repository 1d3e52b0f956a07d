//! How well vectors tell classes apart.

use crate::{Example, fit_logistic};

/// The features of a vector: at most this many less one of its values, and an intercept.
const FEATURES: usize = 129;

fn features(vector: &[f32]) -> [f64; FEATURES] {
    std::array::from_fn(|at| if at == 0 { 1.0 } else { vector.get(at - 1).copied().unwrap_or(0.0).into() })
}

/// The share of `test` that one-against-the-rest logistic regression, fitted on `train`, puts in the right class, and the
/// share that is in the commonest class of `train`. It reads the first 128 values of each vector, as DeepWalk's paper has.
pub fn probe_accuracy<C: Ord>(train: &[(&[f32], C)], test: &[(&[f32], C)]) -> [f64; 2] {
    let classes = std::collections::BTreeSet::from_iter(train.iter().map(|(_, class)| class));
    let fit = |class: &C| {
        let example = |(vector, own): &(&[f32], C)| Example {
            features: features(vector),
            is_positive: own == class,
            weight: 1.0,
        };
        fit_logistic(&Vec::from_iter(train.iter().map(example)), [0.0; FEATURES], 1.0)
    };
    let fitted = Vec::from_iter(classes.iter().map(|&class| (class, fit(class))));
    let guess = |vector: &[f32]| {
        let score = |weights: &[f64]| {
            weights.iter().zip(features(vector)).map(|(weight, value)| weight * value).sum::<f64>()
        };
        fitted.iter().max_by(|one, other| score(&one.1).total_cmp(&score(&other.1))).map(|(class, _)| *class)
    };
    let commonest =
        classes.iter().copied().max_by_key(|&class| train.iter().filter(|(_, own)| own == class).count());
    let right = [
        test.iter().filter(|(vector, class)| guess(vector) == Some(class)).count(),
        test.iter().filter(|(_, class)| commonest == Some(class)).count(),
    ];
    right.map(|right| right as f64 / test.len().max(1) as f64)
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_finds_classes_that_lie_apart() {
        let train = [(&[2.0, 0.0][..], 'a'), (&[3.0, 0.0], 'a'), (&[0.0, 3.0], 'b'), (&[-3.0, -3.0], 'c')];
        let test = [(&[4.0, 1.0][..], 'a'), (&[0.0, 4.0], 'b'), (&[-4.0, -4.0], 'c'), (&[4.0, 0.0], 'c')];
        assert_eq!(super::probe_accuracy(&train, &test), [0.75, 0.25]);
    }
}
