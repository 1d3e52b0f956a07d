//! The models' work on papers, apart from any corpus, so that other machines can share it.

mod intake;

use std::sync::Arc;

use lbd_core::{Embedder, Progress, TextRole};
use lbd_corpus::Paper;
use lbd_ie::extraction::{Extraction, Extractor};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use self::intake::{Taken, import};
use crate::extract::reader::{Row, key};
use crate::kept::{Key, key_of};
use crate::meaning::{embed, text};
use crate::{Extractors, Result};

/// Runs models over papers. What it gives for a paper does not depend on the others, so a corpus can be split in any way.
#[derive(Clone)]
pub struct Annotator {
    /// What finds entities and relations, if any are wanted.
    pub extractors: Option<Extractors>,
    /// What makes vectors, if any are wanted.
    pub embedder: Option<Arc<dyn Embedder>>,
}

/// A paper as it was given, with what the models made of it. Its JSON is what [`import`] takes back.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Annotated {
    /// The paper.
    #[serde(flatten)]
    pub paper: Paper,
    /// One for each model that read it.
    pub computed: Vec<Computed>,
}

/// What one model made of one paper.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Computed {
    /// The id of the model.
    pub model: String,
    /// A hash of what it read, so that it serves no other text.
    pub input: String,
    /// What it made.
    #[serde(flatten)]
    pub output: Output,
}

/// What a model makes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Output {
    /// The paper's meaning.
    Vector {
        /// At unit length.
        vector: Vec<f32>,
    },
    /// What its title and abstract hold.
    Abstract {
        /// What people call the model.
        name: String,
        /// What it found.
        extraction: Extraction,
    },
    /// What its full text holds.
    FullText {
        /// What people call the model.
        name: String,
        /// What it found.
        extraction: Extraction,
    },
}

impl Computed {
    fn new(model: &str, input: Key, output: Output) -> Self {
        Self { model: model.into(), input: format!("{:032x}", u128::from_le_bytes(input)), output }
    }

    fn key(&self) -> Option<Key> {
        u128::from_str_radix(&self.input, 16).ok().map(u128::to_le_bytes)
    }
}

impl Annotator {
    /// A second or two of work, and enough to keep the threads busy.
    pub const BATCH: usize = crate::extract::CHUNK_PAPERS;

    /// The same papers in the same order. `progress` hears of any download of a model.
    pub fn annotate(&self, papers: Vec<Paper>, progress: &dyn Progress) -> Result<Vec<Annotated>> {
        let stored = Vec::from_iter(papers.iter().map(Paper::as_stored));
        let mut all =
            Vec::from_iter(papers.into_iter().map(|paper| Annotated { paper, computed: Vec::new() }));
        let mut add = |found: Vec<Option<Computed>>| {
            all.iter_mut().zip(found).for_each(|(paper, found)| paper.computed.extend(found));
        };
        if let Some(extractors) = &self.extractors {
            let output = |Row { tagger: name, extraction }| Output::Abstract { name, extraction };
            add(extract(
                &*extractors.tagger,
                &stored,
                |paper| extractors.is_for_tagger(paper),
                output,
                progress,
            )?);
        }
        if let Some(reader) = self.extractors.as_ref().and_then(|extractors| extractors.full_text.as_deref())
        {
            let output = |Row { tagger: name, extraction }| Output::FullText { name, extraction };
            add(extract(reader, &stored, |paper| !paper.sections.is_empty(), output, progress)?);
        }
        if let Some(embedder) = self.embedder.as_deref().filter(|_| !stored.is_empty()) {
            let texts = Vec::from_iter(stored.iter().map(text));
            let values =
                embed(embedder, &Vec::from_iter(texts.iter().map(String::as_str)), TextRole::Document)?;
            let computed = |(text, vector): (&String, &[f32])| {
                Some(Computed::new(
                    embedder.id(),
                    key_of(text.as_bytes()),
                    Output::Vector { vector: vector.into() },
                ))
            };
            add(texts.iter().zip(values.chunks(values.len() / texts.len())).map(computed).collect());
        }
        Ok(all)
    }
}

fn extract(
    extractor: &dyn Extractor,
    papers: &[Paper],
    is_wanted: impl Fn(&Paper) -> bool + Sync,
    output: fn(Row) -> Output,
    progress: &dyn Progress,
) -> Result<Vec<Option<Computed>>> {
    if papers.iter().any(&is_wanted) {
        extractor.prepare(progress)?;
    }
    let computed =
        |paper| Ok(Computed::new(extractor.id(), key(paper, &[]), output(Row::of(extractor, paper, &[])?)));
    papers
        .par_iter()
        .with_max_len(1)
        .map(|paper| is_wanted(paper).then(|| computed(paper)).transpose())
        .collect()
}
