#![no_main]
#![allow(dead_code)]

#[path = "../../crates/net/src/fuzzed.rs"]
mod fuzzed;
#[path = "../../crates/net/src/sse.rs"]
mod sse;

libfuzzer_sys::fuzz_target!(|input: &[u8]| fuzzed::check(input));
