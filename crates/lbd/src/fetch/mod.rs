//! Filling a stored corpus from online services.

mod around;
mod check;
mod event;
mod fill;
mod paged;
mod pubmed;

use std::path::PathBuf;
use std::sync::Arc;

use lbd_core::{Progress, Silent, Stage};
use lbd_corpus::online::{MeshFiles, PubTator, Services};
use lbd_corpus::{Paper, Record, Report, Snapshot, Transaction};
use lbd_ie::Vocabulary;

pub use self::around::AroundParams;
pub use self::event::Event;
pub use self::fill::FillParams;
use crate::Result;

/// What to fetch for a query.
#[derive(Clone, Debug)]
pub struct FetchParams {
    /// The most papers to take.
    pub limit: usize,
    /// The last year of publication.
    pub until: Option<i32>,
    /// Whether to add PubTator 3's entities and relations.
    pub annotations: bool,
    /// Whether to ask Europe PMC for each paper's references.
    pub references: bool,
    /// Whether to ask Europe PMC for each paper's open full text.
    pub full_text: bool,
    /// Whether to fetch again what the corpus already has, and not to resume.
    pub refresh: bool,
}

impl Default for FetchParams {
    fn default() -> Self {
        Self {
            limit: 1000,
            until: None,
            annotations: false,
            references: false,
            full_text: false,
            refresh: false,
        }
    }
}

/// Fetches papers into a stored corpus, which it makes if there is none.
///
/// Each reply is committed as it arrives. So a fetch that fails or is killed keeps what it had, as
/// [`report`](Self::report) shows, and the same call again goes on from there.
pub struct Fetcher<'a> {
    corpus: PathBuf,
    services: Services,
    tags: Vec<String>,
    progress: Arc<dyn Progress>,
    listener: Box<dyn FnMut(Event) + 'a>,
    report: Report,
}

impl<'a> Fetcher<'a> {
    /// Makes no request yet.
    pub fn new(corpus: impl Into<PathBuf>, services: Services) -> Self {
        Self {
            corpus: corpus.into(),
            services,
            tags: Vec::new(),
            progress: Arc::new(Silent),
            listener: Box::new(drop),
            report: Report::default(),
        }
    }

    /// Gives `tags` to every paper that is fetched.
    pub fn with_tags(self, tags: Vec<String>) -> Self {
        Self { tags, ..self }
    }

    /// Reports to `progress`, which can also cancel.
    pub fn with_progress(self, progress: Arc<dyn Progress>) -> Self {
        Self { services: Services { progress: Arc::clone(&progress), ..self.services }, progress, ..self }
    }

    /// Passes each [`Event`] to `listener`.
    pub fn with_listener(self, listener: impl FnMut(Event) + 'a) -> Self {
        Self { listener: Box::new(listener), ..self }
    }

    /// What has been committed so far.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// Loads NLM's current descriptors and supplementary records as the vocabulary `mesh`, and returns
    /// how many concepts they hold.
    pub fn mesh(&mut self) -> Result<usize> {
        self.check_corpus()?;
        let (files, stage) =
            (MeshFiles::new(&self.services), Stage::begin(&*self.progress, "Fetching MeSH", 4));
        let mut vocabulary = Vocabulary::default();
        for download in [MeshFiles::descriptors, MeshFiles::supplementary_records] {
            let (name, bytes) = download(&files)?;
            stage.advance(1)?;
            let (part, skipped) = Vocabulary::read_bytes(&name, &bytes)?;
            vocabulary.entries.extend(part.entries);
            self.report.problems.extend(skipped);
            stage.advance(1)?;
        }
        let mut transaction = Transaction::create(&self.corpus)?;
        transaction.attach("mesh", Vocabulary::FORMAT, &vocabulary)?;
        transaction.commit()?;
        Ok(vocabulary.entries.len())
    }

    /// Fails before any request if the papers would have nowhere to go.
    fn check_corpus(&self) -> Result<()> {
        Ok(Transaction::create(&self.corpus).map(drop)?)
    }

    /// The corpus as it is now, which is empty if it does not exist yet.
    fn snapshot(&self) -> Result<Snapshot> {
        match Snapshot::open(&self.corpus) {
            Err(lbd_corpus::Error::NoCorpus { .. }) => Ok(Snapshot::default()),
            other => Ok(other?),
        }
    }

    fn commit(&mut self, records: Vec<Record>) -> Result<()> {
        if !records.is_empty() {
            let mut transaction = Transaction::create(&self.corpus)?;
            transaction.tag_with(self.tags.clone());
            transaction.import(records, &Silent)?;
            self.report += transaction.commit()?;
        }
        Ok(())
    }

    fn annotator(&self, params: &FetchParams) -> Annotator {
        Annotator(params.annotations.then(|| PubTator::new(&self.services)))
    }
}

/// PubTator, if it was asked for.
struct Annotator(Option<PubTator>);

impl Annotator {
    fn annotate(&self, records: &mut [Record]) -> Result<()> {
        let mut papers: Vec<&mut Paper> = records.iter_mut().filter_map(Record::paper_mut).collect();
        Ok(self.0.as_ref().map_or(Ok(()), |pubtator| pubtator.annotate(&mut papers))?)
    }
}
