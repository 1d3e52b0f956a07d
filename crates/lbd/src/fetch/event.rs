//! News from a fetch.

use std::fmt;

use crate::{counted, grouped};

/// Something that the user should hear while a fetch goes on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A service has counted the matches, and none has been fetched yet.
    Counted {
        /// The service.
        service: &'static str,
        /// How many papers match.
        total: usize,
        /// How many will be taken.
        taking: usize,
    },
    /// An earlier fetch is taken up where it stopped.
    Resumed {
        /// How many papers it had.
        done: usize,
    },
    /// The service listed or sent fewer papers than it had counted.
    Shortfall {
        /// How many are missing.
        missing: usize,
    },
    /// PubMed does not know a term of the query, and searched without it.
    Ignored {
        /// The term.
        term: String,
    },
    /// A paper is kept without its references or its full text, which the service failed to send.
    Incomplete {
        /// Its title.
        paper: String,
        /// What went wrong.
        reason: String,
    },
    /// The papers hold no concept that leads to other papers.
    NoBridges,
    /// The literature of a bridge is being sampled.
    Bridge {
        /// The bridge.
        concept: String,
        /// How many papers hold it and not the start concept.
        total: usize,
        /// How many will be taken.
        taking: usize,
    },
    /// Papers that lack something are being looked up.
    Lacking {
        /// Those that have a DOI or a PMID.
        with_id: usize,
        /// Those that cannot be looked up.
        without_id: usize,
    },
}

impl fmt::Display for Event {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let papers = |count| counted(count, "paper");
        match self {
            Self::Counted { service, total: 0, .. } => {
                write!(out, "{service} has no papers that match. Check the spelling, or widen the query.")
            }
            Self::Counted { service, total, taking } => {
                let taking = if taking == total { "all".into() } else { grouped(taking) };
                write!(out, "{service} has {}; taking {taking}.", papers(total))
            }
            Self::Resumed { done } => write!(out, "Going on after the {} of an earlier fetch.", papers(done)),
            Self::Shortfall { missing } => {
                write!(out, "the service counted {} that it did not deliver", papers(missing))
            }
            Self::Ignored { term } => write!(out, "PubMed does not know {term:?}, and searched without it"),
            Self::Incomplete { paper, reason } => write!(out, "kept only the record of {paper:?}: {reason}"),
            Self::NoBridges => {
                write!(out, "found no concepts to follow; raise the limit, or widen the query")
            }
            Self::Bridge { concept, total, taking } => {
                write!(
                    out,
                    "  around it: {concept}, {} of {}",
                    grouped(taking),
                    counted(total, "other paper")
                )
            }
            Self::Lacking { with_id, without_id } => write!(
                out,
                "Looking up {} that lack an abstract or references; {} more have no DOI or PMID.",
                papers(with_id),
                grouped(without_id)
            ),
        }
    }
}
