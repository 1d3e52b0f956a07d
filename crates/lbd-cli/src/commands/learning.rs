//! Training models, and scoring them.

use std::path::{Path, PathBuf};

use anyhow::Result;
use lbd::corpus::formats::input::Encoding;
use lbd::ie::Discipline;
use lbd::ie::extraction::Extractor;
use lbd::ie::labelled::{Labelled, read_labelled, read_vectors};
use lbd::ie::neural::{
    Evaluation, Examples, FullText, FullTextParams, GraphVectors, Measures, Model, OnDemand, Tagger,
    TaggerParams,
};
use lbd::nn::{Hub, MINI_LM, ModelFiles, TrainParams, Tuned};

use super::{Context, warn};
use crate::args::{Testing, TrainFullText, TrainTagger, Training};
use crate::render::Trained;

const CHECKPOINT: &str = "checkpoint";

/// What a model learns from, and the test of whether a paper has it.
pub(super) type Labels = (&'static str, fn(&Labelled) -> bool);
const MARKED: Labels = ("labelled entities or sentences", Labelled::has_labels);

/// Each file must have some labels, so that none is passed over in silence.
pub(super) fn read_sets(
    files: &[PathBuf],
    (labels, has_them): Labels,
    encoding: Option<Encoding>,
) -> Result<Vec<Vec<Labelled>>> {
    let read = |file: &PathBuf| {
        let mut set = read_labelled(file, encoding)?;
        set.retain(has_them);
        anyhow::ensure!(!set.is_empty(), "{} has no paper with {labels}", file.display());
        Ok(set)
    };
    files.iter().map(read).collect()
}

/// The papers of some files, with or without labels.
pub(super) fn read_papers(files: &[PathBuf], encoding: Option<Encoding>) -> Result<Vec<Labelled>> {
    let sets = files.iter().map(|file| read_labelled(file, encoding)).collect::<Result<Vec<_>, _>>()?;
    Ok(sets
        .into_iter()
        .flatten()
        .map(|labelled| Labelled { paper: labelled.paper, ..Labelled::default() })
        .collect())
}

pub(super) fn graph_vectors(file: Option<&Path>, encoding: Option<Encoding>) -> Result<GraphVectors> {
    Ok(file.map(|file| read_vectors(file, encoding)).transpose()?.unwrap_or_default())
}

pub(super) fn train_params(
    default: TrainParams,
    (epochs, rate): (Option<usize>, Option<f32>),
    out: &Path,
    seed: u64,
) -> TrainParams {
    let (epochs, rate) = (epochs.unwrap_or(default.epochs), rate.unwrap_or(default.rate));
    TrainParams { epochs, rate, seed, checkpoint: Some(out.join(CHECKPOINT)), ..default }
}

impl Training {
    pub(super) fn examples(&self, labels: Labels, more: Vec<Labelled>) -> Result<Examples> {
        let read = |files| read_sets(files, labels, self.encoding).map(|sets| sets.concat());
        let (all, dev, excluded) = (
            [read(&self.files)?, more].concat(),
            read(&self.dev)?,
            read_papers(&self.exclude, self.encoding)?,
        );
        let examples = Examples::new(all, dev).without(&excluded);
        Ok(if self.dev.is_empty() { examples.holding_out(self.held_out) } else { examples })
    }

    pub(super) fn params(&self, default: TrainParams, seed: u64) -> TrainParams {
        train_params(default, (self.epochs, self.rate), &self.out, seed)
    }
}

impl Context {
    /// The encoder of `model`: where its card says, unless `place` is given.
    fn encoder(&self, model: &Model, place: Option<&str>) -> Result<ModelFiles<'_>> {
        self.files(place.unwrap_or(&model.card().base))
    }

    pub(super) fn train_tagger(
        &self,
        TrainTagger { training, partial, teacher, unlabelled, sections, rank }: &TrainTagger,
    ) -> Result<()> {
        let mut partial = read_sets(partial, MARKED, training.encoding)?;
        partial.iter_mut().for_each(|set| Labelled::make_partial(set));
        let more = [partial.concat(), read_papers(unlabelled, training.encoding)?].concat();
        let mut examples = training.examples(MARKED, more)?;
        if *sections {
            examples = examples.by_sections();
        }
        if let Some(teacher) = teacher {
            examples = examples
                .taught_by(&OnDemand::new(Model::named(teacher)?, Hub::from_env()), &*self.progress)?;
        }
        let params = TaggerParams {
            rank: *rank,
            training: training.params(TaggerParams::default().training, self.global.seed),
        };
        self.train(&training.out, &training.model, |files| {
            Ok(params.fit(files, &examples, &*self.progress)?.into())
        })
    }

    pub(super) fn train_full_text(&self, options: &TrainFullText) -> Result<()> {
        let (TrainFullText { training, tagger, vectors, .. }, default) = (options, FullTextParams::default());
        let params = FullTextParams {
            tagger: tagger
                .as_deref()
                .map(Model::named)
                .transpose()?
                .or(default.tagger.filter(|_| training.model == MINI_LM)),
            signals: options.signals(),
            graph: graph_vectors(vectors.as_deref(), training.encoding)?,
            training: training.params(default.training, self.global.seed),
        };
        let mut examples = training.examples(MARKED, Vec::new())?;
        self.cite(examples.iter_mut(), params.signals.reads_citances(), &params.graph)?;
        self.train(&training.out, &training.model, |files| {
            Ok(params.fit(files, &examples, &*self.progress)?.into())
        })
    }

    /// Gives labelled papers the ids that their graph vectors have, and their citances, from the corpus if there is one.
    fn cite<'a>(
        &self,
        set: impl Iterator<Item = &'a mut Labelled>,
        wants_citances: bool,
        graph: &GraphVectors,
    ) -> Result<()> {
        let corpus = if wants_citances || !graph.is_empty() { self.literature_if_any()? } else { None };
        let (mut all, mut uncited, mut unplaced) = (0, 0, 0);
        for Labelled { paper, citances, .. } in set {
            if let Some((corpus, known)) =
                corpus.as_ref().and_then(|corpus| Some((corpus, corpus.paper(&paper.id).ok()?)))
            {
                if wants_citances && citances.is_empty() {
                    *citances = corpus.citances(&known.id)?;
                }
                if !graph.contains_key(&paper.id) {
                    paper.id = known.id;
                }
            }
            all += 1;
            uncited += usize::from(wants_citances && citances.is_empty());
            unplaced += usize::from(!graph.is_empty() && !graph.contains_key(&paper.id));
        }
        for (count, lack) in
            [(uncited, "citances"), (unplaced, "graph vector")].into_iter().filter(|(count, _)| *count > 0)
        {
            warn(format!("{count} of the {all} labelled papers have no {lack}"));
        }
        Ok(())
    }

    pub(super) fn train(
        &self,
        out: &Path,
        base: &str,
        fit: impl FnOnce(&ModelFiles<'_>) -> Result<Tuned>,
    ) -> Result<()> {
        let files = self.files(base)?;
        Tuned::reserve(out)?;
        // Only an empty folder goes, and so never a checkpoint.
        let mut model = fit(&files).inspect_err(|_| drop(std::fs::remove_dir(out)))?;
        let (card, arguments) = (&mut model.card, std::env::args_os().skip(1));
        card.name = out.file_name().unwrap_or(out.as_os_str()).to_string_lossy().into_owned();
        card.command = arguments.fold("lbd".into(), |all, argument| all + " " + &argument.to_string_lossy());
        model.save(out)?;
        std::fs::remove_file(out.join(CHECKPOINT))?;
        self.print(&Trained { folder: out.to_owned(), card: model.card })
    }

    pub(super) fn evaluate_tagger(&self, testing: &Testing) -> Result<()> {
        let set = read_sets(&testing.files, MARKED, testing.encoding)?.concat();
        self.evaluate(
            testing,
            Model::tagger_for(Discipline::of(set.iter().map(|labelled| &labelled.paper))),
            |model, files| Ok(Tagger::load(model, files)?.evaluate(&set)?),
        )
    }

    pub(super) fn evaluate_full_text(&self, testing: &Testing) -> Result<()> {
        let mut set = read_sets(&testing.files, MARKED, testing.encoding)?.concat();
        let graph = graph_vectors(testing.vectors.as_deref(), testing.encoding)?;
        self.evaluate(testing, Model::full_text(), |model, files| {
            let reader = FullText::load(model, files, &graph)?;
            self.cite(set.iter_mut(), reader.reads_citances(), &graph)?;
            Ok(reader.evaluate(&set, &*self.progress)?)
        })
    }

    fn evaluate(
        &self,
        Testing { of, against, model: place, .. }: &Testing,
        shipped: Model,
        mut measure: impl FnMut(&Model, &ModelFiles<'_>) -> Result<Measures>,
    ) -> Result<()> {
        let [of, against] = [of, against]
            .map(|names| names.iter().map(|name| Model::named(name)).collect::<Result<Vec<_>, _>>());
        let (of, against) = (Some(of?).filter(|of| !of.is_empty()).unwrap_or(vec![shipped]), against?);
        let mut run = |model: &Model| {
            Ok((model.card().name.clone(), measure(model, &self.encoder(model, place.as_deref())?)?))
        };
        let runs = of.iter().chain(&against).map(&mut run).collect::<Result<Vec<_>>>()?;
        let (runs, rivals) = runs.split_at(of.len());
        self.list(&Evaluation::new(runs, rivals, self.global.seed))
    }
}
