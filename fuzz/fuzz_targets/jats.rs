//! JATS full text.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| drop(lbd_fuzz::import(
    "input",
    "<article><front><article-meta>",
    data
)));
