//! Completing the papers that a corpus already has, and bringing in those that they cite or are cited by.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use lbd_core::Stage;
use lbd_corpus::online::{OpenAlex, PubMed};
use lbd_corpus::{Paper, Record, Scheme, Scope, Snapshot};

use super::{Event, FetchParams, Fetcher};
use crate::Result;

/// What [`Fetcher::fill`] does beyond abstracts and references.
#[derive(Clone, Debug, Default)]
pub struct FillParams {
    /// Only papers with this tag are filled, and only their citations are followed.
    pub within: Option<String>,
    /// Whether to bring in the papers that they cite most.
    pub cited: bool,
    /// Whether to bring in papers that cite them.
    pub citing: bool,
}

/// What a paper is known by, and what it lacks.
struct Outline {
    pmid: String,
    doi: String,
    openalex: String,
    lacks_abstract: bool,
    lacks_references: bool,
    lacks_annotations: bool,
    is_only_pubmed: bool,
}

impl Outline {
    fn has_id(&self) -> bool {
        !(self.pmid.is_empty() && self.doi.is_empty())
    }

    fn is_lacking(&self) -> bool {
        self.lacks_abstract || self.lacks_references
    }
}

impl Fetcher<'_> {
    /// Adds missing abstracts and references: from PubMed by PMID, and then from OpenAlex by DOI or PMID.
    /// No title or other field that a paper has is replaced. `params.limit` bounds the cited papers, and
    /// again the citing ones.
    pub fn fill(&mut self, params: &FetchParams, fill: &FillParams) -> Result<()> {
        let (pubmed, openalex) = (PubMed::new(&self.services, None), OpenAlex::new(&self.services, None));
        let papers = self.outlines(fill)?;
        let (with_id, without_id): (Vec<_>, Vec<_>) =
            papers.iter().filter(|paper| paper.is_lacking()).partition(|paper| paper.has_id());
        (self.listener)(Event::Lacking { with_id: with_id.len(), without_id: without_id.len() });

        let is_wanted = |paper: &&Outline| {
            (paper.is_lacking() && !paper.is_only_pubmed) || (params.annotations && paper.lacks_annotations)
        };
        let annotator = self.annotator(params);
        self.in_batches(papers.iter().filter(is_wanted).map(|paper| &paper.pmid), PubMed::BATCH, |pmids| {
            let mut records = pubmed.records(pmids)?;
            annotator.annotate(&mut records)?;
            Ok(supplements(records))
        })?;

        // OpenAlex names references by its own ids, so for them to resolve every paper needs one.
        let papers = self.outlines(fill)?;
        let needs_ids = fill.citing || papers.iter().any(|paper| paper.lacks_references && paper.has_id());
        let wanted =
            papers.iter().filter(|paper| paper.openalex.is_empty() && (needs_ids || paper.is_lacking()));
        let (by_doi, by_pmid): (Vec<_>, Vec<_>) = wanted.partition(|paper| !paper.doi.is_empty());
        self.in_batches(by_doi.iter().map(|paper| &paper.doi), OpenAlex::BATCH, |ids| {
            Ok(supplements(openalex.look_up(Scheme::Doi, ids)?))
        })?;
        self.in_batches(by_pmid.iter().map(|paper| &paper.pmid), OpenAlex::BATCH, |ids| {
            Ok(supplements(openalex.look_up(Scheme::Pmid, ids)?))
        })?;

        // Noted before any cited paper comes in, so that those are not followed too.
        let works: Vec<String> = self
            .outlines(fill)?
            .into_iter()
            .map(|paper| paper.openalex)
            .filter(|id| !id.is_empty())
            .collect();
        if fill.cited {
            self.bring_cited(&pubmed, params, fill)?;
        }
        if fill.citing {
            self.bring_citing(&works, params)?;
        }
        Ok(())
    }

    fn for_each_paper(&self, fill: &FillParams, mut visit: impl FnMut(Paper, bool)) -> Result<Snapshot> {
        let snapshot = Snapshot::open(&self.corpus)?;
        for &place in snapshot.select(&Scope { until: None, within: fill.within.clone() }).places.iter() {
            visit(snapshot.paper(place)?, snapshot.is_only_pubmed(place));
        }
        Ok(snapshot)
    }

    fn outlines(&self, fill: &FillParams) -> Result<Vec<Outline>> {
        let mut outlines = Vec::new();
        self.for_each_paper(
            fill,
            |Paper { pmid, doi, openalex, abstract_text, references, annotations, .. }, is_only_pubmed| {
                let [lacks_abstract, lacks_references, lacks_annotations] =
                    [abstract_text.is_empty(), references.is_empty(), annotations.is_empty()];
                outlines.push(Outline {
                    pmid,
                    doi,
                    openalex,
                    lacks_abstract,
                    lacks_references,
                    lacks_annotations,
                    is_only_pubmed,
                });
            },
        )?;
        Ok(outlines)
    }

    fn in_batches<'i>(
        &mut self,
        ids: impl Iterator<Item = &'i String>,
        size: usize,
        fetch: impl Fn(&[String]) -> Result<Vec<Record>>,
    ) -> Result<()> {
        let (ids, progress) =
            (Vec::from_iter(ids.filter(|id| !id.is_empty()).cloned()), Arc::clone(&self.progress));
        let stage = Stage::begin(&*progress, "Looking up", ids.len());
        for batch in ids.chunks(size) {
            self.commit(fetch(batch)?)?;
            stage.advance(batch.len())?;
        }
        Ok(())
    }

    fn bring_cited(&mut self, pubmed: &PubMed, params: &FetchParams, fill: &FillParams) -> Result<()> {
        let mut counts = BTreeMap::<String, u32>::new();
        let snapshot = self.for_each_paper(fill, |paper, _| {
            let public = |name: &str| {
                Scheme::recognize(name).or_else(|| {
                    Some((Scheme::Pmid, Scheme::Pmid.parse(name).filter(|_| !paper.pmid.is_empty())?))
                })
            };
            let is_fetchable = |(scheme, _): &(Scheme, String)| {
                matches!(scheme, Scheme::Pmid | Scheme::Doi | Scheme::OpenAlex)
            };
            let cited = paper.references.iter().filter_map(|reference| {
                paper.reference_names(reference).filter_map(public).find(is_fetchable)
            });
            cited.for_each(|(scheme, id)| *counts.entry(format!("{}:{id}", scheme.name())).or_default() += 1);
        })?;
        let mut missing: Vec<(String, u32)> =
            counts.into_iter().filter(|(name, _)| snapshot.find(name).is_empty()).collect();
        if missing.is_empty() {
            return Ok(());
        }
        missing.sort_by_key(|(_, count)| Reverse(*count));
        (self.listener)(Event::Counted {
            service: "The list of cited works",
            total: missing.len(),
            taking: missing.len().min(params.limit),
        });
        let chosen: Vec<(Scheme, String)> =
            missing.iter().take(params.limit).filter_map(|(name, _)| Scheme::recognize(name)).collect();
        let ids_in =
            |wanted: Scheme| chosen.iter().filter(move |(scheme, _)| *scheme == wanted).map(|(_, id)| id);
        self.take_pmids(pubmed, &Vec::from_iter(ids_in(Scheme::Pmid).cloned()), params)?;
        let openalex = OpenAlex::new(&self.services, params.until);
        [Scheme::Doi, Scheme::OpenAlex].into_iter().try_for_each(|scheme| {
            self.in_batches(ids_in(scheme), OpenAlex::BATCH, |ids| Ok(openalex.look_up(scheme, ids)?))
        })
    }

    /// The limit is shared evenly, so that the last papers of the corpus get their turn.
    fn bring_citing(&mut self, works: &[String], params: &FetchParams) -> Result<()> {
        let (openalex, batches) =
            (OpenAlex::new(&self.services, params.until), works.chunks(OpenAlex::BATCH));
        let (mut batches_left, before) = (batches.len(), self.report.read);
        for batch in batches {
            let limit = params.limit.saturating_sub(self.report.read - before).div_ceil(batches_left);
            batches_left -= 1;
            if limit > 0 {
                let search = |cursor: &str, size| openalex.citing(batch, cursor, size);
                self.page_through(
                    "OpenAlex",
                    &batch.join("|"),
                    &FetchParams { limit, ..params.clone() },
                    search,
                    |_| Ok(Vec::new()),
                )?;
            }
        }
        Ok(())
    }
}

/// Records that can only add to papers that are already there.
fn supplements(records: Vec<Record>) -> Vec<Record> {
    records.iter().filter_map(Record::paper).cloned().map(Record::Supplement).collect()
}
