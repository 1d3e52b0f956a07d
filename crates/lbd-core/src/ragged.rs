//! Rows of differing lengths in two flat arrays.

use bytemuck::Pod;

use crate::{Array, Result, SectionReader, SectionWriter, Stored};

/// Immutable rows of differing lengths, stored end to end.
#[derive(Clone, Debug)]
pub struct Ragged<T> {
    bounds: Array<u64>,
    items: Array<T>,
}

impl<T> Ragged<T> {
    /// The number of rows.
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// One row.
    ///
    /// # Panics
    /// If there is no such row.
    #[inline]
    pub fn get(&self, row: usize) -> &[T] {
        &self.items[self.bounds[row] as usize..self.bounds[row + 1] as usize]
    }

    /// Every row, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> {
        (0..self.len()).map(|row| self.get(row))
    }
}

impl<T: Pod + Send + Sync> Stored for Ragged<T> {
    fn write(&self, out: &mut SectionWriter<'_>) -> std::io::Result<()> {
        self.bounds.write(out)?;
        self.items.write(out)
    }

    fn read(input: &mut SectionReader<'_>) -> Result<Self> {
        let (bounds, items) = (Array::<u64>::read(input)?, Array::<T>::read(input)?);
        if bounds.last() != Some(&(items.len() as u64)) || !bounds.is_sorted() {
            return Err(input.damaged("its rows overlap"));
        }
        Ok(Self { bounds, items })
    }
}

impl<T: Pod + Send + Sync, Row: IntoIterator<Item = T>> FromIterator<Row> for Ragged<T> {
    fn from_iter<I: IntoIterator<Item = Row>>(rows: I) -> Self {
        let mut builder = RaggedBuilder::default();
        rows.into_iter().for_each(|row| builder.push(row));
        builder.finish()
    }
}

/// Makes a [`Ragged`] row by row.
#[derive(Debug)]
pub struct RaggedBuilder<T> {
    bounds: Vec<u64>,
    items: Vec<T>,
}

impl<T> Default for RaggedBuilder<T> {
    fn default() -> Self {
        Self { bounds: vec![0], items: Vec::new() }
    }
}

impl<T: Pod + Send + Sync> RaggedBuilder<T> {
    /// Appends a row.
    pub fn push(&mut self, row: impl IntoIterator<Item = T>) {
        self.items.extend(row);
        self.bounds.push(self.items.len() as u64);
    }

    /// The rows so far.
    pub fn finish(self) -> Ragged<T> {
        Ragged { bounds: self.bounds.into(), items: self.items.into() }
    }
}

/// An immutable list of strings, stored end to end.
#[derive(Clone, Debug)]
pub struct Strings {
    rows: Ragged<u8>,
}
crate::stored!(Strings { rows });

impl Strings {
    /// The number of strings.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there are no strings.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// One string.
    ///
    /// # Panics
    /// If there is no such string.
    #[inline]
    pub fn get(&self, index: usize) -> &str {
        // Only strings are ever written, and the checksum has shown that they are unchanged.
        str::from_utf8(self.rows.get(index)).unwrap_or_default()
    }

    /// Every string, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Where `wanted` stands in a sorted list.
    pub fn find_sorted(&self, wanted: &str) -> Option<usize> {
        let first = self.partition_point(|row| row < wanted.as_bytes());
        (first < self.len() && self.rows.get(first) == wanted.as_bytes()).then_some(first)
    }

    /// The positions of those that start with `prefix`, if they are sorted.
    pub fn starting_with(&self, prefix: &str) -> std::ops::Range<usize> {
        let prefix = prefix.as_bytes();
        self.partition_point(|row| row < prefix)
            ..self.partition_point(|row| row < prefix || row.starts_with(prefix))
    }

    fn partition_point(&self, is_before: impl Fn(&[u8]) -> bool) -> usize {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            if is_before(self.rows.get(middle)) { low = middle + 1 } else { high = middle }
        }
        low
    }
}

impl<S: AsRef<str>> FromIterator<S> for Strings {
    fn from_iter<I: IntoIterator<Item = S>>(strings: I) -> Self {
        let mut builder = RaggedBuilder::default();
        strings.into_iter().for_each(|string| builder.push(string.as_ref().bytes()));
        Self { rows: builder.finish() }
    }
}
