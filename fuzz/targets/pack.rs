#![no_main]
#![allow(dead_code)]

#[path = "../../crates/checkpoints/src/fuzzed.rs"]
mod fuzzed;
#[path = "../../crates/checkpoints/src/id.rs"]
mod id;
#[path = "../../crates/checkpoints/src/pack.rs"]
mod pack;

use id::Id;

libfuzzer_sys::fuzz_target!(|input: &[u8]| fuzzed::check(input));
