//! The options of `ideas`, and of training and evaluating what makes them.

use std::path::PathBuf;

use clap::ValueEnum;
use lbd::IdeasParams;
use lbd::corpus::formats::input::Encoding;
use lbd::generation::ideas::{self, ChatParams};

use super::range;

/// Not `OPENAI_API_KEY`, which is for one host, and would go to any that was named.
const KEY: &str = "LBD_LLM_KEY";

#[derive(clap::Args)]
pub struct Ideas {
    /// What the ideas must be about [default: one that the context suggests]
    #[arg(required_unless_present_any = ["context", "context_file"])]
    pub term: Vec<String>,
    /// A few sentences on the problem: what is known, and what is lacking
    #[arg(long, value_name = "TEXT")]
    pub context: Option<String>,
    /// The same, from a text, Markdown or LaTeX file
    #[arg(long, conflicts_with = "context", value_name = "FILE")]
    pub context_file: Option<PathBuf>,
    /// The encoding of that file, if it is not UTF-8 and has no byte-order mark
    #[arg(long, requires = "context_file")]
    pub encoding: Option<Encoding>,
    /// What is sought [default: as the papers mostly use the term]
    #[arg(long, value_enum)]
    pub direction: Option<Direction>,
    /// Only concepts of this type: method, task, material, metric or term; in biomedicine gene, chemical, disease or variant
    #[arg(long = "type", value_name = "TYPE")]
    pub kind: Option<String>,
    /// A paper that bears on the problem, by any of its ids; it can be repeated
    #[arg(long, value_name = "ID")]
    pub cites: Vec<String>,
    /// How many ideas to show
    #[arg(long, default_value_t = IdeasParams::TOP, value_parser = range(1..=100), value_name = "N")]
    pub top: usize,
    /// How many of the nearest papers to read
    #[arg(long, default_value_t = IdeasParams::PAPERS, value_parser = range(1..=20_000), value_name = "N")]
    pub papers: usize,
    /// What names the concepts: ideas, untrained, llm, or the folder of your own [default: the one that suits the corpus]
    #[arg(long, value_name = "NAME")]
    pub concepts: Option<PathBuf>,
    /// Let the T5 in this folder write the ideas
    #[arg(long, conflicts_with = "llm", value_name = "DIR")]
    pub generator: Option<PathBuf>,
    #[command(flatten)]
    pub readers: Readers,
    #[command(flatten)]
    pub chat: Chat,
}

#[derive(clap::Args)]
pub struct Readers {
    /// science, biomedical, or the folder of your own [default: a paper's imported annotations, else the one that suits the corpus]
    #[arg(long, value_name = "NAME")]
    pub tagger: Option<PathBuf>,
    /// Where MiniLM is: a folder, or a name on the Hugging Face hub [default: as the models' cards say]
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "A chat model (a key is read from LBD_LLM_KEY)")]
pub struct Chat {
    /// The address of an OpenAI-compatible server; it is sent the problem, and sentences of the papers
    #[arg(long, value_name = "URL")]
    pub llm: Option<String>,
    /// Its model [default: its only one]
    #[arg(long, requires = "llm", value_name = "NAME")]
    llm_model: Option<String>,
    /// Which solved examples it is shown [default: random]
    #[arg(long, value_enum, requires = "llm")]
    shots: Option<Shots>,
    /// Which inspirations it is shown [default: semantic, and citations if there are any]
    #[arg(long, value_enum, value_delimiter = ',', requires = "llm", value_name = "KINDS")]
    neighbours: Vec<Neighbours>,
    /// The most tokens of a reply, with any reasoning [default: 1024]
    #[arg(long, requires = "llm", value_parser = range(1..=1_000_000), value_name = "N")]
    llm_tokens: Option<usize>,
}

impl Chat {
    /// `cites` is whether citation neighbours belong to the default, and `ideas` how many are wanted.
    pub fn params(&self, cites: bool, ideas: usize, seed: u64) -> Option<ChatParams> {
        let mut params = ChatParams::new(self.llm.as_ref()?);
        params.neighbours.extend(cites.then_some(ideas::Neighbours::Citations));
        if !self.neighbours.is_empty() {
            params.neighbours = self.neighbours.iter().filter_map(|kind| kind.kind()).collect();
        }
        let shots = match self.shots {
            Some(Shots::Zero) => ideas::Shots::Zero,
            Some(Shots::Nearest) => ideas::Shots::Nearest,
            Some(Shots::Random) | None => ideas::Shots::Random,
        };
        let (key, model) = (std::env::var(KEY).ok(), self.llm_model.clone());
        let (tokens, samples) = (self.llm_tokens.unwrap_or(params.tokens), params.samples.max(2 * ideas));
        Some(ChatParams { key, model, shots, tokens, samples, seed, ..params })
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Direction {
    /// What the term could be used for
    Forward,
    /// What could be used for the term
    Backward,
}

impl From<Direction> for ideas::Direction {
    fn from(direction: Direction) -> Self {
        match direction {
            Direction::Forward => Self::Forward,
            Direction::Backward => Self::Backward,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Shots {
    Zero,
    Random,
    Nearest,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Neighbours {
    None,
    Semantic,
    Graph,
    Citations,
}

impl Neighbours {
    pub fn kind(self) -> Option<ideas::Neighbours> {
        match self {
            Self::None => None,
            Self::Semantic => Some(ideas::Neighbours::Semantic),
            Self::Graph => Some(ideas::Neighbours::Graph),
            Self::Citations => Some(ideas::Neighbours::Citations),
        }
    }
}

/// Which of the corpus's instances are used.
#[derive(clap::Args)]
pub struct Study {
    /// The year for tuning: earlier ones train and inspire, and later ones test [default: the last but one]
    #[arg(long, value_name = "YEAR")]
    pub cut: Option<i32>,
    /// Only the tenth whose sentences are least like their contexts
    #[arg(long)]
    pub challenging: bool,
    /// Only so many instances, drawn at random [default: all]
    #[arg(long, value_parser = range(1..=u64::MAX), value_name = "N")]
    pub instances: Option<usize>,
    #[command(flatten)]
    pub readers: Readers,
}

#[derive(clap::Args)]
pub struct TrainIdeas {
    /// The folder of the new model; the same command resumes an interrupted run
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Train a T5 to write these, in place of the dual encoder
    #[arg(long, value_enum, value_name = "WHAT")]
    pub t5: Option<Target>,
    /// Which inspirations it reads beside the problem
    #[arg(long, value_enum, default_value = "none", value_name = "KIND")]
    pub neighbours: Neighbours,
    /// Leave out the in-context negatives
    #[arg(long)]
    pub no_contrast: bool,
    /// What to start from: a folder, or a name on the Hugging Face hub [default: MiniLM, or T5-small]
    #[arg(long, value_name = "NAME")]
    pub base: Option<String>,
    /// Passes over the instances [default: 2, or 1 for T5]
    #[arg(long, value_parser = range(1..=10_000), value_name = "N")]
    pub epochs: Option<usize>,
    /// The peak learning rate [default: 0.002, or 0.001 for T5]
    #[arg(long, value_parser = super::fraction, value_name = "R")]
    pub rate: Option<f32>,
    #[command(flatten)]
    pub study: Study,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Target {
    Sentences,
    Concepts,
}

#[derive(clap::Args)]
pub struct EvaluateIdeas {
    /// Instances as JSON, such as the paper's gold sets [default: those of the corpus from after the cut year]
    pub files: Vec<PathBuf>,
    /// ideas, untrained, proposals, or a folder; repeat it to test the first against the others [default: ideas, or proposals]
    #[arg(long, value_name = "NAME")]
    pub of: Vec<PathBuf>,
    /// Score sentences, and not concepts; a T5 that writes them implies it
    #[arg(long)]
    pub sentences: bool,
    /// Also score each encoder with a bonus for frequent concepts, and for those of the context
    #[arg(long, conflicts_with = "sentences")]
    pub rerank: bool,
    /// Score on the cut year itself
    #[arg(long, conflicts_with = "files")]
    pub dev: bool,
    /// How many of the instances get BERTScore and BARTScore, which are slow
    #[arg(long, default_value_t = 300, value_name = "N")]
    pub judged: usize,
    /// The T5 whose likelihood is BARTScore: a folder, or a name on the Hugging Face hub
    #[arg(long, default_value = lbd::nn::T5_SMALL, value_name = "NAME")]
    pub judge: String,
    /// The encoding of files that are not UTF-8 and have no byte-order mark
    #[arg(long)]
    pub encoding: Option<Encoding>,
    #[command(flatten)]
    pub study: Study,
    #[command(flatten)]
    pub chat: Chat,
}
