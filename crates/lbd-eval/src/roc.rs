//! How well scores put positives above negatives.

const RESAMPLES: usize = 1000;

/// A receiver operating characteristic.
#[derive(Clone, Debug)]
pub struct Roc {
    /// For each positive and each negative, the rank of its score among the distinct scores, the best first.
    ranks: [Vec<u32>; 2],
    distinct: usize,
}

impl Roc {
    /// `None` unless there are some of each. A higher score says "positive".
    pub fn new(positives: &[f32], negatives: &[f32]) -> Option<Self> {
        // Adding zero makes -0 the same as 0.
        let mut scores: Vec<f32> = positives.iter().chain(negatives).map(|score| score + 0.0).collect();
        scores.sort_unstable_by(|one, other| other.total_cmp(one));
        scores.dedup();
        let rank =
            |score: &f32| scores.partition_point(|other| other.total_cmp(&(score + 0.0)).is_gt()) as u32;
        let ranks = [positives, negatives].map(|side| side.iter().map(rank).collect());
        (!positives.is_empty() && !negatives.is_empty()).then_some(Self { ranks, distinct: scores.len() })
    }

    /// The area under the curve: the chance that a positive outscores a negative, with ties counting half.
    pub fn auc(&self) -> f64 {
        area(&self.curve())
    }

    /// The rates of false and of true positives, from (0, 0) to (1, 1).
    pub fn curve(&self) -> Vec<[f64; 2]> {
        self.curve_of(|ranks, at| ranks[at])
    }

    /// The 95% interval of the area, by the percentile bootstrap with each side resampled apart.
    pub fn interval(&self, seed: u64) -> [f64; 2] {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut resample = |_| area(&self.curve_of(|ranks, _| ranks[random.usize(..ranks.len())]));
        let mut areas: Vec<f64> = (0..RESAMPLES).map(&mut resample).collect();
        areas.sort_unstable_by(f64::total_cmp);
        [areas[RESAMPLES / 40], areas[RESAMPLES - 1 - RESAMPLES / 40]]
    }

    fn curve_of(&self, mut pick: impl FnMut(&[u32], usize) -> u32) -> Vec<[f64; 2]> {
        let mut points = vec![[0.0; 2]; self.distinct + 1];
        for (ranks, axis) in self.ranks.iter().zip([1, 0]) {
            (0..ranks.len()).for_each(|at| points[pick(ranks, at) as usize + 1][axis] += 1.0);
            let mut passed = 0.0;
            for point in &mut points {
                passed += point[axis];
                point[axis] = passed / ranks.len() as f64;
            }
        }
        points
    }
}

fn area(curve: &[[f64; 2]]) -> f64 {
    curve.windows(2).map(|step| (step[1][0] - step[0][0]) * step[0][1].midpoint(step[1][1])).sum()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_area_is_the_share_of_pairs_in_order(sides in [prop::collection::vec(-3i8..4, 1..30), prop::collection::vec(-3i8..4, 1..30)]) {
            let [high, low] = sides.map(|side| Vec::from_iter(side.into_iter().map(f32::from)));
            let wins: f64 = high.iter().flat_map(|x| low.iter().map(move |y| f64::from(x > y) + f64::from(x == y) / 2.0)).sum();
            prop_assert!((Roc::new(&high, &low).unwrap().auc() - wins / (high.len() * low.len()) as f64).abs() < 1e-9);
        }
    }

    #[test]
    fn the_interval_has_the_width_that_theory_gives() {
        // With no signal, the standard error is √((2n + 1) / 12n²): 0.0204 for 400 on each side.
        let scores = Vec::from_iter((0..400).map(|score| score as f32));
        let [low, high] = Roc::new(&scores, &scores).unwrap().interval(1);
        assert!((low - 0.46).abs() < 0.006 && (high - 0.54).abs() < 0.006, "{low} {high}");
    }
}
