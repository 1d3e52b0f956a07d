//! Results as people read them, and as tables.

mod extract;
mod hypothesis;
mod ideas;
mod learning;
mod links;
mod papers;
mod review;
mod scoring;
mod search;
mod story;
mod tour;

pub use lbd::Tabulate;
use lbd::corpus::Hidden;
use lbd::{Extent, Note, Quote};

pub use self::extract::ResultsOf;
pub use self::learning::{Classified, Trained, Walked};
pub use self::papers::{Loaded, Removed};
pub use self::scoring::Ranking;
pub use self::tour::Tour;
use crate::page::{Page, bold, count, printable, warning};

pub trait Render {
    fn render(&self, page: &mut Page);
}

/// "Papers hidden: 12 published later, 3 with no year."
pub fn hidden_papers(hidden: &Hidden) -> Option<String> {
    Note::of_hidden(*hidden).as_ref().map(Note::to_string)
}

fn render_cautions(cautions: &[String], page: &mut Page) {
    cautions.iter().for_each(|caution| page.hanging(&warning("Note: "), &printable(caution)));
}

/// "13,583 papers up to 1999".
fn extent(corpus: &Extent) -> String {
    count(corpus.papers, "paper") + &corpus.until.map(|year| format!(" up to {year}")).unwrap_or_default()
}

/// "91820, 1979".
fn citation(id: &str, year: Option<i32>) -> String {
    year.map_or_else(|| id.to_owned(), |year| format!("{id}, {year}"))
}

/// The sentence with its marks in bold. A very long one is shown around its first mark.
fn marked(Quote { sentence, marks, .. }: &Quote) -> String {
    const MAX_BYTES: usize = 600;
    let lead = marks
        .first()
        .filter(|_| sentence.len() > MAX_BYTES)
        .map_or(0, |[start, _]| start.saturating_sub(MAX_BYTES / 4));
    let (from, to) = (sentence.floor_char_boundary(lead), sentence.floor_char_boundary(lead + MAX_BYTES));
    let (mut text, mut position) = (String::from(if from > 0 { "…" } else { "" }), from);
    for &[start, end] in marks.iter().filter(|[_, end]| *end <= to) {
        text.extend([printable(&sentence[position..start]), bold(&sentence[start..end])]);
        position = end;
    }
    text + &printable(&sentence[position..to]) + if to < sentence.len() { "…" } else { "" }
}
