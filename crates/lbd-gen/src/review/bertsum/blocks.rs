//! A paper's sentences, in blocks that the encoder can take.

use std::ops::Range;

use lbd_corpus::text::terms;
use lbd_nn::{Result, Tokenizer};

use crate::review::surface::{FEATURES, Usage};
use crate::review::{Article, Surface};

/// How many sentences a block shares with the next.
const OVERLAP: usize = 5;
pub(super) const BLOCK_TOKENS: usize = 512;
/// A sentence is cut to this share of a block, so that the title and more sentences than overlap always fit.
pub(super) const LEAST_SENTENCES: usize = OVERLAP + 3;
/// A word that so many sentences hold is in the next band.
const BANDS: [u32; 4] = [2, 4, 10, 30];
/// None for what is no word; then each band, in the title or not, in the abstract or not, with a capital or not.
pub(super) const MARKS: usize = 1 + 8 * (BANDS.len() + 1);

/// A sentence between its own `[CLS]` and `[SEP]`.
pub(super) struct Line {
    pub ids: Vec<u32>,
    /// How the whole paper uses each token's word, which a block cannot show.
    pub marks: Vec<usize>,
}

pub(super) struct Blocks {
    pub title: Line,
    pub lines: Vec<Line>,
    pub features: Vec<[f32; FEATURES]>,
    /// What the surface scorer makes of each sentence.
    pub logits: Vec<f32>,
    /// The sentences of each block.
    pub ranges: Vec<Range<usize>>,
}

impl Line {
    fn new(text: &str, tokenizer: &Tokenizer, usage: &Usage<'_>) -> Result<Self> {
        let (tokens, mut words) = (tokenizer.encode(text)?, terms(text).peekable());
        let mark = |bytes: &Range<usize>| {
            while !bytes.is_empty() && words.next_if(|word| word.span().end <= bytes.start).is_some() {}
            let Some(word) = words.peek().filter(|word| !bytes.is_empty() && word.start < bytes.end) else {
                return 0;
            };
            let spread = usage.spread(word.text);
            let has_capital = word.text.chars().skip(usize::from(word.start == 0)).any(char::is_uppercase);
            let flags = [spread.is_in_title, spread.in_abstract > 0, has_capital];
            1 + flags
                .into_iter()
                .fold(BANDS.partition_point(|&least| least <= spread.in_all), |mark, flag| {
                    2 * mark + usize::from(flag)
                })
        };
        Ok(Self { marks: tokens.spans.iter().map(mark).collect(), ids: tokens.ids })
    }
}

/// Cuts sentences of these `lengths` into blocks of at most `room` tokens, each overlapping the next.
fn ranges(lengths: &[usize], room: usize) -> Vec<Range<usize>> {
    let (mut ranges, mut start) = (Vec::<Range<usize>>::new(), 0);
    while ranges.last().map_or(0, |last| last.end) < lengths.len() {
        let mut total = 0;
        let fitting = lengths[start..].iter().take_while(|&&length| {
            total += length;
            total <= room
        });
        let end = start + fitting.count().max(1);
        ranges.push(start..end);
        start = end.saturating_sub(OVERLAP).max(start + 1);
    }
    ranges
}

impl Blocks {
    pub fn new(
        article: &Article<'_>,
        tokenizer: &Tokenizer,
        surface: &Surface,
        most_tokens: usize,
    ) -> Result<Self> {
        let usage = Usage::new(article);
        let title = Line::new(&article.paper().title, tokenizer, &usage)?;
        let lines = article.numbers().map(|number| Line::new(article.text(number), tokenizer, &usage));
        let lines = lines.collect::<Result<Vec<_>>>()?;
        let features = Vec::from_iter(article.numbers().map(|number| usage.features(number)));
        Ok(Self {
            ranges: ranges(
                &Vec::from_iter(lines.iter().map(|line| line.ids.len())),
                most_tokens - title.ids.len(),
            ),
            logits: features.iter().map(|features| surface.logit(article, features)).collect(),
            title,
            lines,
            features,
        })
    }

    /// The block in which a sentence is farthest from the edges.
    pub fn owner(&self, sentence: usize) -> usize {
        let first = self.ranges.partition_point(|range| range.end <= sentence);
        let holding = (first..self.ranges.len()).take_while(|&block| self.ranges[block].start <= sentence);
        let margin =
            |block: usize| (sentence - self.ranges[block].start).min(self.ranges[block].end - 1 - sentence);
        holding.min_by_key(|&block| std::cmp::Reverse(margin(block))).unwrap_or(first)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn blocks_are_full_cover_everything_and_overlap_by_five(lengths in prop::collection::vec(2..=64usize, 1..80)) {
            let (blocks, size) = (ranges(&lengths, 448), |range: Range<usize>| lengths[range].iter().sum::<usize>());
            prop_assert_eq!((blocks[0].start, blocks[blocks.len() - 1].end), (0, lengths.len()));
            prop_assert!(blocks.iter().all(|block| size(block.clone()) <= 448));
            for [block, next] in blocks.array_windows() {
                prop_assert!(block.end - next.start == 5 && size(block.start..block.end + 1) > 448);
            }
        }
    }
}
