//! What a rule applies to, in words. Names stand between backticks.

use handrail_analysis::effects::Effect;
use handrail_analysis::{Kind, effects};
use handrail_base::text;
use handrail_engine::map::{ANY_EMOJI, Access, Map, Rule, Selectors};

use crate::form::comparisons_in;

const MOST_MEANINGS: usize = 3;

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
    let mut other_effects = by.effects.as_slice();
    let mut words = match by.access {
        _ if !by.on.is_empty() => by.on.iter().map(kind).collect::<Vec<_>>().join(" and "),
        _ if !by.tools.is_empty() => "tool calls".to_owned(),
        _ if !by.programs.is_empty() => "commands".to_owned(),
        _ if !by.messages.is_empty() => "commits".to_owned(),
        _ if !by.changes.is_empty() => {
            format!("actions that {} files", by.changes.iter().map(|it| it.name()).collect::<Vec<_>>().join(" or "))
        }
        _ if !by.adds.is_empty() => "edits".to_owned(),
        _ if !by.effects.is_empty() => {
            let meanings = meanings(&by.effects);
            other_effects = if meanings.is_some() { &[] } else { other_effects };
            meanings.map_or_else(|| "actions".to_owned(), |meanings| format!("any action that {meanings}"))
        }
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
    let is_anywhere = by.paths == ["."];
    if is_anywhere && by.projects.is_empty() {
        words += " in the project";
    }
    let lists: [(_, &[String]); 7] = [
        ("of", &by.tools),
        ("with", &by.programs),
        ("that do", other_effects),
        ("in", if is_anywhere { &[] } else { &by.paths }),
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
    if by.direct {
        words += ", but not inside scripts";
    }
    words
}

/// Such as "pushes to a remote". `None` where their names say it better: for a pattern, or a long list.
fn meanings(names: &[String]) -> Option<String> {
    let meaning = |name: &String| {
        // That one's meaning is not worded as what an action does.
        let effect = effects::ALL.iter().find(|effect| effect.name() == name && **effect != Effect::Unreadable)?;
        let (first, rest) = effect.meaning().split_at_checked(1)?;
        Some(first.to_lowercase() + rest)
    };
    let all: Option<Vec<_>> = names.iter().map(meaning).collect();
    all.filter(|all| all.len() <= MOST_MEANINGS).map(|all| all.join(", or "))
}
