//! BibTeX and its LaTeX.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| drop(lbd_fuzz::import("input", "@", data)));
