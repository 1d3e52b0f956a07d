//! The text format of word2vec.
#![no_main]

use lbd_embed::Vectors;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Ok(vectors) = Vectors::read_text(data) {
        assert!(vectors.words().iter().all(|word| vectors.find(word).is_some()));
    }
});
