//! Reviewing an area, and exporting its map.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use lbd::core::write_atomically;
use lbd::corpus::formats::input::Encoding;
use lbd::corpus::formats::{ExportFormat, read_listed, read_text, write_papers};
use lbd::generation::review::SentenceScorer;
use lbd::{Area, Literature, Map, MapParams, Note, ReviewParams};

use super::papers::warn_of;
use super::{Context, models, tell, to_stdout, warn};
use crate::args::{Format, Mapping, Review};
use crate::render::Tabulate;

/// VOSviewer opens nothing smaller.
const LEAST_ITEMS: usize = 3;

/// What a list adds to a review of its papers.
#[derive(Default)]
struct Listing {
    /// By the papers' ids.
    keys: HashMap<String, String>,
    unknown: Vec<String>,
}

fn listed(literature: &Literature, file: &Path, encoding: Option<Encoding>) -> Result<(Area, Listing)> {
    let ((records, skipped), mut ids, mut listing) =
        (read_listed(file, encoding)?, Vec::new(), Listing::default());
    warn_of(&skipped, skipped.len());
    ensure!(!records.is_empty(), "{} lists no paper", file.display());
    for record in records {
        match literature.identify(&record)? {
            Some(id) => {
                listing
                    .keys
                    .extend((!record.citation_key.is_empty()).then(|| (id.clone(), record.citation_key)));
                ids.push(id);
            }
            None => listing
                .unknown
                .extend([record.citation_key, record.title, record.id].into_iter().find(|it| !it.is_empty())),
        }
    }
    Ok((Area::Papers(ids), listing))
}

/// With the citation keys of a list. The map holds `least` papers, unless its size was given.
fn draw(
    literature: &Literature,
    mapping: &Mapping,
    otherwise: Area,
    least: usize,
) -> Result<(Map, HashMap<String, String>)> {
    let (area, Listing { keys, unknown }) = match mapping {
        Mapping { near: Some(id), .. } => (Area::Near(id.clone()), Listing::default()),
        Mapping { draft: Some(file), .. } => {
            (Area::Draft(read_text(file, mapping.encoding)?), Listing::default())
        }
        Mapping { list: Some(file), .. } => listed(literature, file, mapping.encoding)?,
        _ => (otherwise, Listing::default()),
    };
    let mut map = literature.map(area, &mapping.params(least.min(MapParams::MOST_PAPERS)))?;
    map.notes.extend((!unknown.is_empty()).then_some(Note::Unknown(unknown)));
    Ok((map, keys))
}

pub(super) fn write_map(map: &Map, format: Format) -> Result<()> {
    map.corpus.cautions(&map.notes).iter().for_each(warn);
    if !matches!(format, Format::Vosviewer) {
        return to_stdout(|out| Ok(map.write_graphml(out)?));
    }
    ensure!(
        map.papers.len() >= LEAST_ITEMS && !map.ties.is_empty(),
        "VOSviewer needs {LEAST_ITEMS} papers and a tie, and this map has {} and {}; graphml takes any",
        map.papers.len(),
        map.ties.len()
    );
    to_stdout(|out| Ok(map.write_vosviewer(out)?))
}

/// BibTeX finds its file by a name in the document, where only some characters are safe.
fn bibliography_name(document: &Path) -> String {
    let name = document.file_stem().unwrap_or_default().to_string_lossy();
    name.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "-")
}

fn bibliography_of(document: &Path) -> PathBuf {
    document.with_file_name(bibliography_name(document) + ".bib")
}

impl Review {
    /// Before any work, since a file of that name may well be the user's own library.
    fn check_files(&self) -> Result<()> {
        let documents = Vec::from_iter(self.markdown.iter().chain(&self.latex).cloned());
        let bibliographies = Vec::from_iter(documents.iter().map(|document| bibliography_of(document)));
        let is_clash = documents.iter().any(|file| bibliographies.contains(file))
            || documents.array_windows().any(|[one, other]| one == other);
        ensure!(!is_clash, "each document needs a file of its own, whose name does not end in .bib");
        let inputs = Vec::from_iter(
            self.mapping.list.iter().chain(&self.mapping.draft).filter_map(|file| file.canonicalize().ok()),
        );
        let is_input = |file: &&PathBuf| {
            file.canonicalize().is_ok_and(|file| inputs.iter().any(|input| file.starts_with(input)))
        };
        if let Some(file) = documents.iter().chain(&bibliographies).find(is_input) {
            bail!("this would replace {}, which it reads; name another file", file.display());
        }
        match documents.iter().chain(&bibliographies).find(|file| file.exists() && !self.force) {
            Some(file) => bail!("{} exists; name another file, or replace it with --force", file.display()),
            None => Ok(()),
        }
    }

    fn write_files(&self, review: &lbd::Review) -> Result<()> {
        let markdown = self.markdown.iter().map(|file| (file, review.to_markdown()));
        for (file, text) in
            markdown.chain(self.latex.iter().map(|file| (file, review.to_latex(&bibliography_name(file)))))
        {
            let (bibliography, mut entries) = (bibliography_of(file), Vec::new());
            write_papers(
                ExportFormat::Bibtex,
                review.bibliography.iter().cloned().map(anyhow::Ok),
                &mut entries,
            )?;
            write_atomically(file, |out| out.write_all(text.as_bytes()))?;
            write_atomically(&bibliography, |out| out.write_all(&entries))?;
            tell(&format!("Wrote {} and {}.", file.display(), bibliography.display()));
        }
        Ok(())
    }
}

impl Context {
    pub(super) fn review(&self, options: &Review) -> Result<()> {
        options.check_files()?;
        let (literature, query) = (self.literature()?, options.query.join(" "));
        let asked = if options.query.is_empty() { Area::Corpus } else { Area::Query(query) };
        let (map, keys) = draw(&literature, &options.mapping, asked, options.papers)?;
        let has_files = options.markdown.is_some() || options.latex.is_some();
        if let Some(format) = self.global.export.filter(|format| format.papers().is_none() && !has_files) {
            return write_map(&map, format);
        }
        let (scorer, fallback) = self.scorer_for(&literature, &map, options)?;
        let mut review = literature.review_map(&map, &ReviewParams { papers: options.papers, scorer })?;
        review.notes.extend(fallback);
        for paper in &mut review.bibliography {
            keys.get(&paper.id).into_iter().for_each(|key| paper.citation_key.clone_from(key));
        }
        if has_files {
            if review.topics.is_empty() {
                bail!("no file was written. {}", review.cautions().join(" "));
            }
            options.write_files(&review)?;
        }
        match self.global.export {
            Some(format) => match format.papers() {
                Some(format) => {
                    review.cautions().iter().for_each(warn);
                    to_stdout(|out| write_papers(format, review.bibliography.into_iter().map(Ok), out))
                }
                None => write_map(&map, format),
            },
            None if has_files
                && !self.global.json
                && self.global.table().is_none()
                && self.global.html.is_none() =>
            {
                review.cautions().iter().for_each(warn);
                Ok(())
            }
            None => self.answer(&literature, &review),
        }
    }

    /// Only the default may give way to the scorer that needs no model.
    fn scorer_for(
        &self,
        literature: &Literature,
        map: &Map,
        options: &Review,
    ) -> Result<(Arc<dyn SentenceScorer>, Option<Note>)> {
        let name = options.scorer.as_deref().unwrap_or("review".as_ref());
        if options.scorer.is_some() || options.model.is_some() {
            return Ok((self.scorer(name, options.model.as_deref())?, None));
        }
        Ok(models(None).scorer(literature, map, &*self.progress))
    }

    pub(super) fn export_map(
        &self,
        ids: &[String],
        query: Option<&str>,
        mapping: &Mapping,
        format: Format,
    ) -> Result<()> {
        let listed = if ids.is_empty() { Area::Corpus } else { Area::Papers(ids.to_vec()) };
        write_map(&draw(&self.literature()?, mapping, query.map_or(listed, Area::from), ids.len())?.0, format)
    }
}
