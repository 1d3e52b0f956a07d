//! Tables of pairs, lists of papers, and drafts.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, data).unwrap();
    drop(lbd_corpus::formats::read_pairs(file.path(), None));
    drop(lbd_corpus::formats::read_listed(file.path(), None));
    drop(lbd_corpus::formats::read_text(file.path(), None));
});
