//! Checks on public data sets, which are not part of the project. `LBD_DATA` names their folder:
//!
//! ```text
//! LBD_DATA=… cargo test -p lbd --test real_data -- --ignored --nocapture
//! ```

mod discovery;
#[cfg(all(feature = "neural", feature = "online"))]
mod extraction;
#[cfg(all(feature = "neural", feature = "online"))]
mod ideas;
mod import;
mod labelled;
mod review;
mod roles;
mod scoring;
mod story;

use std::io::Read;
use std::path::{Path, PathBuf};

use lbd::corpus::formats::Files;
use lbd::corpus::{Record, Source};
use lbd::{Literature, Paper, Silent, Vocabulary};

fn data(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("LBD_DATA").expect("LBD_DATA names the folder of the data sets")).join(path)
}

fn unzipped(path: &str) -> String {
    let mut bytes = Vec::new();
    flate2::read::MultiGzDecoder::new(std::fs::File::open(data(path)).unwrap())
        .read_to_end(&mut bytes)
        .unwrap();
    String::from_utf8_lossy_owned(bytes)
}

/// The papers of some files, none of which may have a record that is skipped.
fn papers(paths: &[&str]) -> Vec<Paper> {
    let mut papers = Vec::new();
    let mut keep = |record: Record| {
        assert!(!matches!(record, Record::Skipped(_) | Record::Ignored(_)), "{record:?}");
        papers.extend(record.paper().cloned());
        Ok(())
    };
    Files::new(paths.iter().map(|path| data(path))).read(&Silent, &mut keep).unwrap();
    papers
}

fn literature(paths: &[&str]) -> Literature {
    Literature::from_papers(papers(paths)).unwrap()
}

fn vocabulary(path: &str) -> Vocabulary {
    let (vocabulary, skipped) = Vocabulary::read(&[data(path)], None, &Silent).unwrap();
    assert_eq!(skipped, []);
    vocabulary
}
