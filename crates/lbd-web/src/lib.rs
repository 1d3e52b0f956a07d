//! A local web page for [`lbd`], and reports to share.
//!
//! A [`Server`] serves one [`Literature`](lbd::Literature) on loopback: the page, and the JSON API that it calls. A [`Report`]
//! is one answer as a file that opens offline, drawn by the same script.
//!
//! ```
//! use lbd::{ConnectParams, Sample};
//! use lbd_web::{Report, Server};
//!
//! let literature = Sample::literature()?;
//! let link = literature.connect("migraine", "magnesium", &ConnectParams::default())?;
//! let html = Report::of(&link, &literature)?.html();
//! assert!(html.contains("magnesium"));
//!
//! let server = Server::new(literature).bind(0)?;
//! assert!(server.address().ip().is_loopback());
//! // server.run()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod api;
mod assets;
mod corpus;
mod failure;
mod guard;
mod jobs;
mod models;
mod report;
mod server;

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
