//! Training and scoring what chooses the sentences of a review.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use lbd::generation::review::{Article, BertSum, BertSumParams, Evaluation, SentenceScorer, Surface};

use super::Context;
use super::learning::{Labels, read_sets};
use crate::args::{EvaluateReview, TrainReview};

const CITED: Labels = ("citances", |labelled| !labelled.citances.is_empty());

impl Context {
    /// Its encoder is where its card says, unless `place` is given.
    pub(super) fn scorer(&self, name: &Path, place: Option<&str>) -> Result<Arc<dyn SentenceScorer>> {
        if name == "surface" {
            return Ok(Arc::new(Surface::shipped()));
        }
        let model = BertSum::named(name)?;
        let files = self.files(place.unwrap_or(&model.card.base))?;
        Ok(Arc::new(BertSum::load(&model, &files)?))
    }

    pub(super) fn evaluate_review(
        &self,
        EvaluateReview { files, of, against, abstracts, model, encoding }: &EvaluateReview,
    ) -> Result<()> {
        let set = if files.is_empty() {
            self.literature()?.cited_papers()?
        } else {
            read_sets(files, CITED, *encoding)?.concat()
        };
        let names = [of].into_iter().chain(against.iter().filter(|name| *name != of));
        let scorers = names.map(|name| self.scorer(name, model.as_deref())).collect::<Result<Vec<_>>>()?;
        let (scorers, view) = (
            Vec::from_iter(scorers.iter().map(AsRef::as_ref)),
            if *abstracts { Article::of_abstract } else { Article::new },
        );
        self.list(&Evaluation::new(&set, view, &scorers, self.global.seed, &*self.progress)?)
    }

    pub(super) fn train_review(
        &self,
        TrainReview { training, with_corpus, classify }: &TrainReview,
    ) -> Result<()> {
        let own = if *with_corpus || training.files.is_empty() {
            self.literature()?.cited_papers()?
        } else {
            Vec::new()
        };
        let examples = training.examples(CITED, own)?;
        let default = if *classify { BertSumParams::classifier() } else { BertSumParams::default() };
        let params =
            BertSumParams { training: training.params(default.training, self.global.seed), ..default };
        self.train(&training.out, &training.model, |files| {
            Ok(params.fit(files, &examples, &*self.progress)?)
        })
    }
}
