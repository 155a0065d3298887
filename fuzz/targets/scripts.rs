#![no_main]

#[path = "../../crates/engine/src/fuzzed/scripts.rs"]
mod fuzzed;

use handrail_engine::*;

libfuzzer_sys::fuzz_target!(|input: &[u8]| fuzzed::check(input));
