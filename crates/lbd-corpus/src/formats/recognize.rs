//! Telling a file's format from its content.

use super::emitter::Emitter;
use super::input::{Document, TextReader};
use super::rows::Header;
use super::{ReadOptions, anthology, json, pubmed, table, xml};
use crate::{Error, Problem, Record, Result, Sink, Skip};

enum Format {
    Pubmed,
    Anthology,
    Json,
    Table(Header),
}

/// Reads the papers of one document. One in no known format is an error if the user named it, and is
/// passed over with a note if a folder or an archive held it.
pub(super) fn read_document(
    document: Document<'_>,
    options: &ReadOptions,
    sink: &mut Sink<'_>,
) -> Result<()> {
    let Document { mut text, is_named } = document;
    let file = text.name().to_owned();
    let format = match recognize(&text) {
        Ok(format) => format,
        Err(problem) if is_named => return Err(Error::Unreadable { file, line: None, problem }),
        Err(problem) => return sink(Record::Ignored(Skip { file, line: None, problem })),
    };
    sink(Record::NextFile)?;
    let out = &mut Emitter { file, options, sink };
    match format {
        Format::Pubmed => pubmed::read(&mut text, out),
        Format::Anthology => anthology::read(&mut text, out),
        Format::Json => json::read(&mut text, out),
        Format::Table(header) => table::read(&mut text, header, out),
    }
}

fn recognize(text: &TextReader<'_>) -> Result<Format, Problem> {
    let unknown = |reason: &str| Problem::Unrecognised(reason.to_owned());
    let head = text.head();
    if head.contains('\0') {
        return Err(unknown(
            "this is not text; if it is UTF-16 with no byte-order mark, say --encoding utf-16le",
        ));
    }
    let elements = xml::opening_names(head);
    if let Some(root) = elements.first() {
        return match root.as_str() {
            "PubmedArticleSet" | "PubmedBookArticleSet" | "PubmedArticle" | "MedlineCitationSet" => {
                Ok(Format::Pubmed)
            }
            "collection" => Ok(Format::Anthology),
            "html" | "HTML" => Err(unknown("this is a web page, not an export of papers")),
            _ => {
                Err(unknown(&format!("XML that begins with <{root}> is no format of papers that lbd reads")))
            }
        };
    }
    if json::is_json(head) {
        return Ok(Format::Json);
    }
    match table::find_header(head) {
        Some(header) => Ok(Format::Table(header)),
        None if text.head_is_cut() => Err(Problem::Encoding),
        None if head.trim().is_empty() => Err(unknown("the file is empty")),
        None => Err(unknown(
            "this is no format of papers that lbd reads; a table needs a column named title or abstract",
        )),
    }
}
