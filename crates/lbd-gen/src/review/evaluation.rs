//! How close chosen sentences come to those that cite their papers.

use lbd_core::{Progress, Stage, checksum};
use lbd_eval::{Confusion, bootstrap_mean};
use lbd_ie::labelled::Labelled;
use rayon::prelude::*;
use serde::Serialize;

use super::target::{ranking, references, summary};
use super::{Article, Objective, SentenceScorer};
use crate::{Error, Result};

const LONGEST: usize = 10;
const PROPOSALS: [&str; 4] = ["we propose", "we present", "we introduce", "we describe"];
const BASELINES: [&str; 4] = ["first \"we propose\"", "first sentences", "random", "oracle"];

/// ROUGE against the citances of some papers. The scorers never see those.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// How many papers have both sentences and citances.
    pub papers: usize,
    /// The first scorer, that scorer among [statements](Article::statements) alone, the other scorers, and the baselines.
    pub scorers: Vec<Measured>,
}

/// One way to choose sentences. Each figure is the mean of ROUGE-1 and ROUGE-2, over a paper's citances and then over the papers.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Measured {
    /// What it is called.
    pub name: String,
    /// F1 for the best 1 to 10 sentences. It falls as they outgrow a citance.
    pub f1: [f64; LONGEST],
    /// Recall for the same, which is the paper's formula.
    pub recall: [f64; LONGEST],
    /// The chance, by the paired bootstrap, that the first scorer's top sentence is no better than this one's.
    pub p_value: Option<f64>,
}

/// The sentences in each order, as [`Evaluation::scorers`] lists them.
fn rankings(
    article: &Article<'_>,
    labelled: &Labelled,
    scorers: &[&dyn SentenceScorer],
    seed: u64,
) -> Result<Vec<Vec<usize>>> {
    let all = Vec::from_iter(article.numbers());
    let mut scores =
        scorers.iter().map(|scorer| article.scores(&all, *scorer)).collect::<Result<Vec<_>>>()?;
    if let Some(first) = scores.first() {
        let mut quoted = Vec::from_iter(first.iter().map(|score| -1.0 / (1.0 + score)));
        article.statements().iter().for_each(|it| quoted[it.number] = it.weight * first[it.number]);
        scores.insert(1, quoted);
    }
    let proposes = |&number: &usize| {
        let text = article.text(number).to_lowercase();
        f32::from(PROPOSALS.iter().any(|phrase| text.contains(phrase)))
    };
    let mut random = fastrand::Rng::with_seed(seed ^ checksum(article.text(0).as_bytes()));
    scores.extend([
        all.iter().map(proposes).collect(),
        vec![0.0; all.len()],
        all.iter().map(|_| random.f32()).collect(),
        Objective::Regression.targets(article, &labelled.citances),
    ]);
    Ok(scores.iter().map(|scores| ranking(scores)).collect())
}

impl Evaluation {
    /// Measures `scorers` on the papers of `set` that have citances. `view` is [`Article::new`] or [`Article::of_abstract`].
    pub fn new<'a>(
        set: &'a [Labelled],
        view: fn(&'a lbd_corpus::Paper) -> Article<'a>,
        scorers: &[&dyn SentenceScorer],
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let articles = set.iter().map(|labelled| (view(&labelled.paper), labelled));
        let articles = Vec::from_iter(
            articles.filter(|(article, it)| !article.spans().is_empty() && !it.citances.is_empty()),
        );
        if articles.is_empty() {
            return Err(Error::NoCitances { purpose: "to score" });
        }
        let stage = Stage::begin(progress, "Scoring sentences", articles.len());
        let of_paper = |(article, labelled): &(Article<'_>, &Labelled)| {
            let references = references(&labelled.citances);
            let curves = |ranked: &Vec<usize>| {
                let summaries: [_; LONGEST] =
                    std::array::from_fn(|last| summary(article, &ranked[..ranked.len().min(last + 1)]));
                [Confusion::f1, Confusion::recall]
                    .map(|measure| summaries.each_ref().map(|it| it.mean(&references, measure)))
            };
            let curves = Vec::from_iter(rankings(article, labelled, scorers, seed)?.iter().map(curves));
            Ok(stage.advance(1).map(|()| curves)?)
        };
        let papers = articles.par_iter().map(of_paper).collect::<Result<Vec<_>>>()?;

        let mut names = Vec::from_iter(scorers.iter().map(|scorer| scorer.name().to_owned()));
        if let Some(first) = scorers.first() {
            names.insert(1, format!("{}, standing alone", first.name()));
        }
        let measured = |(row, name): (usize, String)| {
            let mean = |measure: usize, length: usize| {
                papers.iter().map(|rows| rows[row][measure][length]).sum::<f64>() / papers.len() as f64
            };
            let [f1, recall] = [0, 1].map(|measure| std::array::from_fn(|length| mean(measure, length)));
            let gains = Vec::from_iter(papers.iter().map(|rows| rows[0][0][0] - rows[row][0][0]));
            Measured { name, f1, recall, p_value: (row > 0).then(|| bootstrap_mean(&gains, seed)) }
        };
        let scorers =
            names.into_iter().chain(BASELINES.map(String::from)).enumerate().map(measured).collect();
        Ok(Self { papers: papers.len(), scorers })
    }
}
