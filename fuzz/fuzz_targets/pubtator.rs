//! PubTator's text format.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| _ = lbd_fuzz::import("input", "1234|t|", data));
