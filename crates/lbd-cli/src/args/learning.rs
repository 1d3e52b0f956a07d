//! The options of `train` and `evaluate`.

use std::path::PathBuf;

use clap::{Subcommand, ValueEnum};
use lbd::corpus::formats::input::Encoding;
use lbd::ie::neural::{Fusion, Signals, TaggerParams};

use super::{EvaluateIdeas, TrainIdeas, range};

#[derive(Subcommand)]
pub enum Train {
    /// Entities, coreference, relations and sentence roles in abstracts
    #[command(after_help = "Example: lbd train tagger labelled.pubtator --out my-tagger")]
    Tagger(TrainTagger),
    /// Key entities and results in whole papers
    #[command(after_help = "Example: lbd train full-text scirex/train.jsonl --out my-reader")]
    FullText(TrainFullText),
    /// The sentences that stand for papers in a review
    #[command(after_help = "Example: lbd train review --out my-reviewer")]
    Review(TrainReview),
    /// The dual encoder or the T5 of `ideas`, on the corpus's own papers
    #[command(after_help = "Example: lbd train ideas --t5 sentences --neighbours semantic --out my-writer")]
    Ideas(TrainIdeas),
    /// DeepWalk vectors for the corpus's citation graph
    #[command(after_help = "Example: lbd train graph --around labelled.jsonl --out vectors.jsonl")]
    Graph(TrainGraph),
}

#[derive(clap::Args)]
pub struct TrainGraph {
    /// The new file of vectors, as JSON lines
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Only the works within two citations of the labelled papers in this file
    #[arg(long, value_name = "FILE")]
    pub around: Vec<PathBuf>,
}

#[derive(clap::Args)]
pub struct Training {
    /// Labelled papers: SciERC, SciREX or CSAbstruct JSON lines; PubTator, BioC, or any papers with labels of their own
    #[arg(required = true)]
    pub files: Vec<PathBuf>,
    /// The folder of the new model; the same command resumes an interrupted run
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Labelled papers for choosing the best epoch and the thresholds [default: some of FILES]
    #[arg(long, value_name = "FILE")]
    pub dev: Vec<PathBuf>,
    /// How many papers of FILES to hold out for that [default: an eighth]
    #[arg(long, conflicts_with = "dev", value_name = "N")]
    pub held_out: Option<usize>,
    /// Never train on the papers in this file, such as a test set
    #[arg(long, value_name = "FILE")]
    pub exclude: Vec<PathBuf>,
    /// The encoder: a folder, or a name on the Hugging Face hub
    #[arg(long, default_value = lbd::nn::MINI_LM, value_name = "NAME")]
    pub model: String,
    /// Passes over the fully labelled papers [default: 20 for a tagger, 6 for full text, 3 for reviews]
    #[arg(long, value_parser = range(1..=10_000), value_name = "N")]
    pub epochs: Option<usize>,
    /// The peak learning rate [default: 0.002 for full text, 0.0002 with --classify, else 0.001]
    #[arg(long, value_parser = super::fraction, value_name = "R")]
    pub rate: Option<f32>,
    /// The encoding of files that are not UTF-8 and have no byte-order mark
    #[arg(long)]
    pub encoding: Option<Encoding>,
}

#[derive(clap::Args)]
pub struct TrainTagger {
    #[command(flatten)]
    pub training: Training,
    /// More papers, labelled for only some of the types; their relations are not learned
    #[arg(long, value_name = "FILE")]
    pub partial: Vec<PathBuf>,
    /// Let this tagger, perhaps on a larger encoder, label the entities and relations of the papers that lack them
    #[arg(long, value_name = "NAME")]
    pub teacher: Option<PathBuf>,
    /// More papers for it to label
    #[arg(long, requires = "teacher", value_name = "FILE")]
    pub unlabelled: Vec<PathBuf>,
    /// Learn the mentions in every section of whole papers, as an adapter for `train full-text`
    #[arg(long)]
    pub sections: bool,
    /// The rank of the adapter
    #[arg(long, default_value_t = TaggerParams::default().rank, value_parser = range(1..=512), value_name = "N")]
    pub rank: usize,
}

#[derive(clap::Args)]
pub struct TrainFullText {
    #[command(flatten)]
    pub training: Training,
    /// Read through this model's adapter [default: full-text, or none with another --model]
    #[arg(long, value_name = "NAME")]
    pub tagger: Option<PathBuf>,
    /// Learn from graph vectors, joined at this layer
    #[arg(long, value_enum, requires = "vectors", value_name = "FUSION")]
    pub graph: Option<Stage>,
    /// The graph vectors, as `lbd train graph` writes them
    #[arg(long, requires = "graph", value_name = "FILE")]
    pub vectors: Option<PathBuf>,
    /// Learn from citances as further sections; they come from the records, or else from the corpus
    #[arg(long)]
    pub citances: bool,
    /// Learn salience from the tf-idf of words in the citances
    #[arg(long)]
    pub citation_tf_idf: bool,
}

#[derive(clap::Args)]
#[command(mut_arg("files", |arg| arg.required(false).help(CITED_FILES)))]
pub struct TrainReview {
    #[command(flatten)]
    pub training: Training,
    /// Learn from the corpus as well as from FILES
    #[arg(long)]
    pub with_corpus: bool,
    /// Train the baseline, which classifies sentences as in the best summary or not
    #[arg(long)]
    pub classify: bool,
}

const CITED_FILES: &str =
    "Papers with their citances, as JSON lines [default: the papers of the corpus that its full texts cite]";

#[derive(Clone, Copy, ValueEnum)]
pub enum Stage {
    Early,
    Late,
}

impl TrainFullText {
    pub fn signals(&self) -> Signals {
        let graph = self.graph.map(|stage| match stage {
            Stage::Early => Fusion::Early,
            Stage::Late => Fusion::Late,
        });
        Signals { graph, citances: self.citances, tf_idf: self.citation_tf_idf }
    }
}

#[derive(Subcommand)]
pub enum Evaluate {
    /// Entities, coreference, relations and sentence roles in abstracts
    #[command(after_help = "Example: lbd evaluate tagger test.pubtator --of my-tagger --against biomedical")]
    Tagger(Testing),
    /// Key entities and results in whole papers
    #[command(after_help = "Example: lbd evaluate full-text scirex/dev.jsonl")]
    FullText(Testing),
    /// The sentences that stand for papers in a review, by ROUGE against those that cite the papers
    #[command(
        after_help = "Example: lbd evaluate review scisummnet/test.jsonl --of my-reviewer --against review"
    )]
    Review(EvaluateReview),
    /// The concepts or the sentences of `ideas`, against those of later papers
    #[command(after_help = "Example: lbd evaluate ideas --cut 2021 --of my-writer --instances 1000")]
    Ideas(EvaluateIdeas),
    /// DeepWalk, by how well its vectors tell the classes of a graph's works
    #[command(after_help = "Example: lbd evaluate graph cora.edges.tsv cora.labels.tsv")]
    Graph(EvaluateGraph),
}

#[derive(clap::Args)]
pub struct EvaluateReview {
    #[arg(help = CITED_FILES)]
    pub files: Vec<PathBuf>,
    /// The scorer: review, classifier, surface or a folder
    #[arg(long, default_value = "review", value_name = "NAME")]
    pub of: PathBuf,
    /// Test whether it beats this one; it can be repeated
    #[arg(long, default_values = ["classifier", "surface"], value_name = "NAME")]
    pub against: Vec<PathBuf>,
    /// Hide the full texts
    #[arg(long)]
    pub abstracts: bool,
    /// Where the scorers' encoder is [default: as their cards say]
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
    /// The encoding of files that are not UTF-8 and have no byte-order mark
    #[arg(long)]
    pub encoding: Option<Encoding>,
}

#[derive(clap::Args)]
pub struct EvaluateGraph {
    /// A table of a citing work and a cited one
    pub edges: PathBuf,
    /// A table of a work, its class, and its split, such as train or test
    pub labels: PathBuf,
    /// The split to score on
    #[arg(long, default_value = "test", value_name = "NAME")]
    pub split: String,
}

#[derive(clap::Args)]
pub struct Testing {
    /// Labelled papers, as for train
    #[arg(required = true)]
    pub files: Vec<PathBuf>,
    /// The model: science, biomedical, full-text or a folder; repeat it for several seeds [default: the shipped one that suits]
    #[arg(long, value_name = "NAME")]
    pub of: Vec<PathBuf>,
    /// Test whether it beats this model; repeat it for several seeds
    #[arg(long, value_name = "NAME")]
    pub against: Vec<PathBuf>,
    /// Where the models' encoder is [default: as their cards say]
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
    /// The graph vectors, for models that were trained with them
    #[arg(long, value_name = "FILE")]
    pub vectors: Option<PathBuf>,
    /// The encoding of files that are not UTF-8 and have no byte-order mark
    #[arg(long)]
    pub encoding: Option<Encoding>,
}
