//! The shipped models, and which of them serves when.

use std::sync::{Arc, OnceLock};

use lbd_core::{Embedder, Progress};
use lbd_embed::SentenceEncoder;
use lbd_gen::ideas::DualEncoder;
use lbd_gen::review::{BertSum, SentenceScorer, Surface};
use lbd_ie::Discipline;
use lbd_ie::extraction::Extractor;
use lbd_ie::neural::{Model, OnDemand};
use lbd_nn::{Hub, MINI_LM, Mode, ModelFiles};

use crate::indexes::get_or_build;
use crate::{Extractors, Literature, Map, Note, Result};

/// The default model for each job. Each is loaded, and its encoder perhaps downloaded, when it is first wanted. A failure is
/// not kept, so the next call tries again.
pub struct Models {
    hub: Hub,
    encoder: Option<String>,
    embedder: OnceLock<Arc<dyn Embedder>>,
    ranker: OnceLock<DualEncoder>,
    scorer: OnceLock<Arc<dyn SentenceScorer>>,
    /// For science, and for biomedicine.
    extractors: [OnceLock<Extractors>; 2],
}

impl Models {
    /// The encoder that they share comes from `hub`, unless `encoder` names its folder or another name for it.
    pub fn new(hub: Hub, encoder: Option<String>) -> Self {
        let (embedder, ranker, scorer, extractors) = Default::default();
        Self { hub, encoder, embedder, ranker, scorer, extractors }
    }

    fn files<'a>(&self, base: &str, progress: &'a dyn Progress) -> Result<ModelFiles<'a>> {
        Ok(self.hub.model(self.encoder.as_deref().unwrap_or(base), progress)?)
    }

    /// What gives texts their vectors.
    pub fn embedder(&self, progress: &dyn Progress) -> Result<Arc<dyn Embedder>> {
        let load = || Ok(Arc::new(SentenceEncoder::load(&self.files(MINI_LM, progress)?, Mode::Int8)?) as _);
        get_or_build(&self.embedder, load).cloned()
    }

    /// What reads the papers of a discipline.
    pub fn extractors(&self, discipline: Discipline) -> Extractors {
        let lazy = |model| {
            let lazy = OnDemand::new(model, self.hub.clone());
            Arc::new(self.encoder.iter().fold(lazy, OnDemand::with_encoder)) as Arc<dyn Extractor>
        };
        let new = || {
            let tagger = Model::tagger_for(discipline);
            Extractors { full_text: tagger.partner().map(lazy), tagger: lazy(tagger), prefers_imported: true }
        };
        self.extractors[usize::from(discipline != Discipline::Science)].get_or_init(new).clone()
    }

    /// What ranks the concepts of ideas. It learned from computer science, so other disciplines have none.
    pub fn ranker(&self, discipline: Discipline, progress: &dyn Progress) -> Result<Option<DualEncoder>> {
        let load = || {
            let model = DualEncoder::shipped();
            Ok(DualEncoder::load(&model, &self.files(&model.card.base, progress)?)?)
        };
        (discipline == Discipline::Science).then(|| get_or_build(&self.ranker, load).cloned()).transpose()
    }

    /// What chooses the sentences for a review of `map`. Where the model cannot be had, it is the scorer that needs none,
    /// and a note says why. No model is loaded with nothing to read.
    pub fn scorer(
        &self,
        literature: &Literature,
        map: &Map,
        progress: &dyn Progress,
    ) -> (Arc<dyn SentenceScorer>, Option<Note>) {
        let load = || {
            let model = BertSum::named("review".as_ref())?;
            Ok(Arc::new(BertSum::load(&model, &self.files(&model.card.base, progress)?)?) as _)
        };
        match literature.has_text(map).then(|| get_or_build(&self.scorer, load)) {
            Some(Ok(scorer)) => (Arc::clone(scorer), None),
            other => (
                Arc::new(Surface::shipped()),
                other.and_then(Result::err).map(|error| Note::NoModel(error.to_string())),
            ),
        }
    }
}
