//! Papers in CSV and TSV.

use super::columns::{Column, column};
use super::draft::{Draft, Slot};
use super::emitter::Emitter;
use super::export::unguard_cell;
use super::input::TextReader;
use super::rows::{Header, Rows, column_key};
use super::tagged::Dialect;
use crate::{Paper, Problem, Result};

/// The columns that we know, by position, in the order in which to read them.
struct Layout(Vec<(usize, Column)>);

impl Layout {
    fn of(names: &[String]) -> Self {
        // PubMed's CSV until 2020 has its own words.
        let is_old_pubmed = names.iter().any(|name| column_key(name) == "entrezuid");
        let column = |name: &str| match column_key(name).as_str() {
            "description" if is_old_pubmed => column("authors"),
            "type" if is_old_pubmed => None,
            _ => column(name),
        };
        let mut columns: Vec<_> =
            names.iter().enumerate().filter_map(|(index, name)| Some((index, column(name)?))).collect();
        columns.sort_by_key(|(_, column)| column.rank);
        Self(columns)
    }

    /// How much a row looks like a header: the columns that we know, if one holds text.
    fn rating(&self) -> usize {
        let has_text = self.0.iter().any(|(_, column)| matches!(column.slot, Slot::Title | Slot::Abstract));
        if has_text { self.0.len() } else { 0 }
    }

    fn paper(&self, cells: &[&str], mut draft: Draft) -> Result<Paper, Problem> {
        self.0.iter().for_each(|(index, column)| draft.put_cell(column.slot, cells[*index]));
        draft.finish()
    }
}

pub(super) fn find_header(head: &str) -> Option<Header> {
    let header = Header::find(head, |names| {
        Dialect::of_columns(names).map_or_else(|| Layout::of(names).rating(), |_| names.len())
    })?;
    // Further down, a word alone on its line is a heading in prose.
    let is_first = head
        .trim_start()
        .lines()
        .next()
        .is_some_and(|first| column_key(first) == column_key(&header.names[0]));
    (header.names.len() > 1 || is_first).then_some(header)
}

pub(super) fn read(text: &mut TextReader<'_>, header: Header, out: &mut Emitter<'_, '_>) -> Result<()> {
    let is_field = |line: &str| {
        ["AUTHOR NAMES", "SOURCE"].iter().any(|name| line.trim_start_matches('"').starts_with(name))
    };
    if header.names[0] == "TITLE" && text.head().lines().any(is_field) {
        return read_by_row(Rows::new(text, header.as_first_row()), out);
    }
    let (names, layout, dialect) =
        (header.names.clone(), Layout::of(&header.names), Dialect::of_columns(&header.names));
    let mut rows = Rows::new(text, header);
    while let Some((line, cells)) = rows.next_row()? {
        let paper = cells.and_then(|cells| {
            let cells: Vec<&str> = cells.iter().map(|cell| unguard_cell(cell)).collect();
            dialect.map_or_else(
                || layout.paper(&cells, out.draft()),
                |dialect| dialect.row(&names, &cells, out.draft()),
            )
        });
        out.paper(line, paper)?;
    }
    Ok(())
}

/// Embase's default export has a row for each field: its name, and then its values.
fn read_by_row(mut rows: Rows<'_, '_>, out: &mut Emitter<'_, '_>) -> Result<()> {
    let mut current: Option<(u64, Draft)> = None;
    while let Some((line, cells)) = rows.next_ragged_row()? {
        let cells = match cells {
            Ok(cells) => cells,
            Err(problem) => {
                out.paper(line, Err(problem))?;
                continue;
            }
        };
        if cells[0] == "TITLE"
            && let Some((start, draft)) = current.replace((line, out.draft()))
        {
            out.paper(start, draft.finish())?;
        }
        if let (Some((_, draft)), Some(column)) = (&mut current, column(&cells[0])) {
            draft.put_cell(column.slot, cells[1..].join("; ").trim_end_matches([';', ' ']));
        }
    }
    current.map_or(Ok(()), |(start, draft)| out.paper(start, draft.finish()))
}
