//! The rows from which each word's vector is made: its own, and those of its character n-grams.

use std::ops::RangeInclusive;

use foldhash::HashMap;
use lbd_core::Ragged;

/// fastText hashes n-grams into two million rows. We number them, and fold those that only one word has into
/// that word's own row. They would all get the same updates, so the model is the same, with no collisions.
pub(crate) struct Subwords {
    /// For each word, the rows that it shares with others. Its own row has its number.
    pub shared: Ragged<u32>,
    /// For each word, how many parts its own row stands for.
    pub own_parts: Vec<f32>,
    pub rows: usize,
}

impl Subwords {
    pub fn new(words: &[impl AsRef<str>], lengths: Option<&RangeInclusive<usize>>) -> Self {
        let marked: Vec<String> =
            words.iter().map(|word| format!("<{}>", word.as_ref().to_lowercase())).collect();
        let (mut numbers, mut users) = (HashMap::<&str, u32>::default(), Vec::<u32>::new());
        let mut grams: Vec<Vec<u32>> = Vec::new();
        for word in &marked {
            let bounds: Vec<usize> = word.char_indices().map(|(at, _)| at).chain([word.len()]).collect();
            let lengths = lengths
                .into_iter()
                .flat_map(|lengths| (*lengths.start()).max(1)..=(*lengths.end()).min(bounds.len()));
            let mut own = Vec::new();
            for window in lengths.flat_map(|length| bounds.windows(length + 1)) {
                let next = numbers.len() as u32;
                own.push(*numbers.entry(&word[window[0]..window[window.len() - 1]]).or_insert(next));
            }
            own.sort_unstable();
            own.dedup();
            users.resize(numbers.len(), 0);
            own.iter().for_each(|&gram| users[gram as usize] += 1);
            grams.push(own);
        }
        let mut next_rows = words.len() as u32..;
        let row_of: Vec<Option<u32>> =
            users.iter().map(|&users| if users > 1 { next_rows.next() } else { None }).collect();
        let shared: Ragged<u32> =
            grams.iter().map(|own| own.iter().filter_map(|&gram| row_of[gram as usize])).collect();
        let own_parts = grams
            .iter()
            .zip(shared.iter())
            .map(|(all, shared)| (1 + all.len() - shared.len()) as f32)
            .collect();
        Self { shared, own_parts, rows: next_rows.start as usize }
    }
}
