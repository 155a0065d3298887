//! Whether an edit adds a dependency to a manifest. An edit shows only a few lines, so each is judged by its shape.

use std::collections::HashSet;

use handrail_base::paths;
use handrail_base::text::listed;

use crate::{Facts, Operation, Part, lines};

/// Settings whose values look like a dependency's version.
const OTHER_KEYS: &str = "version edition rust-version resolver node npm pnpm yarn bun vscode php python requires-python \
                          python_version minversion opt-level target-version required-version";

pub fn gains_a_dependency(part: &Part, facts: &Facts) -> bool {
    let (Operation::Edit(edit), Some(touch)) = (&*part.operation, part.analysis.paths.first()) else { return false };
    let named_in: fn(&str) -> Option<&str> = match paths::base_name(&touch.path) {
        "package.json" | "composer.json" => |line| entry(line, ':'),
        "Cargo.toml" | "Pipfile" => |line| entry(line, '='),
        "pyproject.toml" => |line| listed_requirement(line).or_else(|| entry(line, '=')),
        "go.mod" => module,
        "Gemfile" => |line| line.strip_prefix("gem ")?.split(['"', '\'']).nth(1),
        name if name.starts_with("requirements") && (name.ends_with(".txt") || name.ends_with(".in")) => requirement,
        _ => return false,
    };
    let changed = lines::changed(edit, facts.text(&touch.path));
    let before: HashSet<_> = changed.removed.iter().filter_map(|line| named_in(line.trim())).collect();
    changed.added.iter().filter_map(|line| named_in(line.trim())).any(|name| !before.contains(name))
}

/// `"zod": "^3.1"`, `serde = "1"` or `serde = { version = "1" }`.
fn entry(line: &str, joint: char) -> Option<&str> {
    let (name, value) = line.split_once(joint)?;
    let (name, value) = (name.trim().trim_matches('"'), value.trim());
    let version = value.strip_prefix('"').and_then(|text| text.split('"').next());
    let is_version = version.is_some_and(|text| {
        let number = text.trim_start_matches(['^', '~', '>', '<', '=', ' ']);
        let is_range = |letter: char| letter.is_ascii_alphanumeric() || ".,-+*^~<>=| ".contains(letter);
        (number.starts_with(|first: char| first.is_ascii_digit()) && number.chars().all(is_range))
            || listed("* latest", text)
    });
    let has_source = value.starts_with('{') && ["version", "git "].iter().any(|key| value.contains(key));
    ((is_version || has_source) && !name.starts_with('#') && !listed(OTHER_KEYS, name)).then_some(name)
}

fn requirement(line: &str) -> Option<&str> {
    let name = line.split(|letter: char| !letter.is_ascii_alphanumeric() && !"-_.".contains(letter)).next()?;
    name.starts_with(|first: char| first.is_ascii_alphabetic()).then_some(name)
}

/// `"httpx>=0.27",` in a list. One with no version looks like any other text.
fn listed_requirement(line: &str) -> Option<&str> {
    let has_version = |text: &&str| [">=", "==", "~="].iter().any(|sign| text.contains(sign));
    line.split('"').skip(1).step_by(2).filter(has_version).filter_map(requirement).last()
}

fn module(line: &str) -> Option<&str> {
    let (name, version) = line.trim_start_matches("require ").split_once(' ')?;
    (name.contains('.') && version.starts_with('v') && !version.contains("// indirect")).then_some(name)
}
