//! Words with their vectors, and the text format of word2vec and fastText.

use std::io::{BufRead, Write};

use lbd_core::{Array, Format, Strings};
use ndarray::ArrayView2;

use crate::{Error, Result};

/// A vector for each of some words or phrases.
#[derive(Clone, Debug)]
pub struct Vectors {
    words: Strings,
    values: Array<f32>,
    /// The words' numbers, in the order of their spellings.
    sorted: Array<u32>,
    dimensions: usize,
}
lbd_core::stored!(Vectors { words, values, sorted; dimensions });

/// The text format has no spaces in a word, so there a phrase has underscores.
fn spelling(word: &str) -> impl Iterator<Item = char> {
    word.chars().map(|c| if c.is_whitespace() { '_' } else { c })
}

impl Vectors {
    /// The binary file that holds them.
    pub const FORMAT: Format = Format::new(b"vectors ", 1);

    pub(crate) fn new(words: Strings, values: Vec<f32>, dimensions: usize) -> Self {
        let mut sorted = Vec::from_iter(0..words.len() as u32);
        sorted.sort_by_cached_key(|&word| String::from_iter(spelling(words.get(word as usize))));
        Self { words, values: values.into(), sorted: sorted.into(), dimensions }
    }

    /// The same vectors at unit length.
    pub fn normalized(self) -> Self {
        let mut values = self.values.to_vec();
        values.chunks_mut(self.dimensions).for_each(lbd_core::vector::normalize);
        Self { values: values.into(), ..self }
    }

    /// The words, in the order of their vectors.
    pub fn words(&self) -> &Strings {
        &self.words
    }

    /// The length of each vector.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// The vector of the word with this number.
    ///
    /// # Panics
    /// If there is no such word.
    pub fn get(&self, word: usize) -> &[f32] {
        &self.values[word * self.dimensions..][..self.dimensions]
    }

    /// The vector of `word`. Spaces and underscores are the same.
    pub fn find(&self, word: &str) -> Option<&[f32]> {
        let compare = |&other: &u32| spelling(self.words.get(other as usize)).cmp(spelling(word));
        Some(self.get(self.sorted[self.sorted.binary_search_by(compare).ok()?] as usize))
    }

    /// One row for each word.
    pub fn matrix(&self) -> ArrayView2<'_, f32> {
        ArrayView2::from_shape((self.words.len(), self.dimensions), &self.values)
            .expect("every word has a whole vector")
    }

    /// Writes a line with the counts, and then a line for each word.
    pub fn write_text(&self, mut out: impl Write) -> Result<()> {
        writeln!(out, "{} {}", self.words.len(), self.dimensions)?;
        for (index, word) in self.words.iter().enumerate() {
            write!(out, "{}", String::from_iter(spelling(word)))?;
            self.get(index).iter().try_for_each(|value| write!(out, " {value}"))?;
            writeln!(out)?;
        }
        Ok(out.flush()?)
    }

    /// Reads the text format, with or without its line of counts.
    pub fn read_text(input: impl BufRead) -> Result<Self> {
        let (mut words, mut values, mut promised, mut dimensions, mut last) =
            (Vec::new(), Vec::new(), None, 0, 0);
        for (text, line) in input.lines().zip(1..) {
            let (text, wrong) = (text?, |reason| Error::Syntax { line, reason });
            let parts: Vec<&str> = text.trim_start_matches('\u{feff}').split_ascii_whitespace().collect();
            let Some((word, numbers)) = parts.split_first() else { continue };
            last = line;
            if let (0, Ok(count), [length]) = (dimensions, word.parse::<usize>(), numbers)
                && let Ok(length @ 1..) = length.parse()
            {
                (promised, dimensions) = (Some(count), length);
                continue;
            }
            dimensions = if dimensions == 0 { numbers.len() } else { dimensions };
            if numbers.len() != dimensions || numbers.is_empty() {
                return Err(wrong("the vector has the wrong length"));
            }
            for number in numbers {
                let value = number.parse().ok().filter(|value: &f32| value.is_finite());
                values.push(value.ok_or_else(|| wrong("a value is not a finite number"))?);
            }
            words.push(word.to_string());
        }
        if words.is_empty() || promised.is_some_and(|count| count != words.len()) {
            return Err(Error::Syntax {
                line: last.max(1),
                reason: "there are no vectors, or not as many as the first line says",
            });
        }
        Ok(Self::new(words.into_iter().collect(), values, dimensions))
    }
}
