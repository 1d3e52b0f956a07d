//! The scores of one model's runs, set against baselines and against another model's runs.

use lbd_eval::{Tally, bootstrap};
use serde::Serialize;

use super::Measures;

/// Each measure of a model.
#[derive(Clone, Debug, Serialize)]
pub struct Evaluation {
    /// The names of its runs.
    pub models: Vec<String>,
    /// In a fixed order.
    pub measures: Vec<Compared>,
}

/// A model's scores on one measure, and its rivals'.
#[derive(Clone, Debug, Serialize)]
pub struct Compared {
    /// Named for the measure.
    #[serde(flatten)]
    pub scores: Scored,
    /// How many papers have labels for it.
    pub papers: usize,
    /// Each is named for what was done in the model's place.
    pub baselines: Vec<Scored>,
}

/// Scores from 0 to 1, as the mean over runs.
#[derive(Clone, Debug, Serialize)]
pub struct Scored {
    /// What is scored.
    pub name: String,
    /// The harmonic mean of the next two, taken for each class or document before averaging.
    pub f1: f64,
    /// The share of what was found that is right.
    pub precision: f64,
    /// The share of what is right that was found.
    pub recall: f64,
    /// For a baseline, the [bootstrap](lbd_eval::bootstrap)'s chance that the model is no better.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub p_value: Option<f64>,
}

fn mean(name: &str, runs: &[&Tally], p_value: Option<f64>) -> Scored {
    let [precision, recall, f1] =
        std::array::from_fn(|at| runs.iter().map(|run| run.scores()[at]).sum::<f64>() / runs.len() as f64);
    Scored { name: name.into(), f1, precision, recall, p_value }
}

impl Evaluation {
    /// Each run has a name, and all are on the same papers.
    pub fn new(runs: &[(String, Measures)], rivals: &[(String, Measures)], seed: u64) -> Self {
        let names = |runs: &[(String, Measures)]| Vec::from_iter(runs.iter().map(|(name, _)| name.clone()));
        let all = runs.first().map_or(&[][..], |(_, first)| &first.0);
        let measures = all.iter().filter(|measure| measure.baseline.is_none()).map(|measure| {
            let [own, rival] = [runs, rivals]
                .map(|runs| Vec::from_iter(runs.iter().filter_map(|run| run.1.get(measure.name, None))));
            let baselines = all.iter().filter(|other| other.name == measure.name);
            let baselines =
                baselines.filter_map(|other| Some((other.baseline?.to_owned(), vec![&other.tally])));
            let baselines = baselines.chain((!rival.is_empty()).then(|| (names(rivals).join(", "), rival)));
            Compared {
                scores: mean(measure.name, &own, None),
                papers: measure.tally.documents.len(),
                baselines: baselines
                    .map(|(name, other)| mean(&name, &other, bootstrap(&own, &other, seed)))
                    .collect(),
            }
        });
        Self { models: names(runs), measures: measures.collect() }
    }
}
