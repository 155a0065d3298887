#![no_main]

#[path = "../../crates/analysis/src/fuzzed.rs"]
mod fuzzed;

use handrail_analysis::*;

libfuzzer_sys::fuzz_target!(|input: &[u8]| fuzzed::check(input));
