//! The map that applies with no files at all.

pub const ID: &str = "builtin";
pub const TEXT: &str = include_str!("../maps/builtin.toml");
