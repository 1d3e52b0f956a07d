use std::io;
use std::path::PathBuf;

/// What can go wrong in reading, storing or writing papers.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file cannot be opened, or a stored one is damaged.
    #[error(transparent)]
    File(#[from] lbd_core::Error),
    /// The caller stopped the work.
    #[error(transparent)]
    Cancelled(#[from] lbd_core::Cancelled),
    /// An input cannot be read to its end.
    #[error("{file}{}: {problem}", line.map(|line| format!(":{line}")).unwrap_or_default())]
    Unreadable {
        /// The input, with the archives that hold it.
        file: String,
        /// Where reading stopped, if it began.
        line: Option<u64>,
        /// Why.
        problem: Problem,
    },
    /// Nothing is stored at the path.
    #[error("there is no corpus at {}", path.display())]
    NoCorpus {
        /// Where one was expected.
        path: PathBuf,
    },
    /// A corpus would have been created among other files.
    #[error("{} holds other files and no corpus manifest; name a new or empty folder", path.display())]
    NotEmpty {
        /// The folder.
        path: PathBuf,
    },
    /// Another writer holds the lock.
    #[error("{} is locked by another writer; try again when it has finished", path.display())]
    Locked {
        /// The corpus.
        path: PathBuf,
    },
    /// No paper has the id.
    #[error("no paper has the id {id:?}")]
    UnknownPaper {
        /// The id as given.
        id: String,
    },
    /// Several papers have the id.
    #[error("{id:?} names several papers; use one of their ids: {}", papers.join(", "))]
    AmbiguousId {
        /// The id as given.
        id: String,
        /// The unique id of each.
        papers: Vec<String>,
    },
    #[cfg(feature = "online")]
    /// A service could not be reached, or refused.
    #[error(transparent)]
    Online(#[from] lbd_core::http::Error),
    /// Output could not be written.
    #[error("cannot write the output")]
    Write(#[source] io::Error),
    /// A downstream [`Source`](crate::Source) failed.
    #[error(transparent)]
    Source(Box<dyn std::error::Error + Send + Sync>),
}

/// Why a file is unreadable, or why a record was skipped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The bytes could not be fetched or decompressed.
    #[error("cannot be read: {0}")]
    Io(String),
    /// The bytes are not UTF-8, and no other encoding was named.
    #[error("the text is not UTF-8; name its encoding, such as --encoding windows-1252")]
    Encoding,
    /// The content breaks the rules of its format.
    #[error("bad {format}: {reason}")]
    Syntax {
        /// The format.
        format: &'static str,
        /// The rule.
        reason: String,
    },
    /// The file ends in the middle of its content.
    #[error("the file stops before its end; is it cut short?")]
    CutShort,
    /// The content is in no format that we read.
    #[error("{0}")]
    Unrecognised(String),
    /// A stated limit was passed.
    #[error("past the limit on {what} ({limit})")]
    Limit {
        /// What is limited.
        what: &'static str,
        /// The limit, in words.
        limit: &'static str,
    },
    /// The record holds no text.
    #[error("the record has neither a title nor an abstract")]
    NoText,
    /// The record adds to a paper that the corpus does not hold.
    #[error("no one paper in the corpus has the id {0:?}")]
    NoSuchPaper(String),
    /// Either end of a date could be its year.
    #[error("cannot tell the year in the date {0:?}; say --dates year-first or --dates year-last")]
    AmbiguousDate(String),
}

impl Problem {
    /// A broken rule of `format`.
    pub fn syntax(format: &'static str, reason: impl ToString) -> Self {
        Self::Syntax { format, reason: reason.to_string() }
    }
}

/// The result of reading, storing or writing papers.
pub type Result<T, E = Error> = std::result::Result<T, E>;
