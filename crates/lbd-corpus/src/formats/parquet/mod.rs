//! Apache Parquet, by way of Arrow's conversion from and to JSON.

mod read;
mod write;

pub(super) use read::{json_lines, json_lines_of_bytes};
pub(super) use write::{write_papers, write_table};
