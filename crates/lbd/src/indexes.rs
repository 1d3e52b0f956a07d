//! The indexes of a [`Literature`], and how each is made from the papers.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bytemuck::Pod;
use lbd_core::{Array, Format, Ragged, Stage, Stored, fingerprint};
use lbd_corpus::{Batch, Paper, Place, Selection};
use lbd_ie::{Concepts, Tokens, Vocabulary};
use lbd_kg::{Bibliography, Cooccurrence};
use lbd_retrieve::{KeywordIndex, Shard};
use lbd_story::{Clusters, Lattice, LatticeParams};
use lbd_topic::PolyMulti;
use rayon::prelude::*;

use crate::cache::Entry;
use crate::citations::Marker;
use crate::evidence::Mentions;
use crate::extract::Digest;
use crate::extract::findings::Findings;
use crate::extract::source::Source;
use crate::hypothesis::{Atlas, Polynomial};
use crate::meaning::Meanings;
use crate::score::forecast::Forecast;
use crate::story::Shelf;
use crate::{Error, Literature, Result};

const SELECTION: Format = Format::new(b"selected", 1);
const LINKS: Format = Format::new(b"links   ", 1);
const FORECAST: Format = Format::new(b"forecast", 1);
const ATLAS: Format = Format::new(b"atlas   ", 1);
const POLYNOMIAL: Format = Format::new(b"polynom ", 1);
const SHELF: Format = Format::new(b"shelf   ", 1);
const LATTICE: Format = Format::new(b"lattice ", 1);
const CLUSTERS: Format = Format::new(b"clusters", 1);
const DIGESTS: Format = Format::new(b"digests ", 2);
const MARKERS: Format = Format::new(b"markers ", 1);
const BIBLIOGRAPHY: Format = Format::new(b"bibliogr", 1);
const FINDINGS: Format = Format::new(b"findings", 1);

#[derive(Default)]
pub(crate) struct Indexes {
    pub mentions: Mentions,
    digests: OnceLock<Vec<Digest>>,
    markers: OnceLock<Option<Ragged<Marker>>>,
    /// With the kept extractions that it was made from, since `extract` adds to those.
    findings: Mutex<Option<(Option<Source>, Arc<Findings>)>>,
    bibliography: OnceLock<Bibliography>,
    selection: OnceLock<Selection>,
    links: OnceLock<Links>,
    keywords: OnceLock<KeywordIndex>,
    forecast: OnceLock<Forecast>,
    atlas: OnceLock<Atlas>,
    polynomial: OnceLock<Polynomial>,
    shelf: OnceLock<Shelf>,
    meanings: OnceLock<Meanings>,
    lattice: OnceLock<Lattice>,
    clusters: OnceLock<Clusters>,
}

/// The concepts, and which papers hold them.
pub(crate) struct Links {
    pub concepts: Concepts,
    pub graph: Cooccurrence,
}
lbd_core::stored!(Links { concepts, graph });

/// No lock is held while building: a rayon worker that waits may pick up another question to this same
/// literature. If two callers race, both build and one result is kept.
pub(crate) fn get_or_build<T>(cell: &OnceLock<T>, build: impl FnOnce() -> Result<T>) -> Result<&T> {
    cell.get().map_or_else(|| build().map(|built| cell.get_or_init(|| built)), Ok)
}

fn papers_of(batch: &Batch, rows: &[u32]) -> Result<Vec<Paper>> {
    let papers = rows.iter().map(|&row| batch.paper(row)).collect::<Result<_, _>>()?;
    batch.release();
    Ok(papers)
}

impl Literature {
    /// The derived file for something that depends on all the papers in scope, and on `more`.
    pub(crate) fn cached(&self, format: Format, more: impl std::fmt::Debug) -> Entry<'_> {
        self.cache.of_corpus(format, format!("{:?} {more:?}", self.scope).as_bytes())
    }

    pub(crate) fn selection(&self) -> Result<&Selection> {
        get_or_build(&self.indexes.selection, || {
            if let Some(tag) =
                self.scope.within.as_ref().filter(|tag| !self.snapshot.tags().contains(tag.as_str()))
            {
                return Err(Error::UnknownTag {
                    tag: tag.clone(),
                    known: self.snapshot.tags().into_iter().map(str::to_owned).collect(),
                });
            }
            self.cached(SELECTION, ()).load_or_build(|| Ok(self.snapshot.select(&self.scope)))
        })
    }

    /// Whether a paper may serve as evidence.
    pub(crate) fn is_trusted(&self, place: Place) -> bool {
        self.includes_retracted || !self.snapshot.is_retracted(place)
    }

    /// The numbers of the papers that may.
    pub(crate) fn trusted_numbers(&self) -> Result<Vec<u32>> {
        let places = self.places_to_index()?;
        Ok((0..places.len() as u32).filter(|&number| self.is_trusted(places[number as usize])).collect())
    }

    /// The derived file for something that depends on the concepts, and on `more`.
    fn of_concepts(&self, format: Format, more: impl std::fmt::Debug) -> Entry<'_> {
        let vocabularies: Vec<u128> = self
            .vocabularies
            .iter()
            .map(|vocabulary| fingerprint(&Vocabulary::FORMAT.encode(vocabulary)))
            .collect();
        self.cached(format, (self.includes_retracted, vocabularies, more))
    }

    pub(crate) fn links(&self) -> Result<&Links> {
        get_or_build(&self.indexes.links, || self.of_concepts(LINKS, ()).load_or_build(|| self.build_links()))
    }

    pub(crate) fn forecast(&self) -> Result<&Forecast> {
        let fit = || {
            let (graph, stage) =
                (&self.links()?.graph, Stage::begin(&*self.progress, "Fitting the scorer", 1));
            let forecast = Forecast::fit(graph, &self.years()?, self.seed);
            Ok(stage.advance(1).map(|()| forecast)?)
        };
        get_or_build(&self.indexes.forecast, || self.of_concepts(FORECAST, self.seed).load_or_build(fit))
    }

    pub(crate) fn atlas(&self) -> Result<&Atlas> {
        get_or_build(&self.indexes.atlas, || {
            self.of_concepts(ATLAS, (self.seed, self.has_full_text_vectors))
                .load_or_build(|| Atlas::build(self))
        })
    }

    /// `None` where the corpus has no links to fit it on.
    pub(crate) fn polynomial(&self) -> Result<Option<&PolyMulti>> {
        let load = || {
            self.of_concepts(POLYNOMIAL, (self.seed, self.has_full_text_vectors))
                .load_or_build(|| self.fit_polynomial())
        };
        Ok(get_or_build(&self.indexes.polynomial, load)?.fitted.as_ref())
    }

    pub(crate) fn shelf(&self) -> Result<&Shelf> {
        get_or_build(&self.indexes.shelf, || {
            self.cached(SHELF, self.includes_retracted).load_or_build(|| Shelf::build(self))
        })
    }

    pub(crate) fn meanings(&self, dimensions: usize) -> Result<&Meanings> {
        get_or_build(&self.indexes.meanings, || Meanings::gather(self, dimensions))
    }

    pub(crate) fn lattice(&self) -> Result<&Lattice> {
        let mine = || {
            let (documents, _stage) =
                (self.shelf()?.index.documents(), Stage::begin(&*self.progress, "Mining the lattice", 1));
            Ok(LatticeParams::default().mine(documents.clone()))
        };
        get_or_build(&self.indexes.lattice, || {
            self.cached(LATTICE, self.includes_retracted).load_or_build(mine)
        })
    }

    pub(crate) fn clusters(&self) -> Result<&Clusters> {
        let fit = || Ok(Clusters::of(self.shelf()?.index.documents(), self.seed));
        get_or_build(&self.indexes.clusters, || {
            self.cached(CLUSTERS, (self.includes_retracted, self.seed)).load_or_build(fit)
        })
    }

    pub(crate) fn digests(&self) -> Result<&[Digest]> {
        Ok(get_or_build(&self.indexes.digests, || {
            self.for_each_paper("Reading papers", DIGESTS, Digest::of)
        })?)
    }

    /// `None` where no full text marks its citations.
    pub(crate) fn markers(&self) -> Result<Option<&Ragged<Marker>>> {
        let load = || self.cached(MARKERS, self.includes_retracted).load_or_build(|| self.find_markers());
        let find = || self.digests()?.iter().any(|digest| digest.has_markers > 0).then(load).transpose();
        Ok(get_or_build(&self.indexes.markers, find)?.as_ref())
    }

    pub(crate) fn bibliography(&self) -> Result<&Bibliography> {
        let load =
            || self.cached(BIBLIOGRAPHY, self.includes_retracted).load_or_build(|| self.build_bibliography());
        get_or_build(&self.indexes.bibliography, load)
    }

    pub(crate) fn findings(&self) -> Result<Arc<Findings>> {
        let (source, last) =
            (Source::find(self), || self.indexes.findings.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some((_, findings)) = last().as_ref().filter(|(known, _)| *known == source) {
            return Ok(Arc::clone(findings));
        }
        let entry = self.of_concepts(FINDINGS, source.as_ref().map(|source| source.hash));
        let findings = Arc::new(entry.load_or_build(|| Findings::build(self, source.as_ref()))?);
        *last() = Some((source, Arc::clone(&findings)));
        Ok(findings)
    }

    fn build_links(&self) -> Result<Links> {
        let places = self.places_to_index()?;
        let parts = self.for_whole_batches("Splitting text", Tokens::FORMAT, |papers| Tokens::of(papers))?;
        let papers: Vec<Option<Place>> =
            places.iter().map(|&place| self.is_trusted(place).then_some(place)).collect();
        let (concepts, occurrences) =
            Concepts::build(&parts, &papers, &self.vocabularies()?, &*self.progress)?;
        drop(parts);
        let graph =
            Cooccurrence::new(occurrences, concepts.ids().map(|concept| concepts.quality(concept)).collect());
        Ok(Links { concepts, graph })
    }

    pub(crate) fn keywords(&self) -> Result<&KeywordIndex> {
        get_or_build(&self.indexes.keywords, || {
            let mut numbered = vec![Vec::new(); self.snapshot.batches().len()];
            self.places_to_index()?
                .iter()
                .zip(0u32..)
                .for_each(|(place, number)| numbered[place.batch as usize].push((place.row, number)));
            numbered.iter_mut().for_each(|papers| papers.sort_unstable());
            let (rows, numbers): (Vec<Vec<u32>>, Vec<Vec<u32>>) =
                numbered.into_iter().map(|papers| papers.into_iter().unzip()).unzip();
            let shards = self.for_each_batch("Indexing for search", Shard::FORMAT, &rows, |papers| {
                Ok(Shard::of(papers)?)
            })?;
            Ok(KeywordIndex::new(shards.into_iter().zip(numbers).collect()))
        })
    }

    pub(crate) fn places_to_index(&self) -> Result<&[Place]> {
        let Selection { places, hidden } = self.selection()?;
        if places.is_empty() {
            Err(Error::NoPapers { hidden: hidden.later + hidden.undated + hidden.untagged })
        } else {
            Ok(places)
        }
    }

    /// Derives something small from each paper in scope.
    pub(crate) fn for_each_paper<T: Pod + Send + Sync>(
        &self,
        stage: &str,
        format: Format,
        derive: impl Fn(&Paper) -> T + Sync,
    ) -> Result<Vec<T>> {
        let batches =
            self.for_whole_batches(stage, format, |papers| Array::from_iter(papers.iter().map(&derive)))?;
        Ok(self
            .selection()?
            .places
            .iter()
            .map(|place| batches[place.batch as usize][place.row as usize])
            .collect())
    }

    /// Derives something from the whole of each batch that has a paper in scope, so that one file serves every scope.
    pub(crate) fn for_whole_batches<T: Stored + Send>(
        &self,
        stage: &str,
        format: Format,
        derive: impl Fn(&[Paper]) -> T + Sync,
    ) -> Result<Vec<T>> {
        let mut rows: Vec<Vec<u32>> = vec![Vec::new(); self.snapshot.batches().len()];
        for place in self.places_to_index()? {
            let rows = &mut rows[place.batch as usize];
            rows.extend(rows.len() as u32..self.snapshot.batches()[place.batch as usize].rows());
        }
        self.for_each_batch(stage, format, &rows, |papers| Ok(derive(papers)))
    }

    /// Derives something from some `rows` of each batch. Each result is kept as soon as it is made, so an
    /// interrupted run resumes, and a later commit redoes only its own batches.
    fn for_each_batch<T: Stored + Send>(
        &self,
        stage: &str,
        format: Format,
        rows: &[Vec<u32>],
        derive: impl Fn(&[Paper]) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let batches = self.snapshot.batches();
        let entry = |index: usize| {
            self.cache.of_batch(
                &batches[index],
                format,
                &rows[index].iter().flat_map(|row| row.to_le_bytes()).collect::<Vec<_>>(),
            )
        };
        let kept: Vec<Option<T>> =
            (0..batches.len()).into_par_iter().map(|index| entry(index).load()).collect();
        let missing: usize =
            kept.iter().zip(rows).filter(|(kept, _)| kept.is_none()).map(|(_, rows)| rows.len()).sum();
        let stage = (missing > 0).then(|| Stage::begin(&*self.progress, stage, missing));
        let build = |index: usize| {
            let built = entry(index).keep(derive(&papers_of(&batches[index], &rows[index])?)?);
            stage.iter().try_for_each(|stage| stage.advance(rows[index].len()))?;
            Ok(built)
        };
        kept.into_par_iter()
            .with_max_len(1)
            .enumerate()
            .map(|(index, kept)| kept.map_or_else(|| build(index), Ok))
            .collect()
    }
}
