//! Fetching from PubMed. It resumes by leaving out the PMIDs that the corpus already has.

use std::sync::Arc;

use lbd_core::Stage;
use lbd_corpus::online::PubMed;
use lbd_corpus::{Paper, Record, Snapshot};

use super::{Event, FetchParams, Fetcher};
use crate::Result;

impl Fetcher<'_> {
    /// Fetches the papers that match `query`, in PubMed's own syntax: the best matches, or the newest if
    /// more than 9,999 are wanted.
    pub fn pubmed(&mut self, query: &str, params: &FetchParams) -> Result<()> {
        self.check_corpus()?;
        self.search_pubmed(&PubMed::new(&self.services, params.until), query, params).map(drop)
    }

    /// Returns how many papers match, and the PMIDs that were taken.
    pub(super) fn search_pubmed(
        &mut self,
        pubmed: &PubMed,
        query: &str,
        params: &FetchParams,
    ) -> Result<(usize, Vec<String>)> {
        let best = pubmed.best(query, params.limit)?;
        let (total, taking) = (best.total, best.total.min(params.limit));
        (self.listener)(Event::Counted { service: "PubMed", total, taking });
        best.ignored.into_iter().for_each(|term| (self.listener)(Event::Ignored { term }));
        let mut pmids = if best.pmids.len() < taking && taking > PubMed::CAP {
            pubmed.newest(query, taking)?
        } else {
            best.pmids
        };
        pmids.truncate(taking);
        let received = self.take_pmids(pubmed, &pmids, params)?;
        if received < taking {
            (self.listener)(Event::Shortfall { missing: taking - received });
        }
        Ok((total, pmids))
    }

    /// Returns how many of them the corpus now has.
    pub(super) fn take_pmids(
        &mut self,
        pubmed: &PubMed,
        pmids: &[String],
        params: &FetchParams,
    ) -> Result<usize> {
        let (snapshot, annotator) = (self.snapshot()?, self.annotator(params));
        let (mut held, mut wanted) = (Vec::new(), Vec::new());
        for pmid in pmids {
            match !params.refresh && has_record(&snapshot, pmid, params)? {
                // It is not fetched again, but it is counted and tagged.
                true => held.push(Record::Supplement(Paper { pmid: pmid.clone(), ..Paper::default() })),
                false => wanted.push(pmid.clone()),
            }
        }
        let mut received = held.len();
        self.commit(held)?;
        let progress = Arc::clone(&self.progress);
        let stage = Stage::begin(&*progress, "Fetching", wanted.len());
        for batch in wanted.chunks(PubMed::BATCH) {
            let mut records = pubmed.records(batch)?;
            received += records.len();
            annotator.annotate(&mut records)?;
            self.commit(records)?;
            stage.advance(batch.len())?;
        }
        Ok(received)
    }
}

/// Whether the corpus has PubMed's record of a paper, or as good as.
fn has_record(snapshot: &Snapshot, pmid: &str, params: &FetchParams) -> Result<bool> {
    let Some(&place) = snapshot.find(&format!("pmid:{pmid}")).first() else { return Ok(false) };
    let paper = snapshot.paper(place)?;
    let is_whole = snapshot.is_only_pubmed(place)
        || !(paper.abstract_text.is_empty() || paper.qualifiers.is_empty() || paper.references.is_empty());
    Ok(paper.pmid == pmid && is_whole && (!params.annotations || !paper.annotations.is_empty()))
}
