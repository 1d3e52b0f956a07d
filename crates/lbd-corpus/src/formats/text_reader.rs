//! A stream of checked UTF-8 that knows its line and bounds its records.

use std::io::{self, BufRead, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::input::Encoding;
use crate::{Error, Problem, Result};

const BUFFER_BYTES: usize = 64 << 10;
pub(super) const RECORD_BYTES: usize = 64 << 20;
pub(super) const RECORD_LIMIT: Problem = Problem::Limit { what: "the size of one record", limit: "64 MB" };

/// A line, a cell or a JSON value can take a hundred times its bytes in memory, so they are bounded too.
const RECORD_PARTS: usize = 1_000_000;
const PARTS_LIMIT: Problem =
    Problem::Limit { what: "the lines, cells and values of one record", limit: "1 million" };

/// The text of one file. Reading fails at the first byte that is not UTF-8, and when 64 MB or a million
/// separators pass without a call to [`begin_record`](Self::begin_record).
pub struct TextReader<'a> {
    name: String,
    decoder: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    /// `buffer[position..valid]` is unread text; what follows is a partial character or a bad byte.
    position: usize,
    valid: usize,
    /// The line at `buffer[counted]`.
    line: u64,
    counted: usize,
    record_bytes: usize,
    record_parts: usize,
}

impl<'a> TextReader<'a> {
    /// Decodes `bytes` by their byte-order mark, else as `encoding`, else as UTF-8.
    pub fn new(name: String, bytes: impl Read + 'a, encoding: Option<Encoding>) -> Result<Self> {
        let decoder = DecodeReaderBytesBuilder::new()
            .encoding(encoding.map(|encoding| encoding.0).filter(|&encoding| encoding != encoding_rs::UTF_8))
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(bytes);
        let (decoder, buffer) = (Box::new(decoder), Vec::with_capacity(BUFFER_BYTES));
        let mut text = Self {
            name,
            decoder,
            buffer,
            position: 0,
            valid: 0,
            line: 1,
            counted: 0,
            record_bytes: 0,
            record_parts: 0,
        };
        text.refill().map_err(|error| text.error(problem_of(&error)))?;
        Ok(text)
    }

    /// The file, with the archives that hold it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Up to the first 64 kB, for recognising the format before anything is read.
    pub fn head(&self) -> &str {
        str::from_utf8(&self.buffer[..self.valid]).unwrap_or_default()
    }

    /// The same bytes, whether or not they are text.
    pub(super) fn head_bytes(&self) -> &[u8] {
        &self.buffer
    }

    /// Whether a byte that is not UTF-8 cuts the [`head`](Self::head) short.
    pub fn head_is_cut(&self) -> bool {
        str::from_utf8(&self.buffer[self.valid..]).is_err_and(|error| error.error_len().is_some())
    }

    /// The line of the next unread byte, counted from 1.
    pub fn line(&mut self) -> u64 {
        self.line += memchr::memchr_iter(b'\n', &self.buffer[self.counted..self.position]).count() as u64;
        self.counted = self.position;
        self.line
    }

    /// Starts the count towards the limit on one record, and returns the line.
    pub fn begin_record(&mut self) -> u64 {
        (self.record_bytes, self.record_parts) = (0, 0);
        self.line()
    }

    /// The error for a problem at the current line.
    pub fn error(&mut self, problem: Problem) -> Error {
        Error::Unreadable { file: self.name.clone(), line: Some(self.line()), problem }
    }

    /// The next line's number and its text without the ending, which may be LF, CRLF or CR.
    pub fn next_line(&mut self) -> Result<Option<(u64, String)>> {
        self.begin_record();
        self.next_line_of_record()
    }

    /// Like [`next_line`](Self::next_line), where a line is not a record of its own.
    pub fn next_line_of_record(&mut self) -> Result<Option<(u64, String)>> {
        let number = self.line();
        let line = self.read_one_line().map_err(|error| self.error(problem_of(&error)))?;
        // Files that were joined end to end keep their byte-order marks.
        Ok(line.map(|line| (number, line.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(line))))
    }

    /// Appends some more text to `block`, and tells whether there was any.
    pub(super) fn append_to(&mut self, block: &mut String) -> Result<bool> {
        let before = block.len();
        let appended = self
            .fill_buf()
            .and_then(|text| str::from_utf8(text).map_err(io::Error::other))
            .map(|text| block.push_str(text));
        appended.map_err(|error| self.error(problem_of(&error)))?;
        self.consume(block.len() - before);
        Ok(block.len() > before)
    }

    fn read_one_line(&mut self) -> io::Result<Option<String>> {
        let mut line = Vec::new();
        loop {
            let text = self.fill_buf()?;
            let end = memchr::memchr2(b'\n', b'\r', text);
            let (length, ending) = (end.unwrap_or(text.len()), end.map(|end| text[end]));
            line.extend_from_slice(&text[..length]);
            self.consume(length + usize::from(ending.is_some()));
            match ending {
                Some(b'\r') if self.fill_buf()?.starts_with(b"\n") => self.consume(1),
                Some(b'\r') => self.line += 1,
                None if length > 0 => continue,
                None if line.is_empty() => return Ok(None),
                _ => {}
            }
            return String::from_utf8(line).map(Some).map_err(io::Error::other);
        }
    }

    fn refill(&mut self) -> io::Result<()> {
        self.line();
        self.buffer.drain(..self.valid);
        (self.position, self.valid, self.counted) = (0, 0, 0);
        let room = BUFFER_BYTES - self.buffer.len();
        self.decoder.by_ref().take(room as u64).read_to_end(&mut self.buffer)?;
        self.valid = encoding_rs::Encoding::utf8_valid_up_to(&self.buffer);
        Ok(())
    }
}

impl BufRead for TextReader<'_> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.position == self.valid {
            if self.record_bytes > RECORD_BYTES {
                return Err(io::Error::other(RECORD_LIMIT));
            }
            if self.record_bytes > BUFFER_BYTES {
                self.record_parts += self.buffer.iter().filter(|byte| b",;|{\t\n\r".contains(byte)).count();
            }
            if self.record_parts > RECORD_PARTS {
                return Err(io::Error::other(PARTS_LIMIT));
            }
            self.refill()?;
            if self.valid == 0 && !self.buffer.is_empty() {
                return Err(io::Error::other(Problem::Encoding));
            }
        }
        Ok(&self.buffer[self.position..self.valid])
    }

    #[inline]
    fn consume(&mut self, length: usize) {
        self.position += length;
        self.record_bytes += length;
    }
}

impl Read for TextReader<'_> {
    #[inline]
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(out)?;
        self.consume(length);
        Ok(length)
    }
}

/// The problem that one of our readers wrapped in `error`, or else the system's own.
pub(super) fn problem_of(error: &io::Error) -> Problem {
    let ours = error.get_ref().and_then(|inner| inner.downcast_ref::<Problem>());
    ours.cloned().unwrap_or_else(|| Problem::Io(error.to_string()))
}
