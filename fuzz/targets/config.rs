#![no_main]
#![allow(dead_code, unused_imports)]

#[path = "../../crates/clients/src/document/mod.rs"]
mod document;
#[path = "../../crates/clients/src/fuzzed.rs"]
mod fuzzed;

libfuzzer_sys::fuzz_target!(|input: &[u8]| fuzzed::check(input));
