//! The options of `extract`.

use std::path::PathBuf;

use lbd::corpus::formats::input::Encoding;

#[derive(clap::Args)]
pub struct Extract {
    /// Any id of each paper, or - for papers or plain text on standard input
    #[arg(required_unless_present = "all", conflicts_with = "all")]
    pub ids: Vec<String>,
    /// Every paper; it prints a summary, or with --json or --csv everything
    #[arg(long)]
    pub all: bool,
    /// science, biomedical, or the folder of your own [default: a paper's imported annotations, else the one that suits the corpus]
    #[arg(long, value_name = "NAME")]
    pub tagger: Option<PathBuf>,
    /// The model for whole papers: full-text, or the folder of your own [default: full-text, with the science tagger]
    #[arg(long, value_name = "NAME")]
    pub full_text: Option<PathBuf>,
    /// Read titles and abstracts alone
    #[arg(long, conflicts_with = "full_text")]
    pub abstracts: bool,
    /// With --csv, list the results of whole papers in place of the relations
    #[arg(long, requires = "csv", conflicts_with = "abstracts")]
    pub results: bool,
    /// Print the instances that `train ideas` would learn from, as JSON lines
    #[arg(long, requires = "all", conflicts_with_all = ["ids", "csv", "full_text"])]
    pub instances: bool,
    /// The encoding of standard input, if it is not UTF-8 and has no byte-order mark
    #[arg(long)]
    pub encoding: Option<Encoding>,
    /// Where the models' encoder is: a folder, or a name on the Hugging Face hub [default: as their cards say]
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
    /// The graph vectors, for a model that was trained with them
    #[arg(long, requires = "full_text", value_name = "FILE")]
    pub vectors: Option<PathBuf>,
}
