//! Training and scoring what makes ideas, on the instances of a corpus.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use lbd::embed::DualParams;
use lbd::generation::ideas::{
    ChatParams, Contender, DualEncoder, Evaluation, Generator, Instance, Library, NeuralJudge, Proposals,
    Search, Split, Target, Trial, TunedT5Params, read_instances,
};
use lbd::nn::{MINI_LM, Mode, T5_SMALL};
use lbd::{Embedder, Literature};

use super::Context;
use super::ideas::System;
use super::learning::train_params;
use crate::args::{self, EvaluateIdeas, Study, TrainIdeas};

impl Context {
    /// With the untrained encoder.
    fn instances(
        &self,
        literature: Option<Literature>,
        study: &Study,
    ) -> Result<(Vec<Instance>, Arc<dyn Embedder>)> {
        let embedder = self.embedder(study.readers.model.as_deref())?;
        let Some(literature) = literature else { return Ok((Vec::new(), embedder)) };
        let instances = literature.instances(&self.readers(literature.discipline()?, &study.readers)?)?;
        Ok((instances, literature.remembering(embedder)))
    }

    fn narrow(&self, part: &mut Vec<&Instance>, study: &Study, embedder: &dyn Embedder) -> Result<()> {
        if study.challenging {
            *part = Split::challenging(part, embedder, &*self.progress)?;
        }
        part.truncate(study.instances.unwrap_or(usize::MAX));
        Ok(())
    }

    pub(super) fn train_ideas(&self, options: &TrainIdeas) -> Result<()> {
        let TrainIdeas { out, t5, neighbours, no_contrast, base, epochs, rate, study } = options;
        let (literature, neighbours) = (self.literature()?, neighbours.kind());
        let default = if t5.is_some() { T5_SMALL } else { study.readers.model.as_deref().unwrap_or(MINI_LM) };
        let training = |default| train_params(default, (*epochs, *rate), out, self.global.seed);
        self.train(out, base.as_deref().unwrap_or(default), |files| {
            let (instances, embedder) = self.instances(Some(literature), study)?;
            let mut split = Split::new(&instances, study.cut, self.global.seed);
            self.narrow(&mut split.train, study, &*embedder)?;
            let library = Library::before(split.cut, &instances, &*embedder).with_progress(&*self.progress);
            let Some(target) = t5 else {
                let default = DualParams::default();
                let in_context = if *no_contrast { 0 } else { default.in_context };
                let params = DualParams { in_context, training: training(default.training), ..default };
                return Ok(DualEncoder::fit(&params, files, &library, &split, neighbours)?);
            };
            let default = TunedT5Params::default();
            let target =
                if matches!(target, args::Target::Sentences) { Target::Sentences } else { Target::Concepts };
            let params = TunedT5Params {
                target,
                neighbours,
                is_contrastive: !no_contrast,
                training: training(default.training),
                ..default
            };
            Ok(params.fit(files, &library, &split)?)
        })
    }

    pub(super) fn evaluate_ideas(&self, options: &EvaluateIdeas) -> Result<()> {
        let (EvaluateIdeas { files, study, .. }, seed) = (options, self.global.seed);
        let read = |file: &PathBuf| {
            let instances = read_instances(file, options.encoding)?;
            ensure!(!instances.is_empty(), "{} holds no instance", file.display());
            Ok(instances)
        };
        let given = files.iter().map(read).collect::<Result<Vec<_>>>()?.concat();
        let literature = if files.is_empty() { Some(self.literature()?) } else { self.literature_if_any()? };
        let encoder = self.files(study.readers.model.as_deref().unwrap_or(MINI_LM))?;
        let judge = NeuralJudge::load(&encoder, &self.files(&options.judge)?, Mode::Int8)?;
        let (instances, embedder) = self.instances(literature, study)?;
        let Split { cut, dev, test, .. } = Split::new(&instances, study.cut, seed);
        let mut cases = match options.dev {
            _ if !files.is_empty() => Split::shuffled(&given, seed),
            true => dev,
            false => test,
        };
        self.narrow(&mut cases, study, &*embedder)?;
        let cut = cases.iter().filter_map(|case| case.source.work.year).fold(cut, i32::min);
        let library = Library::before(cut, &instances, &*embedder).with_progress(&*self.progress);
        let trial = Trial { library: &library, cases: &cases, judge: &judge, judged: options.judged, seed };
        self.list(&self.compare(trial, options, &embedder)?)
    }

    fn compare(
        &self,
        trial: Trial<'_>,
        options: &EvaluateIdeas,
        embedder: &Arc<dyn Embedder>,
    ) -> Result<Evaluation> {
        let chat = options.chat.params(false, 0, trial.seed).map(ChatParams::connect).transpose()?;
        let is_default = options.of.is_empty() && chat.is_none();
        let names = options.of.iter().map(PathBuf::as_path).chain(is_default.then_some(Path::new("ideas")));
        let names = Vec::from_iter(names.filter(|name| *name != "untrained").chain([Path::new("untrained")]));
        let load = |name: &Path| {
            self.system(
                if name == "proposals" { "ideas".as_ref() } else { name },
                embedder,
                &options.study.readers,
            )
        };
        let systems = names.iter().map(|name| load(name)).collect::<Result<Vec<_>>>()?;
        let has_writer = systems.iter().any(|it| matches!(it, System::T5(Target::Sentences, _)));
        if options.sentences || has_writer {
            let mut generators = Vec::from_iter(chat.map(|chat| Box::new(chat) as Box<dyn Generator>));
            for (system, name) in systems.into_iter().zip(names) {
                generators.push(match system {
                    System::Encoder(ranker) => Box::new(Proposals::new(ranker)),
                    System::T5(Target::Sentences, t5) => Box::new(t5),
                    System::T5(..) => bail!("{} names concepts, and writes no sentences", name.display()),
                });
            }
            return Ok(trial.sentences(&Vec::from_iter(generators.iter().map(AsRef::as_ref)))?);
        }
        let mut contenders = Vec::from_iter(chat.map(|chat| Contender::Predictor(Box::new(chat))));
        for (system, name) in systems.into_iter().zip(names) {
            match system {
                System::Encoder(ranker) if name == "proposals" => {
                    contenders.push(Contender::Predictor(Box::new(Proposals::new(ranker))))
                }
                System::Encoder(encoder) => {
                    contenders.extend(options.rerank.then(|| Contender::Reranked(encoder.clone())));
                    contenders.push(Contender::Encoder(encoder));
                }
                System::T5(_, t5) => {
                    let concepts =
                        trial.library.concepts().iter().chain(trial.cases.iter().map(|case| &case.concept));
                    for search in
                        [Search::Constrained(&Vec::from_iter(concepts.map(String::as_str))), Search::Diverse]
                    {
                        contenders.push(Contender::Predictor(Box::new(t5.searching(search)?)));
                    }
                }
            }
        }
        Ok(trial.concepts(&contenders)?)
    }
}
