//! Serving the page, and writing reports.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use lbd::core::write_atomically;
use lbd::generation::ideas::ChatParams;
use lbd::{IdeasParams, Literature, Transaction};
use lbd_web::{Report, Server};

use super::{Context, tell, to_stdout};
use crate::args::Serve;

/// Before any work. In `--html data.csv`, the user may well have meant the file as an input.
pub(super) fn check_report(file: &Path) -> Result<()> {
    let is_page =
        file.extension().is_some_and(|end| ["html", "htm"].iter().any(|own| end.eq_ignore_ascii_case(own)));
    ensure!(is_page || !file.exists(), "{} exists and is no .html file; name another", file.display());
    let folder = file.parent().filter(|folder| !folder.is_empty());
    ensure!(folder.is_none_or(Path::is_dir), "cannot write {}: there is no such folder", file.display());
    Ok(())
}

impl Context {
    pub(super) fn serve(&self, Serve { port, online, chat }: &Serve) -> Result<()> {
        let folder = &self.global.corpus;
        if let Err(lbd::Error::Corpus(lbd::corpus::Error::NoCorpus { .. })) = Literature::open(folder) {
            Transaction::create(folder)?.commit()?;
            tell(&format!("Made an empty corpus in {}.", folder.display()));
        }
        let mut server = Server::new(self.literature()?).with_services(online.services());
        if let Some(chat) = chat.params(true, IdeasParams::TOP, self.global.seed).map(ChatParams::connect) {
            server = server.with_generator(Arc::new(chat?));
        }
        let server = server.bind(*port)?;
        let url = format!("http://{}/", server.address());
        to_stdout(|out| match self.global.json {
            true => Ok(writeln!(out, "{}", serde_json::json!({ "url": url }))?),
            false => Ok(writeln!(out, "Open {url} in your browser. Ctrl-C stops the server.")?),
        })?;
        Ok(server.run()?)
    }

    pub(super) fn write_report(&self, file: &Path, report: &Report) -> Result<()> {
        let html = report.html();
        write_atomically(file, |out| out.write_all(html.as_bytes()))?;
        if !self.global.quiet {
            tell(&format!("Wrote {}.", file.display()));
        }
        Ok(())
    }
}
