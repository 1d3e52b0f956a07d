//! Entities, coreference, relations and sentence roles in abstracts, from one pass of one adapted encoder.

mod candidates;
mod evaluate;
mod relations;
mod roles;
mod train;

use lbd_corpus::Paper;
use lbd_nn::candle::Tensor;
use lbd_nn::{ModelFiles, Pass, Weights};
use serde::{Deserialize, Serialize};

use self::candidates::Candidates;
use self::relations::{RelationDesign, Relations};
use self::roles::Roles;
pub use self::train::TaggerParams;
use super::coreference::{Coreference, Names};
use super::encoder::Encoder;
use super::layers::{KERNELS, MentionVectors};
use super::layout::{Layout, Phrase};
use super::tags::Tags;
use super::{Model, model};
use crate::Result;
use crate::extraction::names::Glossary;
use crate::extraction::{Citance, Extraction, Extractor, Relation, Sentence};

const DROPOUT: f32 = 0.2;
/// Of a mention. The best path must tag every word, and has its doubtful stretches.
const LEAST_CONFIDENCE: f32 = 0.4;

/// What a tagger has learned to find.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Design {
    kinds: Vec<String>,
    relations: Option<RelationDesign>,
    has_coreference: bool,
    has_roles: bool,
}

/// Reads a title and an abstract.
///
/// Mentions are IOBES tags under a CRF, scored from each word's state and from the mean state of that word throughout the
/// paper. A small BiLSTM reads the words between two mentions for their relation, and another reads the sentences for
/// their roles. Time is linear in the text.
pub struct Tagger {
    name: String,
    id: String,
    design: Design,
    encoder: Encoder,
    tags: Tags,
    vectors: Option<MentionVectors>,
    coreference: Option<Coreference>,
    relations: Option<Relations>,
    roles: Option<Roles>,
}

/// A paper after the encoder.
struct Reading<'a> {
    paper: &'a Paper,
    layout: &'a Layout,
    words: Tensor,
}

impl Tagger {
    /// `files` are those of the encoder that the model's card names. It runs in 8 bits.
    pub fn load(model: &Model, files: &ModelFiles<'_>) -> Result<Self> {
        let model::Design::Tagger(design) = &model.design else {
            return Err(model.unusable("it reads whole papers, and is not a tagger"));
        };
        let (encoder, weights) = model.encoder(files)?;
        Ok(Self {
            name: model.tuned.card.name.clone(),
            id: model.id(),
            ..Self::new(design.clone(), encoder, &weights)?
        })
    }

    fn new(design: Design, encoder: Encoder, weights: &Weights) -> lbd_nn::Result<Self> {
        let (width, kinds) = (encoder.width(), design.kinds.len());
        let has_pairs = design.has_coreference || design.relations.is_some();
        let relations = design.relations.clone().map(|design| Relations::new(weights, width, kinds, design));
        Ok(Self {
            name: String::new(),
            id: String::new(),
            tags: Tags::new(weights, width, kinds)?,
            vectors: has_pairs.then(|| MentionVectors::new(weights, width, kinds)).transpose()?,
            coreference: design.has_coreference.then(|| Coreference::new(weights)).transpose()?,
            relations: relations.transpose()?,
            roles: design.has_roles.then(|| Roles::new(weights, width)).transpose()?,
            design,
            encoder,
        })
    }

    /// `None` for a paper with no words.
    fn read<'a>(&self, paper: &'a Paper, layout: &'a Layout) -> lbd_nn::Result<Option<Reading<'a>>> {
        let read =
            || Ok(Reading { paper, layout, words: self.encoder.read(&self.encoder.split(paper, layout)?)? });
        (!layout.words.is_empty()).then(read).transpose()
    }

    fn mention_vectors(
        &self,
        reading: &Reading<'_>,
        phrases: &[Phrase],
        pass: &mut Pass,
    ) -> lbd_nn::Result<Option<Tensor>> {
        let layer = self.vectors.as_ref().filter(|_| !phrases.is_empty());
        layer
            .map(|layer| KERNELS.dropout(&layer.forward(&reading.words, phrases)?, DROPOUT, pass))
            .transpose()
    }

    /// The mentions of each entity.
    fn entities(
        &self,
        names: &Names,
        phrases: &[Phrase],
        vectors: Option<&Tensor>,
    ) -> lbd_nn::Result<Vec<Vec<usize>>> {
        let found = self
            .coreference
            .as_ref()
            .zip(vectors)
            .map(|(head, vectors)| head.entities(vectors, names, phrases));
        found.unwrap_or_else(|| Ok(names.groups()))
    }

    /// Those with a chance of `least` or more, each with the numbers of its two arguments.
    fn relate(
        &self,
        reading: &Reading<'_>,
        phrases: &[Phrase],
        vectors: Option<&Tensor>,
        entities: &[Vec<usize>],
        least: f32,
    ) -> lbd_nn::Result<Vec<(Relation, [usize; 2])>> {
        let Some((head, vectors)) = self.relations.as_ref().zip(vectors) else { return Ok(Vec::new()) };
        let candidates = Candidates::new(&head.design, reading.layout, phrases, entities);
        head.find(&reading.words, vectors, &candidates, least)
    }

    fn sentences(&self, reading: &Reading<'_>) -> lbd_nn::Result<Vec<Sentence>> {
        let Some(head) = &self.roles else { return Ok(Sentence::by_words(reading.paper)) };
        Ok(Sentence::all(reading.paper, head.classify(reading)?))
    }

    fn find(&self, reading: &Reading<'_>, least: f32) -> lbd_nn::Result<Extraction> {
        let (Reading { paper, layout, .. }, kinds) = (reading, &self.design.kinds);
        let phrases = self.tags.find(
            paper,
            layout,
            &self.tags.scores(paper, layout, &reading.words)?,
            LEAST_CONFIDENCE,
        )?;
        let (mentions, vectors) = (
            layout.mentions(&phrases, kinds),
            self.mention_vectors(reading, &phrases, &mut Pass::inference())?,
        );
        let entities = self.entities(&Names::new(paper, &phrases, &mentions), &phrases, vectors.as_ref())?;
        let relations = self.relate(reading, &phrases, vectors.as_ref(), &entities, least)?;
        let glossary = Glossary::new(paper, &mentions);
        Ok(Extraction {
            entities: entities.into_iter().map(|members| glossary.entity(&mentions, members)).collect(),
            relations: relations.into_iter().map(|(relation, _)| relation).collect(),
            sentences: self.sentences(reading)?,
            outcomes: Vec::new(),
            is_cut: layout.is_cut,
            mentions,
        })
    }

    fn threshold(&self) -> f32 {
        self.design.relations.as_ref().map_or(0.5, |design| design.threshold)
    }
}

impl Extractor for Tagger {
    fn name(&self) -> &str {
        &self.name
    }

    fn id(&self) -> &str {
        &self.id
    }

    fn extract(&self, paper: &Paper, _: &[Citance]) -> Result<Extraction> {
        let layout = Layout::of_abstract(paper);
        let found = self.read(paper, &layout)?.map(|reading| self.find(&reading, self.threshold()));
        Ok(found.transpose()?.unwrap_or_default())
    }
}
