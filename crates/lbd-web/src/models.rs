//! The shipped models, each loaded when a request first needs it.

use std::sync::{Arc, OnceLock};

use lbd::embed::SentenceEncoder;
use lbd::generation::ideas::{DualEncoder, Generator};
use lbd::generation::review::{BertSum, SentenceScorer};
use lbd::ie::Discipline;
use lbd::ie::extraction::Extractor;
use lbd::ie::neural::{Model, OnDemand};
use lbd::nn::{Hub, MINI_LM, Mode};
use lbd::{Embedder, Extractors, IdeasParams, Progress};

use crate::failure::Failure;

pub(crate) struct Models {
    hub: Hub,
    generator: Option<Arc<dyn Generator>>,
    embedder: OnceLock<Arc<dyn Embedder>>,
    ranker: OnceLock<DualEncoder>,
    scorer: OnceLock<Arc<dyn SentenceScorer>>,
    /// For science, and for biomedicine.
    extractors: [OnceLock<Extractors>; 2],
}

/// A failure is not kept, so the next request tries again.
fn loaded<T: Clone>(cell: &OnceLock<T>, load: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    cell.get().map_or_else(|| load().map(|model| cell.get_or_init(|| model)), Ok).cloned()
}

impl Models {
    pub fn new(hub: Hub, generator: Option<Arc<dyn Generator>>) -> Self {
        let (embedder, ranker, scorer, extractors) = Default::default();
        Self { hub, generator, embedder, ranker, scorer, extractors }
    }

    pub fn embedder(&self, progress: &dyn Progress) -> Result<Arc<dyn Embedder>, Failure> {
        loaded(&self.embedder, || {
            Ok(Arc::new(SentenceEncoder::load(&self.hub.model(MINI_LM, progress)?, Mode::Int8)?))
        })
    }

    pub fn scorer(&self, progress: &dyn Progress) -> Result<Arc<dyn SentenceScorer>, Failure> {
        loaded(&self.scorer, || {
            let model = BertSum::named("review".as_ref())?;
            Ok(Arc::new(BertSum::load(&model, &self.hub.model(&model.card.base, progress)?)?))
        })
    }

    pub fn extractors(&self, discipline: Discipline) -> Extractors {
        let lazy = |model| Arc::new(OnDemand::new(model, self.hub.clone())) as Arc<dyn Extractor>;
        let is_science = discipline == Discipline::Science;
        let new = || Extractors {
            tagger: lazy(Model::tagger_for(discipline)),
            prefers_imported: true,
            full_text: is_science.then(Model::full_text).map(lazy),
        };
        self.extractors[usize::from(!is_science)].get_or_init(new).clone()
    }

    pub fn for_ideas(&self, discipline: Discipline, progress: &dyn Progress) -> Result<IdeasParams, Failure> {
        let load = || {
            let model = DualEncoder::shipped();
            Ok(DualEncoder::load(&model, &self.hub.model(&model.card.base, progress)?)?)
        };
        Ok(IdeasParams {
            ranker: (discipline == Discipline::Science).then(|| loaded(&self.ranker, load)).transpose()?,
            generator: self.generator.clone(),
            ..IdeasParams::new(self.extractors(discipline))
        })
    }
}
