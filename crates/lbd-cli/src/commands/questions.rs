//! Asking the corpus.

use anyhow::{Result, ensure};
use lbd::corpus::formats::read_list;
use lbd::{ConnectParams, DiscoverParams};

use super::Context;
use crate::args::{Connect, Discover, Mode, Search};

impl Context {
    pub(super) fn search(&self, Search { query, mode: Mode::Keyword, top }: &Search) -> Result<()> {
        self.print_list(&self.literature()?.search(&query.join(" "), *top)?)
    }

    pub(super) fn discover(&self, Discover { a, kind, among, max_direct, top }: &Discover) -> Result<()> {
        let among = among.as_deref().map(read_list).transpose()?;
        ensure!(among.as_ref().is_none_or(|names| !names.is_empty()), "the list of candidates is empty");
        let params = DiscoverParams {
            top: *top,
            kind: *kind,
            among,
            max_direct: *max_direct,
            ..DiscoverParams::default()
        };
        self.print_list(&self.literature()?.discover(a, &params)?)
    }

    pub(super) fn connect(&self, Connect { a, c, top, sentences }: &Connect) -> Result<()> {
        self.print_list(&self.literature()?.connect(
            a,
            c,
            &ConnectParams { top: *top, sentences: *sentences },
        )?)
    }
}
