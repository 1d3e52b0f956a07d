//! Text laid out for a person to read.

use console::{Term, style};
pub use lbd::{counted as count, grouped as number};
use textwrap::Options;

/// Longer lines are hard to read, however wide the terminal is.
const MAX_WIDTH: usize = 110;
const MIN_WIDTH: usize = 40;

/// `text` without the characters that could steer a terminal. Papers' text must pass through here.
pub fn printable(text: &str) -> String {
    let is_steering =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(is_steering, " ")
}

pub fn bold(text: &str) -> String {
    style(printable(text)).bold().to_string()
}

pub fn dim(text: &str) -> String {
    style(printable(text)).dim().to_string()
}

pub fn warning(text: &str) -> String {
    style(printable(text)).yellow().to_string()
}

pub struct Page {
    text: String,
    width: usize,
}

impl Default for Page {
    fn default() -> Self {
        let columns = Term::stdout().size_checked().map_or(MAX_WIDTH, |(_, columns)| columns.into());
        Self { text: String::new(), width: columns.clamp(MIN_WIDTH, MAX_WIDTH) }
    }
}

impl Page {
    /// A line that is never wrapped, such as a command to copy.
    pub fn line(&mut self, text: &str) {
        self.text.extend([text, "\n"]);
    }

    pub fn blank(&mut self) {
        self.line("");
    }

    pub fn paragraph(&mut self, text: &str) {
        self.hanging("", text);
    }

    /// A paragraph that starts with `lead`, and goes on under its end.
    pub fn hanging(&mut self, lead: &str, text: &str) {
        let indent = " ".repeat(console::measure_text_width(lead));
        let options =
            Options::new(self.width).initial_indent(lead).subsequent_indent(&indent).break_words(false);
        self.line(&textwrap::fill(text, options.word_splitter(textwrap::WordSplitter::NoHyphenation)));
    }

    /// A labelled value, unless that is empty.
    pub fn field(&mut self, label: &str, value: &str) {
        if !value.is_empty() {
            self.hanging(&dim(&format!("{label:<14}")), &printable(value));
        }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }
}
