//! Recognising and reading vocabulary files.

use std::path::Path;

use lbd_core::{Progress, Stage};
use lbd_corpus::formats::input::{Document, Encoding, Input, TextReader};
use lbd_corpus::formats::xml;
use lbd_corpus::{Error, Problem, Result, Skip};

use super::umls::{self, Umls};
use super::{Entry, Vocabulary, mesh, obo, table};

/// What the readers have found so far.
#[derive(Default)]
pub(super) struct Findings {
    pub entries: Vec<Entry>,
    pub skipped: Vec<Skip>,
    umls: Umls,
}

impl Findings {
    /// Keeps the entry that begins at `line`, or notes why it is skipped.
    pub fn add(&mut self, file: &str, line: u64, entry: Result<Entry, Problem>) {
        let unnamed = Problem::syntax("entry", "it has no name");
        match entry.and_then(|entry| if entry.name.is_empty() { Err(unnamed) } else { Ok(entry) }) {
            Ok(entry) => self.entries.push(entry),
            Err(problem) => self.skipped.push(Skip { file: file.to_owned(), line: Some(line), problem }),
        }
    }

    /// Whether the text was in a known format.
    fn read(&mut self, text: &mut TextReader<'_>) -> Result<bool> {
        let head = text.head();
        if xml::opening_names(head).first().is_some_and(|root| mesh::is_root(root)) {
            mesh::read(text, self)?;
        } else if obo::is_obo(head) {
            obo::read(text, self)?;
        } else if let Some(table) = umls::Table::of(head) {
            self.umls.read(table, text, &mut self.skipped)?;
        } else if let Some(header) = table::find_header(head) {
            table::read(text, header, self)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }
}

impl Vocabulary {
    /// Reads one vocabulary from files, folders or archives: MeSH XML, OBO, the UMLS tables MRCONSO,
    /// MRSTY and MRREL, or a table with a `name` column. Also returns the entries that it had to skip.
    pub fn read(
        paths: &[impl AsRef<Path>],
        encoding: Option<Encoding>,
        progress: &dyn Progress,
    ) -> Result<(Self, Vec<Skip>)> {
        let inputs =
            paths.iter().map(|path| Input::list(path.as_ref())).collect::<Result<Vec<_>>>()?.concat();
        let stage = Stage::begin(progress, "Reading", inputs.iter().map(|input| input.size() as usize).sum());
        let mut findings = Findings::default();
        for input in inputs {
            input.open(encoding, &|length| stage.advance(length).unwrap_or_default(), &mut |document| {
                findings.visit(document)
            })?;
            stage.advance(0)?;
        }
        findings
            .finish(paths.iter().map(|path| path.as_ref().to_string_lossy()).collect::<Vec<_>>().join(", "))
    }

    /// Reads a vocabulary from `bytes`, as [`read`](Self::read) would from a file called `name`.
    pub fn read_bytes(name: &str, bytes: &[u8]) -> Result<(Self, Vec<Skip>)> {
        let mut findings = Findings::default();
        Input::open_bytes(name, bytes, None, &mut |document| findings.visit(document))?;
        findings.finish(name.to_owned())
    }
}

impl Findings {
    fn visit(&mut self, Document { mut text, is_named }: Document<'_>) -> Result<()> {
        if self.read(&mut text)? || !is_named {
            return Ok(());
        }
        let reason =
            "this is no vocabulary that lbd reads: MeSH XML, OBO, UMLS, or a table with a column called name";
        let problem =
            if text.head_is_cut() { Problem::Encoding } else { Problem::Unrecognised(reason.into()) };
        Err(Error::Unreadable { file: text.name().to_owned(), line: None, problem })
    }

    fn finish(self, file: String) -> Result<(Vocabulary, Vec<Skip>)> {
        let Self { mut entries, skipped, umls } = self;
        let reason = if umls.is_empty() {
            "no concepts were found"
        } else {
            "MRSTY and MRREL hold no names; add them in one command with MRCONSO"
        };
        entries.extend(umls.into_entries());
        if entries.is_empty() {
            return Err(Error::Unreadable {
                file,
                line: None,
                problem: Problem::Unrecognised(reason.into()),
            });
        }
        Ok((Vocabulary { entries }, skipped))
    }
}
