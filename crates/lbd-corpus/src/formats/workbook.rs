//! Excel workbooks, as CSV for the readers of tables.

use std::io::{Read, Seek};

use calamine::{Data, Reader, Xlsx};

use crate::Problem;

pub(super) const MAX_BYTES: u64 = 512 << 20;
pub(super) const LIMIT: Problem = Problem::Limit { what: "the content of a workbook", limit: "512 MB" };
const MAX_ROWS: u32 = 1 << 20;
const MAX_COLUMNS: u32 = 1 << 14;

/// The name and the CSV of each sheet that has cells. Cells are streamed, since a sheet's stated size
/// can be far beyond what it holds.
pub(super) fn sheets(mut file: impl Read + Seek) -> Result<Vec<(String, Vec<u8>)>, Problem> {
    let bad = |error: calamine::XlsxError| Problem::syntax("workbook", error);
    file.rewind().map_err(|error| Problem::Io(error.to_string()))?;
    let mut workbook = Xlsx::new(file).map_err(bad)?;
    let (mut sheets, mut bytes) = (Vec::new(), 0);
    for name in workbook.sheet_names() {
        let mut cells = match workbook.worksheet_cells_reader(&name) {
            Err(calamine::XlsxError::NotAWorksheet(_)) => continue,
            other => other.map_err(bad)?,
        };
        let (mut csv, mut last) = (Vec::new(), None);
        while let Some(cell) = cells.next_cell().map_err(bad)? {
            let (text, (row, column)) = (text_of(cell.get_value().clone().into()), cell.get_position());
            if text.is_empty() {
                continue;
            }
            if last >= Some((row, column)) || row >= MAX_ROWS || column >= MAX_COLUMNS {
                return Err(Problem::syntax("workbook", "its cells are out of order"));
            }
            let (last_row, last_column) = last.replace((row, column)).unwrap_or_default();
            csv.extend(std::iter::repeat_n(b'\n', (row - last_row) as usize));
            csv.extend(std::iter::repeat_n(
                b',',
                (column - if row == last_row { last_column } else { 0 }) as usize,
            ));
            csv.extend(format!("\"{}\"", text.replace('"', "\"\"")).bytes());
            if (bytes + csv.len()) as u64 > MAX_BYTES {
                return Err(LIMIT);
            }
        }
        bytes += csv.len();
        sheets.extend((!csv.is_empty()).then_some((name, csv)));
    }
    if sheets.is_empty() { Err(Problem::Unrecognised("the workbook is empty".into())) } else { Ok(sheets) }
}

fn text_of(value: Data) -> String {
    match value {
        Data::DateTime(date) => date.as_datetime().map(|date| date.date().to_string()).unwrap_or_default(),
        Data::Error(_) => String::new(),
        other => other.to_string(),
    }
}
