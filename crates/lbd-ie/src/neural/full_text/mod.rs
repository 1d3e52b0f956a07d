//! The key entities and the results of a whole paper, after SciREX (Jain et al. 2020) and CitationIE (Viswanathan et al. 2021).

mod document;
mod evaluate;
mod feed_forward;
mod results;
mod salience;
mod train;

use std::collections::BTreeMap;

use lbd_core::fingerprint;
use lbd_corpus::Paper;
use lbd_nn::candle::Tensor;
use lbd_nn::{BiLstm, Mode, ModelFiles, Pass, Weights};
use serde::{Deserialize, Serialize};

use self::document::Document;
use self::feed_forward::FeedForward;
use self::results::Results;
use self::salience::Salience;
pub use self::train::FullTextParams;
use super::coreference::{Coreference, Names};
use super::encoder::Encoder;
use super::layers::{KERNELS, MentionVectors, table};
use super::layout::Phrase;
use super::tags::{self, Tags};
use super::{Model, model};
use crate::Result;
use crate::extraction::names::Glossary;
use crate::extraction::{Citance, Extraction, Extractor, RESULT_KINDS};

/// Of each direction of the BiLSTM.
const READER: usize = 128;
const DROPOUT: f32 = 0.2;
/// Of a mention. SciREX's labels are noisy, so even right ones are seldom sure.
const LEAST_CONFIDENCE: f32 = 0.25;

/// Each paper's vector in the citation graph, by its id.
pub type GraphVectors = BTreeMap<String, Vec<f32>>;

/// Where a paper's graph vector joins each task's pair of feed-forward layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fusion {
    /// At the first.
    Early,
    /// At the second.
    Late,
}

/// What a model learns to take from citations. By default, nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signals {
    /// The paper's vector in the citation graph.
    pub graph: Option<Fusion>,
    /// Citances as further sections, in which no mention is sought.
    pub citances: bool,
    /// For salience, the mean tf-idf of a mention's words in the citances.
    pub tf_idf: bool,
}

impl Signals {
    /// Whether either of the two that need citances is on.
    pub fn reads_citances(self) -> bool {
        self.citances || self.tf_idf
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Design {
    pub signals: Signals,
    /// The length of the graph vectors, and a checksum of them all.
    graph: (usize, String),
    thresholds: Thresholds,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Thresholds {
    mention: f32,
    entity: f32,
    result: f32,
}

/// Reads a whole paper for its tasks, datasets, methods and metrics, for which of them are salient, and for its results.
///
/// A frozen encoder reads each section, and a BiLSTM reads across them. Time is linear in the text, of which the first
/// 50,000 words are read.
pub struct FullText {
    name: String,
    id: String,
    design: Design,
    kinds: Vec<String>,
    graph: GraphVectors,
    encoder: Encoder,
    reader: BiLstm,
    tag_scores: FeedForward,
    tags: Tags,
    vectors: MentionVectors,
    coreference: Coreference,
    salience: Salience,
    results: Results,
}

/// A paper after the BiLSTM.
struct Reading<'a> {
    document: &'a Document<'a>,
    /// What the BiLSTM read, less any citances.
    states: Tensor,
    words: Tensor,
    /// Its graph vector, as one row.
    graph: Option<Tensor>,
}

/// Some mentions of a paper, and what the heads make of them.
struct Analysis {
    vectors: Tensor,
    entities: Vec<Vec<usize>>,
    /// Of each mention.
    saliences: Vec<f32>,
}

impl Analysis {
    /// That of its most salient mention.
    fn salience_of(&self, entity: &[usize]) -> f32 {
        entity.iter().map(|&mention| self.saliences[mention]).fold(0.0, f32::max)
    }
}

fn graph_design(vectors: &GraphVectors) -> (usize, String) {
    let bytes = vectors.iter().flat_map(|(id, vector)| [id.as_bytes(), bytemuck::cast_slice(vector)]);
    (
        vectors.values().next().map_or(0, Vec::len),
        format!("{:032x}", fingerprint(&Vec::from_iter(bytes).concat())),
    )
}

impl FullText {
    /// `files` are those of the encoder that the model's card names. `graph` must be the vectors that it was trained with,
    /// if any, since two runs of DeepWalk share no space. A paper that has none is given zeros.
    pub fn load(model: &Model, files: &ModelFiles<'_>, graph: &GraphVectors) -> Result<Self> {
        let model::Design::FullText(design) = &model.design else {
            return Err(model.unusable("it is a tagger, and does not read whole papers"));
        };
        if design.signals.graph.is_some() && design.graph != graph_design(graph) {
            return Err(model.unusable("it needs the very graph vectors that it was trained with"));
        }
        let heads = Weights::from_bytes(
            model.tuned.card.name.as_ref(),
            model.tuned.parts()[0].to_vec(),
            Mode::Float,
        )?;
        let loaded = Self::new(design.clone(), model.encoder(files)?.0, &heads, graph)?;
        Ok(Self { name: model.tuned.card.name.clone(), id: model.id(), ..loaded })
    }

    fn new(
        design: Design,
        encoder: Encoder,
        weights: &Weights,
        graph: &GraphVectors,
    ) -> lbd_nn::Result<Self> {
        let (kinds, fusion) =
            (RESULT_KINDS.len(), design.signals.graph.map(|fusion| (fusion, design.graph.0)));
        Ok(Self {
            name: String::new(),
            id: String::new(),
            kinds: RESULT_KINDS.map(String::from).to_vec(),
            graph: fusion.map(|_| graph.clone()).unwrap_or_default(),
            reader: BiLstm::new(weights, "head.reader", encoder.width(), READER)?,
            tag_scores: FeedForward::new(weights, "tags", [2 * READER, tags::count(kinds)], fusion)?,
            tags: Tags::new(weights, encoder.width(), kinds)?,
            vectors: MentionVectors::new(weights, 2 * READER, kinds)?,
            coreference: Coreference::new(weights)?,
            salience: Salience::new(weights, fusion)?,
            results: Results::new(weights, fusion)?,
            design,
            encoder,
        })
    }

    fn document<'a>(&self, paper: &'a Paper, citances: &[Citance]) -> lbd_nn::Result<Option<Document<'a>>> {
        Document::new(paper, citances, &self.encoder, self.design.signals)
    }

    fn read<'a>(&self, document: &'a Document<'a>, pass: &mut Pass) -> lbd_nn::Result<Reading<'a>> {
        let states = KERNELS.dropout(&document.states()?, DROPOUT, pass)?;
        let own = |rows: &Tensor| rows.narrow(0, 0, document.layout.words.len());
        let (words, states) = (own(&self.reader.forward(&states, &[states.dim(0)?])?)?, own(&states)?);
        let graph = self.design.signals.graph.map(|_| {
            let mut vector = self.graph.get(&document.paper.id).cloned().unwrap_or_default();
            vector.resize(self.design.graph.0, 0.0);
            KERNELS.dropout(&table([vector].into_iter())?, DROPOUT, pass)
        });
        Ok(Reading {
            document,
            states,
            words: KERNELS.dropout(&words, DROPOUT, pass)?,
            graph: graph.transpose()?,
        })
    }

    fn tag_scores(&self, reading: &Reading<'_>, pass: &mut Pass) -> lbd_nn::Result<Tensor> {
        let Document { paper, layout, .. } = reading.document;
        Ok((self.tags.scores(paper, layout, &reading.states)?
            + self.tag_scores.forward(&reading.words, reading.graph.as_ref(), pass)?)?)
    }

    /// `phrases` are not empty.
    fn analyse(&self, reading: &Reading<'_>, phrases: &[Phrase]) -> lbd_nn::Result<Analysis> {
        let (Document { paper, layout, .. }, vectors) =
            (reading.document, self.vectors.forward(&reading.words, phrases)?);
        let names = Names::new(paper, phrases, &layout.mentions(phrases, &self.kinds));
        let features = salience::features(reading.document, phrases, &names);
        Ok(Analysis {
            entities: self.coreference.entities(&vectors, &names, phrases)?,
            saliences: self.salience.chances(reading, &vectors, &names, &features)?,
            vectors,
        })
    }

    /// Its saliences are shifted, so that the threshold of a key entity lies at even odds.
    fn find(&self, reading: &Reading<'_>, thresholds: Thresholds) -> lbd_nn::Result<Extraction> {
        let Document { paper, layout, .. } = reading.document;
        let phrases = self.tags.find(
            paper,
            layout,
            &self.tag_scores(reading, &mut Pass::inference())?,
            LEAST_CONFIDENCE,
        )?;
        let mut found = Extraction {
            mentions: layout.mentions(&phrases, &self.kinds),
            is_cut: layout.is_cut,
            ..Extraction::default()
        };
        if phrases.is_empty() {
            return Ok(found);
        }
        let (analysis, glossary) = (self.analyse(reading, &phrases)?, Glossary::new(paper, &found.mentions));
        for members in &analysis.entities {
            let chance = analysis.salience_of(members);
            let [yes, no] = [chance * (1.0 - thresholds.entity), (1.0 - chance) * thresholds.entity];
            let entity = glossary.entity(&found.mentions, members.clone());
            found.entities.push(crate::extraction::Entity { salience: yes / (yes + no), ..entity });
        }
        found.outcomes =
            self.results.find(reading, &phrases, &analysis.vectors, &found, thresholds.result)?;
        Ok(found)
    }
}

impl Extractor for FullText {
    fn name(&self) -> &str {
        &self.name
    }

    fn id(&self) -> &str {
        &self.id
    }

    fn reads_citances(&self) -> bool {
        self.design.signals.reads_citances()
    }

    fn extract(&self, paper: &Paper, citances: &[Citance]) -> Result<Extraction> {
        let Some(document) = self.document(paper, citances)? else { return Ok(Extraction::default()) };
        Ok(self.find(&self.read(&document, &mut Pass::inference())?, self.design.thresholds)?)
    }
}
