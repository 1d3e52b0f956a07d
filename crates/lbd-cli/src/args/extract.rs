//! The options of `extract` and `annotate`.

use std::path::PathBuf;

use lbd::corpus::formats::input::Encoding;

use super::papers::Reading;

#[derive(clap::Args)]
pub struct Extract {
    /// Any id of each paper, or - for papers or plain text on standard input
    #[arg(required_unless_present = "all", conflicts_with = "all")]
    pub ids: Vec<String>,
    /// Every paper; it prints a summary, or with --json or --csv everything
    #[arg(long)]
    pub all: bool,
    #[command(flatten)]
    pub models: Extractors,
    /// With --csv or --parquet, list the results of whole papers in place of the relations
    #[arg(long, conflicts_with = "abstracts")]
    pub results: bool,
    /// Print the instances that `train ideas` would learn from, as JSON lines
    #[arg(long, requires = "all", conflicts_with_all = ["ids",  "full_text"])]
    pub instances: bool,
    /// The encoding of standard input, if it is not UTF-8 and has no byte-order mark
    #[arg(long)]
    pub encoding: Option<Encoding>,
}

#[derive(clap::Args)]
pub struct Annotate {
    /// Files, folders and archives, or - for standard input
    #[arg(default_value = "-")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub models: Extractors,
    /// Make no vectors
    #[arg(long)]
    pub no_vectors: bool,
    /// Make vectors alone
    #[arg(long, conflicts_with_all = ["no_vectors", "tagger", "full_text", "abstracts"])]
    pub no_extraction: bool,
    /// The model for the vectors, as in `search --model` [default: the models' encoder]
    #[arg(long, conflicts_with = "no_vectors", value_name = "NAME")]
    pub embedder: Option<String>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(clap::Args)]
pub struct Extractors {
    /// science, biomedical, or the folder of your own [default: a paper's imported annotations, else the one that suits the papers]
    #[arg(long, value_name = "NAME")]
    pub tagger: Option<PathBuf>,
    /// The model for whole papers: full-text, or the folder of your own [default: full-text, with the science tagger]
    #[arg(long, value_name = "NAME")]
    pub full_text: Option<PathBuf>,
    /// Read titles and abstracts alone
    #[arg(long, conflicts_with = "full_text")]
    pub abstracts: bool,
    /// Where the models' encoder is: a folder, or a name on the Hugging Face hub [default: as their cards say]
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
    /// The graph vectors, for a model that was trained with them
    #[arg(long, requires = "full_text", value_name = "FILE")]
    pub vectors: Option<PathBuf>,
}
