//! What the fuzz targets share.

use lbd_corpus::formats::{ReadOptions, read_bytes};
use lbd_corpus::{Paper, Snapshot};

/// Reads `data` as a file called `name`, and stores what it holds. Any error is fine, but every range
/// of a stored paper must lie in its text.
///
/// `start` goes before the data, and keeps the fuzzer within one format.
pub fn import(name: &str, start: &str, data: &[u8]) -> Vec<Paper> {
    let mut papers = Vec::new();
    let _ = read_bytes(name, &[start.as_bytes(), data].concat(), &ReadOptions::default(), &mut |record| {
        papers.extend(record.paper().filter(|paper| paper.has_text()).cloned());
        Ok(())
    });
    let papers = stored(papers);
    for paper in &papers {
        assert!(
            paper
                .annotations
                .iter()
                .all(|found| paper.text(found.field)[found.start..found.end] == found.text)
        );
        assert!(paper.sections.iter().all(|section| {
            section.citations.iter().all(|found| section.text.get(found.start..found.end).is_some())
        }));
    }
    papers
}

/// The papers as a corpus holds them.
pub fn stored(papers: Vec<Paper>) -> Vec<Paper> {
    let snapshot = Snapshot::from_papers(papers).unwrap();
    snapshot.places().map(|place| snapshot.paper(place).unwrap()).collect()
}
