//! All the metrics in one.

use serde::{Deserialize, Serialize};

use crate::{Metric, Metrics};

const TRIALS: usize = 4000;
const METRICS: usize = Metric::ALL.len();

/// `Σ αⱼ · xⱼ^βⱼ` over the min-max scaled metrics, with each α from −1 to 1 and each β from 1 to 3.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PolyMulti {
    ranges: [[f32; 2]; METRICS],
    terms: [[f32; 2]; METRICS],
}

impl PolyMulti {
    /// Searches at random, in shrinking steps, for the coefficients with the best ROC AUC. Judge it on other pairs than
    /// these. `None` unless some of each side have every metric.
    pub fn fit(positives: &[Metrics], negatives: &[Metrics], seed: u64) -> Option<Self> {
        let range = |metric| {
            let values = positives.iter().chain(negatives).filter_map(|metrics| metrics.score(metric));
            values.fold([f32::MAX, f32::MIN], |[least, most], value| [least.min(value), most.max(value)])
        };
        let auc = |model: &Self| {
            let [high, low] = [positives, negatives]
                .map(|side| Vec::from_iter(side.iter().filter_map(|metrics| model.score(metrics))));
            lbd_eval::Roc::new(&high, &low).map(|roc| roc.auc())
        };
        let mut best = Self { ranges: Metric::ALL.map(range), terms: [[0.5, 1.0]; METRICS] };
        let (mut best_auc, mut random) = (auc(&best)?, fastrand::Rng::with_seed(seed));
        for trial in 0..TRIALS {
            let (mut tried, reach) = (best.clone(), 2.0 * (1.0 - trial as f32 / TRIALS as f32));
            for _ in 0..random.usize(1..=2) {
                let [alpha, beta] = &mut tried.terms[random.usize(..METRICS)];
                *alpha = (*alpha + reach * (random.f32() - 0.5)).clamp(-1.0, 1.0);
                *beta = (*beta + reach * (random.f32() - 0.5)).clamp(1.0, 3.0);
            }
            let tried_auc = auc(&tried)?;
            if tried_auc > best_auc {
                (best, best_auc) = (tried, tried_auc);
            }
        }
        Some(best)
    }

    /// `None` if a metric is missing.
    pub fn score(&self, metrics: &Metrics) -> Option<f32> {
        let term = |((metric, [least, most]), [alpha, beta]): ((Metric, [f32; 2]), [f32; 2])| {
            Some(
                alpha
                    * ((metrics.score(metric)? - least) / (most - least).max(1e-9))
                        .clamp(0.0, 1.0)
                        .powf(beta),
            )
        };
        Metric::ALL.into_iter().zip(self.ranges).zip(self.terms).map(term).sum()
    }
}
