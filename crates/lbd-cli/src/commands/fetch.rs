//! Fetching from online services.

use std::sync::Arc;

use anyhow::{Context as _, Result};
use lbd::{AroundParams, Event, FetchParams, Fetcher, FillParams};

use super::papers::warn_of;
use super::{Context, tell, warn};
use crate::args::{Common, Fetch, Online};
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
        let hint = match event {
            Event::Shortfall { .. } | Event::Ignored { .. } | Event::Incomplete { .. } | Event::NoBridges => {
                return warn(event);
            }
            Event::Counted { total, taking, .. } if taking < total => " See --limit.",
            Event::Resumed { .. } => " See --refresh.",
            _ => "",
        };
        if !self.global.quiet {
            tell(&format!("{event}{hint}"));
        }
    }
}
