//! The models as a filter: papers in, and the same papers out with what was made of them.

use std::io::{self, BufRead};
use std::path::Path;

use anyhow::{Result, ensure};
use lbd::corpus::formats::{Files, ReadOptions};
use lbd::corpus::{Error, Record, Source};
use lbd::ie::Discipline;
use lbd::{Annotator, Paper, Silent};

use super::{Context, tell, to_stdout, warn};
use crate::args::Annotate;

impl Context {
    pub(super) fn annotate(&self, options: &Annotate) -> Result<()> {
        // A part of a larger job may well be empty.
        if options.paths == [Path::new("-")] && io::stdin().lock().fill_buf()?.is_empty() {
            return Ok(());
        }
        let (mut annotator, mut batch, mut written, mut skipped) = (None, Vec::new(), 0, 0);
        let mut write = |papers: Vec<Paper>| {
            written += papers.len();
            let annotator = match &annotator {
                _ if papers.is_empty() => return Ok(()),
                Some(annotator) => annotator,
                None => annotator.insert(self.annotator(options, &papers)?),
            };
            let annotated = annotator.annotate(papers, &*self.progress)?;
            to_stdout(|out| {
                annotated.iter().try_for_each(|it| Ok(writeln!(out, "{}", serde_json::to_string(it)?)?))
            })
        };
        let (files, mut failure) = (Files::new(&options.paths), Ok(()));
        let read = files.with(ReadOptions { encoding: options.encoding, ..ReadOptions::default() }).read(
            // A bar would run ahead of the models, and cover that of a download.
            &Silent,
            &mut |record| {
                match record {
                    Record::Skipped(skip) | Record::Ignored(skip) => {
                        skipped += 1;
                        warn(format!("skipped {skip}"));
                    }
                    Record::Deletion(pmid) => {
                        warn(format!("PubMed withdraws {pmid}; `lbd remove` takes it out"))
                    }
                    record => batch.extend(record.paper().cloned()),
                }
                if batch.len() == Annotator::BATCH {
                    failure = write(std::mem::take(&mut batch));
                }
                failure.is_ok().ok_or(Error::from(lbd::core::Cancelled))
            },
        );
        failure.and(read.map_err(Into::into)).and_then(|()| write(batch))?;
        ensure!(written > 0 || skipped == 0, "no paper could be read");
        Ok(())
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
