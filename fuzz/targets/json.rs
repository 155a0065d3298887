#![no_main]

#[path = "../../crates/base/src/fuzzed/json.rs"]
mod fuzzed;

use handrail_base::*;

libfuzzer_sys::fuzz_target!(|input: &[u8]| fuzzed::check(input));
