//! The commands and their options.

mod conflicts;
mod extract;
mod fetch;
mod ideas;
mod learning;
mod papers;
mod questions;
mod review;
mod scoring;
mod story;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use lbd::corpus::formats::TableFormat;

pub use self::extract::{Annotate, Extract, Extractors};
pub use self::fetch::{Common, Fetch, Online};
pub use self::ideas::{Chat, EvaluateIdeas, Ideas, Readers, Study, Target, TrainIdeas};
pub use self::learning::{
    Evaluate, EvaluateGraph, EvaluateReview, Testing, Train, TrainFullText, TrainGraph, TrainReview,
    TrainTagger, Training,
};
pub use self::papers::{Add, Format, Vocabulary};
pub use self::questions::{Connect, Database, Discover, Mode, Search};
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
    /// Print a list of results as Parquet
    #[arg(long, global = true)]
    pub parquet: bool,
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

impl Global {
    /// The kind of table that was asked for.
    pub fn table(&self) -> Option<TableFormat> {
        self.csv.then_some(TableFormat::Csv).or(self.parquet.then_some(TableFormat::Parquet))
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Try lbd on a small built-in sample, in a corpus of its own
    #[command(after_help = "Example: lbd demo")]
    Demo,
    /// Add papers from files, folders and archives
    #[command(after_help = "Example: lbd add pubmed.xml.gz exports/ --tag migraine")]
    Add(Add),
    /// Fetch papers from PubMed, Europe PMC or OpenAlex
    #[command(subcommand, after_help = "Example: lbd fetch pubmed migraine --around")]
    Fetch(Fetch),
    /// Manage vocabularies, which supply synonyms, types and narrower terms
    #[command(subcommand, after_help = "Example: lbd vocabulary add desc2025.xml")]
    Vocabulary(Vocabulary),
    /// Count what the corpus holds
    #[command(after_help = "Example: lbd info --until 1985")]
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
        /// JSON lines and Parquet keep everything, and RIS and BibTeX read back equal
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
    /// Run the models over a stream of papers, for `add` to take back
    #[command(after_help = "Example: lbd annotate --tagger biomedical < papers.jsonl > annotated.jsonl")]
    Annotate(Annotate),
    /// What could I try for this problem?
    #[command(
        after_help = "Example: lbd ideas \"named entity recognition\" --context \"Distant labels are noisy and incomplete.\""
    )]
    Ideas(Ideas),
    /// Explore the corpus in your browser
    #[command(after_help = "Example: lbd serve --port 8000")]
    Serve(Serve),
    /// Train a model on your own labelled papers
    #[command(subcommand, after_help = "Example: lbd train tagger labelled.pubtator --out my-tagger")]
    Train(Train),
    /// Score a model on labelled papers
    #[command(subcommand, after_help = "Example: lbd evaluate tagger test.pubtator --of my-tagger")]
    Evaluate(Evaluate),
    /// Print the script by which a shell completes lbd's commands
    #[command(after_help = "Example: lbd completions bash > ~/.local/share/bash-completion/completions/lbd")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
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
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check_examples(command: &clap::Command, path: &str) {
        for command in command.get_subcommands() {
            let (path, help) = (format!("{path} {}", command.get_name()), command.get_after_help());
            let help = help.map(ToString::to_string).unwrap_or_default();
            assert!(help.starts_with(&format!("Example: {path}")), "{path} has no example");
            let words = shlex::split(&help["Example: ".len()..]).unwrap();
            let args =
                Args::try_parse_from(words.iter().take_while(|word| !["<", ">"].contains(&word.as_str())));
            assert_eq!(args.unwrap_or_else(|error| panic!("{help}: {error}")).conflict(), None, "{help}");
            check_examples(command, &path);
        }
    }

    #[test]
    fn every_command_has_an_example_that_parses() {
        check_examples(&Args::command(), "lbd");
    }
}
