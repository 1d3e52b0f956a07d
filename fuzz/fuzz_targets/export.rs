//! Any paper that can be read can be written as RIS and BibTeX, and reads back equal.
#![no_main]

use lbd_corpus::formats::{ExportFormat, write_papers};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for paper in lbd_fuzz::import("input", "", data) {
        for format in [ExportFormat::Ris, ExportFormat::Bibtex] {
            let mut bytes = Vec::new();
            write_papers::<lbd_corpus::Error>(format, [Ok(paper.clone())], &mut bytes).unwrap();
            assert_eq!(
                lbd_fuzz::import("output", "", &bytes),
                std::slice::from_ref(&paper),
                "{}",
                String::from_utf8_lossy(&bytes)
            );
        }
    }
});
