//! Rows of differing lengths in two flat arrays.

use bytemuck::Pod;
use rayon::prelude::*;

use crate::{Array, Result, SectionReader, SectionWriter, Stored};

/// How many rows are made before they are joined to the rest.
const WAVE: usize = 8192;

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

    /// The rows end to end.
    pub fn items(&self) -> &Array<T> {
        &self.items
    }
}

impl<T: Pod + Send + Sync> Ragged<T> {
    /// Makes the rows in parallel, without holding all of them twice.
    pub fn from_fn<Row: IntoIterator<Item = T> + Send>(
        rows: usize,
        row: impl Fn(usize) -> Row + Sync,
    ) -> Self {
        let wave =
            |first: usize| (first..rows.min(first + WAVE)).into_par_iter().map(&row).collect::<Vec<_>>();
        (0..rows).step_by(WAVE).flat_map(wave).collect()
    }

    /// Puts each item into the row that goes with it, in order. It goes over them twice, and so needs no spare memory.
    ///
    /// # Panics
    /// If a row is not below `rows`.
    pub fn grouped<Items: Iterator<Item = (usize, T)>>(rows: usize, items: impl Fn() -> Items) -> Self {
        // The start of each row is kept one place on, and has moved to its end once the row is filled.
        let mut bounds = vec![0u64; rows + 2];
        items().for_each(|(row, _)| bounds[row + 2] += 1);
        (1..bounds.len()).for_each(|row| bounds[row] += bounds[row - 1]);
        let mut all = vec![T::zeroed(); bounds.pop().unwrap_or_default() as usize];
        items().for_each(|(row, item)| {
            all[bounds[row + 1] as usize] = item;
            bounds[row + 1] += 1;
        });
        Self { bounds: bounds.into(), items: all.into() }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_are_grouped_in_order_and_rows_may_be_empty() {
        let grouped = Ragged::grouped(4, || [(2, 5u8), (0, 6), (2, 7)].into_iter());
        assert_eq!(Vec::from_iter(grouped.iter()), [&[6][..], &[], &[5, 7], &[]]);
    }

    #[test]
    fn rows_made_in_parallel_keep_their_order() {
        let rows = Ragged::from_fn(2 * WAVE + 1, |row| vec![row; row % 3]);
        assert!(
            rows.len() == 2 * WAVE + 1 && rows.iter().enumerate().all(|(at, row)| row == vec![at; at % 3])
        );
    }
}
