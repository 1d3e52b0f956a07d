//! The options of `search`, `discover` and `connect`.

use std::path::PathBuf;

use clap::ValueEnum;
use lbd::{ConnectParams, DiscoverParams, Kind};

use super::Online;

#[derive(clap::Args)]
pub struct Search {
    /// A sentence, or words with "phrases", AND, OR, NOT and brackets
    #[arg(required = true)]
    pub query: Vec<String>,
    /// How papers are matched
    #[arg(long, value_enum, default_value = "keyword")]
    pub mode: Mode,
    /// The model for a search by meaning: a folder, or a name on the Hugging Face hub
    #[arg(long, default_value = lbd::nn::MINI_LM, value_name = "NAME")]
    pub model: String,
    /// How many papers to show
    #[arg(long, default_value_t = 10, value_name = "N")]
    pub top: usize,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Mode {
    /// BM25 over stemmed words
    Keyword,
    /// By meaning, with a model that is downloaded on first use
    Semantic,
    /// Both together, which is the most accurate
    Hybrid,
}

#[derive(clap::Args)]
pub struct Discover {
    /// A concept, a phrase or a Boolean query
    pub a: String,
    /// Only candidates of this type: drug, gene, disease, chemical, process, anatomy, organism or procedure; after
    /// `lbd extract --all`, also task, method, metric or material
    #[arg(long = "type", value_name = "TYPE")]
    pub kind: Option<Kind>,
    /// Only the candidates in this file, one to a line
    #[arg(long, value_name = "FILE")]
    pub among: Option<PathBuf>,
    /// The most papers that may already hold both [default: up to 2, by how common both are]
    #[arg(long, value_name = "N")]
    pub max_direct: Option<u32>,
    /// How many candidates to show
    #[arg(long, default_value_t = DiscoverParams::default().top, value_name = "N")]
    pub top: usize,
    /// Count the papers in a whole database that already hold both; this sends it the concepts' names
    #[arg(long, value_enum, value_name = "DATABASE")]
    pub check: Option<Database>,
    #[command(flatten)]
    pub online: Online,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Database {
    Pubmed,
}

#[derive(clap::Args)]
pub struct Connect {
    /// A concept, a phrase or a Boolean query
    pub a: String,
    /// Another
    pub c: String,
    /// How many bridges to show
    #[arg(long, default_value_t = ConnectParams::default().top, value_name = "N")]
    pub top: usize,
    /// How many sentences to show on each side of a bridge
    #[arg(long, default_value_t = ConnectParams::default().sentences, value_name = "N")]
    pub sentences: usize,
    /// How many topics to show; 0 also leaves out the path and the metrics, whose index takes time to build
    #[arg(long, default_value_t = ConnectParams::default().topics, value_name = "N")]
    pub topics: usize,
}
