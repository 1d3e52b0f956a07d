//! The options of `score` and `validate`.

use std::path::PathBuf;

use clap::ValueEnum;
use lbd::corpus::formats::input::Encoding;
use lbd::{Scorer, TextUse, ValidateParams};

#[derive(clap::Args)]
pub struct Score {
    /// A table with the columns a and c, or - for standard input
    pub file: PathBuf,
    /// default, a baseline such as popularity, or one of MOLIERE's metrics such as l2 or poly_multi
    #[arg(long, default_value_t, alias = "metric", value_name = "NAME")]
    pub scorer: Scorer,
    /// How many pairs to show; --json and --csv give all, in the file's order
    #[arg(long, default_value_t = 50, value_name = "N")]
    pub top: usize,
    /// The file's encoding, if it is not UTF-8 and has no byte-order mark
    #[arg(long)]
    pub encoding: Option<Encoding>,
}

#[derive(clap::Args)]
pub struct Validate {
    /// The first year of the future
    #[arg(long, value_name = "YEAR")]
    pub cut: i32,
    /// Pair only the indexers' headings
    #[arg(long)]
    pub headings: bool,
    /// Your own new links: a table with the columns a and c, or SemMedDB's predications
    #[arg(long, value_name = "FILE", conflicts_with = "headings")]
    pub pairs: Option<PathBuf>,
    /// That file's encoding, if it is not UTF-8 and has no byte-order mark
    #[arg(long, requires = "pairs")]
    pub encoding: Option<Encoding>,
    /// How many new links to draw
    #[arg(long, default_value_t = ValidateParams::default().links, value_parser = super::range(1..=u64::MAX), value_name = "N")]
    pub links: usize,
    /// How many of them go to the metrics that fit topics for each pair
    #[arg(long, default_value_t = ValidateParams::default().topic_links, value_parser = super::range(1..=u64::MAX), value_name = "N")]
    pub topic_links: usize,
    /// Judge only these scorers [default: all]
    #[arg(long, value_delimiter = ',', value_name = "NAME")]
    pub scorer: Vec<Scorer>,
    /// For how many start concepts to judge discover
    #[arg(long, default_value_t = ValidateParams::default().starts, value_name = "N")]
    pub starts: usize,
    /// Halve the earlier papers this many times
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=16), value_name = "N")]
    pub halve: u32,
    /// Which text of the earlier papers to use
    #[arg(long, value_enum, default_value = "abstracts")]
    pub text: Text,
    /// Write the ROC curves to this file
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Text {
    Abstracts,
    Full,
    /// Vectors from full text, and topics from abstracts
    FullForVectors,
}

impl Validate {
    pub fn params(&self, pairs: Option<Vec<[String; 2]>>) -> ValidateParams {
        ValidateParams {
            links: self.links,
            topic_links: self.topic_links,
            headings: self.headings,
            pairs,
            halvings: self.halve,
            text: match self.text {
                Text::Abstracts => TextUse::Abstracts,
                Text::Full => TextUse::Full,
                Text::FullForVectors => TextUse::FullForVectors,
            },
            scorers: if self.scorer.is_empty() { Scorer::all() } else { self.scorer.clone() },
            starts: self.starts,
        }
    }
}
