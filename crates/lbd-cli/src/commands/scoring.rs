//! Scoring pairs, and judging the scorers.

use anyhow::{Result, ensure};
use lbd::corpus::formats::read_pairs;

use super::{Context, write_plot};
use crate::args::{Score, Validate};
use crate::render::Ranking;

impl Context {
    pub(super) fn score(&self, Score { file, scorer, top, encoding }: &Score) -> Result<()> {
        let (literature, pairs) = (self.literature()?, read_pairs(file, *encoding)?);
        ensure!(!pairs.is_empty(), "{} holds no pairs", file.display());
        self.list(&Ranking { scores: literature.score(&pairs, *scorer)?, top: *top })
    }

    pub(super) fn validate(&self, options: &Validate) -> Result<()> {
        let pairs = options.pairs.as_ref().map(|file| read_pairs(file, options.encoding)).transpose()?;
        let literature = self.literature()?;
        let validation = literature.validate(options.cut, &options.params(pairs))?;
        self.answer(&literature, &validation)?;
        options.svg.iter().try_for_each(|path| write_plot(path, &validation.svg()))
    }
}
