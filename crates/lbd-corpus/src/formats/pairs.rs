//! A table of pairs of names.

use std::path::Path;

use serde_json::Value;

use super::input::{Document, Encoding, Input};
use super::json::node::Node;
use super::rows::{Header, Rows, column_key};
use crate::{Error, Problem, Result};

const COLUMNS: [[&str; 2]; 3] = [["a", "c"], ["subjectname", "objectname"], ["subject", "object"]];
/// SemMedDB's predications have no header. Each name follows its CUI.
const SEMMEDDB_NAMES: [usize; 2] = [5, 9];

/// The pairs in a table with the columns `a` and `c`, in JSON lines with those keys, or in SemMedDB's table of predications, in order.
/// Negated predications are left out.
pub fn read_pairs(path: &Path, encoding: Option<Encoding>) -> Result<Vec<[String; 2]>> {
    let mut pairs = Vec::new();
    for input in Input::list(path)? {
        input.open(encoding, &|_| {}, &mut |document| read_document(document, &mut pairs))?;
    }
    Ok(pairs)
}

fn named_columns(cells: &[String]) -> Option<[usize; 2]> {
    let position = |name| cells.iter().position(|cell| column_key(cell) == name);
    COLUMNS.into_iter().find_map(|[a, c]| Some([position(a)?, position(c)?]))
}

fn is_predication(cells: &[String]) -> bool {
    // A gene has a number in place of a CUI.
    let is_id = |cell: &String| cell.trim_start_matches('C').starts_with(|c: char| c.is_ascii_digit());
    cells.len() > 11 && SEMMEDDB_NAMES.iter().all(|&name| is_id(&cells[name - 1]))
}

/// One of the two may be null, or left out.
fn pair_of_json(line: &str) -> Result<[String; 2], Problem> {
    let object: Value = serde_json::from_str(line).map_err(|error| Problem::syntax("JSON", error))?;
    let named = |name| {
        Some(Node(&object).entries().find(|(key, _)| column_key(key) == name)?.1.text().trim().to_owned())
    };
    let pair = COLUMNS.into_iter().map(|names| names.map(named)).find(|pair| *pair != [None, None]);
    let pair = pair.ok_or_else(|| Problem::Unrecognised("a pair needs the fields a and c".into()))?;
    Ok(pair.map(Option::unwrap_or_default))
}

fn read_document(Document { mut text, .. }: Document<'_>, pairs: &mut Vec<[String; 2]>) -> Result<()> {
    let file = text.name().to_owned();
    let unreadable = |line, problem| Error::Unreadable { file: file.clone(), line, problem };
    if text.head().trim_start().starts_with('{') {
        while let Some((number, line)) = text.next_line()? {
            let pair = (!line.trim().is_empty()).then(|| pair_of_json(&line)).transpose();
            pairs.extend(pair.map_err(|problem| unreadable(Some(number), problem))?);
        }
        return Ok(());
    }
    let Some(header) = Header::find(text.head(), |cells| {
        usize::from(named_columns(cells).is_some() || is_predication(cells))
    }) else {
        let unknown =
            Problem::Unrecognised("a table of pairs needs a header with the columns a and c".into());
        return Err(unreadable(None, if text.head_is_cut() { Problem::Encoding } else { unknown }));
    };
    let columns = named_columns(&header.names);
    let mut rows = Rows::new(&mut text, if columns.is_some() { header } else { header.as_first_row() });
    while let Some((line, cells)) = if columns.is_some() { rows.next_row()? } else { rows.next_ragged_row()? }
    {
        let cells = cells.map_err(|problem| unreadable(Some(line), problem))?;
        if cells.iter().any(|cell| cell.starts_with("NEG_")) && cells.len() > 11 {
            continue;
        }
        pairs.push(
            columns
                .unwrap_or(SEMMEDDB_NAMES)
                .map(|column| cells.get(column).map_or("", |cell| cell.trim()).to_owned()),
        );
    }
    Ok(())
}
