//! A table whose columns are known by their order.

use std::path::Path;

use super::input::{Document, Encoding, Input};
use super::rows::{Header, Rows};
use crate::{Error, Problem, Result};

/// The first `N` cells of each row of a table, from its first line on. A header is a row like any other.
pub fn read_cells<const N: usize>(path: &Path, encoding: Option<Encoding>) -> Result<Vec<[String; N]>> {
    let mut all = Vec::new();
    for input in Input::list(path)? {
        input.open(encoding, &|_| {}, &mut |document| read_document(document, &mut all))?;
    }
    Ok(all)
}

fn read_document<const N: usize>(
    Document { mut text, .. }: Document<'_>,
    all: &mut Vec<[String; N]>,
) -> Result<()> {
    let file = text.name().to_owned();
    let unreadable = |line, problem| Error::Unreadable { file: file.clone(), line, problem };
    let narrow =
        || Problem::syntax("table", format!("a row needs {N} cells, with tabs or commas between them"));
    let header = Header::find(text.head(), |cells| usize::from(cells.len() >= N))
        .ok_or_else(|| unreadable(None, narrow()))?;
    let mut rows = Rows::new(&mut text, header.as_first_row());
    while let Some((line, cells)) = rows.next_ragged_row()? {
        let cells = cells.and_then(|cells| {
            cells.first_chunk().filter(|own| !own.contains(&String::new())).cloned().ok_or_else(narrow)
        });
        all.push(cells.map_err(|problem| unreadable(Some(line), problem))?);
    }
    Ok(())
}
