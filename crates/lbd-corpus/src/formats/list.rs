//! A list of names, as people type it or save it from a spreadsheet.

use std::path::Path;

use super::input::{Document, Input};
use super::rows::{Header, Rows, column_key};
use crate::{Error, Problem, Result};

/// What people call the column that holds the names.
const COLUMNS: &[&str] = &[
    "name",
    "concept",
    "term",
    "candidate",
    "symbol",
    "genesymbol",
    "gene",
    "drug",
    "compound",
    "disease",
    "names",
    "genes",
    "drugs",
];

const LINES_TO_HEADER: usize = 5;

/// The names in a file: one to a line, or the column of a table that is called `name`, `concept`,
/// `gene` or the like. Empty lines, and those that start with `#`, are passed over.
pub fn read_list(path: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for input in Input::list(path)? {
        input.open(None, &|_| {}, &mut |document| read_names(document, &mut names))?;
    }
    names.retain(|name| !name.is_empty() && !name.starts_with('#'));
    Ok(names)
}

fn read_names(Document { mut text, .. }: Document<'_>, names: &mut Vec<String>) -> Result<()> {
    let position = |cells: &[String]| {
        COLUMNS.iter().find_map(|wanted| cells.iter().position(|cell| column_key(cell) == *wanted))
    };
    let is_table = |cells: &[String]| cells.len() > 1 && position(cells).is_some();
    // Further down, "Disease, Raynaud" is a name and not a header.
    let top = text.head().split_inclusive('\n').take(LINES_TO_HEADER).collect::<String>();
    let Some(header) = Header::find(&top, |cells| is_table(cells).into()) else {
        let mut is_first = true;
        while let Some((_, line)) = text.next_line()? {
            let name = line.trim_matches(|c: char| c.is_whitespace() || ",;".contains(c));
            if name.contains('\t') {
                let reason = format!("a table needs a column called one of: {}", COLUMNS.join(", "));
                return Err(Error::Unreadable {
                    file: text.name().to_owned(),
                    line: None,
                    problem: Problem::Unrecognised(reason),
                });
            }
            let is_heading = !name.is_empty()
                && std::mem::take(&mut is_first)
                && COLUMNS.contains(&column_key(name).as_str());
            names.extend((!is_heading).then(|| name.to_owned()));
        }
        return Ok(());
    };
    let (file, column) = (text.name().to_owned(), position(&header.names).unwrap_or_default());
    let mut rows = Rows::new(&mut text, header);
    while let Some((line, cells)) = rows.next_row()? {
        names.push(
            cells
                .map_err(|problem| Error::Unreadable { file: file.clone(), line: Some(line), problem })?
                .swap_remove(column),
        );
    }
    Ok(())
}
