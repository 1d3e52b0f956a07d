//! From text to token ids, and back.

use std::ops::Range;
use std::path::{Path, PathBuf};

use tokenizers::models::wordpiece::WordPiece;
use tokenizers::normalizers::BertNormalizer;
use tokenizers::pre_tokenizers::bert::BertPreTokenizer;
use tokenizers::processors::bert::BertProcessing;
use tokenizers::{Model, TruncationParams};

use crate::Result;
use crate::error::{damaged, require};

/// No token is longer than about this, so a text is cut here for each token that is kept before it is split.
const BYTES_PER_TOKEN: usize = 128;

/// A model's tokenizer. It adds the special tokens, and never pads. Text that spells a special token stays text.
pub struct Tokenizer {
    inner: tokenizers::Tokenizer,
    path: PathBuf,
}

/// One text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tokenized {
    /// Its tokens.
    pub ids: Vec<u32>,
    /// The bytes of each in the text. Those of a special token are empty.
    pub spans: Vec<Range<usize>>,
}

impl Tokenizer {
    /// Reads a `tokenizer.json`.
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(path, tokenizers::Tokenizer::from_file(path))
    }

    /// Reads BERT's `vocab.txt`, which is all that older models such as SciBERT have.
    pub fn of_word_pieces(path: &Path, is_lower_case: bool) -> Result<Self> {
        let build = || {
            let pieces = WordPiece::from_file(&path.to_string_lossy()).build()?;
            let [end, start] = ["[SEP]", "[CLS]"].map(|name| {
                pieces.token_to_id(name).map(|id| (name.to_owned(), id)).ok_or("it lacks [CLS] or [SEP]")
            });
            let mut inner = tokenizers::Tokenizer::new(pieces);
            inner.with_normalizer(Some(BertNormalizer::new(true, true, None, is_lower_case)))?;
            inner
                .with_pre_tokenizer(Some(BertPreTokenizer))
                .with_post_processor(Some(BertProcessing::new(end?, start?)));
            Ok(inner)
        };
        Self::new(path, build())
    }

    fn new(path: &Path, inner: tokenizers::Result<tokenizers::Tokenizer>) -> Result<Self> {
        let mut inner = inner.map_err(|error| damaged(path, error))?;
        inner.with_padding(None).with_truncation(None).map_err(|error| damaged(path, error))?;
        inner.set_encode_special_tokens(true);
        Ok(Self { inner, path: path.to_owned() })
    }

    /// Keeps at most `tokens` of each text, counting the special ones.
    pub fn truncating(mut self, tokens: usize) -> Result<Self> {
        require(tokens >= 3, "the most tokens", "at least 3")?;
        let truncation = TruncationParams { max_length: tokens, ..TruncationParams::default() };
        self.inner.with_truncation(Some(truncation)).map_err(|error| damaged(&self.path, error))?;
        Ok(self)
    }

    /// Splits `text`. Space at its end makes no token.
    pub fn encode(&self, text: &str) -> Result<Tokenized> {
        let most = self
            .inner
            .get_truncation()
            .map_or(usize::MAX, |truncation| truncation.max_length.saturating_mul(BYTES_PER_TOKEN));
        let encoding = self
            .inner
            .encode(text[..text.floor_char_boundary(most)].trim_end(), true)
            .map_err(|error| damaged(&self.path, error))?;
        Ok(Tokenized {
            ids: encoding.get_ids().to_vec(),
            spans: encoding.get_offsets().iter().map(|&(start, end)| start..end).collect(),
        })
    }

    /// The text of some tokens, without the special ones.
    pub fn decode(&self, ids: &[u32]) -> Result<String> {
        self.inner.decode(ids, true).map_err(|error| damaged(&self.path, error))
    }
}
