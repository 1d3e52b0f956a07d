//! Weights of terms in texts, and a text's vector from those of its terms.

use lbd_core::Ragged;
use lbd_core::vector::{add_scaled, normalize};

/// Weighs a term by `(1 + ln tf) · ln(1 + N / df)`, which is positive even for a term that is in every text.
#[derive(Clone, Debug)]
pub struct TfIdf {
    idf: Vec<f32>,
}

fn counted(text: &[u32]) -> Vec<(u32, usize)> {
    let mut terms = text.to_vec();
    terms.sort_unstable();
    terms.chunk_by(u32::eq).map(|run| (run[0], run.len())).collect()
}

impl TfIdf {
    /// Counts the numbered terms of `texts`.
    pub fn of(texts: &Ragged<u32>) -> Self {
        let mut counts = vec![0u32; texts.iter().flatten().max().map_or(0, |&last| last as usize + 1)];
        texts.iter().flat_map(counted).for_each(|(term, _)| counts[term as usize] += 1);
        let total = texts.iter().filter(|text| !text.is_empty()).count() as f32;
        Self { idf: counts.into_iter().map(|count| (total / count.max(1) as f32).ln_1p()).collect() }
    }

    /// The distinct terms of `text` with their weights, in order. Terms past the last known one are left out.
    pub fn weights(&self, text: &[u32]) -> Vec<(u32, f32)> {
        let weigh = |(term, count): (u32, usize)| {
            Some((term, (1.0 + (count as f32).ln()) * self.idf.get(term as usize)?))
        };
        counted(text).into_iter().filter_map(weigh).collect()
    }

    /// The weighted mean of the vectors of its terms, at unit length. `None` if no term has one.
    pub fn centroid<'v>(&self, text: &[u32], vector: impl Fn(u32) -> Option<&'v [f32]>) -> Option<Vec<f32>> {
        let mut sum = None;
        for (vector, weight) in
            self.weights(text).into_iter().filter_map(|(term, weight)| Some((vector(term)?, weight)))
        {
            add_scaled(sum.get_or_insert_with(|| vec![0.0; vector.len()]), weight, vector);
        }
        sum.iter_mut().for_each(|sum| normalize(sum));
        sum
    }
}
