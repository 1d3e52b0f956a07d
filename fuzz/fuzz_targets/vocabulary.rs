//! MeSH XML, OBO, UMLS and tables of names.
#![no_main]

use lbd_corpus::Paper;
use lbd_ie::{Concepts, Vocabulary};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Ok((vocabulary, _)) = Vocabulary::read_bytes("input", data) {
        let papers: Vec<Paper> = vocabulary.entries.iter().map(|entry| Paper::titled(&entry.name)).collect();
        Concepts::of_papers(&papers, &[vocabulary]);
    }
});
