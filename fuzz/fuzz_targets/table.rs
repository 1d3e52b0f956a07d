//! CSV and TSV.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| _ = lbd_fuzz::import("input", "", data));
