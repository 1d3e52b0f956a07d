//! Taking back what an [`Annotator`](super::Annotator) made.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bytemuck::Pod;
use lbd_core::Progress;
use lbd_corpus::{Record, Sink, Source, Transaction};

use super::{Computed, Output};
use crate::Result;
use crate::cache::of_model;
use crate::extract::reader::{ABSTRACTS, FULL_TEXTS, Row};
use crate::extract::source::Source as Tagger;
use crate::kept::{Kept, Key, LARGE_ROWS};
use crate::meaning::VECTORS;

/// What an [`import`] took besides papers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Taken {
    /// Extractions, of abstracts and of full texts.
    pub extractions: usize,
    /// Vectors.
    pub vectors: usize,
    /// Papers whose `computed` field cannot be read. The models will read those again when they are needed.
    pub unreadable: usize,
}

/// Imports `source` as [`Transaction::import`] does, and keeps what its papers bring from an [`Annotator`](super::Annotator),
/// so that the same models need not read them again.
pub fn import(transaction: &mut Transaction, source: impl Source, progress: &dyn Progress) -> Result<Taken> {
    let mut intake = Intake { corpus: transaction.folder().into(), ..Intake::default() };
    transaction.import(Tapped { source, intake: &mut intake }, progress)?;
    intake.extractions.flush();
    intake.vectors.flush();
    if let Some(tagger) = intake.tagger.filter(|_| !Tagger::is_chosen(&intake.corpus)) {
        Tagger::choose(&intake.corpus, &tagger, true);
    }
    Ok(intake.taken)
}

struct Tapped<'a, S> {
    source: S,
    intake: &'a mut Intake,
}

impl<S: Source> Source for Tapped<'_, S> {
    fn read(self, progress: &dyn Progress, sink: &mut Sink<'_>) -> lbd_corpus::Result<()> {
        self.source.read(progress, &mut |record| {
            if let Record::Computed(json) = &record {
                let is_read = self.intake.take(json).is_some();
                self.intake.taken.unreadable += usize::from(!is_read);
            }
            sink(record)
        })
    }
}

#[derive(Default)]
struct Intake {
    corpus: PathBuf,
    extractions: Waiting<u8>,
    vectors: Waiting<f32>,
    /// The first that has read an abstract.
    tagger: Option<String>,
    taken: Taken,
}

impl Intake {
    fn take(&mut self, json: &str) -> Option<()> {
        for computed in serde_json::from_str::<Vec<Computed>>(json).ok()? {
            let (key, Computed { model, output, .. }) = (computed.key()?, computed);
            let (kind, tagger, extraction) = match output {
                Output::Vector { vector } => {
                    vector.iter().all(|value| value.is_finite()).then_some(())?;
                    self.vectors.push(&of_model(&self.corpus, VECTORS, &model), key, vector);
                    self.taken.vectors += 1;
                    continue;
                }
                Output::Abstract { name, extraction } => (ABSTRACTS, name, extraction),
                Output::FullText { name, extraction } => (FULL_TEXTS, name, extraction),
            };
            self.extractions.push(
                &of_model(&self.corpus, kind, &model),
                key,
                Row { tagger, extraction }.encode(),
            );
            self.tagger = self.tagger.take().or((kind == ABSTRACTS).then_some(model));
            self.taken.extractions += 1;
        }
        Some(())
    }
}

/// For each model's folder, the rows that are not yet in a file.
#[derive(Default)]
struct Waiting<T>(BTreeMap<PathBuf, Vec<(Key, Vec<T>)>>);

impl<T: Pod + Send + Sync> Waiting<T> {
    fn push(&mut self, folder: &Path, key: Key, row: Vec<T>) {
        let rows = self.0.entry(folder.into()).or_default();
        rows.push((key, row));
        if rows.len() >= LARGE_ROWS {
            self.flush();
        }
    }

    fn flush(&mut self) {
        for (folder, rows) in std::mem::take(&mut self.0) {
            let keys = rows.iter().map(|(key, _)| *key).collect();
            Kept::ignoring_stored(Some(folder)).add(keys, rows.into_iter().map(|(_, row)| row).collect());
        }
    }
}
