//! Rows of delimited text, under a header that has to be found.

use std::collections::VecDeque;

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::input::TextReader;
use crate::{Problem, Result};

const DELIMITERS: [u8; 4] = *b",\t;|";
/// How many lines of titles and notes may stand above the header.
const LINES_ABOVE_HEADER: usize = 50;

/// A column's name as it is compared: in lower case, with only its letters and digits.
pub fn column_key(name: &str) -> String {
    crate::text::fold(name)
}

/// Where a table starts, and how it is delimited.
#[derive(Clone, Debug)]
pub struct Header {
    /// The names of the columns, as written.
    pub names: Vec<String>,
    delimiter: u8,
    line: u64,
}

impl Header {
    /// The first line of `head`, under any usual delimiter, whose cells `score` rates highest, if above 0.
    pub fn find(head: &str, score: impl Fn(&[String]) -> usize) -> Option<Self> {
        let head = head.replace("\r\n", "\n");
        let lines: Vec<&str> = head.split(['\n', '\r']).take(LINES_ABOVE_HEADER).collect();
        let mut best = (0, None);
        for delimiter in DELIMITERS {
            let mut splitter = Splitter::new(delimiter);
            for (text, line) in lines.iter().zip(1..) {
                let names = splitter.cells(text);
                // Among equals the earlier line wins, and then the delimiter that finds more columns.
                let rank = |header: &Self| (std::cmp::Reverse(header.line), header.names.len());
                let (rating, header) = (score(&names), Self { names, delimiter, line });
                if rating > best.0
                    || (rating == best.0 && best.1.as_ref().is_some_and(|best| rank(&header) > rank(best)))
                {
                    best = (rating, Some(header));
                }
            }
        }
        best.1
    }

    /// Whether it is the first line and has several columns, as no line of another format would be.
    pub(super) fn is_wide(&self) -> bool {
        self.line == 1 && self.names.len() > 1
    }

    /// For a table whose header line is itself data.
    pub(super) fn as_first_row(&self) -> Self {
        Self { names: Vec::new(), line: self.line - 1, ..*self }
    }
}

struct Splitter {
    reader: csv_core::Reader,
    delimiter: u8,
}

impl Splitter {
    fn new(delimiter: u8) -> Self {
        Self { reader: ReaderBuilder::new().delimiter(delimiter).build(), delimiter }
    }

    fn cells(&mut self, row: &str) -> Vec<String> {
        let (mut cells, mut input, mut cell, mut length) =
            (Vec::new(), row.as_bytes(), vec![0; row.len() + 1], 0);
        self.reader.reset();
        loop {
            if length == 0 {
                // Typed by hand, a quoted cell may follow a space.
                input = Some(input.trim_ascii_start())
                    .filter(|rest| self.delimiter != b'\t' && rest.starts_with(b"\""))
                    .unwrap_or(input);
            }
            let (result, read, written) = self.reader.read_field(input, &mut cell[length..]);
            (input, length) = (&input[read..], length + written);
            match result {
                ReadFieldResult::Field { .. } => cells
                    .push(String::from_utf8_lossy(&cell[..std::mem::take(&mut length)]).trim().to_owned()),
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::End | ReadFieldResult::OutputFull => return cells,
            }
        }
    }

    /// Follows the quotes of one line, from inside a quoted cell or outside.
    fn quoting(&self, line: &str, mut is_inside: bool) -> Quoting {
        let is_edge = |byte: Option<&u8>| byte.is_none_or(|&byte| byte == self.delimiter);
        let is_text = |byte: &&u8| **byte != b' ' || self.delimiter == b'\t';
        let line = line.as_bytes();
        let mut quotes = memchr::memchr_iter(b'"', line);
        while let Some(at) = quotes.next() {
            if !is_inside {
                is_inside = is_edge(line[..at].iter().rfind(is_text));
            } else if line.get(at + 1) == Some(&b'"') {
                quotes.next();
            } else if is_edge(line[at + 1..].iter().find(is_text)) {
                is_inside = false;
            } else {
                return Quoting::Stray;
            }
        }
        if is_inside { Quoting::Open } else { Quoting::Closed }
    }
}

#[derive(PartialEq)]
enum Quoting {
    Closed,
    Open,
    Stray,
}

/// The rows under a [`Header`], without the empty ones and repeats of the header.
///
/// A CSV parser lets a quote that never closes swallow the rows after it. So rows are framed here
/// first, and such a quote affects only its own line.
pub struct Rows<'t, 'a> {
    text: &'t mut TextReader<'a>,
    header: Header,
    splitter: Splitter,
    ahead: VecDeque<(u64, String)>,
}

/// A row's first line, and its trimmed cells or why they cannot be told apart.
pub type Row = (u64, Result<Vec<String>, Problem>);

impl<'t, 'a> Rows<'t, 'a> {
    /// Reads `text`, in whose head `header` was found.
    pub fn new(text: &'t mut TextReader<'a>, header: Header) -> Self {
        Self { text, splitter: Splitter::new(header.delimiter), header, ahead: VecDeque::new() }
    }

    /// The next row, with as many cells as the header has.
    pub fn next_row(&mut self) -> Result<Option<Row>> {
        let columns = self.header.names.len();
        let fit = |mut cells: Vec<String>| {
            if cells.iter().skip(columns).any(|cell| !cell.is_empty()) {
                return Err(Problem::syntax(
                    "row",
                    format!(
                        "it has {} cells under {columns} columns; is a cell missing its quotes?",
                        cells.len()
                    ),
                ));
            }
            cells.resize(columns, String::new());
            Ok(cells)
        };
        Ok(self.next_ragged_row()?.map(|(line, cells)| (line, cells.and_then(fit))))
    }

    /// The next row, however many cells it has.
    pub(super) fn next_ragged_row(&mut self) -> Result<Option<Row>> {
        while let Some((number, line)) = self.next_line()? {
            self.text.begin_record();
            if number <= self.header.line {
                continue;
            }
            let cells = match self.whole_row(&line)? {
                Some(row) => self.splitter.cells(&row),
                // Tab-separated files often have no quoting at all.
                None if self.header.delimiter == b'\t' => {
                    line.split('\t').map(|cell| cell.trim().to_owned()).collect()
                }
                None => {
                    return Ok(Some((
                        number,
                        Err(Problem::syntax(
                            "row",
                            "a quote is not closed, or one inside a cell is not doubled",
                        )),
                    )));
                }
            };
            if cells.iter().all(String::is_empty) || cells == self.header.names {
                continue;
            }
            return Ok(Some((number, Ok(cells))));
        }
        Ok(None)
    }

    fn next_line(&mut self) -> Result<Option<(u64, String)>> {
        self.ahead.pop_front().map_or_else(|| self.text.next_line_of_record(), |line| Ok(Some(line)))
    }

    /// The row that starts with `first`, or `None`, with no further line consumed, if its quotes are wrong.
    fn whole_row(&mut self, first: &str) -> Result<Option<String>> {
        let (mut row, mut taken) = (first.to_owned(), Vec::new());
        let mut quoting = self.splitter.quoting(first, false);
        while quoting == Quoting::Open {
            let Some((number, line)) = self.next_line()? else { break };
            quoting = self.splitter.quoting(&line, true);
            row.extend(["\n", &line]);
            taken.push((number, line));
        }
        if quoting == Quoting::Closed {
            return Ok(Some(row));
        }
        taken.into_iter().rev().for_each(|line| self.ahead.push_front(line));
        Ok(None)
    }
}
