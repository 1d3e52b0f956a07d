//! The options of `story`.

use std::path::PathBuf;

use clap::ValueEnum;
use lbd::StoryParams;

use super::{fraction, range};

#[derive(clap::Args)]
pub struct Story {
    /// A paper's id or a concept; several with ; between them; or @FILE, with one on each line
    pub from: String,
    /// Likewise
    pub to: String,
    /// The greatest distance of a step, such as 0.9 [default: the least that gives readable stories]
    #[arg(long, value_parser = fraction, value_name = "D")]
    pub theta: Option<f32>,
    /// Each step must lie among this many papers that are all close to each other
    #[arg(long, default_value_t = StoryParams::default().clique, value_parser = range(2..=12), value_name = "K")]
    pub clique: usize,
    /// Follow only this many of the tightest cliques around each paper [default: all]
    #[arg(long, value_parser = range(1..=10_000), value_name = "B")]
    pub branching: Option<usize>,
    /// How a paper's neighbours are found
    #[arg(long, value_enum, default_value = "exact")]
    pub successors: Successors,
    /// Skip the tests of significance, context and cohesion, and rank by cost
    #[arg(long)]
    pub no_filters: bool,
    /// The least share of their context terms that two consecutive papers must have in common
    #[arg(long, default_value_t = StoryParams::default().overlap, value_parser = share, conflicts_with = "no_filters", value_name = "J")]
    pub overlap: f32,
    /// Keep these papers, or the papers on these concepts, out of every story; written like FROM
    #[arg(long, value_name = "NAME")]
    pub avoid: Vec<String>,
    /// How many pairs of a first and a last paper to try
    #[arg(long, default_value_t = StoryParams::default().pairs, value_parser = range(1..=100_000), value_name = "N")]
    pub pairs: usize,
    /// How many stories to show
    #[arg(long, default_value_t = StoryParams::default().top, value_parser = range(1..=100_000), value_name = "N")]
    pub top: usize,
    /// Write the dispersion plots to this file
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Successors {
    /// All of them, from an inverted index
    Exact,
    /// Some of them, from the concept lattice
    Lattice,
}

fn share(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("it must be a number from 0 to 1")
}
