//! What a rule applies to, in words. Names stand between backticks.

use handrail_analysis::Kind;
use handrail_base::text;
use handrail_engine::map::{ANY_EMOJI, Access, Map, Rule, Selectors};

use crate::form::comparisons_in;

pub(crate) fn code(words: &str) -> String {
    format!("`{}`", text::one_line(words, 200).replace('`', "'"))
}

pub(super) fn codes(names: &[String]) -> String {
    names.iter().map(|name| code(name)).collect::<Vec<_>>().join(", ")
}

/// Such as "tool calls of `create_*` on `shop`, when `amount` is more than 200".
pub fn of(map: &Map, rule: &Rule) -> String {
    let mut by = rule.selectors.clone();
    if !map.apps.is_empty() && by.on.is_empty() {
        by.on.push(Kind::Tool);
    }
    let mut words = of_selectors(&by);
    if !map.apps.is_empty() && by.on.contains(&Kind::Tool) {
        words += &format!(" on {}", codes(&map.apps));
    }
    if let Some(when) = &rule.when {
        let condition = comparisons_in(when).map_or_else(
            || code(when),
            |(all, any)| {
                all.iter().map(|it| it.in_words()).collect::<Vec<_>>().join(if any { " or " } else { " and " })
            },
        );
        words += &format!(", when {condition}");
    }
    words
}

/// Such as "edits in `*.css`".
pub fn of_selectors(by: &Selectors) -> String {
    let kind = |kind: &Kind| match kind {
        Kind::Shell => "commands",
        Kind::Edit => "edits",
        Kind::Read => "reads",
        Kind::Fetch => "fetches",
        Kind::Tool => "tool calls",
        Kind::Payment => "payments",
    };
    let mut words = match by.access {
        _ if !by.on.is_empty() => by.on.iter().map(kind).collect::<Vec<_>>().join(" and "),
        _ if !by.tools.is_empty() => "tool calls".to_owned(),
        _ if by.direct => "typed commands".to_owned(),
        _ if !by.programs.is_empty() => "commands".to_owned(),
        _ if !by.messages.is_empty() => "commits".to_owned(),
        _ if !by.changes.is_empty() => {
            format!("actions that {} files", by.changes.iter().map(|it| it.name()).collect::<Vec<_>>().join(" or "))
        }
        _ if !by.adds.is_empty() => "edits".to_owned(),
        _ if !by.effects.is_empty() => "actions".to_owned(),
        Access::Write if by.paths.is_empty() && by.hosts.is_empty() => "any change".to_owned(),
        Access::Write => "changes".to_owned(),
        Access::Read => "reads".to_owned(),
        Access::Any => "reads and changes".to_owned(),
    };
    for (link, texts) in [("that add", &by.adds), ("whose message has", &by.messages)] {
        let shown = |text: &String| if text == ANY_EMOJI { "an emoji".to_owned() } else { code(text) };
        if !texts.is_empty() {
            words += &format!(" {link} {}", texts.iter().map(shown).collect::<Vec<_>>().join(" or "));
        }
    }
    let lists = [
        ("of", &by.tools),
        ("with", &by.programs),
        ("that do", &by.effects),
        ("in", &by.paths),
        ("to", &by.hosts),
        ("on the branch", &by.branches),
        ("in the project", &by.projects),
    ];
    for (link, patterns) in lists {
        let excluded: Vec<_> = patterns.iter().filter_map(|it| it.strip_prefix('!')).map(code).collect();
        let included: Vec<_> = patterns.iter().filter(|it| !it.starts_with('!')).map(|it| code(it)).collect();
        if !included.is_empty() {
            words += &format!(" {link} {}", included.join(", "));
        }
        if !excluded.is_empty() {
            words += &format!(", but not {link} {}", excluded.join(", "));
        }
    }
    words
}
