use std::io;
use std::path::{Path, PathBuf};

/// What can go wrong with a stored file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system refused.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// The file is not as it was written.
    #[error("{} is damaged: {reason}", path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// The check that failed.
        reason: &'static str,
    },
    /// The file is whole, but in a format version that this build does not read.
    #[error(
        "{} has format version {found}, and this lbd reads version {supported}; open it with a newer lbd",
        path.display()
    )]
    Version {
        /// The file.
        path: PathBuf,
        /// The version that it holds.
        found: u32,
        /// The version that this build reads.
        supported: u32,
    },
}

impl Error {
    /// For `map_err`: names the path at which an I/O error happened.
    pub fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }

    /// Whether the cause is that the path does not exist.
    pub fn is_not_found(&self) -> bool {
        matches!(self, Self::Io { cause, .. } if cause.kind() == io::ErrorKind::NotFound)
    }
}

/// The result of reading or writing a stored file.
pub type Result<T, E = Error> = std::result::Result<T, E>;
