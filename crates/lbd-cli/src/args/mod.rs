//! The commands and their options.

mod extract;
mod fetch;
mod ideas;
mod learning;
mod review;
mod scoring;
mod story;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};
use lbd::corpus::formats::input::Encoding;
use lbd::corpus::formats::{Attach, DateOrder, ExportFormat, ReadOptions};
use lbd::{ConnectParams, DiscoverParams, Kind};

pub use self::extract::Extract;
pub use self::fetch::{Common, Fetch, Online};
pub use self::ideas::{Chat, EvaluateIdeas, Ideas, Readers, Study, Target, TrainIdeas};
pub use self::learning::{
    Evaluate, EvaluateGraph, EvaluateReview, Testing, Train, TrainFullText, TrainGraph, TrainReview,
    TrainTagger, Training,
};
pub use self::review::{Mapping, Review};
pub use self::scoring::{Score, Validate};
pub use self::story::{Story, Successors};

/// Find what the scientific literature implies but no paper says.
#[derive(Parser)]
#[command(name = "lbd", version, after_help = "New here? Run `lbd demo`.")]
pub struct Args {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten, next_help_heading = "Global options")]
    pub global: Global,
}

#[derive(clap::Args, Clone)]
pub struct Global {
    /// The folder of the corpus
    #[arg(long, global = true, env = "LBD_CORPUS", default_value = "corpus.lbd", value_name = "DIR")]
    pub corpus: PathBuf,
    #[arg(skip)]
    pub corpus_is_typed: bool,
    /// Use only the papers up to and including this year
    #[arg(long, global = true, value_name = "YEAR")]
    pub until: Option<i32>,
    /// Use only the papers that were added with this tag
    #[arg(long, global = true, value_name = "TAG")]
    pub within: Option<String>,
    /// Let retracted papers count as evidence
    #[arg(long, global = true)]
    pub include_retracted: bool,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Print a list of results as CSV
    #[arg(long, global = true)]
    pub csv: bool,
    /// Print the papers behind the result of search, discover, connect, story, review or ideas, in this format
    #[arg(long, global = true, value_enum, value_name = "FORMAT")]
    pub export: Option<Format>,
    /// Write the answer to this file, as a page that opens offline
    #[arg(long, global = true, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// The seed of every random step
    #[arg(long, global = true, default_value_t = 0, value_name = "N")]
    pub seed: u64,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// Show no progress
    #[arg(long, short, global = true)]
    pub quiet: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Try lbd on a small built-in sample, in a corpus of its own
    Demo,
    /// Add papers from files, folders and archives
    #[command(after_help = "Example: lbd add pubmed.xml.gz exports/ --tag migraine")]
    Add(Add),
    /// Fetch papers from PubMed, Europe PMC or OpenAlex
    #[command(subcommand)]
    Fetch(Fetch),
    /// Manage vocabularies, which supply synonyms, types and narrower terms
    #[command(subcommand)]
    Vocabulary(Vocabulary),
    /// Count what the corpus holds
    Info,
    /// Print a paper
    #[command(after_help = "Example: lbd show 91820")]
    Show {
        /// Any of its ids
        id: String,
    },
    /// Remove papers
    #[command(after_help = "Example: lbd remove 91820 10.5555/example")]
    Remove {
        /// Any id of each
        #[arg(required = true)]
        ids: Vec<String>,
    },
    /// Write out the papers, or their map
    #[command(after_help = "Example: lbd export --format csv > papers.csv")]
    Export {
        /// Only these papers, by any of their ids
        #[arg(conflicts_with_all = ["near", "draft", "list"])]
        ids: Vec<String>,
        /// JSON lines keep everything, and RIS and BibTeX read back equal
        #[arg(long, value_enum, default_value = "jsonl")]
        format: Format,
        /// Map the papers that match all of these words
        #[arg(long, conflicts_with_all = ["ids", "near", "draft", "list"], help_heading = "Options of a map")]
        query: Option<String>,
        #[command(flatten, next_help_heading = "Options of a map")]
        mapping: Mapping,
    },
    /// Find papers by their words or their meaning
    #[command(after_help = "Example: lbd search '\"fish oil\" AND (platelet OR viscosity) NOT rats'")]
    Search(Search),
    /// What might A be linked to?
    #[command(after_help = "Example: lbd discover \"raynaud disease\" --type drug --until 1985")]
    Discover(Discover),
    /// Why might A and C be linked?
    #[command(after_help = "Example: lbd connect \"raynaud disease\" '\"fish oil\" OR eicosapentaenoic'")]
    Connect(Connect),
    /// Rank a list of pairs
    #[command(after_help = "Example: lbd score genes-and-disease.csv --csv > scores.csv")]
    Score(Score),
    /// How well do the scorers predict this corpus's own later links?
    #[command(after_help = "Example: lbd validate --cut 2015 --headings --svg roc.svg")]
    Validate(Validate),
    /// Which chain of papers leads from here to there?
    #[command(after_help = "Example: lbd story \"apolipoprotein E; clusterin\" microglia --avoid mice")]
    Story(Story),
    /// What is known about this area?
    #[command(after_help = "Example: lbd review microglia --papers 20 --latex microglia.tex")]
    Review(Review),
    /// What does this paper study, use and find?
    #[command(after_help = "Example: lbd extract 91820")]
    Extract(Extract),
    /// What could I try for this problem?
    #[command(
        after_help = "Example: lbd ideas \"named entity recognition\" --context \"Distant labels are noisy and incomplete.\""
    )]
    Ideas(Ideas),
    /// Explore the corpus in your browser
    #[command(after_help = "Example: lbd serve --port 8000")]
    Serve(Serve),
    /// Train a model on your own labelled papers
    #[command(subcommand)]
    Train(Train),
    /// Score a model on labelled papers
    #[command(subcommand)]
    Evaluate(Evaluate),
}

#[derive(clap::Args)]
pub struct Serve {
    /// The port on this machine, or 0 for any that is free
    #[arg(long, default_value_t = 7070, value_name = "N")]
    pub port: u16,
    #[command(flatten)]
    pub online: Online,
    #[command(flatten)]
    pub chat: Chat,
}

#[derive(clap::Args)]
pub struct Add {
    /// Files, folders and archives, or - for standard input
    #[arg(required = true)]
    pub paths: Vec<PathBuf>,
    /// Label these papers, for use with --within
    #[arg(long)]
    pub tag: Vec<String>,
    /// The encoding of files that are not UTF-8 and have no byte-order mark, such as windows-1252
    #[arg(long)]
    pub encoding: Option<Encoding>,
    /// Which end of a date such as 03-04-05 is the year
    #[arg(long, value_enum)]
    pub dates: Option<Dates>,
    /// Let these records correct the papers that are already there
    #[arg(long)]
    pub replace: bool,
    /// Take each file as the full text of the paper whose id or citation key is its name
    #[arg(long)]
    pub attach: bool,
    /// Take the file as the full text of this paper
    #[arg(long, value_name = "ID", conflicts_with = "attach")]
    pub attach_to: Option<String>,
}

impl Add {
    pub fn read_options(&self) -> ReadOptions {
        let date_order = self.dates.map(|dates| match dates {
            Dates::YearFirst => DateOrder::YearFirst,
            Dates::YearLast => DateOrder::YearLast,
        });
        let attach = self.attach_to.clone().map(Attach::To).or(self.attach.then_some(Attach::ByName));
        ReadOptions { encoding: self.encoding, date_order, attach }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Dates {
    YearFirst,
    YearLast,
}

#[derive(Subcommand)]
pub enum Vocabulary {
    /// Load MeSH XML, OBO, UMLS tables, or a table of names and synonyms
    #[command(after_help = "Example: lbd vocabulary add MRCONSO.RRF MRSTY.RRF MRREL.RRF")]
    Add {
        /// The files of one vocabulary, or their folder
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        /// What to call it; it replaces any of that name [default: the first file's name]
        #[arg(long)]
        name: Option<String>,
        /// The encoding of files that are not UTF-8 and have no byte-order mark
        #[arg(long)]
        encoding: Option<Encoding>,
    },
    /// Drop a vocabulary
    Remove {
        /// Its name, as `lbd info` lists it
        name: String,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Jsonl,
    Csv,
    Ris,
    Bibtex,
    /// The map of the papers, as JSON for VOSviewer
    Vosviewer,
    /// The map of the papers, for Gephi, Cytoscape or igraph
    Graphml,
}

impl Format {
    /// `None` for those of a map.
    pub fn papers(self) -> Option<ExportFormat> {
        match self {
            Self::Jsonl => Some(ExportFormat::JsonLines),
            Self::Csv => Some(ExportFormat::Csv),
            Self::Ris => Some(ExportFormat::Ris),
            Self::Bibtex => Some(ExportFormat::Bibtex),
            Self::Vosviewer | Self::Graphml => None,
        }
    }
}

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

fn range(range: std::ops::RangeInclusive<u64>) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(range)
}

fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|&value| value > 0.0 && value < 1.0)
        .ok_or("it must be a number above 0 and below 1")
}

impl Args {
    /// Parses the process's arguments, or exits with status 2.
    pub fn from_command_line() -> Self {
        let matches = Self::command().get_matches();
        let mut args = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        args.global.corpus_is_typed = matches.value_source("corpus") == Some(ValueSource::CommandLine);
        if let Some(conflict) = args.conflict() {
            Self::command().error(ErrorKind::ArgumentConflict, conflict).exit();
        }
        args
    }

    fn conflict(&self) -> Option<&'static str> {
        let Global { json, csv, export, html, until, within, .. } = &self.global;
        let is_question = matches!(
            self.command,
            Command::Search(_)
                | Command::Discover(_)
                | Command::Connect(_)
                | Command::Story(_)
                | Command::Review(_)
                | Command::Ideas(_)
        );
        let is_list = is_question
            || matches!(
                self.command,
                Command::Export { .. }
                    | Command::Score(_)
                    | Command::Validate(_)
                    | Command::Extract(_)
                    | Command::Evaluate(
                        Evaluate::Tagger(_)
                            | Evaluate::FullText(_)
                            | Evaluate::Review(_)
                            | Evaluate::Ideas(_)
                    )
            );
        let changes_papers = matches!(self.command, Command::Add(_) | Command::Remove { .. });
        let is_one_file = |add: &Add| matches!(&add.paths[..], [path] if !path.is_dir());
        match &self.command {
            _ if [*json, *csv, export.is_some(), html.is_some()]
                .iter()
                .filter(|&&is_asked| is_asked)
                .count()
                > 1 =>
            {
                Some("choose one of --json, --csv, --export and --html")
            }
            Command::Extract(Extract { all: true, .. }) if html.is_some() => {
                Some("--html goes with the ids of some papers, and not with --all")
            }
            _ if html.is_some()
                && !is_question
                && !matches!(self.command, Command::Validate(_) | Command::Extract(_)) =>
            {
                Some("--html goes with search, discover, connect, validate, story, review, extract and ideas")
            }
            _ if *csv && !is_list => Some(
                "--csv goes with search, discover, connect, story, review, ideas, score, validate, extract, export, and evaluate tagger, full-text, review or ideas",
            ),
            _ if export.is_some() && !is_question => {
                Some("--export goes with search, discover, connect, story, review and ideas")
            }
            _ if changes_papers && (until.is_some() || within.is_some()) => {
                Some("--until and --within limit questions; they do not limit add or remove")
            }
            Command::Export { format, .. } if *csv && format.papers().is_none() => {
                Some("choose one of --csv and --format")
            }
            Command::Export { format, query, mapping, .. }
                if format.papers().is_some() && (query.is_some() || *mapping != Mapping::default()) =>
            {
                Some("the options of a map go with --format vosviewer or graphml")
            }
            Command::Add(add) if add.attach_to.is_some() && !is_one_file(add) => {
                Some("--attach-to takes one file; for several, see --attach")
            }
            Command::Extract(Extract { ids, .. }) if ids.len() > 1 && ids.iter().any(|id| id == "-") => {
                Some("give extract either ids or -, and not both")
            }
            Command::Search(Search { mode: Mode::Keyword, model, .. }) if model != lbd::nn::MINI_LM => {
                Some("--model goes with --mode semantic or --mode hybrid")
            }
            _ => None,
        }
    }
}
