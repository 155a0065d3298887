//! What holds for any bytes in a pack's place. The fuzzer and the tests both run it.

use std::io::Write;

use crate::Id;
use crate::pack::{Opened, Pack};

/// Reading ends, and a record never unpacks to much more than the file.
pub fn check(input: &[u8]) {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input).unwrap();
    let Opened::Pack(pack) = Pack::open(file) else { return };
    for key in input.windows(20).rev().step_by(input.len() / 200 + 1) {
        for record in pack.records(Id(key.try_into().unwrap())) {
            assert!(pack.read(&record).is_none_or(|bytes| bytes.len() <= input.len() * 256));
        }
    }
}
