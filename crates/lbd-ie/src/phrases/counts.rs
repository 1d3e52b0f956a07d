//! Counting every frequent run of words.
//!
//! Positions are sorted by their first word and then split by each next one, as in PrefixSpan. Rare
//! runs are dropped before they are extended, no hash table is filled, and first words run in parallel.

use lbd_core::Ragged;
use rayon::prelude::*;

use crate::english::Class;
use crate::texts::Texts;
use crate::word::{self, Word};

pub(super) const MAX_WORDS: usize = 6;

/// A word that can be part of a phrase.
#[derive(Clone, Copy, Debug)]
pub(super) struct Item(u32);

impl Item {
    pub fn new(lemma: u32, opens: bool, closes: bool, ends_run: bool) -> Self {
        Self(lemma << 3 | u32::from(opens) << 2 | u32::from(closes) << 1 | u32::from(ends_run))
    }

    fn lemma(self) -> u32 {
        self.0 >> 3
    }

    fn opens(self) -> bool {
        self.0 & 4 != 0
    }

    fn closes(self) -> bool {
        self.0 & 2 != 0
    }

    fn ends_run(self) -> bool {
        self.0 & 1 != 0
    }
}

/// How often a run of words occurs, and how often at each edge of a noun phrase.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Counts {
    pub all: u32,
    pub opens: u32,
    pub closes: u32,
}

/// The runs of words between punctuation and stop words, end to end.
pub(super) fn items(texts: &Texts<'_>) -> Vec<Item> {
    let chunks = texts.fold_chunks(|items: &mut Vec<Item>, text| {
        if !is_english(text.words) {
            return;
        }
        let is_inside = |word: &Word| word.class != Class::Stop;
        let inside = text.words.iter().enumerate().filter(|(_, word)| is_inside(word));
        items.extend(inside.map(|(at, word)| {
            let ends_run = !word::after(text.words, at).as_ref().is_some_and(is_inside);
            Item::new(
                word.lemma,
                word::opens_phrase(text.words, at),
                word::closes_phrase(text.words, at),
                ends_run,
            )
        }));
    });
    let (mut chunks, mut length) = (chunks.collect::<Vec<_>>(), 0);
    // Positions have 32 bits. What fits, from some 35 million abstracts, is sample enough.
    chunks.retain(|chunk| u32::try_from(length + chunk.len()).inspect(|_| length += chunk.len()).is_ok());
    let mut items = Vec::with_capacity(length);
    items.extend(chunks.into_iter().flatten());
    items
}

/// A third of English prose is function words. In another language, our word lists would keep nothing out.
fn is_english(words: &[Word]) -> bool {
    words.len() < 40 || words.iter().filter(|word| word.shape.is_function_word()).count() * 8 >= words.len()
}

/// In sorted order, every word that occurs `least[0]` times, and every run of up to [`MAX_WORDS`] that occurs `least[1]`.
pub(super) fn frequent_runs(items: &[Item], lemmas: usize, least: [usize; 2]) -> Vec<(Vec<u32>, Counts)> {
    let starts = Ragged::grouped(lemmas, || items.iter().map(|item| item.lemma() as usize).zip(0u32..));
    let runs_from = |starts: &[u32]| {
        let mut runs = Vec::new();
        extend(items, starts, 1, least[1], &mut runs);
        runs
    };
    let starts = (0..lemmas).into_par_iter().map(|lemma| starts.get(lemma));
    starts.filter(|starts| starts.len() >= least[0]).flat_map_iter(runs_from).collect()
}

/// Records the run of `length` words that all of `starts` share, and then its frequent continuations.
fn extend(items: &[Item], starts: &[u32], length: usize, support: usize, runs: &mut Vec<(Vec<u32>, Counts)>) {
    let run_at = |start: u32| &items[start as usize..][..length];
    let (mut counts, mut continued) = (Counts::default(), Vec::new());
    for &start in starts {
        let (first, last) = (run_at(start)[0], run_at(start)[length - 1]);
        counts = Counts {
            all: counts.all + 1,
            opens: counts.opens + u32::from(first.opens()),
            closes: counts.closes + u32::from(last.closes()),
        };
        if length < MAX_WORDS && !last.ends_run() {
            continued.push((items[start as usize + length].lemma(), start));
        }
    }
    runs.push((run_at(starts[0]).iter().map(|item| item.lemma()).collect(), counts));
    continued.sort_unstable();
    for group in continued.chunk_by(|one, other| one.0 == other.0).filter(|group| group.len() >= support) {
        extend(items, &group.iter().map(|(_, start)| *start).collect::<Vec<_>>(), length + 1, support, runs);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn counts_equal_those_of_every_window(runs in vec(vec((0..3u32, any::<bool>(), any::<bool>()), 1..9), 0..12), support in 1..4usize) {
            let mut expected = BTreeMap::<Vec<u32>, Counts>::new();
            for window in runs.iter().flat_map(|run| (1..=MAX_WORDS).flat_map(|length| run.windows(length))) {
                let counts = expected.entry(window.iter().map(|word| word.0).collect()).or_default();
                counts.all += 1;
                counts.opens += u32::from(window[0].1);
                counts.closes += u32::from(window[window.len() - 1].2);
            }
            expected.retain(|_, counts| counts.all as usize >= support);
            let items: Vec<Item> = runs
                .iter()
                .flat_map(|run| run.iter().enumerate().map(|(at, word)| Item::new(word.0, word.1, word.2, at + 1 == run.len())))
                .collect();
            prop_assert_eq!(frequent_runs(&items, 3, [support; 2]), Vec::from_iter(expected));
        }
    }
}
