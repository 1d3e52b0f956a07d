//! What can be counted in each text alone.

use foldhash::HashMap;
use lbd_core::{Format, Ragged, Strings};

use crate::{stem_of, words};

/// How often each text has each stem. It can be kept for a batch of texts, whatever else joins the corpus.
#[derive(Clone, Debug)]
pub struct TermCounts {
    pub(crate) stems: Strings,
    /// For each text, pairs of a stem and its count.
    pub(crate) rows: Ragged<[u32; 2]>,
}
lbd_core::stored!(TermCounts { stems, rows });

impl TermCounts {
    /// The format in which they are kept.
    pub const FORMAT: Format = Format::new(b"termcnts", 1);

    /// Counts `texts`, one to a row.
    pub fn of(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let (mut stems, mut numbers) = (Vec::new(), HashMap::<String, u32>::default());
        let mut number = |stem: String| {
            *numbers.entry(stem).or_insert_with_key(|stem| {
                stems.push(stem.clone());
                stems.len() as u32 - 1
            })
        };
        let mut known = HashMap::<Box<str>, Option<u32>>::default();
        let mut term = |word: &str| match known.get(word) {
            Some(&term) => term,
            None => *known.entry(word.into()).or_insert(stem_of(word).map(&mut number)),
        };
        let rows = texts.into_iter().map(|text| {
            let mut terms: Vec<u32> = words(text.as_ref()).filter_map(&mut term).collect();
            terms.sort_unstable();
            Vec::from_iter(terms.chunk_by(u32::eq).map(|run| [run[0], run.len() as u32]))
        });
        Self { rows: rows.collect(), stems: stems.into_iter().collect() }
    }

    /// Whether the text in `row` has any term.
    pub fn has_terms(&self, row: u32) -> bool {
        !self.rows.get(row as usize).is_empty()
    }
}
