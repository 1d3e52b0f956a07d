//! Training a tagger on several sets at once, each for the labels that it has.

use std::collections::{BTreeMap, BTreeSet};

use lbd_core::Progress;
use lbd_nn::candle::{DType, Tensor};
use lbd_nn::{ModelFiles, Pass, Task, TrainParams};
use rayon::prelude::*;

use super::candidates::Candidates;
use super::evaluate::score;
use super::relations::{Class, RelationDesign};
use super::{DROPOUT, Design, Reading, Tagger};
use crate::labelled::{Arguments, Labelled, Link};
use crate::neural::coreference::{Names, Pairs};
use crate::neural::encoder::{Encoder, Pieces};
use crate::neural::layers::{KERNELS, sum};
use crate::neural::layout::{Layout, Phrase, kind_of};
use crate::neural::measures::{best_threshold, gold_entities};
use crate::neural::tags::{self, MOST_KINDS, gold_phrases};
use crate::neural::{Examples, Model, model};
use crate::{Error, Result};

/// The fully labelled papers are repeated to make up about half of each round, but no more often than this.
const MOST_REPEATS: usize = 6;
/// Beside the loss of the tags, which is for each word.
const ROLE_WEIGHT: f64 = 0.5;
const RELATION_WEIGHT: f64 = 0.7;
const COREFERENCE_WEIGHT: f64 = 0.3;

/// The settings of training a [`Tagger`].
#[derive(Clone, Debug)]
pub struct TaggerParams {
    /// The rank of the adapter.
    pub rank: usize,
    /// Its `epochs` count passes over the papers whose entities are fully labelled. Other papers are seen less often.
    pub training: TrainParams,
}

impl Default for TaggerParams {
    fn default() -> Self {
        let rates = vec![("head".into(), 2e-3)];
        let training = TrainParams {
            epochs: 20,
            batch: 8,
            is_split: true,
            rates,
            patience: 10,
            ..TrainParams::default()
        };
        Self { rank: 16, training }
    }
}

/// A labelled paper's mentions, entities and relations, in terms of its words.
pub(super) struct Gold {
    pub phrases: Vec<Phrase>,
    pub names: Names,
    pub entities: Option<Vec<Vec<usize>>>,
    /// Those that touch a mention that could not be placed are left out.
    pub links: Option<Vec<Link>>,
    /// The number of each phrase among the labelled mentions.
    pub numbers: Vec<usize>,
}

impl Gold {
    pub fn new(labelled: &Labelled, layout: &Layout, kinds: &[String]) -> Self {
        let (phrases, numbers) = gold_phrases(labelled, layout, kinds);
        let places = BTreeMap::from_iter(numbers.iter().copied().zip(0..));
        let placed = |(arguments, links): &(Arguments, Vec<Link>)| {
            let place =
                |end| if *arguments == Arguments::Mentions { places.get(&end).copied() } else { Some(end) };
            let link = |link: &Link| {
                Some(Link { ends: [place(link.ends[0])?, place(link.ends[1])?], ..link.clone() })
            };
            links.iter().filter_map(link).collect()
        };
        Self {
            names: Names::new(&labelled.paper, &phrases, &layout.mentions(&phrases, kinds)),
            entities: gold_entities(labelled, &numbers),
            links: labelled.links.as_ref().map(placed),
            phrases,
            numbers,
        }
    }
}

struct Example<'a> {
    labelled: &'a Labelled,
    layout: Layout,
    pieces: Pieces,
    gold: Gold,
    pairs: Option<(Pairs, Vec<bool>)>,
}

struct Lessons<'a> {
    tagger: &'a Tagger,
    round: Vec<&'a Example<'a>>,
    dev: &'a [Labelled],
    fingerprint: u128,
}

fn relation_design(examples: &[Example<'_>]) -> Result<Option<RelationDesign>> {
    let (mut arguments, mut classes, mut between) = (None, BTreeSet::new(), BTreeSet::new());
    for Example { labelled, gold, .. } in examples {
        let Some(&(own, _)) = labelled.links.as_ref() else { continue };
        if *arguments.get_or_insert(own) != own {
            return Err(Error::Labels {
                reason: "some relations hold between mentions, and others between entities".into(),
            });
        }
        for link in gold.links.iter().flatten().filter(|link| link.ends[0] != link.ends[1]) {
            let mut kinds = link.ends.map(|end| match (own, &gold.entities) {
                (Arguments::Entities, Some(entities)) => kind_of(&gold.phrases, &entities[end]),
                _ => gold.phrases[end].kind,
            });
            kinds.sort_unstable();
            between.insert(kinds);
            classes.insert(Class::of(
                link,
                own,
                [link.ends[0].min(link.ends[1]), link.ends[0].max(link.ends[1])],
            ));
        }
    }
    Ok(arguments.filter(|_| !classes.is_empty()).map(|arguments| RelationDesign {
        arguments,
        classes: classes.into_iter().collect(),
        between: between.into_iter().collect(),
        threshold: 0.4,
    }))
}

impl TaggerParams {
    /// Trains an adapter for the encoder in `files`, with a head for each kind of label that the examples have.
    pub fn fit(&self, files: &ModelFiles<'_>, examples: &Examples, progress: &dyn Progress) -> Result<Model> {
        examples.require("labelled entities", |labelled| labelled.kinds().next().is_some())?;
        let kinds = BTreeSet::from_iter(examples.train.iter().flat_map(Labelled::kinds));
        let kinds = Vec::from_iter(kinds.into_iter().map(String::from));
        if kinds.len() > MOST_KINDS {
            return Err(Error::Labels {
                reason: format!("they have {} types of entity, and {MOST_KINDS} is the most", kinds.len()),
            });
        }
        let weights = files.weights_to_adapt(self.rank, self.training.seed)?;
        let encoder = Encoder::new(files, &weights, true)?;
        let prepare = |labelled| Example::new(labelled, &encoder, &kinds);
        let mut train = examples.train.par_iter().map(prepare).collect::<Result<Vec<_>>>()?;
        train.retain(|example| !example.layout.words.is_empty() && example.labelled.has_labels());
        if train.iter().all(|example| example.gold.phrases.is_empty()) {
            return Err(Error::Unlabelled {
                purpose: "for training",
                labels: "a labelled entity in its title or abstract",
            });
        }
        let design = Design {
            relations: relation_design(&train)?,
            has_coreference: train
                .iter()
                .filter_map(|it| it.pairs.as_ref())
                .any(|(_, answers)| answers.contains(&true)),
            has_roles: train.iter().any(|example| !example.labelled.roles.is_empty()),
            kinds,
        };
        let mut tagger = Tagger::new(design, encoder, &weights)?;
        let (whole, others): (Vec<_>, Vec<_>) = train
            .iter()
            .partition(|example| example.labelled.mentions.is_some() && example.labelled.only.is_none());
        let repeats =
            others.len().div_ceil(whole.len().max(1)).clamp(1, MOST_REPEATS.min(self.training.epochs.max(1)));
        let lessons = Lessons {
            tagger: &tagger,
            round: [whole.repeat(repeats), others].concat(),
            dev: &examples.dev,
            fingerprint: examples.fingerprint() ^ lbd_core::fingerprint(files.name().as_bytes()),
        };
        TrainParams { epochs: self.training.epochs.div_ceil(repeats), ..self.training.clone() }
            .train(&weights, &lessons, progress)?;

        let answers = tagger.answers(&examples.dev)?;
        let threshold =
            best_threshold(|threshold| score(&answers, threshold).mean(|name| name.contains("relat")));
        tagger.design.relations.iter_mut().for_each(|design| design.threshold = threshold);
        let bytes = vec![weights.to_bytes(DType::F16)?.into()];
        let mut model = Model::new(files, model::Design::Tagger(tagger.design.clone()), bytes)?;
        (model.tuned.card.papers, model.tuned.card.tuning_scores) =
            (examples.counts(), score(&answers, threshold).summary());
        Ok(model)
    }
}

impl<'a> Example<'a> {
    fn new(labelled: &'a Labelled, encoder: &Encoder, kinds: &[String]) -> Result<Self> {
        let layout = Layout::of_abstract(&labelled.paper);
        let gold = Gold::new(labelled, &layout, kinds);
        let pairs = gold
            .entities
            .as_ref()
            .map(|all| gold.names.labelled_pairs(&gold.phrases, all, labelled.results.is_none()));
        Ok(Self { labelled, pieces: encoder.split(&labelled.paper, &layout)?, layout, gold, pairs })
    }

    fn losses(&self, tagger: &Tagger, pass: &mut Pass) -> lbd_nn::Result<Vec<Tensor>> {
        let (Self { labelled, layout, gold, .. }, mut losses) = (self, Vec::new());
        let words = KERNELS.dropout(&tagger.encoder.forward(&self.pieces, pass)?, DROPOUT, pass)?;
        let reading = Reading { paper: &labelled.paper, layout, words };
        if labelled.mentions.is_some() {
            let allowed = tags::allowed(labelled, layout, &tagger.design.kinds);
            losses.push(tagger.tags.loss(
                &tagger.tags.scores(&labelled.paper, layout, &reading.words)?,
                layout,
                &allowed,
            )?);
        }
        if let Some(head) = &tagger.roles {
            losses.extend(
                head.loss(&reading, &labelled.roles, pass)?.map(|loss| loss * ROLE_WEIGHT).transpose()?,
            );
        }
        let Some(vectors) = tagger.mention_vectors(&reading, &gold.phrases, pass)? else { return Ok(losses) };
        if let Some((head, pairs)) = tagger.coreference.as_ref().zip(self.pairs.as_ref()) {
            losses.extend(
                head.loss(&vectors, &gold.names, pairs)?.map(|loss| loss * COREFERENCE_WEIGHT).transpose()?,
            );
        }
        if let Some((head, links)) = tagger.relations.as_ref().zip(gold.links.as_ref()) {
            let candidates = Candidates::new(
                &head.design,
                layout,
                &gold.phrases,
                gold.entities.as_deref().unwrap_or_default(),
            );
            losses.extend(
                head.loss(&reading.words, &vectors, &candidates, links, pass)?
                    .map(|loss| loss * RELATION_WEIGHT)
                    .transpose()?,
            );
        }
        Ok(losses)
    }
}

impl Task for Lessons<'_> {
    fn examples(&self) -> usize {
        self.round.len()
    }

    fn fingerprint(&self) -> u128 {
        self.fingerprint
    }

    fn loss(&self, examples: &[usize], pass: &mut Pass) -> lbd_nn::Result<Tensor> {
        let losses = examples.iter().map(|&at| self.round[at].losses(self.tagger, pass));
        sum(losses.collect::<lbd_nn::Result<Vec<_>>>()?.concat())
    }

    fn score(&self) -> lbd_nn::Result<Option<f32>> {
        Ok(Some(score(&self.tagger.answers(self.dev)?, self.tagger.threshold()).mean(|_| true) as f32))
    }
}
