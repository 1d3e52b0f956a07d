#![doc = include_str!("../README.md")]

mod bibliography;
mod bridge;
mod citations;
mod communities;
mod graph;
mod history;
mod network;
mod profile;
mod relations;
mod signals;
mod similarity;

pub use bibliography::Bibliography;
pub use bridge::{Bridge, pooled_score};
pub use citations::CitationGraph;
pub use communities::WeightedGraph;
pub use graph::{Cooccurrence, LinkScorer, Subject};
pub use history::{History, Trial};
pub use lbd_core as core;
pub use network::{Layer, Network, Node};
pub use profile::Profile;
pub use relations::{Edge, RelationGraph};
pub use roaring;
/// A set of papers, by their numbers.
pub use roaring::RoaringBitmap as PaperSet;
pub use signals::{Period, Popularity, Signals, Signature};
pub use similarity::{SimilarityParams, Tie};
