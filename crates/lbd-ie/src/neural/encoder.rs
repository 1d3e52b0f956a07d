//! A vector for each word, from one pass of a pretrained encoder.

use lbd_corpus::{Field, Paper};
use lbd_nn::candle::Tensor;
use lbd_nn::{Batch, Bert, ModelFiles, Pass, Pooling, Result, Tokenizer, Weights};
use rayon::prelude::*;

use super::layers::{KERNELS, look_up};
use super::layout::Layout;

/// Sentences are read together up to about this many tokens. More context costs time, and gained nothing.
const WINDOW: usize = 256;
/// None for a special token; then five cases, with or without a digit, with or without a space before.
const SHAPES: usize = 21;
/// Shapes are learned at the rate of the heads, which is too fast for embeddings.
const SHAPE_SCALE: f64 = 0.3;

pub(super) struct Encoder {
    bert: Bert,
    tokenizer: Tokenizer,
    /// The default encoder knows no case, which is much of what marks a name.
    shapes: Option<Tensor>,
}

/// A layout as the encoder takes it.
#[derive(Default)]
pub(super) struct Pieces {
    windows: Vec<Vec<u32>>,
    shapes: Vec<usize>,
    /// The rows of each word.
    rows: Vec<Vec<usize>>,
}

/// A token, with the words that it touches.
type Piece = (u32, std::ops::Range<usize>);

fn shape(paper: &Paper, layout: &Layout, word: usize) -> usize {
    let span = layout.words[word];
    let (text, is_capital) = (span.text(paper), |mark: char| mark.is_uppercase());
    let case = match (text.starts_with(is_capital), text.chars().skip(1).any(is_capital)) {
        _ if !text.contains(char::is_alphabetic) => 4,
        // Many titles capitalise every word.
        (true, false) if span.field == Field::Title && text.contains(char::is_lowercase) => 0,
        (false, false) => 0,
        (true, _) if !text.contains(char::is_lowercase) => 2,
        (true, false) => 1,
        (_, true) => 3,
    };
    let is_attached = word > 0 && layout.words[word - 1].end == span.start;
    1 + case + 5 * usize::from(text.contains(char::is_numeric)) + 10 * usize::from(is_attached)
}

impl Encoder {
    /// An encoder that is not `adapted` has no shapes.
    pub fn new(files: &ModelFiles<'_>, weights: &Weights, is_adapted: bool) -> Result<Self> {
        let config = files.bert_config()?;
        let (bert, tokenizer) = rayon::join(|| Bert::new(&config, weights), || files.tokenizer());
        let shapes = is_adapted.then(|| weights.own("head.shapes", &[SHAPES, config.hidden_size], [0.0; 2]));
        Ok(Self { bert: bert?, tokenizer: tokenizer?, shapes: shapes.transpose()? })
    }

    pub fn width(&self) -> usize {
        self.bert.config().hidden_size
    }

    /// The tokens of a sentence, without the special ones.
    fn split_sentence(
        &self,
        paper: &Paper,
        layout: &Layout,
        words: &std::ops::Range<usize>,
    ) -> Result<Vec<Piece>> {
        let sentence = layout.span(words);
        let tokens = self.tokenizer.encode(sentence.text(paper))?;
        let own = tokens.ids.into_iter().zip(tokens.spans).filter(|(_, bytes)| !bytes.is_empty());
        let place = |bytes: std::ops::Range<usize>| {
            layout.words_in(crate::extraction::Span::new(
                sentence.field,
                sentence.start + bytes.start..sentence.start + bytes.end,
            ))
        };
        Ok(own.map(|(id, bytes)| (id, place(bytes))).collect())
    }

    /// Each field is cut into windows of about one size, between sentences.
    pub fn split(&self, paper: &Paper, layout: &Layout) -> Result<Pieces> {
        let ends = self.tokenizer.encode("")?.ids;
        let (opening, closing) = ends.split_at(ends.len() / 2);
        let most = self.bert.config().max_tokens().saturating_sub(ends.len()).max(1);
        let sentences = layout.sentences.par_iter().with_min_len(16);
        let sentences = sentences
            .map(|words| Ok((layout.words[words.start].field, self.split_sentence(paper, layout, words)?)));
        let mut pieces = Pieces { rows: vec![Vec::new(); layout.words.len()], ..Pieces::default() };
        for field in sentences.collect::<Result<Vec<_>>>()?.chunk_by(|one, next| one.0 == next.0) {
            let total: usize = field.iter().map(|(_, tokens)| tokens.len()).sum();
            let (size, mut passed) = (total.div_ceil(total.div_ceil(WINDOW).max(1)).max(1), 0);
            // A sentence goes to the window that holds its middle.
            let placed = Vec::from_iter(field.iter().map(|(_, tokens)| {
                passed += tokens.len();
                ((passed - tokens.len().div_ceil(2)) / size, tokens)
            }));
            for window in placed.chunk_by(|one, next| one.0 == next.0) {
                for tokens in Vec::from_iter(window.iter().flat_map(|(_, tokens)| *tokens)).chunks(most) {
                    pieces.shapes.extend(opening.iter().map(|_| 0));
                    for (_, words) in tokens {
                        words.clone().for_each(|word| pieces.rows[word].push(pieces.shapes.len()));
                        pieces.shapes.push(words.clone().next().map_or(0, |word| shape(paper, layout, word)));
                    }
                    pieces.shapes.extend(closing.iter().map(|_| 0));
                    pieces
                        .windows
                        .push([opening, &Vec::from_iter(tokens.iter().map(|(id, _)| *id)), closing].concat());
                }
            }
        }
        if pieces.windows.is_empty() {
            // Words such as control characters have no tokens.
            (pieces.shapes, pieces.windows) = (vec![0; ends.len()], vec![ends]);
        }
        Ok(pieces)
    }

    fn states(&self, windows: &[Vec<u32>], shapes: &[usize], pass: &mut Pass) -> Result<Tensor> {
        let marks =
            self.shapes.as_ref().map(|table| look_up(&(table * SHAPE_SCALE)?, shapes.iter().copied()));
        self.bert.forward_marked(&Batch::new(windows), marks.transpose()?.as_ref(), pass)
    }

    /// The mean of each word's tokens.
    pub fn forward(&self, pieces: &Pieces, pass: &mut Pass) -> Result<Tensor> {
        pieces.pooled(&self.states(&pieces.windows, &pieces.shapes, pass)?)
    }

    /// The same with no dropout, a window at a time, which stays in the cache.
    pub fn read(&self, pieces: &Pieces) -> Result<Tensor> {
        let mut shapes = &pieces.shapes[..];
        let windows = Vec::from_iter(
            pieces
                .windows
                .chunks(1)
                .zip(pieces.windows.iter().filter_map(|window| shapes.split_off(..window.len()))),
        );
        let read = |(window, shapes)| Ok(self.states(window, shapes, &mut Pass::inference())?.detach());
        pieces.pooled(&Tensor::cat(&windows.into_par_iter().map(read).collect::<Result<Vec<_>>>()?, 0)?)
    }
}

impl Pieces {
    fn pooled(&self, states: &Tensor) -> Result<Tensor> {
        KERNELS.pool(states, self.rows.iter().map(|rows| rows.iter().copied()), Pooling::Mean)
    }
}
