//! Extraction with trained models: a [`Tagger`] for abstracts, and [`FullText`] for whole papers.
//!
//! ```no_run
//! use lbd_core::Silent;
//! use lbd_corpus::Paper;
//! use lbd_ie::extraction::Extractor;
//! use lbd_ie::neural::{Model, Tagger};
//!
//! let model = Model::science();
//! let encoder = lbd_nn::Hub::from_env().model(&model.card().base, &Silent)?;
//! let found = Tagger::load(&model, &encoder)?.extract(&Paper::titled("Word alignment with hidden Markov models"), &[])?;
//! assert_eq!(found.entities[0].kind, "task");
//! # Ok::<(), lbd_ie::Error>(())
//! ```

mod coreference;
mod encoder;
mod evaluation;
mod full_text;
mod layers;
mod layout;
mod measures;
mod mend;
mod model;
mod on_demand;
mod tagger;
mod tags;
mod training;

pub use evaluation::{Compared, Evaluation, Scored};
pub use full_text::{FullText, FullTextParams, Fusion, GraphVectors, Signals};
pub use measures::{Measure, Measures};
pub use model::Model;
pub use on_demand::OnDemand;
pub use tagger::{Tagger, TaggerParams};
pub use training::Examples;
