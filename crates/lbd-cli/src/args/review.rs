//! The options of `review`, and of the map that `export` writes.

use std::path::PathBuf;

use clap::ValueEnum;
use lbd::corpus::formats::input::Encoding;
use lbd::kg::SimilarityParams;
use lbd::{MapParams, ReviewParams};

use super::range;

#[derive(clap::Args)]
pub struct Review {
    /// Words that must all match, with "phrases", AND, OR, NOT and brackets [default: the whole corpus]
    #[arg(conflicts_with_all = ["near", "draft", "list"])]
    pub query: Vec<String>,
    #[command(flatten)]
    pub mapping: Mapping,
    /// How many papers to quote
    #[arg(long, default_value_t = ReviewParams::PAPERS, value_parser = range(1..=MapParams::MOST_PAPERS as u64), value_name = "N")]
    pub papers: usize,
    /// What scores the sentences: review, classifier, surface (which needs no model) or a folder [default: review if it can be
    /// had, else surface]
    #[arg(long, value_name = "NAME")]
    pub scorer: Option<PathBuf>,
    /// Where the scorer's encoder is [default: as its card says]
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
    /// Write it to this Markdown file, with a .bib file of the same name
    #[arg(long, value_name = "FILE")]
    pub markdown: Option<PathBuf>,
    /// Write it to this LaTeX file, with a .bib file of the same name
    #[arg(long, value_name = "FILE")]
    pub latex: Option<PathBuf>,
    /// Replace those files if they exist
    #[arg(long)]
    pub force: bool,
}

#[derive(clap::Args, Default, PartialEq)]
pub struct Mapping {
    /// The papers near this one
    #[arg(long, value_name = "ID", conflicts_with_all = ["draft", "list"])]
    pub near: Option<String>,
    /// The papers near this text, Markdown or LaTeX file, or - for standard input
    #[arg(long, value_name = "FILE", conflicts_with = "list")]
    pub draft: Option<PathBuf>,
    /// The papers in this file: an id or a citation key to a line, or an export such as RIS or BibTeX
    #[arg(long, value_name = "FILE")]
    pub list: Option<PathBuf>,
    /// Which papers come first [default: key]
    #[arg(long, value_enum)]
    pub order: Option<Order>,
    /// The most papers to map, up to 5000 [default: 1000]
    #[arg(long, value_parser = range(1..=MapParams::MOST_PAPERS as u64), value_name = "N")]
    pub map: Option<usize>,
    /// Only this topic, split in its turn; 3.1 is the first topic within the third
    #[arg(long, value_delimiter = '.', value_name = "N")]
    pub topic: Vec<usize>,
    /// Count each shared reference and co-citation in full, as the paper does, however many papers share it
    #[arg(long)]
    pub full_counting: bool,
    /// The encoding of a list or a draft that is not UTF-8 and has no byte-order mark
    #[arg(long)]
    pub encoding: Option<Encoding>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Order {
    /// Relevant, cited and typical of their topics
    Key,
    /// The best matches
    Relevant,
    /// The most cited within the corpus
    Cited,
    /// The newest
    Recent,
}

impl Mapping {
    /// The map holds `least` papers, unless its size was given.
    pub fn params(&self, least: usize) -> MapParams {
        let order = match self.order.unwrap_or(Order::Key) {
            Order::Key => lbd::Order::Key,
            Order::Relevant => lbd::Order::Relevant,
            Order::Cited => lbd::Order::Cited,
            Order::Recent => lbd::Order::Recent,
        };
        let default = MapParams::default();
        MapParams {
            papers: self.map.unwrap_or(default.papers.max(least)),
            order,
            zoom: self.topic.clone(),
            similarity: SimilarityParams { is_fractional: !self.full_counting, ..default.similarity },
        }
    }
}
