//! Telling a file's format from its content.

use super::emitter::Emitter;
use super::input::{Document, TextReader};
use super::rows::Header;
use super::tagged::Dialect;
use super::{ReadOptions, anthology, bibtex, bioc, jats, json, plain, pubmed, pubtator, table, xml};
use crate::{Error, Problem, Record, Result, Sink, Skip};

const PDF: &str = "lbd does not read PDF. Convert it with `pdftotext paper.pdf` (part of Poppler), and then add the \
    text, or attach it to its paper with --attach";

type Reader = fn(&mut TextReader<'_>, &mut Emitter<'_, '_>) -> Result<()>;

enum Format {
    Stream(Reader),
    Tagged(&'static Dialect),
    Table(Header),
}

/// Reads the papers of one document. One in no known format is an error if the user named it, and is
/// passed over with a note if a folder or an archive held it.
pub fn read_document(document: Document<'_>, options: &ReadOptions, sink: &mut Sink<'_>) -> Result<()> {
    let Document { mut text, is_named } = document;
    let file = text.name().to_owned();
    let format = check_is_text(&text).and_then(|()| match options.attach {
        None => recognize(&text, is_named),
        Some(_) if xml::opening_names(text.head()).is_empty() => Ok(Format::Stream(plain::attach)),
        Some(_) => Err(unknown("only plain text can be attached; add JATS as it is, and it joins its paper")),
    });
    let format = match format {
        Ok(format) => format,
        Err(problem) if is_named => return Err(Error::Unreadable { file, line: None, problem }),
        Err(problem) => return sink(Record::Ignored(Skip { file, line: None, problem })),
    };
    sink(Record::NextFile)?;
    let out = &mut Emitter { file, options, sink };
    match format {
        Format::Stream(read) => read(&mut text, out),
        Format::Tagged(dialect) => dialect.read(&mut text, out),
        Format::Table(header) => table::read(&mut text, header, out),
    }
}

fn unknown(reason: impl Into<String>) -> Problem {
    Problem::Unrecognised(reason.into())
}

fn check_is_text(text: &TextReader<'_>) -> Result<(), Problem> {
    match text.head() {
        head if head.trim_start().starts_with("%PDF-") => Err(unknown(PDF)),
        "" if text.head_bytes().starts_with(b"\xd0\xcf\x11\xe0") => {
            Err(unknown("this is an old Office file; save it as .xlsx or CSV"))
        }
        head if head.bytes().take(512).any(|byte| byte == 0) => {
            Err(unknown("this is not text; if it is UTF-16 with no byte-order mark, say --encoding utf-16le"))
        }
        head if head.trim().is_empty() && !text.head_is_cut() => Err(unknown("the file is empty")),
        _ => Ok(()),
    }
}

fn recognize(text: &TextReader<'_>, is_named: bool) -> Result<Format, Problem> {
    let head = text.head();
    let elements = xml::opening_names(head);
    if !elements.is_empty() {
        return xml_reader(&elements).map(Format::Stream);
    }
    let stream = |is_it: bool, read: Reader| is_it.then_some(Format::Stream(read));
    let format = stream(json::is_json(head), json::read)
        .or_else(|| stream(pubtator::is_pubtator(head), pubtator::read))
        // An abstract in a table may hold lines that look like tags, so a wide header goes first.
        .or_else(|| {
            table::find_header(head)
                .filter(|header| header.is_wide() && !header.names[0].starts_with('@'))
                .map(Format::Table)
        })
        .or_else(|| Dialect::of_text(head).map(Format::Tagged))
        .or_else(|| stream(bibtex::is_bibtex(head), bibtex::read))
        .or_else(|| {
            table::find_header(head)
                .filter(|header| header.names.len() > 1 || !plain::has_text_name(text.name()))
                .map(Format::Table)
        });
    match format {
        Some(format) => Ok(format),
        None if plain::has_text_name(text.name()) => {
            plain::check_is_prose(text.name(), head, is_named).map(|()| Format::Stream(plain::read))
        }
        None if text.head_is_cut() => Err(Problem::Encoding),
        None => Err(unknown(
            "this is no format of papers that lbd reads; a table needs a column named title or abstract",
        )),
    }
}

fn xml_reader(elements: &[String]) -> Result<Reader, Problem> {
    let has = |name: &str| elements.iter().any(|element| element == name);
    match elements[0].as_str() {
        "html" | "HTML" => Err(unknown("this is a web page, not an export of papers")),
        "PubmedArticleSet" | "PubmedBookArticleSet" | "PubmedArticle" | "MedlineCitationSet" => {
            Ok(pubmed::read)
        }
        "collection" if has("document") => Ok(bioc::read_xml),
        "collection" if has("volume") || has("event") || elements.len() == 1 => Ok(anthology::read),
        _ if has("article") && has("front") => Ok(jats::read),
        // EndNote's XML, and Ovid's numbered text.
        "xml" | "1" => Err(unknown("lbd does not read this kind of export; export RIS")),
        root => Err(unknown(format!("XML that begins with <{root}> is no format of papers that lbd reads"))),
    }
}
