#![doc = include_str!("../README.md")]

mod api;
mod assets;
mod corpus;
mod failure;
mod guard;
mod jobs;

mod report;
mod server;

pub use lbd;
pub use report::{PaperView, Report, Reportable};
pub use server::{Listening, Server};

/// Why a server cannot run, or a report cannot be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The port is taken, or is not allowed.
    #[error("cannot listen on port {port}; choose another, or 0 for any that is free")]
    Bind {
        /// As it was given.
        port: u16,
        /// What the system said.
        #[source]
        cause: std::io::Error,
    },
    /// The system refused threads or sockets.
    #[error("cannot run the server")]
    Run(#[from] std::io::Error),
    /// The corpus cannot be read.
    #[error(transparent)]
    Literature(#[from] lbd::Error),
}

/// The result of serving or reporting.
pub type Result<T, E = Error> = std::result::Result<T, E>;
