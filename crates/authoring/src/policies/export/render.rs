//! A map's rules in Markdown.

use handrail_analysis::{Action, Operation};
use handrail_base::text;
use handrail_engine::map::{Map, Response, Rule, Selectors};
pub use handrail_map_edit::preview::reach::of_selectors as reach_in_words;

use super::{Format, section};

const INTRODUCTION: &str =
    "Handrail checks actions against these rules. They come from a Work Map: change them there, and export it again.";
const LEARNING: &str = "On trial: Handrail only counts these";

/// One line that can neither hide text nor end the section.
pub fn line(words: &str) -> String {
    text::visible(&words.split_whitespace().collect::<Vec<_>>().join(" ")).replace("<!--", "&lt;!--")
}

fn code(words: &str) -> String {
    format!("`{}`", text::clip(&line(words), 200).replace('`', "'"))
}

pub fn section(map: &Map, rules: &[Rule], format: Format) -> String {
    let mut parts = vec![format!("## {}", line(&map.name))];
    // It must not read as a rule, or open a block of code.
    parts.extend(
        map.description
            .as_deref()
            .map(|words| line(words).trim_start_matches(['-', '*', '`', '~', '<', ' ']).to_owned()),
    );
    let apps: Vec<_> = map.apps.iter().map(|app| code(app)).collect();
    parts.extend((!apps.is_empty()).then(|| format!("For these MCP servers: {}.", apps.join(", "))));
    parts.push(INTRODUCTION.to_owned());

    let mut rules: Vec<_> = rules.iter().collect();
    rules.sort_by_key(|rule| (rule.learning, std::cmp::Reverse((format != Format::Design).then_some(rule.response))));
    let mut groups: Vec<(String, Vec<String>)> = Vec::new();
    for rule in rules {
        let (heading, item) = (heading(rule, format), item(rule, format));
        match groups.iter_mut().find(|(name, _)| *name == heading) {
            Some((_, items)) => items.push(item),
            None => groups.push((heading, vec![item])),
        }
    }
    parts.extend(groups.into_iter().map(|(heading, items)| format!("### {heading}\n\n{}", items.join("\n"))));
    section::marked(&map.id, &(parts.join("\n\n") + "\n"))
}

fn consequence(response: Response) -> &'static str {
    match response {
        Response::Stop => "Breaking it stops the action",
        Response::Ask => "Needs a person's approval",
        Response::Nudge => "Breaking it brings a note to act on",
    }
}

/// A design document goes by subject, and the others by what happens.
fn heading(rule: &Rule, format: Format) -> String {
    let subject = rule.quote.as_ref().and_then(|quote| quote.section.as_deref());
    match (format, rule.response) {
        _ if rule.learning => LEARNING.to_owned(),
        (Format::Design, _) => line(subject.unwrap_or("Do's and Don'ts")),
        (_, Response::Stop) => "An action that breaks these is stopped".to_owned(),
        (_, Response::Ask) => "An action that breaks these needs approval".to_owned(),
        (_, Response::Nudge) => "An action that breaks these gets a note to act on".to_owned(),
    }
}

fn item(rule: &Rule, format: Format) -> String {
    // An AGENTS.md is read at every start, so it goes without examples.
    let examples = |label: &str, examples: &[String]| {
        let shown: Vec<_> = examples.iter().filter_map(|example| example_in_short(example)).take(2).collect();
        (format != Format::Agents && !shown.is_empty()).then(|| format!("{label}: {}", shown.join(", ")))
    };
    let details = [
        (rule.selectors != Selectors::default()).then(|| format!("Applies to {}", reach_in_words(&rule.selectors))),
        (format == Format::Design && !rule.learning && rule.response != Response::Nudge)
            .then(|| consequence(rule.response).to_owned()),
        rule.fix.as_ref().map(|fix| format!("Fix: {}", fix.replace("{path}", "the file"))),
        rule.owner.as_ref().map(|owner| format!("Who to ask: {owner}")),
        rule.quote.as_ref().map(ToString::to_string),
        examples("Do", &rule.holds),
        examples("Don't", &rule.breaks),
    ];
    let details: String = details.iter().flatten().map(|detail| format!("\n  - {}", line(detail))).collect();
    format!("- {}{details}", line(&rule.text))
}

fn example_in_short(example: &str) -> Option<String> {
    Some(match serde_json::from_str::<Action>(example).ok()?.operation {
        Operation::Edit(edit) if edit.content.as_ref().is_some_and(|content| !content.trim().is_empty()) => {
            format!("{} in {}", code(&edit.content?), code(&edit.path))
        }
        // A file's name alone shows nothing.
        Operation::Edit(_) => return None,
        other => code(&other.headline()),
    })
}

/// With a condition, only some of what the selectors match is meant.
pub fn narrowed_reach(by: &Selectors, when: Option<&str>) -> String {
    let words = reach_in_words(by);
    when.map_or_else(|| words.clone(), |when| format!("{words}, if {}", code(when)))
}
