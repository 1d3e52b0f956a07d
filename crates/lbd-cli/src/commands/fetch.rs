//! Fetching from online services.

use std::sync::Arc;

use anyhow::{Context as _, Result};
use lbd::{AroundParams, Event, FetchParams, Fetcher, FillParams};

use super::papers::warn_of;
use super::{Context, tell, warn};
use crate::args::{Common, Fetch, Online};
use crate::page::{count, number};
use crate::render::Loaded;

impl Context {
    pub(super) fn fetch(&self, fetch: Fetch) -> Result<()> {
        match fetch {
            Fetch::Pubmed { query, around: false, common, .. } => {
                self.fetch_papers(common, |fetcher, params| fetcher.pubmed(&query, &params))
            }
            Fetch::Pubmed { query, bridges, per_bridge, common, .. } => self
                .fetch_papers(common, |fetcher, params| {
                    fetcher.around(&query, &params, &AroundParams { bridges, per_bridge })
                }),
            Fetch::Europepmc { query, references, full_text, common } => self
                .fetch_papers(common, |fetcher, params| {
                    fetcher.europepmc(&query, &FetchParams { references, full_text, ..params })
                }),
            Fetch::Openalex { query, common } => {
                self.fetch_papers(common, |fetcher, params| fetcher.openalex(&query, &params))
            }
            Fetch::Fill { cited, citing, common } => {
                // Opening it checks the corpus and the tag.
                self.literature()?.extent()?;
                self.fetch_papers(common, |fetcher, params| {
                    fetcher.fill(&params, &FillParams { within: self.global.within.clone(), cited, citing })
                })
            }
            Fetch::Mesh { online } => {
                let mut fetcher = self.fetcher(&online);
                let concepts = fetcher.mesh()?;
                let skipped = &fetcher.report().problems;
                warn_of(skipped, skipped.len());
                self.print(&Loaded { name: "mesh".into(), concepts, skipped: skipped.len(), replaced: false })
            }
        }
    }

    fn fetcher(&self, online: &Online) -> Fetcher<'_> {
        Fetcher::new(&self.global.corpus, online.services())
            .with_progress(Arc::clone(&self.progress))
            .with_listener(|event| self.announce(event))
    }

    fn fetch_papers(
        &self,
        common: Common,
        fetch: impl FnOnce(&mut Fetcher<'_>, FetchParams) -> lbd::Result<()>,
    ) -> Result<()> {
        let Common { limit, pubtator, refresh, tag, online } = common;
        let mut fetcher = self.fetcher(&online).with_tags(tag);
        let fetched = fetch(
            &mut fetcher,
            FetchParams {
                limit,
                until: self.global.until,
                annotations: pubtator,
                refresh,
                ..FetchParams::default()
            },
        );
        let report = fetcher.report();
        warn_of(&report.problems, report.skipped);
        if fetched.is_err() && report.read > 0 {
            self.print(report)?;
            return fetched.context("what was fetched is kept, and the same command goes on from there");
        }
        fetched?;
        self.print(report)
    }

    fn announce(&self, event: Event) {
        let news = match event {
            Event::Shortfall { missing } => {
                return warn(format!(
                    "the service counted {} that it did not deliver",
                    count(missing, "paper")
                ));
            }
            Event::Ignored { term } => {
                return warn(format!("PubMed does not know {term:?}, and searched without it"));
            }
            Event::Incomplete { paper, reason } => {
                return warn(format!("kept only the record of {paper:?}: {reason}"));
            }
            Event::NoBridges => {
                return warn("found no concepts to follow; raise --limit, or widen the query");
            }
            Event::Counted { service, total: 0, .. } => {
                format!("{service} has no papers that match. Check the spelling, or widen the query.")
            }
            Event::Counted { service, total, taking } if taking == total => {
                format!("{service} has {}; taking all.", count(total, "paper"))
            }
            Event::Counted { service, total, taking } => {
                format!("{service} has {}; taking {} (see --limit).", count(total, "paper"), number(taking))
            }
            Event::Resumed { done } => {
                format!("Going on after the {} of an earlier fetch (see --refresh).", count(done, "paper"))
            }
            Event::Bridge { concept, total, taking } => {
                format!("  around it: {concept}, {} of {}", number(taking), count(total, "other paper"))
            }
            Event::Lacking { with_id, without_id } => {
                format!(
                    "Looking up {} that lack an abstract or references; {} more have no DOI or PMID.",
                    count(with_id, "paper"),
                    number(without_id)
                )
            }
            _ => return,
        };
        if !self.global.quiet {
            tell(&news);
        }
    }
}
