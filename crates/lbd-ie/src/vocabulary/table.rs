//! A vocabulary as a plain table, with `|` or `;` between the items of a cell.

use lbd_corpus::Result;
use lbd_corpus::formats::input::TextReader;
use lbd_corpus::formats::rows::{Header, Rows, column_key};

use super::Entry;
use super::files::Findings;

const ID: &[&str] = &["id", "ui", "cui", "conceptid", "classid", "code"];
const NAME: &[&str] = &["name", "preferredname", "preferredlabel", "label", "term", "concept", "symbol"];
const SYNONYMS: &[&str] = &["synonyms", "synonym", "aliases", "entryterms"];
const PARENTS: &[&str] = &["parents", "parent", "broader"];
const TREES: &[&str] = &["treenumbers", "treenumber"];
const TYPES: &[&str] = &["semantictypes", "semantictype", "types", "type"];

fn position(names: &[String], column: &[&str]) -> Option<usize> {
    column.iter().find_map(|wanted| names.iter().position(|name| column_key(name) == *wanted))
}

pub(super) fn find_header(head: &str) -> Option<Header> {
    let known = |names: &[String]| {
        [ID, NAME, SYNONYMS, PARENTS, TREES, TYPES]
            .iter()
            .filter_map(|column| position(names, column))
            .count()
    };
    Header::find(head, |names| position(names, NAME).map_or(0, |_| known(names)))
}

pub(super) fn read(text: &mut TextReader<'_>, header: Header, findings: &mut Findings) -> Result<()> {
    let file = text.name().to_owned();
    let [id, name, synonyms, parents, trees, types] =
        [ID, NAME, SYNONYMS, PARENTS, TREES, TYPES].map(|column| position(&header.names, column));
    let entry = |cells: Vec<String>| {
        let cell = |column: Option<usize>| column.map_or("", |column| &cells[column]);
        let list = |column| {
            let items = cell(column).split(if cell(column).contains('|') { '|' } else { ';' });
            items.map(str::trim).filter(|item| !item.is_empty()).map(str::to_owned).collect()
        };
        Entry {
            id: cell(id).into(),
            name: cell(name).into(),
            synonyms: list(synonyms),
            parents: list(parents),
            tree_numbers: list(trees),
            types: list(types),
        }
    };
    let mut rows = Rows::new(text, header);
    while let Some((line, cells)) = rows.next_row()? {
        findings.add(&file, line, cells.map(entry));
    }
    Ok(())
}
