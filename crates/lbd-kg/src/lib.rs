//! Which concepts share papers, and Swanson's ABC discovery over them: if A is found with B and B with
//! C, but never A with C, then A and C may be linked.
//!
//! It also has the [signals](Period) and the [history](History) by which links are predicted, and MOLIERE's
//! layered [network](Network), and graphs of [relations](RelationGraph) and [citations](CitationGraph). For
//! the map of an area there are [PageRank](Bibliography), the [ties](SimilarityParams) between papers, and
//! [communities](WeightedGraph). The graphs know concepts and papers only by number.
//!
//! ```
//! use lbd_core::{ConceptId, Occurrence, Places};
//! use lbd_kg::Cooccurrence;
//!
//! let [raynaud, viscosity, fish_oil] = [0, 1, 2].map(ConceptId);
//! let title = |concepts: [ConceptId; 2]| concepts.map(|concept| Occurrence { concept, places: Places::TITLE });
//! let papers = [title([raynaud, viscosity]), title([viscosity, fish_oil])];
//! let graph = Cooccurrence::new(papers.into_iter().collect(), vec![1.0; 3]);
//!
//! let from_raynaud = graph.profile(graph.subject(&[raynaud]));
//! let bridges = from_raynaud.bridges(&graph.subject(&[fish_oil]));
//! assert_eq!(bridges[0].concept, viscosity);
//! ```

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
pub use graph::{Cooccurrence, Subject};
pub use history::{History, Trial};
pub use network::{Layer, Network, Node};
pub use profile::Profile;
pub use relations::{Edge, RelationGraph};
/// A set of papers, by their numbers.
pub use roaring::RoaringBitmap as PaperSet;
pub use signals::{Period, Popularity, Signals, Signature};
pub use similarity::{SimilarityParams, Tie};
