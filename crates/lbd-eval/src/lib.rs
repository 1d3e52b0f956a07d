//! Evaluation measures and significance tests, as plain functions over plain data.
//!
//! ```
//! use lbd_eval::{benjamini_hochberg, ln_hypergeometric_tail};
//!
//! // Of 10,000 papers, 50 hold one concept, 100 another, and 10 both.
//! let p = ln_hypergeometric_tail(10_000, 50, 100, 10).exp();
//! assert!(benjamini_hochberg(&[p, 0.4])[0] < 1e-9);
//! ```

mod confusion;
mod likeness;
mod logistic;
mod plot;
mod probe;
mod ranks;
mod roc;
mod rouge;
mod significance;
mod tally;

pub use confusion::Confusion;
pub use likeness::{bart_score, bert_score, copy_rate};
pub use logistic::{Example, fit_logistic, sigmoid};
pub use plot::{Grid, Panel, grid_svg, roc_svg};
pub use probe::probe_accuracy;
pub use ranks::{Rank, avg_and_max, ndcg};
pub use roc::Roc;
pub use rouge::Rouge;
pub use significance::{benjamini_hochberg, ln_hypergeometric_tail};
pub use tally::{Average, Tally, bootstrap, bootstrap_mean};
