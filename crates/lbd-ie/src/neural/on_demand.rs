//! A model that is loaded only once there is a paper for it to read.

use std::sync::OnceLock;

use lbd_core::{Progress, Silent};
use lbd_corpus::Paper;
use lbd_nn::Hub;

use super::{FullText, GraphVectors, Model, Tagger};
use crate::Result;
use crate::extraction::{Citance, Extraction, Extractor};

/// A [`Tagger`] or a [`FullText`] whose encoder is found, and perhaps downloaded, on first need.
pub struct OnDemand {
    model: Model,
    id: String,
    hub: Hub,
    encoder: String,
    graph: GraphVectors,
    loaded: OnceLock<Box<dyn Extractor>>,
}

impl OnDemand {
    /// Its encoder is the one that its card names.
    pub fn new(model: Model, hub: Hub) -> Self {
        Self {
            id: model.id(),
            encoder: model.tuned.card.base.clone(),
            model,
            hub,
            graph: GraphVectors::new(),
            loaded: OnceLock::new(),
        }
    }

    /// Takes that same encoder from another folder, or under another name.
    pub fn with_encoder(self, encoder: impl Into<String>) -> Self {
        Self { encoder: encoder.into(), ..self }
    }

    /// The graph vectors that the model was trained with.
    pub fn with_graph(self, graph: GraphVectors) -> Self {
        Self { graph, ..self }
    }

    /// No lock is held while loading, since a rayon worker that waits may come here again.
    fn loaded(&self, progress: &dyn Progress) -> Result<&dyn Extractor> {
        if let Some(loaded) = self.loaded.get() {
            return Ok(&**loaded);
        }
        let files = self.hub.model(&self.encoder, progress)?;
        let loaded: Box<dyn Extractor> = match self.model.is_for_full_text() {
            true => Box::new(FullText::load(&self.model, &files, &self.graph)?),
            false => Box::new(Tagger::load(&self.model, &files)?),
        };
        Ok(&**self.loaded.get_or_init(|| loaded))
    }
}

impl Extractor for OnDemand {
    fn name(&self) -> &str {
        &self.model.tuned.card.name
    }

    fn id(&self) -> &str {
        &self.id
    }

    fn reads_citances(&self) -> bool {
        self.model.reads_citances()
    }

    fn prepare(&self, progress: &dyn Progress) -> Result<()> {
        self.loaded(progress).map(drop)
    }

    fn extract(&self, paper: &Paper, citances: &[Citance]) -> Result<Extraction> {
        self.loaded(&Silent)?.extract(paper, citances)
    }
}
