//! Papers in CSV and TSV.

use super::columns::{Column, column};
use super::draft::Slot;
use super::emitter::Emitter;
use super::export::unguard_cell;
use super::input::TextReader;
use super::rows::{Header, Rows};
use crate::{Paper, Problem, Result};

/// The columns that we know, by position, in the order in which to read them.
struct Layout(Vec<(usize, Column)>);

impl Layout {
    fn of(names: &[String]) -> Self {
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

    fn paper(&self, cells: &[String], out: &Emitter<'_, '_>) -> Result<Paper, Problem> {
        let mut draft = out.draft();
        for (index, column) in &self.0 {
            draft.put_cell(column.slot, cells.get(*index).map_or("", |cell| unguard_cell(cell)));
        }
        draft.finish()
    }
}

pub(super) fn find_header(head: &str) -> Option<Header> {
    Header::find(head, |names| Layout::of(names).rating())
}

pub(super) fn read(text: &mut TextReader<'_>, header: Header, out: &mut Emitter<'_, '_>) -> Result<()> {
    let layout = Layout::of(&header.names);
    let mut rows = Rows::new(text, header);
    while let Some((line, cells)) = rows.next_row()? {
        out.paper(line, cells.and_then(|cells| layout.paper(&cells, out)))?;
    }
    Ok(())
}
