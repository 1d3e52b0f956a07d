//! Asking the corpus.

use anyhow::{Context as _, Result, ensure};
use lbd::corpus::formats::read_list;
use lbd::{ConnectParams, DiscoverParams, SearchMode};

use super::Context;
use crate::args::{Connect, Database, Discover, Mode, Search};

impl Context {
    pub(super) fn search(&self, Search { query, mode, model, top }: &Search) -> Result<()> {
        let mut literature = self.literature()?;
        let mode = match mode {
            Mode::Keyword => SearchMode::Keyword,
            Mode::Semantic => SearchMode::Semantic,
            Mode::Hybrid => SearchMode::Hybrid,
        };
        if mode != SearchMode::Keyword {
            literature = literature.with_embedder(self.embedder(Some(model))?);
        }
        let found = literature.search_by(mode, &query.join(" "), *top)?;
        self.answer_to(&query.join(" "), &literature, &found)
    }

    pub(super) fn discover(
        &self,
        Discover { a, kind, among, max_direct, top, check, online }: &Discover,
    ) -> Result<()> {
        let among = among.as_deref().map(read_list).transpose()?;
        ensure!(among.as_ref().is_none_or(|names| !names.is_empty()), "the list of candidates is empty");
        let params = DiscoverParams {
            top: *top,
            kind: *kind,
            among,
            max_direct: *max_direct,
            ..DiscoverParams::default()
        };
        let literature = self.literature()?;
        let mut found = literature.discover(a, &params)?;
        let checked =
            check.map(|Database::Pubmed| literature.check_in_pubmed(&mut found, &online.services()));
        self.answer(&literature, &found)?;
        checked.unwrap_or(Ok(())).context("not every candidate was checked")
    }

    pub(super) fn connect(&self, Connect { a, c, top, sentences, topics }: &Connect) -> Result<()> {
        let literature = self.literature()?;
        let link =
            literature.connect(a, c, &ConnectParams { top: *top, sentences: *sentences, topics: *topics })?;
        self.answer(&literature, &link)
    }
}
