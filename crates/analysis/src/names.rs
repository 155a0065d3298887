//! The names of MCP servers and their tools, as rules and settings give them.
//!
//! Agents rewrite these names for their models: `delete-order` arrives as `delete_order`, and a plugin's server `shop`
//! as `plugin:store:shop`. People copy the rewritten names too, so either side of a comparison may have either form.

use std::borrow::Cow;

use handrail_base::agents::Tool;
use handrail_base::budget::Budget;
use handrail_base::{agents, glob};

use crate::Kind;

/// The kind of action that an agent's own tool of this name makes.
pub fn kind_of_own_tool(name: &str) -> Option<Kind> {
    match agents::own_tool(name)? {
        Tool::Shell => Some(Kind::Shell),
        Tool::Edit => Some(Kind::Edit),
        Tool::Read => Some(Kind::Read),
        Tool::Fetch => Some(Kind::Fetch),
        Tool::Search => None,
    }
}

/// Agents' own tools that arrive as calls, and that a rule can only name in order to be about reads.
pub fn only_reads(tool: &str) -> bool {
    agents::own_tool(tool) == Some(Tool::Search)
}

/// As a map's `apps` does: an empty list names every server, and `!` takes matches away.
pub fn lists_server(patterns: &[String], server: &str) -> bool {
    lists_server_within(patterns, server, &Budget::new(usize::MAX))
}

/// The same for a rule's `tools`.
pub fn lists_tool(patterns: &[String], server: &str, tool: &str) -> bool {
    lists_tool_within(patterns.iter().map(String::as_str), server, tool, &Budget::new(usize::MAX))
}

pub fn lists_server_within(patterns: &[String], server: &str, budget: &Budget) -> bool {
    glob::listed_by(patterns.iter().map(String::as_str), server, budget, |pattern, _| server_matches(pattern, server))
}

pub fn lists_tool_within<'p>(
    patterns: impl Iterator<Item = &'p str>,
    server: &str,
    tool: &str,
    budget: &Budget,
) -> bool {
    glob::listed_by(patterns, tool, budget, |pattern, _| tool_matches(pattern, server, tool))
}

pub fn server_matches(pattern: &str, server: &str) -> bool {
    let pattern = after(pattern, "mcp__").map_or(pattern, |rest| rest.trim_end_matches("__*"));
    matches(pattern, server) || own_names(server).any(|name| matches(pattern, name))
}

/// The pattern may start with the server's name, as `mcp__shop__refund` and `shop/refund` do.
pub fn tool_matches(pattern: &str, server: &str, tool: &str) -> bool {
    if matches(pattern, tool) {
        return true;
    }
    if let Some(both) = after(pattern, "mcp__") {
        let (servers, tools) = both.split_once("__").unwrap_or((both, "*"));
        return server_matches(servers, server) && matches(tools, tool);
    }
    if let Some(rest) = after(pattern, "mcp:").or_else(|| after(pattern, "mcp_")) {
        return matches(rest, tool) || matches(rest, &format!("{server}_{tool}"));
    }
    let Some(rest) = after(pattern, server).filter(|_| !server.is_empty()) else { return false };
    // `git_*` is about the tools that are named so, and not about all those of the server `git`.
    let after_mark = rest.strip_prefix("__").or_else(|| rest.strip_prefix(['/', ':', '.']));
    let after_joint = rest.strip_prefix(['_', '-']).filter(|rest| rest.starts_with(char::is_alphanumeric));
    after_mark.or(after_joint).is_some_and(|tools| matches(tools.trim_start(), tool))
}

/// In any letter case, and with all punctuation alike.
fn matches(pattern: &str, name: &str) -> bool {
    if glob::starts_differently(pattern, name) {
        return false;
    }
    glob::matches_ignoring_case(pattern, name)
        || (!pattern.is_ascii() && glob::matches_ignoring_case(&in_ascii(&plain_pattern(pattern)), name))
        || match (plain_pattern(pattern), plain(name)) {
            (Cow::Borrowed(_), Cow::Borrowed(_)) => false,
            (pattern, name) => glob::matches_ignoring_case(&pattern, &name),
        }
}

/// Whether two names that are no patterns are those of one server.
pub fn is_same_server(one: &str, other: &str) -> bool {
    server_matches(&plain(one), other)
}

/// The tool's name as a condition with these texts in it spells it, if that is another way: whole, or a stretch of it.
pub fn tool_as_spelt(texts: &[&str], server: &str, tool: &str) -> Option<String> {
    if texts.iter().any(|text| *text == tool || (text.contains('_') && tool.contains(text))) {
        return None;
    }
    let is_qualified =
        |text: &&&str| text.starts_with("mcp__") && !text.contains('*') && text.matches("__").count() > 1;
    let whole = texts.iter().filter(is_qualified).find(|text| tool_matches(text, server, tool));
    let mut stretches = texts.iter().filter(|text| text.contains(char::is_alphanumeric) && !tool.contains(**text));
    let respelt = |text: &&str| {
        let at = plain(tool).find(&*plain(text))?;
        Some([tool.get(..at)?, text, tool.get(at + text.len()..)?].concat())
    };
    whole.map(|text| (*text).to_owned()).or_else(|| stretches.find_map(respelt))
}

fn is_replaced(letter: char) -> bool {
    letter.is_ascii() && !letter.is_ascii_alphanumeric() && letter != '_'
}

fn plain(name: &str) -> Cow<'_, str> {
    if name.contains(is_replaced) { name.replace(is_replaced, "_").into() } else { name.into() }
}

/// A name in the form that all its rewritten spellings share: in lower case, and with `_` for every other sign.
pub fn flattened(name: &str) -> String {
    in_ascii(&plain(name)).to_ascii_lowercase()
}

fn in_ascii(name: &str) -> String {
    name.replace(|letter: char| !letter.is_ascii(), "_")
}

fn plain_pattern(pattern: &str) -> Cow<'_, str> {
    let is_text = |letter: char| is_replaced(letter) && !"*?[]{,}".contains(letter);
    if !pattern.contains(is_text) {
        return pattern.into();
    }
    let (mut in_class, mut previous) = (false, ' ');
    let replaced = pattern.chars().map(|letter| {
        in_class = letter == '[' || (in_class && letter != ']');
        let is_spacing = letter == ' ' && std::mem::replace(&mut previous, letter) == ',';
        previous = letter;
        if is_text(letter) && !in_class && !is_spacing { '_' } else { letter }
    });
    replaced.collect::<String>().into()
}

/// What a server may be called without what its agent has put in front: `claude.ai ` for a connector, and
/// `plugin:PLUGIN:` for a plugin's server. Once `:` has become `_` or `-`, it is not known where the plugin's name ends.
fn own_names(whole: &str) -> impl Iterator<Item = &str> {
    let of_connector = after(whole, "claude.ai ").or_else(|| after(whole, "claude_ai_"));
    let of_plugin = [(":", 1), ("_", 16), ("-", 16)].into_iter().flat_map(move |(mark, most)| {
        let both = after(whole, "plugin").and_then(|rest| rest.strip_prefix(mark)).unwrap_or_default();
        both.match_indices(mark).take(most).filter_map(|(at, _)| both.get(at + 1..))
    });
    of_connector.into_iter().chain(of_plugin)
}

fn after<'t>(text: &'t str, start: &str) -> Option<&'t str> {
    text.split_at_checked(start.len()).filter(|(first, _)| first.eq_ignore_ascii_case(start)).map(|(_, rest)| rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_is_known_under_the_names_that_agents_give_it() {
        for (pattern, server) in [
            ("shop", "plugin:shop:shop"),
            ("my-shop", "plugin:store:my-shop"),
            ("my-shop", "plugin_big_store_my_shop"),
            ("shop", "plugin-store-shop"),
            ("Gmail", "claude.ai Gmail"),
            ("Gmail", "claude_ai_Gmail"),
            ("claude_ai_Gmail", "claude.ai Gmail"),
            ("café", "caf_"),
            ("plugin:store:shop", "plugin_store_shop"),
            ("mcp__shop", "Shop"),
            ("shop.eu-*", "shop_eu_2"),
            ("{a-b, c}", "c"),
            ("My Shop", "my_shop"),
        ] {
            assert!(server_matches(pattern, server), "{pattern} {server}");
        }
        for (pattern, server) in [
            ("shop", "plugin:shop:bank"),
            ("shop", "plugin:store:my_shop"),
            ("shop", "my_shop"),
            ("shop", "plugin_shop"),
            ("shop", "plugins_of_shop"),
            ("plugin:a:shop", "plugin:b:shop"),
            ("plugin:docs:*", "bank"),
            ("日本", "中国"),
        ] {
            assert!(!server_matches(pattern, server), "{pattern} {server}");
        }
        assert!(is_same_server("my.erp", "plugin:x:My_ERP") && !is_same_server("erp*", "erp2"));
        assert!(!is_same_server("plugin:a:test-shop", "shop"));
    }

    #[test]
    fn a_tool_is_known_under_the_names_that_agents_give_it() {
        for pattern in [
            "delete-order",
            "delete.order",
            "delete-[a-o]*",
            "mcp__shop__delete_order",
            "mcp__shop__*",
            "mcp__shop",
            "mcp__*",
            "mcp__shop__delete-order",
            "mcp_shop_delete_order",
            "MCP:delete_order",
            "shop-delete_order",
            "shop/delete_*",
            "shop.*",
            "shop: delete_order",
        ] {
            assert!(tool_matches(pattern, "shop", "delete_order"), "{pattern}");
        }
        for pattern in ["mcp__bank__delete_order", "mcp__shop__get_*", "bank/delete_order", "shop*", "shop_*", "order"]
        {
            assert!(!tool_matches(pattern, "shop", "delete_order"), "{pattern}");
        }
        assert!(tool_matches("mcp__plugin_store_shop__*", "plugin:store:shop", "delete_order"));
        assert!(tool_matches("orders_purge", "shop", "orders.purge"));
    }
}
