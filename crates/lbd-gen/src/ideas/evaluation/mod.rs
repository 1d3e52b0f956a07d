//! How close predicted concepts and written sentences come to those of later papers.

mod concepts;
#[cfg(feature = "neural")]
mod judge;
mod sentences;

use std::collections::BTreeMap;

use lbd_eval::bootstrap_mean;
use rayon::prelude::*;
use serde::Serialize;

pub use self::concepts::Contender;
#[cfg(feature = "neural")]
pub use self::judge::NeuralJudge;
use super::{Instance, Library};
use crate::{Error, Result};

/// Tells how like a candidate is to the truth, where words alone cannot.
pub trait Judge: Sync {
    /// The models behind its two scores.
    fn models(&self) -> [String; 2];

    /// BERTScore's F1 and BARTScore, for each of `candidates`.
    fn scores(&self, candidates: &[&str], reference: &str) -> Result<Vec<[f64; 2]>>;
}

/// Held-out instances, and all else that an evaluation needs.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    /// What the systems may draw on. Its concepts are the candidates, whatever their years.
    pub library: &'a Library<'a>,
    /// The instances, in random order.
    pub cases: &'a [&'a Instance],
    /// It is slow, so it sees only the first `judged` of them.
    pub judge: &'a dyn Judge,
    /// How many that is.
    pub judged: usize,
    /// The seed of the bootstrap.
    pub seed: u64,
}

/// The scores of some systems and of the baselines.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// How many instances there are.
    pub instances: usize,
    /// How many concepts were ranked, if any were.
    pub concepts: Option<usize>,
    /// The models behind BERTScore and BARTScore.
    pub judges: [String; 2],
    /// The systems, and then the baselines.
    pub systems: Vec<Row>,
}

/// One system.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// What it is called.
    pub name: String,
    /// Those that apply to it.
    pub measures: Vec<Measure>,
    /// Its answers to the first instances, each after the prompt and the truth.
    pub samples: Vec<[String; 3]>,
}

/// One score.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Measure {
    /// What it is called.
    pub name: &'static str,
    /// Its mean.
    pub value: f64,
    /// Over how many instances.
    pub instances: usize,
    /// The chance, by the paired bootstrap over papers, that the first system is no better than this one. For a loss with the
    /// contexts shuffled, it is the chance that the true contexts do no better.
    pub p_value: Option<f64>,
}

const SAMPLES: usize = 5;

/// What a measure is tested against.
#[derive(Clone, Copy)]
enum Test {
    None,
    /// The first system should be higher.
    Higher,
    /// The first system should be lower.
    Lower,
    /// The system's own measure before this one should be lower.
    AboveLast,
}

/// A system's first answer to one case, and each of its scores that applies.
type Outcome<const N: usize> = (String, [Option<f64>; N]);

impl Trial<'_> {
    fn check(&self) -> Result<()> {
        if self.cases.is_empty() { Err(Error::NoInstances { purpose: "to score" }) } else { Ok(()) }
    }

    /// The chance that `higher` is no higher than `lower`. A paper's instances are alike, so papers are what is resampled.
    fn p_value(&self, higher: Vec<Option<f64>>, lower: Vec<Option<f64>>) -> Option<f64> {
        let mut gains = BTreeMap::<[&str; 2], f64>::new();
        for (case, (higher, lower)) in self.cases.iter().zip(higher.into_iter().zip(lower)) {
            if let Some((higher, lower)) = higher.zip(lower) {
                *gains.entry([&case.source.work.id, &case.source.context]).or_default() += higher - lower;
            }
        }
        (!gains.is_empty()).then(|| bootstrap_mean(&Vec::from_iter(gains.into_values()), self.seed))
    }

    fn table<const N: usize>(
        &self,
        measures: [(&'static str, Test); N],
        truth: fn(&Instance) -> &str,
        systems: &[(String, Vec<Outcome<N>>)],
    ) -> Evaluation {
        let column =
            |row: usize, at: usize| Vec::from_iter(systems[row].1.iter().map(|(_, scores)| scores[at]));
        let measure = |row: usize, at: usize| {
            let (name, test) = measures[at];
            let values = Vec::from_iter(column(row, at).into_iter().flatten());
            let p_value = match test {
                Test::Higher if row > 0 => self.p_value(column(0, at), column(row, at)),
                Test::Lower if row > 0 => self.p_value(column(row, at), column(0, at)),
                Test::AboveLast => self.p_value(column(row, at), column(row, at - 1)),
                _ => None,
            };
            let (value, instances) = (values.iter().sum::<f64>() / values.len() as f64, values.len());
            (instances > 0).then_some(Measure { name, value, instances, p_value })
        };
        let row = |(row, (name, outcomes)): (usize, &(String, Vec<Outcome<N>>))| {
            let sample = |(case, (answer, _)): (&&Instance, &Outcome<N>)| {
                [case.problem().prompt(), truth(case).to_owned(), answer.clone()]
            };
            Row {
                name: name.clone(),
                measures: (0..N).into_par_iter().filter_map(|at| measure(row, at)).collect(),
                samples: self.cases.iter().zip(outcomes).take(SAMPLES).map(sample).collect(),
            }
        };
        let systems = systems.iter().enumerate().map(row).collect();
        Evaluation { instances: self.cases.len(), concepts: None, judges: self.judge.models(), systems }
    }
}
