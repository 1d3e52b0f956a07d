//! Sequences of tokens, end to end.

use std::ops::Range;

/// Sequences of token ids with no padding. A model gives one row for each token, in the same order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Batch {
    pub(crate) ids: Vec<u32>,
    pub(crate) segments: Vec<u32>,
    pub(crate) lengths: Vec<usize>,
}

impl Batch {
    /// A model refuses a batch with no sequence, or with an empty one.
    pub fn new(sequences: impl IntoIterator<Item = impl AsRef<[u32]>>) -> Self {
        let mut batch = Self::default();
        for sequence in sequences {
            batch.ids.extend(sequence.as_ref());
            batch.lengths.push(sequence.as_ref().len());
        }
        Self { segments: vec![0; batch.ids.len()], ..batch }
    }

    /// Gives each token its segment, which BERT calls its type. By default all are 0.
    pub fn with_segments(self, segments: Vec<u32>) -> Self {
        Self { segments, ..self }
    }

    /// The rows of each sequence.
    pub fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        spans(&self.lengths)
    }

    pub(crate) fn longest(&self) -> usize {
        self.lengths.iter().copied().max().unwrap_or(0)
    }

    pub(crate) fn check(&self) -> crate::Result<()> {
        crate::error::require(
            !self.lengths.is_empty() && !self.lengths.contains(&0),
            "a batch",
            "one or more sequences, none empty",
        )?;
        crate::error::require(self.segments.len() == self.ids.len(), "the segments", "as many as the tokens")
    }
}

pub(crate) fn spans(lengths: &[usize]) -> impl Iterator<Item = Range<usize>> {
    lengths.iter().scan(0, |end, length| Some(std::mem::replace(end, *end + length)..*end))
}
