//! Putting papers and vocabularies in, and taking them out.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use lbd::corpus::formats::input::Encoding;
use lbd::corpus::formats::{ExportFormat, Files, write_papers};
use lbd::corpus::{Report, Skip};
use lbd::{Transaction, Vocabulary};

use super::{Context, export_papers, tell, to_stdout, warn};
use crate::args::{Add, Global};
use crate::page::count;
use crate::render::{Loaded, Removed, hidden_papers};

/// More problems than this are counted, and listed only in JSON.
const PROBLEMS_SHOWN: usize = 20;

pub(super) fn warn_of(problems: &[Skip], total: usize) {
    problems.iter().take(PROBLEMS_SHOWN).for_each(|problem| warn(format!("skipped {problem}")));
    if total > PROBLEMS_SHOWN {
        warn(format!("and {} more", total - PROBLEMS_SHOWN));
    }
}

impl Context {
    pub(super) fn add(&self, add: &Add) -> Result<()> {
        let mut transaction = Transaction::create(&self.global.corpus)?;
        transaction.tag_with(add.tag.clone());
        if add.replace {
            transaction.prefer_new_records();
        }
        let taken =
            lbd::import(&mut transaction, Files::new(&add.paths).with(add.read_options()), &*self.progress)?;
        let Report { problems, read, skipped, ignored_files, removed, .. } = transaction.report();
        warn_of(problems, skipped + ignored_files);
        if read == skipped && *removed == 0 && skipped + ignored_files > 0 {
            bail!("no paper could be read; the corpus is unchanged");
        }
        self.print(&transaction.commit()?)?;
        if taken.unreadable > 0 {
            warn(format!(
                "the computed field of {} cannot be read, so the models will do that work again",
                count(taken.unreadable, "paper")
            ));
        }
        if taken.extractions + taken.vectors > 0 && !self.global.quiet {
            tell(&format!(
                "Kept {} and {}.",
                count(taken.extractions, "extraction"),
                count(taken.vectors, "vector")
            ));
        }
        Ok(())
    }

    pub(super) fn remove(&self, ids: &[String]) -> Result<()> {
        let mut transaction = Transaction::open(&self.global.corpus)?;
        transaction.remove(ids)?;
        self.print(&Removed { removed: transaction.commit()?.removed, noun: "paper" })
    }

    pub(super) fn export(&self, ids: &[String], format: ExportFormat) -> Result<()> {
        let literature = self.literature()?;
        let format = match &self.global {
            Global { csv: true, .. } => ExportFormat::Csv,
            Global { parquet: true, .. } => ExportFormat::Parquet,
            _ => format,
        };
        if !ids.is_empty() {
            return export_papers(&literature, ids.iter().map(String::as_str), format);
        }
        hidden_papers(&literature.extent()?.hidden).into_iter().for_each(warn);
        to_stdout(|out| Ok(write_papers(format, literature.papers()?, out)?))
    }

    pub(super) fn add_vocabulary(
        &self,
        paths: &[PathBuf],
        name: Option<String>,
        encoding: Option<Encoding>,
    ) -> Result<()> {
        let (vocabulary, skipped) = Vocabulary::read(paths, encoding, &*self.progress)?;
        warn_of(&skipped, skipped.len());
        let name = name.unwrap_or_else(|| {
            paths[0].file_name().unwrap_or(paths[0].as_os_str()).to_string_lossy().into_owned()
        });
        let mut transaction = Transaction::create(&self.global.corpus)?;
        let replaced = transaction.detach(&name);
        transaction.attach(&name, Vocabulary::FORMAT, &vocabulary)?;
        transaction.commit()?;
        self.print(&Loaded { name, concepts: vocabulary.entries.len(), skipped: skipped.len(), replaced })
    }

    pub(super) fn remove_vocabulary(&self, name: &str) -> Result<()> {
        let mut transaction = Transaction::open(&self.global.corpus)?;
        ensure!(transaction.detach(name), "no vocabulary is called {name:?}; `lbd info` lists them");
        transaction.commit()?;
        self.print(&Removed { removed: 1, noun: "vocabulary" })
    }
}
