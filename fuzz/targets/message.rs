#![no_main]
#![allow(dead_code)]

#[path = "../../crates/guard/src/framing.rs"]
mod framing;
#[path = "../../crates/guard/src/fuzzed.rs"]
mod fuzzed;
#[path = "../../crates/guard/src/message.rs"]
mod message;

// The real crate would bring the engine along. No property is about payments.
extern crate self as handrail_x402;

pub struct Payment;

impl Payment {
    fn carried_by<T>(_: &T) -> Vec<()> {
        Vec::new()
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| fuzzed::check(input));
