#![no_main]

#[path = "../../crates/mcp-wire/src/fuzzed.rs"]
mod fuzzed;

use handrail_mcp_wire::*;

libfuzzer_sys::fuzz_target!(|input: &[u8]| fuzzed::check(input));
