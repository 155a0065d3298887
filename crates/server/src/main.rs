//! The team server.

fn main() {}
