//! A corpus as of a year.

use std::path::Path;
use std::sync::Arc;

use lbd_core::{Embedder, Progress, Silent};
use lbd_corpus::text::fold;
use lbd_corpus::{Batch, Paper, Place, Scheme, Scope, Snapshot};
use lbd_ie::Vocabulary;
use lbd_kg::PaperSet;

use crate::cache::Cache;
use crate::indexes::Indexes;
use crate::{Error, Result, YearCount};

const RESIDENT_PAPERS: u32 = 1 << 15;

/// A corpus as it stood when it was opened, and the questions that can be put to it.
///
/// Indexes are built on first need, in the caller's rayon pool, and a stored corpus keeps them. It is
/// `Send + Sync`, and clones share their indexes.
#[derive(Clone)]
pub struct Literature {
    pub(crate) snapshot: Snapshot,
    pub(crate) scope: Scope,
    pub(crate) includes_retracted: bool,
    pub(crate) has_full_text_vectors: bool,
    pub(crate) seed: u64,
    /// Beside those stored with the corpus.
    pub(crate) vocabularies: Arc<Vec<Vocabulary>>,
    pub(crate) embedder: Option<Arc<dyn Embedder>>,
    pub(crate) cache: Cache,
    pub(crate) progress: Arc<dyn Progress>,
    pub(crate) indexes: Arc<Indexes>,
}

impl Literature {
    /// Opens the stored corpus at `path`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::new(Snapshot::open(&path)?, Some(path.as_ref())))
    }

    /// A corpus in memory. Records of one paper are merged, and papers with no id are given one.
    pub fn from_papers(papers: impl IntoIterator<Item = Paper>) -> Result<Self> {
        Ok(Self::new(Snapshot::from_papers(papers)?, None))
    }

    fn new(snapshot: Snapshot, path: Option<&Path>) -> Self {
        Self {
            cache: Cache::new(path, &snapshot),
            snapshot,
            scope: Scope::default(),
            includes_retracted: false,
            has_full_text_vectors: false,
            seed: 0,
            vocabularies: Arc::default(),
            embedder: None,
            progress: Arc::new(Silent),
            indexes: Arc::default(),
        }
    }

    /// Where the corpus is stored, unless it is in memory.
    pub fn folder(&self) -> Option<&Path> {
        self.cache.corpus()
    }

    /// The same corpus with the same settings as it stands now, if it has changed since it was opened.
    pub fn refreshed(&self) -> Result<Option<Self>> {
        let Some(folder) = self.folder() else { return Ok(None) };
        if self.snapshot.is_current(folder)? {
            return Ok(None);
        }
        let snapshot = Snapshot::open(folder)?;
        let cache = Cache::new(Some(folder), &snapshot);
        Ok(Some(Self { snapshot, cache, indexes: Arc::default(), ..self.clone() }))
    }

    /// The corpus up to and including `year`. Later and undated papers affect nothing: every answer is
    /// that of a corpus that never held them.
    pub fn until(self, year: i32) -> Self {
        self.changed(|literature| literature.scope.until = Some(year))
    }

    /// Only the papers with `tag`, as strictly as with [`until`](Self::until).
    pub fn within(self, tag: impl Into<String>) -> Self {
        self.changed(|literature| literature.scope.within = Some(tag.into()))
    }

    /// The tag that it is [within](Self::within).
    pub fn tag(&self) -> Option<&str> {
        self.scope.within.as_deref()
    }

    /// Lets retracted papers count as evidence.
    pub fn including_retracted(self) -> Self {
        self.changed(|literature| literature.includes_retracted = true)
    }

    /// Uses `vocabulary` too, without storing it.
    pub fn with_vocabulary(self, vocabulary: Vocabulary) -> Self {
        self.changed(|literature| Arc::make_mut(&mut literature.vocabularies).push(vocabulary))
    }

    /// What gives papers and queries their vectors, for a [search by meaning](Self::search_by).
    pub fn with_embedder(self, embedder: Arc<dyn Embedder>) -> Self {
        self.changed(|literature| literature.embedder = Some(embedder))
    }

    /// The seed of every random step. The default is 0.
    pub fn with_seed(self, seed: u64) -> Self {
        self.changed(|literature| literature.seed = seed)
    }

    /// Trains the skip-gram vectors on full text too. Everything else still rests on abstracts.
    pub fn with_full_text_vectors(self) -> Self {
        self.changed(|literature| literature.has_full_text_vectors = true)
    }

    /// Reports the building of indexes to `progress`, which can also cancel it.
    pub fn with_progress(self, progress: Arc<dyn Progress>) -> Self {
        Self { progress, ..self }
    }

    fn changed(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        Self { indexes: Arc::default(), ..self }
    }

    /// The paper that has `id` as any of its ids.
    pub fn paper(&self, id: &str) -> Result<Paper> {
        self.paper_numbered(self.number_of(id)?)
    }

    /// The papers that `ids` name, each once and in their order.
    pub fn papers_named<'a>(&self, ids: impl IntoIterator<Item = &'a str>) -> Result<Vec<Paper>> {
        let (numbers, mut seen) = (ids.into_iter().map(|id| self.number_of(id)), PaperSet::new());
        let distinct = numbers.collect::<Result<Vec<_>>>()?.into_iter().filter(|&number| seen.insert(number));
        distinct.map(|number| self.paper_numbered(number)).collect()
    }

    /// The id of the paper that `record`, from some other list, stands for: by a public id, or else by its title. A record with
    /// no title is also found by its own id, which may be any of the paper's.
    pub fn identify(&self, record: &Paper) -> Result<Option<String>> {
        let public = record.public_ids().map(|(scheme, id)| format!("{}:{id}", scheme.name()));
        let mut names = public.chain(record.title.is_empty().then(|| record.id.clone()));
        if let Some(number) = names.find_map(|name| self.number_of(&name).ok()) {
            return Ok(Some(self.paper_numbered(number)?.id));
        }
        let title = fold(&record.title);
        let holders = (!title.is_empty())
            .then(|| Ok::<_, Error>(self.keywords()?.papers_with(&record.title)?))
            .transpose()?;
        for number in holders.into_iter().flatten() {
            let paper = self.paper_numbered(number)?;
            let agrees = |(scheme, id): (Scheme, &str)| {
                ["", id].iter().any(|id| paper.id_in(scheme).eq_ignore_ascii_case(id))
            };
            if fold(&paper.title) == title && record.public_ids().all(agrees) {
                return Ok(Some(paper.id));
            }
        }
        Ok(None)
    }

    pub(crate) fn number_of(&self, id: &str) -> Result<u32> {
        let places = &self.selection()?.places;
        // Its own id is the usual name, and is found without a look into every batch.
        if let Ok(number) = places.binary_search_by_key(&id, |&place| self.snapshot.id(place)) {
            return Ok(number as u32);
        }
        let number = |place| self.number_in(places, place);
        Ok(number(self.snapshot.find_one(id, |place| number(place).is_some())?).unwrap_or(0) as u32)
    }

    /// The vocabularies that are stored with the corpus, and then those that it was [given](Self::with_vocabulary).
    pub fn vocabularies(&self) -> Result<Vec<Vocabulary>> {
        let stored = self.snapshot.attachments().iter().map(|file| Ok(file.decode(Vocabulary::FORMAT)?));
        stored.chain(self.vocabularies.iter().cloned().map(Ok)).collect()
    }

    /// Every paper, in the order of their ids.
    pub fn papers(&self) -> Result<impl ExactSizeIterator<Item = Result<Paper>>> {
        Ok((0..self.selection()?.places.len() as u32).map(|number| self.paper_in_turn(number)))
    }

    /// Indexes number papers in the order of their ids, so ties that break by number break by id.
    pub(crate) fn paper_numbered(&self, number: u32) -> Result<Paper> {
        Ok(self.snapshot.paper(self.selection()?.places[number as usize])?)
    }

    /// For a pass over many papers, which would otherwise leave the whole corpus resident.
    pub(crate) fn paper_in_turn(&self, number: u32) -> Result<Paper> {
        if (number + 1).is_multiple_of(RESIDENT_PAPERS) {
            self.snapshot.batches().iter().for_each(Batch::release);
        }
        self.paper_numbered(number)
    }

    /// The year of each paper, by number.
    pub(crate) fn years(&self) -> Result<Vec<Option<i32>>> {
        Ok(self.selection()?.places.iter().map(|&place| self.snapshot.year(place)).collect())
    }

    pub(crate) fn per_year(&self, papers: &PaperSet) -> Result<Vec<YearCount>> {
        let places = &self.selection()?.places;
        Ok(YearCount::of(papers.iter().map(|paper| self.snapshot.year(places[paper as usize]))))
    }

    pub(crate) fn number_in(&self, places: &[Place], place: Place) -> Option<usize> {
        places.binary_search_by_key(&self.snapshot.id(place), |&other| self.snapshot.id(other)).ok()
    }
}
