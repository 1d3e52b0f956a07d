//! Training the heads for whole papers, on the states of a frozen encoder.

use lbd_core::{Progress, Stage};
use lbd_nn::candle::{DType, Tensor};
use lbd_nn::{Mode, ModelFiles, Pass, Task, TrainParams, Weights};
use rayon::prelude::*;

use super::document::Document;
use super::evaluate::{Answer, score};
use super::results::gold_combinations;
use super::{DROPOUT, Design, FullText, GraphVectors, Signals, Thresholds, graph_design, salience};
use crate::labelled::Labelled;
use crate::neural::coreference::{Names, Pairs};
use crate::neural::encoder::Encoder;
use crate::neural::layers::{KERNELS, sum, yes_or_no_loss};
use crate::neural::layout::Phrase;
use crate::neural::measures::{best_threshold, gold_entities};
use crate::neural::tags::{self, gold_phrases};
use crate::neural::{Examples, Model, model};
use crate::{Error, Result};

/// A paper with more combinations is taught an even sample of them.
const MOST_COMBINATIONS: usize = 64;

/// The settings of training a [`FullText`].
#[derive(Clone)]
pub struct FullTextParams {
    /// The model whose adapter the encoder reads through. With `None`, it reads as it was pretrained.
    pub tagger: Option<Model>,
    /// What to take from citations.
    pub signals: Signals,
    /// The vectors for [`Signals::graph`].
    pub graph: GraphVectors,
    /// Its batch counts papers.
    pub training: TrainParams,
}

impl Default for FullTextParams {
    fn default() -> Self {
        let training = TrainParams {
            epochs: 6,
            batch: 2,
            is_split: true,
            rate: 2e-3,
            patience: 10,
            ..TrainParams::default()
        };
        Self {
            tagger: Some(Model::full_text()),
            signals: Signals::default(),
            graph: GraphVectors::new(),
            training,
        }
    }
}

/// A labelled paper, in terms of its words.
pub(super) struct Example<'a> {
    pub labelled: &'a Labelled,
    pub document: Document<'a>,
    pub phrases: Vec<Phrase>,
    /// The salient ones.
    pub entities: Vec<Vec<usize>>,
    pub is_salient: Vec<bool>,
    /// Of the salient entities, each with whether it is a result.
    pub combinations: Vec<([usize; 4], bool)>,
    pub names: Names,
    pairs: (Pairs, Vec<bool>),
    features: Vec<Vec<f32>>,
}

struct Lessons<'a> {
    model: &'a FullText,
    train: &'a [Example<'a>],
    dev: &'a [Example<'a>],
    fingerprint: u128,
}

impl FullTextParams {
    /// Trains all the tasks together, each on the right answers of those before it. The encoder's states are kept in memory,
    /// at two bytes for each dimension of each word.
    pub fn fit(&self, files: &ModelFiles<'_>, examples: &Examples, progress: &dyn Progress) -> Result<Model> {
        examples.require("labelled results, as SciREX does", |labelled| labelled.results.is_some())?;
        let lacks = |labels| Err(Error::Unlabelled { purpose: "for training", labels });
        if self.signals.graph.is_some()
            && !examples.train.iter().any(|it| self.graph.contains_key(&it.paper.id))
        {
            return lacks("a graph vector under its id");
        }
        if self.signals.reads_citances() && examples.train.iter().all(|it| it.citances.is_empty()) {
            return lacks("citances");
        }
        let encoder = match &self.tagger {
            Some(tagger) => tagger.encoder(files)?.0,
            None => Encoder::new(files, &files.weights(Mode::Int8)?, false)?,
        };
        let thresholds = Thresholds { mention: 0.4, entity: 0.6, result: 0.5 };
        let design = Design { signals: self.signals, graph: graph_design(&self.graph), thresholds };
        let weights = Weights::random(self.training.seed, Mode::Train);
        let model = FullText::new(design.clone(), encoder, &weights, &self.graph)?;
        let (train, dev) =
            (model.examples(&examples.train, progress)?, model.examples(&examples.dev, progress)?);
        if train.iter().all(|example| example.combinations.is_empty()) {
            return lacks("a result whose four entities each have a mention");
        }
        if train.iter().all(|example| example.pairs.1.is_empty()) {
            return lacks("a salient entity and another name of its type, which coreference is learned from");
        }
        let under = format!("{design:?} {} {:?}", files.name(), self.tagger.as_ref().map(Model::id));
        let fingerprint = examples.fingerprint() ^ lbd_core::fingerprint(under.as_bytes());
        self.training.train(
            &weights,
            &Lessons { model: &model, train: &train, dev: &dev, fingerprint },
            progress,
        )?;

        let answers = model.answers(&dev, thresholds)?;
        let tune = |measure: &str, set: fn(Thresholds, f32) -> Thresholds| {
            best_threshold(|threshold| {
                score(&answers, set(thresholds, threshold)).mean(|name| name == measure)
            })
        };
        let thresholds = Thresholds {
            mention: tune(Answer::SALIENT_MENTIONS, |all, mention| Thresholds { mention, ..all }),
            entity: tune(Answer::SALIENT_ENTITIES, |all, entity| Thresholds { entity, ..all }),
            result: tune(Answer::RESULTS, |all, result| Thresholds { result, ..all }),
        };
        let bytes = [weights.to_bytes(DType::F16)?.into()]
            .into_iter()
            .chain(self.tagger.as_ref().and_then(Model::adapter).cloned());
        let mut trained =
            Model::new(files, model::Design::FullText(Design { thresholds, ..design }), bytes.collect())?;
        trained.tuned.card.papers = [train.len(), dev.len()];
        trained.tuned.card.tuning_scores = score(&model.answers(&dev, thresholds)?, thresholds).summary();
        Ok(trained)
    }
}

impl FullText {
    /// Encodes those of `set` that have results, and a mention.
    pub(super) fn examples<'a>(
        &self,
        set: &'a [Labelled],
        progress: &dyn Progress,
    ) -> Result<Vec<Example<'a>>> {
        let stage = Stage::begin(progress, "Encoding papers", set.len());
        let example = |labelled| {
            stage.advance(1)?;
            Ok(self.example(labelled)?)
        };
        set.par_iter().with_max_len(1).map(example).filter_map(Result::transpose).collect()
    }

    fn example<'a>(&self, labelled: &'a Labelled) -> lbd_nn::Result<Option<Example<'a>>> {
        let Some(results) = &labelled.results else { return Ok(None) };
        let Some(document) = self.document(&labelled.paper, &labelled.citances)? else { return Ok(None) };
        let (phrases, numbers) = gold_phrases(labelled, &document.layout, &self.kinds);
        let (entities, mut is_salient) =
            (gold_entities(labelled, &numbers).unwrap_or_default(), vec![false; phrases.len()]);
        entities.iter().flatten().for_each(|&mention| is_salient[mention] = true);
        let names = Names::new(&labelled.paper, &phrases, &document.layout.mentions(&phrases, &self.kinds));
        Ok((!phrases.is_empty()).then(|| Example {
            combinations: gold_combinations(results, &entities)
                .into_iter()
                .map(|four| (four, results.contains(&four)))
                .collect(),
            pairs: names.labelled_pairs(&phrases, &entities, false),
            features: salience::features(&document, &phrases, &names),
            labelled,
            document,
            phrases,
            entities,
            is_salient,
            names,
        }))
    }

    fn losses(&self, example: &Example<'_>, pass: &mut Pass) -> lbd_nn::Result<Vec<Tensor>> {
        let Example { labelled, document, phrases, names, combinations, .. } = example;
        let (reading, layout) = (self.read(document, pass)?, &document.layout);
        let mentions = KERNELS.dropout(&self.vectors.forward(&reading.words, phrases)?, DROPOUT, pass)?;
        let saliences = self.salience.logits(&reading, &mentions, names, &example.features, pass)?;
        let mut losses = vec![
            self.tags.loss(
                &self.tag_scores(&reading, pass)?,
                layout,
                &tags::allowed(labelled, layout, &self.kinds),
            )?,
            (yes_or_no_loss(&saliences, example.is_salient.iter().copied())? * 0.1)?,
        ];
        losses.extend(
            self.coreference.loss(&mentions, names, &example.pairs)?.map(|loss| loss * 0.1).transpose()?,
        );
        if !combinations.is_empty() {
            // An odd step does not fall in with the slots.
            let sample = combinations.iter().step_by(combinations.len().div_ceil(MOST_COMBINATIONS) | 1);
            let (asked, answers): (Vec<_>, Vec<_>) = sample.copied().unzip();
            let logits =
                self.results.logits(&reading, phrases, &mentions, &example.entities, &asked, pass)?;
            // Larger tables teach more, but not in proportion.
            losses.push((yes_or_no_loss(&logits, answers)? * (0.01 * (asked.len() as f64).sqrt()))?);
        }
        Ok(losses)
    }
}

impl Task for Lessons<'_> {
    fn examples(&self) -> usize {
        self.train.len()
    }

    fn fingerprint(&self) -> u128 {
        self.fingerprint
    }

    fn loss(&self, examples: &[usize], pass: &mut Pass) -> lbd_nn::Result<Tensor> {
        let losses = examples.iter().map(|&at| self.model.losses(&self.train[at], pass));
        sum(losses.collect::<lbd_nn::Result<Vec<_>>>()?.concat())
    }

    /// The results of a few papers are too noisy to choose an epoch by.
    fn score(&self) -> lbd_nn::Result<Option<f32>> {
        let thresholds = self.model.design.thresholds;
        let measures = score(&self.model.answers(self.dev, thresholds)?, thresholds);
        Ok(Some(measures.mean(|name| name.contains("mentions")) as f32))
    }
}
