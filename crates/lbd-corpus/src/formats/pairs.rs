//! A table of pairs of names.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use super::input::{Document, Encoding, Input, TextReader};
use super::json::is_json;
use super::json::node::Node;
use super::rows::{Header, Rows, column_key};
use super::text_reader::problem_of;
use crate::{Error, Problem, Result};

const COLUMNS: [[&str; 2]; 3] = [["a", "c"], ["subjectname", "objectname"], ["subject", "object"]];
/// SemMedDB's predications have no header. Each name follows its CUI.
const SEMMEDDB_NAMES: [usize; 2] = [5, 9];

/// The pairs in a table with the columns `a` and `c`, in JSON objects with those keys, or in SemMedDB's table of predications, in order.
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

/// JSON lines, or an array. A null stands for an empty cell, and so does a field that another object has.
fn read_json(text: &mut TextReader<'_>) -> Result<Vec<[String; 2]>, Problem> {
    let (bad, mut rows) = (|reason| Problem::syntax("JSON", reason), Vec::new());
    let all = std::io::read_to_string(text).map_err(|error| problem_of(&error))?;
    for value in serde_json::Deserializer::from_str(&all).into_iter() {
        match value.map_err(|error| bad(error.to_string()))? {
            Value::Array(values) => rows.extend(values),
            value => rows.push(value),
        }
    }
    let names = BTreeSet::from_iter(rows.iter().flat_map(|row| Node(row).entries()).map(|(name, _)| name));
    let names = Vec::from_iter(names.into_iter().map(String::from));
    let columns =
        named_columns(&names).ok_or(Problem::Unrecognised("pairs need the fields a and c".into()))?;
    let cell = |row: &Value, name: &str| match &row[name] {
        Value::Array(_) | Value::Object(_) => {
            Err(bad(format!("{name:?} must hold one name, with one object for each pair")))
        }
        value => Ok(Node(value).text().trim().to_owned()),
    };
    let pairs = rows.iter().map(|row| Ok([cell(row, &names[columns[0]])?, cell(row, &names[columns[1]])?]));
    pairs.filter(|pair| !pair.as_ref().is_ok_and(|[a, c]| a.is_empty() && c.is_empty())).collect()
}

fn read_document(Document { mut text, .. }: Document<'_>, pairs: &mut Vec<[String; 2]>) -> Result<()> {
    let file = text.name().to_owned();
    let unreadable = |line, problem| Error::Unreadable { file: file.clone(), line, problem };
    if is_json(text.head()) {
        pairs.extend(read_json(&mut text).map_err(|problem| unreadable(None, problem))?);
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
