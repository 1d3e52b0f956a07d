//! PubTator 3, NCBI's entities and relations for PubMed's abstracts.

use lbd_core::http::{self, Client, Method};

use super::{Services, json, records, unexpected};
use crate::{Paper, Result};

const NAME: &str = "PubTator 3";
const BATCH: usize = 100;

/// The client of PubTator 3.
pub struct PubTator(Client);

impl PubTator {
    /// Makes no request yet.
    pub fn new(services: &Services) -> Self {
        Self(services.client(NAME, &services.pubtator, 3))
    }

    /// Gives each of `papers` that has a PMID its annotations and relations. New papers may have none.
    pub fn annotate(&self, papers: &mut [&mut Paper]) -> Result<()> {
        let mut papers: Vec<_> = papers.iter_mut().filter(|paper| !paper.pmid.is_empty()).collect();
        for batch in papers.chunks_mut(BATCH) {
            let pmids = batch.iter().map(|paper| paper.pmid.as_str()).collect::<Vec<_>>().join(",");
            let parse = |body: &[u8]| {
                let list =
                    json(body)?.get("PubTator3").filter(|list| list.is_array()).map(ToString::to_string);
                records(NAME, list.ok_or_else(|| unexpected(body))?.as_bytes())
            };
            let found = match self.0.request(
                Method::Get,
                "publications/export/biocjson",
                &[("pmids", &pmids)],
                parse,
            ) {
                // Its answer when it knows none of them.
                Err(http::Error::Refused { status: 400 | 404, .. }) => continue,
                other => other?,
            };
            for annotated in found.iter().filter_map(|record| record.paper()) {
                for paper in batch.iter_mut().filter(|paper| paper.pmid == annotated.pmid) {
                    (paper.annotations, paper.relations) =
                        (annotated.annotations.clone(), annotated.relations.clone());
                }
            }
        }
        Ok(())
    }
}
