//! Extracting what papers hold.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use lbd::corpus::formats::input::{Encoding, TextReader};
use lbd::corpus::formats::{ReadOptions, TableFormat, read_bytes, write_table};
use lbd::corpus::{Error, Paper, Problem, Record, Skip};
use lbd::generation::ideas;
use lbd::ie::Discipline;
use lbd::ie::extraction::Extractor;
use lbd::ie::neural::{Model, OnDemand};
use lbd::nn::Hub;
use lbd::{Extracted, ExtractionSummary, Extractors, Literature};
use lbd_web::{PaperView, Report};

use super::learning::graph_vectors;
use super::papers::warn_of;
use super::{Context, to_stdout, warn};
use crate::args::{self, Extract};
use crate::render::{ResultsOf, Tabulate, hidden_papers};

const STANDARD_INPUT: &str = "standard input";

/// The text of `bytes`, unless it is markup, a PDF or no words at all.
fn prose(bytes: &[u8], encoding: Option<Encoding>) -> Option<String> {
    let text = std::io::read_to_string(TextReader::new(STANDARD_INPUT.into(), bytes, encoding).ok()?)
        .ok()?
        .trim()
        .to_owned();
    let is_other = text.starts_with(['<', '{']) || text.starts_with("%PDF") || text.contains('\0');
    (text.contains(char::is_alphabetic) && !is_other).then_some(text)
}

/// One table of the rows of all the papers.
fn write_rows<T: Tabulate>(
    format: TableFormat,
    found: impl Iterator<Item = lbd::Result<Extracted>>,
    view: impl Fn(Extracted) -> T,
) -> Result<()> {
    let rows = found.flat_map(|paper| match paper.map(&view) {
        Ok(paper) => {
            paper.cautions().iter().for_each(warn);
            paper.rows().into_iter().map(Ok).collect()
        }
        Err(error) => vec![Err(error.into())],
    });
    to_stdout(|out| write_table(format, T::COLUMNS, rows, out))
}

/// The one that was named, or else the one that suits.
pub(super) fn tagger(name: Option<&Path>, discipline: Discipline) -> Result<Model> {
    let model = name.map_or_else(|| Ok(Model::tagger_for(discipline)), Model::named)?;
    ensure!(
        !model.is_for_full_text(),
        "{} reads whole papers; give it to extract --full-text",
        model.card().name
    );
    Ok(model)
}

impl Context {
    pub(super) fn extract(&self, options: &Extract) -> Result<()> {
        let is_piped = options.ids == ["-"];
        let corpus = if is_piped { self.literature_if_any()? } else { Some(self.literature()?) };
        let discipline = corpus.as_ref().and_then(|corpus| corpus.discipline().ok());
        let literature = match corpus {
            Some(corpus) if !is_piped => corpus,
            corpus => self.piped_papers(corpus.as_ref(), options.encoding)?,
        };
        let extractors =
            self.extractors(discipline.map_or_else(|| literature.discipline(), Ok)?, &options.models)?;
        if options.all {
            let retracted = literature.retraction_note()?.map(|note| note.to_string());
            hidden_papers(&literature.extent()?.hidden).into_iter().chain(retracted).for_each(warn);
        }
        if options.instances {
            let records = literature.instances(&extractors)?.into_iter().map(|it| ideas::Record::of(&it));
            return to_stdout(|out| {
                records.into_iter().try_for_each(|it| Ok(writeln!(out, "{}", serde_json::to_string(&it)?)?))
            });
        }
        let mut found =
            literature.extract((!options.all && !is_piped).then_some(&options.ids), &extractors)?;
        if let Some(file) = &self.global.html {
            let views =
                found.map(|paper| Ok(PaperView::new(paper?, &literature)?)).collect::<Result<Vec<_>>>()?;
            self.write_report(file, &Report::of(&views, &literature)?)
        } else if let Some(format) = self.global.table() {
            if options.results {
                write_rows(format, found, ResultsOf)
            } else {
                write_rows(format, found, |paper| paper)
            }
        } else if options.all && !self.global.json {
            let mut summary = ExtractionSummary::default();
            found.try_for_each(|paper| paper.map(|paper| summary.extend([paper])))?;
            self.print_page(&summary)
        } else {
            found.try_for_each(|paper| self.print(&paper?))
        }
    }

    /// They are not added to the corpus, but its vocabularies serve them.
    fn piped_papers(&self, corpus: Option<&Literature>, encoding: Option<Encoding>) -> Result<Literature> {
        let (mut bytes, mut papers, mut skipped) = (Vec::new(), Vec::new(), Vec::<Skip>::new());
        std::io::stdin().read_to_end(&mut bytes)?;
        let read = read_bytes(
            STANDARD_INPUT,
            &bytes,
            &ReadOptions { encoding, ..ReadOptions::default() },
            &mut |record| {
                papers.extend(record.paper().cloned());
                skipped.extend(if let Record::Skipped(skip) = record { Some(skip) } else { None });
                Ok(())
            },
        );
        if let Err(Error::Unreadable { problem: Problem::Unrecognised(_), line: None, .. }) = &read
            && let Some(text) = prose(&bytes, encoding)
        {
            papers.push(Paper { id: "-".into(), abstract_text: text, ..Paper::default() });
        } else {
            read?;
        }
        warn_of(&skipped, skipped.len());
        ensure!(!papers.is_empty(), "standard input holds no paper");
        let vocabularies = corpus.map(Literature::vocabularies).transpose()?.unwrap_or_default();
        let literature =
            vocabularies.into_iter().fold(Literature::from_papers(papers)?, Literature::with_vocabulary);
        Ok(self.scoped(literature).including_retracted())
    }

    pub(super) fn extractors(
        &self,
        discipline: Discipline,
        options: &args::Extractors,
    ) -> Result<Extractors> {
        let args::Extractors { tagger: name, full_text, abstracts, model: encoder, vectors } = options;
        let own = tagger(name.as_deref(), discipline)?;
        let shipped = own.partner().filter(|_| !abstracts);
        let whole = full_text.as_deref().map(Model::named).transpose()?.or(shipped);
        ensure!(
            whole.as_ref().is_none_or(Model::is_for_full_text),
            "--full-text was given a tagger; give that to --tagger"
        );
        let load = |model: Model| {
            let vectors = vectors.as_deref().filter(|_| model.is_for_full_text());
            self.extractor(model, encoder.as_deref(), vectors)
        };
        Ok(Extractors {
            tagger: load(own)?,
            prefers_imported: name.is_none(),
            full_text: whole.map(load).transpose()?,
        })
    }

    pub(super) fn extractor(
        &self,
        model: Model,
        encoder: Option<&str>,
        vectors: Option<&Path>,
    ) -> Result<Arc<dyn Extractor>> {
        let lazy = OnDemand::new(model, Hub::from_env()).with_graph(graph_vectors(vectors, None)?);
        let Some(encoder) = encoder else { return Ok(Arc::new(lazy)) };
        // A wrong encoder is an error even where all the answers are already kept.
        let checked = lazy.with_encoder(encoder);
        checked.prepare(&*self.progress)?;
        Ok(Arc::new(checked))
    }
}
