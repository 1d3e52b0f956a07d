//! The models as a filter: papers in, and the same papers out with what was made of them.

use std::collections::HashMap;
use std::io::{self, BufRead};
use std::mem::{discriminant, take};
use std::path::Path;

use anyhow::{Result, ensure};
use lbd::core::{Cancelled, checksum};
use lbd::corpus::formats::Files;
use lbd::corpus::{Record, Source};
use lbd::ie::Discipline;
use lbd::{Annotated, Annotator, Computed, Paper, Silent};
use serde::Serialize;

use super::{Context, tell, to_stdout, warn};
use crate::args::Annotate;

#[derive(Serialize)]
struct Line {
    #[serde(flatten)]
    annotated: Annotated,
    /// So that `add` lets it replace an earlier record from PubMed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pubmed_record: bool,
}

/// What came with a paper.
struct Given {
    is_revision: bool,
    computed: Vec<Computed>,
}

struct Filter<'a> {
    context: &'a Context,
    options: &'a Annotate,
    annotator: Option<Annotator>,
    waiting: Vec<(Paper, Given)>,
    files: u32,
    /// By the hash of each own id, the file that first had it and the hash of its title.
    ids: HashMap<u64, (u32, u64)>,
    has_read: bool,
    has_skipped: bool,
}

impl Filter<'_> {
    fn take(&mut self, record: Record) -> Result<()> {
        match record {
            Record::NextFile => self.files += 1,
            Record::Skipped(skip) | Record::Ignored(skip) => {
                warn(format!("skipped {skip}"));
                self.has_skipped = true;
            }
            Record::Deletion(pmid) => warn(format!("PubMed withdraws {pmid}; `lbd remove` takes it out")),
            Record::Computed(json) => {
                if let Some((_, given)) = self.waiting.last_mut() {
                    given.computed = serde_json::from_str(&json).unwrap_or_default();
                }
            }
            Record::Revision(paper) => self.push(paper, true)?,
            Record::Paper(paper) | Record::Supplement(paper) => self.push(paper, false)?,
            _ => {}
        }
        Ok(())
    }

    fn push(&mut self, paper: Paper, is_revision: bool) -> Result<()> {
        // In one stream, the references of a later file would lead to the papers of an earlier one.
        if !paper.id.is_empty() && paper.id != paper.pmid {
            let [id, title] = [&paper.id, &paper.title].map(|text| checksum(text.as_bytes()));
            let (file, first) = *self.ids.entry(id).or_insert((self.files, title));
            ensure!(
                file == self.files || first == title,
                "two files give the id {:?} to different papers; annotate each alone, or add them and annotate the export",
                paper.id
            );
        }
        if self.waiting.len() == Annotator::BATCH {
            self.write()?;
        }
        self.waiting.push((paper, Given { is_revision, computed: Vec::new() }));
        self.has_read = true;
        Ok(())
    }

    fn write(&mut self) -> Result<()> {
        let (papers, given): (Vec<_>, Vec<_>) = take(&mut self.waiting).into_iter().unzip();
        let annotator = match &self.annotator {
            _ if papers.is_empty() => return Ok(()),
            Some(annotator) => annotator,
            None => self.annotator.insert(self.context.annotator(self.options, &papers)?),
        };
        let line = |(mut annotated, mut given): (Annotated, Given)| {
            let is_same = |old: &Computed, new: &Computed| {
                old.model == new.model && discriminant(&old.output) == discriminant(&new.output)
            };
            given.computed.retain(|old| !annotated.computed.iter().any(|new| is_same(old, new)));
            annotated.computed.extend(given.computed);
            serde_json::to_string(&Line { annotated, pubmed_record: given.is_revision })
        };
        let mut lines = annotator.annotate(papers, &*self.context.progress)?.into_iter().zip(given).map(line);
        to_stdout(|out| lines.try_for_each(|line| Ok(writeln!(out, "{}", line?)?)))
    }
}

impl Context {
    pub(super) fn annotate(&self, options: &Annotate) -> Result<()> {
        // A part of a larger job may well be empty.
        if options.paths == [Path::new("-")] && io::stdin().lock().fill_buf()?.is_empty() {
            return Ok(());
        }
        let (annotator, waiting, files, ids, has_read, has_skipped) = Default::default();
        let mut filter =
            Filter { context: self, options, annotator, waiting, files, ids, has_read, has_skipped };
        let mut outcome = Ok(());
        // A bar would run ahead of the models, and cover that of a download.
        let read = Files::new(&options.paths).with(options.reading.options()).read(&Silent, &mut |record| {
            outcome = filter.take(record);
            Ok(outcome.is_ok().ok_or(Cancelled)?)
        });
        outcome?;
        read?;
        ensure!(filter.has_read || !filter.has_skipped, "no paper could be read");
        filter.write()
    }

    /// With no tagger named, it takes the corpus's, or else that of the `first` papers.
    fn annotator(&self, options: &Annotate, first: &[Paper]) -> Result<Annotator> {
        let Annotate { models, no_vectors, no_extraction, embedder, .. } = options;
        let extractors = || {
            let corpus = models.tagger.is_none().then(|| self.literature_if_any()).transpose()?.flatten();
            let discipline =
                corpus.and_then(|corpus| corpus.discipline().ok()).unwrap_or_else(|| Discipline::of(first));
            let extractors = self.extractors(discipline, models)?;
            if models.tagger.is_none() && !self.global.quiet {
                tell(&format!("Reading with --tagger {}.", extractors.tagger.name()));
            }
            anyhow::Ok(extractors)
        };
        Ok(Annotator {
            extractors: (!no_extraction).then(extractors).transpose()?,
            embedder: (!no_vectors)
                .then(|| self.embedder(embedder.as_deref().or(models.model.as_deref())))
                .transpose()?,
        })
    }
}
