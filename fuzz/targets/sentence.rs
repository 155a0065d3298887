#![no_main]

#[path = "../../crates/map-edit/src/sentence/fuzzed.rs"]
mod fuzzed;

use handrail_map_edit::*;

libfuzzer_sys::fuzz_target!(|input: &[u8]| fuzzed::check(input));
