//! The options of the commands that put papers in and take them out.

use std::path::PathBuf;

use clap::{Subcommand, ValueEnum};
use lbd::corpus::formats::input::Encoding;
use lbd::corpus::formats::{Attach, DateOrder, ExportFormat, ReadOptions};

#[derive(clap::Args)]
pub struct Add {
    /// Files, folders and archives, or - for standard input
    #[arg(required = true)]
    pub paths: Vec<PathBuf>,
    /// Label these papers, for use with --within
    #[arg(long)]
    pub tag: Vec<String>,
    #[command(flatten)]
    pub reading: Reading,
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
        let attach = self.attach_to.clone().map(Attach::To).or(self.attach.then_some(Attach::ByName));
        ReadOptions { attach, ..self.reading.options() }
    }
}

#[derive(clap::Args)]
pub struct Reading {
    /// The encoding of files that are not UTF-8 and have no byte-order mark, such as windows-1252
    #[arg(long)]
    pub encoding: Option<Encoding>,
    /// Which end of a date such as 03-04-05 is the year
    #[arg(long, value_enum)]
    pub dates: Option<Dates>,
}

impl Reading {
    pub fn options(&self) -> ReadOptions {
        let date_order = self.dates.map(|dates| match dates {
            Dates::YearFirst => DateOrder::YearFirst,
            Dates::YearLast => DateOrder::YearLast,
        });
        ReadOptions { encoding: self.encoding, date_order, attach: None }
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
    #[command(after_help = "Example: lbd vocabulary remove desc2025.xml")]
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
    Parquet,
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
            Self::Parquet => Some(ExportFormat::Parquet),
            Self::Vosviewer | Self::Graphml => None,
        }
    }
}
