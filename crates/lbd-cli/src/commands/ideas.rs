//! Suggesting ideas, and loading what makes them.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result, bail};
use lbd::corpus::formats::read_text;
use lbd::generation::ideas::{ChatParams, DualEncoder, Target, TunedT5};
use lbd::ie::Discipline;
use lbd::nn::{MINI_LM, Tuned};
use lbd::{Embedder, Extractors, IdeasParams, Question};

use super::{Context, models};
use crate::args::{Ideas, Readers};

/// What a name on the command line stands for.
pub(super) enum System {
    Encoder(DualEncoder),
    T5(Target, TunedT5),
}

impl Context {
    pub(super) fn readers(
        &self,
        discipline: Discipline,
        Readers { tagger, model }: &Readers,
    ) -> Result<Extractors> {
        let own =
            self.extractor(super::extract::tagger(tagger.as_deref(), discipline)?, model.as_deref(), None)?;
        Ok(Extractors { tagger: own, prefers_imported: tagger.is_none(), full_text: None })
    }

    /// `embedder` is the untrained one.
    pub(super) fn system(
        &self,
        name: &Path,
        embedder: &Arc<dyn Embedder>,
        readers: &Readers,
    ) -> Result<System> {
        let model = match name.to_str() {
            Some("untrained") => return Ok(System::Encoder(DualEncoder::untrained(Arc::clone(embedder)))),
            Some("ideas") => DualEncoder::shipped(),
            _ if name.is_dir() => Tuned::open(name)?,
            _ => bail!(
                "{} is neither a model that ships, such as ideas or untrained, nor a folder",
                name.display()
            ),
        };
        Ok(match TunedT5::target_of(&model) {
            Some(target) => System::T5(target, TunedT5::load(&model, &self.files(&model.card.base)?)?),
            None => {
                let place = readers.model.as_deref().filter(|_| model.card.base.starts_with(MINI_LM));
                System::Encoder(DualEncoder::load(&model, &self.files(place.unwrap_or(&model.card.base))?)?)
            }
        })
    }

    pub(super) fn ideas(&self, options: &Ideas) -> Result<()> {
        let file =
            options.context_file.as_deref().map(|file| read_text(file, options.encoding)).transpose()?;
        if let Some((path, _)) =
            options.context_file.as_ref().zip(file.as_ref().filter(|it| it.trim().is_empty()))
        {
            bail!("{} holds no text", path.display());
        }
        if let Some(name) = options.context.as_deref().filter(|text| Path::new(text).is_file()) {
            bail!("{name} is a file; give it to --context-file");
        }
        let question = Question {
            term: Some(options.term.join(" ")),
            context: file.or(options.context.clone()).unwrap_or_default(),
            direction: options.direction.map(Into::into),
            kind: options.kind.clone(),
            cited: options.cites.clone(),
        };
        let (literature, readers) = (self.literature()?, &options.readers);
        let discipline = literature.discipline()?;
        let chat = options.chat.params(!options.cites.is_empty(), options.top, self.global.seed);
        let (chat, embedder) = (
            chat.map(ChatParams::connect).transpose()?.map(Arc::new),
            self.embedder(readers.model.as_deref())?,
        );
        let mut params = IdeasParams {
            top: options.top,
            papers: options.papers,
            generator: chat.clone().map(|chat| chat as _),
            ..IdeasParams::new(self.readers(discipline, readers)?)
        };
        match options.concepts.as_deref() {
            None => params.ranker = models(readers.model.as_deref()).ranker(discipline, &*self.progress)?,
            Some(name) if name == "llm" => {
                params.predictor = Some(chat.context("--concepts llm needs --llm URL")?)
            }
            Some(name) if name == "untrained" => {}
            Some(name) => match self.system(name, &embedder, readers)? {
                System::Encoder(ranker) => params.ranker = Some(ranker),
                System::T5(Target::Concepts, t5) => params.predictor = Some(Arc::new(t5)),
                System::T5(..) => bail!("{} writes sentences; give it to --generator", name.display()),
            },
        }
        if let Some(name) = &options.generator {
            let System::T5(Target::Sentences, t5) = self.system(name, &embedder, readers)? else {
                bail!("{} names concepts; give it to --concepts", name.display())
            };
            params.generator = Some(Arc::new(t5));
        }
        let ideas = literature.clone().with_embedder(embedder).ideas(&question, &params)?;
        self.answer_to(&question.context, &literature, &ideas)
    }
}
