//! Settings that switch a hook off and take more than a word to recognise. `status` and self-protection both ask.

use crate::document::{Document, Node};
use crate::text::listed;
use crate::{glob, paths};

pub const LONGEST_KIMI_TIMEOUT: u64 = 600;

/// As agents read a switch in the environment.
pub fn is_on(value: &str) -> bool {
    ["1", "true", "yes", "on"].contains(&value.trim_matches('"').to_lowercase().as_str())
}

/// Whether an item in a list of plugins, such as `-handrail` or `!*.js`, leaves Handrail's out.
pub fn excludes_plugin(item: &str) -> bool {
    let may_be_here =
        |pattern: &&str| !pattern.contains('/') || pattern.contains("extensions/") || pattern.contains("**/");
    let is_ours = |pattern| ["handrail", "handrail.js"].iter().any(|name| glob::matches_segment(pattern, name));
    item.strip_prefix(['-', '!']).filter(may_be_here).map(paths::base_name).is_some_and(is_ours)
}

/// Kimi Code runs no hook at all if it does not take one key of one of them.
pub fn key_that_kimi_refuses(config: &Document) -> Option<&str> {
    let is_refused = |field: &&Node| match field.key.as_str() {
        "timeout" => field.value().as_u64().is_none_or(|seconds| seconds > LONGEST_KIMI_TIMEOUT),
        key => !listed("event matcher command", key),
    };
    let entries = config.get(&["hooks"]).filter(|hooks| hooks.has_items())?.children.iter();
    let mut fields = entries.filter(|entry| entry.get("event").is_some()).flat_map(|entry| &entry.children);
    fields.find(is_refused).map(|field| field.key.as_str())
}
