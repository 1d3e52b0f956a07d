#![doc = include_str!("../README.md")]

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
