//! Whether an MCP tool call only reads.

use crate::{Analysis, Annotations};

const READ_VERBS: &[&str] = &["get", "list", "read", "search", "describe"];

pub fn analyse(name: &str, annotations: Option<Annotations>) -> Analysis {
    let verb = name.split(['_', '-']).next().unwrap_or_default();
    let says_it_writes = annotations.is_some_and(|hints| hints.read_only_hint == Some(false));
    Analysis { read_only: READ_VERBS.contains(&verb) && !says_it_writes, ..Analysis::default() }
}
