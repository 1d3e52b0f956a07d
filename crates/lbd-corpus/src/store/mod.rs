//! The stored corpus: immutable batches of papers, and one small manifest that a commit swaps.

mod batch;
mod directory;
mod identity;
mod import;
mod manifest;
mod report;
mod shelf;
mod snapshot;
mod transaction;

pub use batch::Batch;
pub use manifest::DERIVED;
pub use report::Report;
pub use snapshot::{Attachment, Hidden, Place, Scope, Selection, Snapshot};
pub use transaction::Transaction;
