//! PubTator's text format.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| drop(lbd_fuzz::import("input", "1234|t|", data)));
