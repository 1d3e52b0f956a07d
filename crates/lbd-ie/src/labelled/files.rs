//! Recognising and reading labelled sets, and the vectors of their papers.

use std::collections::BTreeMap;
use std::path::Path;

use lbd_corpus::formats::input::{Document, Encoding, Input, TextReader};
use lbd_corpus::formats::{ReadOptions, read_document};
use lbd_corpus::{Error, Problem, Record, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Labelled;
use super::records::{Csabstruct, Scierc, Scirex, Scisummnet};

const ONE_TO_A_LINE: &str = "each record must be on one line of its own, and not in a list";

/// The papers in a file, a folder or an archive: the JSON lines of SciERC, SciREX, CSAbstruct or ScisummNet, or any papers,
/// with whatever [labels they carry](Labelled::of_paper). A set with no relation at all is taken as not labelled for them. A
/// record that cannot be read is an error.
pub fn read_labelled(path: &Path, encoding: Option<Encoding>) -> Result<Vec<Labelled>> {
    let mut set = Vec::new();
    for input in Input::list(path)? {
        input.open(encoding, &|_| {}, &mut |document| read_set(document, &mut set))?;
    }
    if set.iter().flat_map(|labelled| &labelled.links).all(|(_, links)| links.is_empty()) {
        set.iter_mut().for_each(|labelled| labelled.links = None);
    }
    Ok(set)
}

fn read_set(mut document: Document<'_>, set: &mut Vec<Labelled>) -> Result<()> {
    let text = &mut document.text;
    let has = |key: &str| {
        text.head().trim_start().starts_with(['{', '[']) && text.head().contains(&format!("\"{key}\":"))
    };
    if ["words", "coref", "n_ary_relations"].into_iter().any(has) {
        read_lines(text, "SciREX", Scirex::labelled, set)
    } else if has("citances") || (has("heading") && has("sentences")) {
        read_lines(text, "ScisummNet", Scisummnet::labelled, set)
    } else if has("sentences") && has("labels") {
        read_lines(text, "CSAbstruct", Csabstruct::labelled, set)
    } else if has("ner") || has("doc_key") || (has("sentences") && !has("title")) {
        read_lines(text, "SciERC", Scierc::labelled, set)
    } else {
        read_document(document, &ReadOptions::default(), &mut |record| {
            if let Record::Skipped(skip) = record {
                return Err(Error::Unreadable { file: skip.file, line: skip.line, problem: skip.problem });
            }
            set.extend(record.paper().cloned().map(Labelled::of_paper));
            Ok(())
        })
    }
}

fn read_lines<R: DeserializeOwned, T>(
    text: &mut TextReader<'_>,
    format: &'static str,
    mut convert: impl FnMut(R) -> Result<T, String>,
    out: &mut impl Extend<T>,
) -> Result<()> {
    while let Some((line, record)) = text.next_line()? {
        if !record.trim().is_empty() {
            let item = match record.trim() {
                "{" => Err(ONE_TO_A_LINE.into()),
                record if record.starts_with('[') => Err(ONE_TO_A_LINE.into()),
                record => {
                    serde_json::from_str(record).map_err(|error| error.to_string()).and_then(&mut convert)
                }
            };
            out.extend([item.map_err(|flaw| Error::Unreadable {
                file: text.name().to_owned(),
                line: Some(line),
                problem: Problem::syntax(format, flaw),
            })?]);
        }
    }
    Ok(())
}

#[derive(Deserialize)]
struct Vector {
    #[serde(alias = "doc_id")]
    id: String,
    vector: Vec<f32>,
}

/// Each paper's vector, from JSON lines with an `id` or a `doc_id`, and a `vector`. All have one length.
pub fn read_vectors(path: &Path, encoding: Option<Encoding>) -> Result<BTreeMap<String, Vec<f32>>> {
    let (mut vectors, mut length) = (BTreeMap::new(), None);
    let mut check = |Vector { id, vector }| {
        let is_sound = *length.get_or_insert(vector.len().max(1)) == vector.len()
            && vector.iter().all(|it| it.is_finite());
        if is_sound { Ok((id, vector)) } else { Err("the vectors must be finite, and of one length".into()) }
    };
    for input in Input::list(path)? {
        input.open(encoding, &|_| {}, &mut |mut file| {
            read_lines(&mut file.text, "vector", &mut check, &mut vectors)
        })?;
    }
    Ok(vectors)
}
