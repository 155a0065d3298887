//! Reads a rule's selectors, and refuses those that could never match.

use handrail_analysis::{Kind, effects, names};
use handrail_base::budget::Budget;
use handrail_base::{glob, suggest};

use super::read::{Reader, patterns};
use super::table::Result;
use super::{Access, Selectors, Table, details};

pub const ACCESSES: [(&str, Access); 3] = [("write", Access::Write), ("read", Access::Read), ("any", Access::Any)];
/// Stands for the faulty patterns of a list that has sound ones too. It matches whatever is written, and no read.
pub const ANY_WRITE: &str = "***";
/// The other ways in which people write the two folders that a pattern can start from.
const FOLDERS: &[(&str, &[&str])] = &[
    ("~", &["$HOME", "${HOME}", "%HOME%", "%USERPROFILE%", "$env:USERPROFILE", "$env:HOME", "${userHome}"]),
    (".", &["$PWD", "${PWD}", "$CLAUDE_PROJECT_DIR", "${CLAUDE_PROJECT_DIR}", "${workspaceFolder}"]),
];

/// A selector with a fault matches all that it could have been meant to.
pub fn read(table: &Table, reader: &mut Reader) -> Selectors {
    let effects = read_effects(table, &reader.budget);
    let (names_apps, is_teams) = (reader.names_apps, reader.is_teams);
    let mut list = |key: &str, check: &dyn Fn(Vec<String>) -> Result<Vec<String>>| {
        let sound = reader.note(selector(table, key).and_then(check).map(Some));
        sound.unwrap_or_else(|| what_is_left(table, key, check, is_teams))
    };
    let mut selectors = Selectors {
        tools: list("tools", &|tools| check_tools(table, check_names(table, "tools", tools)?, names_apps)),
        programs: list("programs", &|programs| check_programs(table, check_names(table, "programs", programs)?)),
        paths: list("paths", &|paths| check_paths(table, "paths", &paths)),
        hosts: list("hosts", &|hosts| table.check_hosts("hosts", &hosts).map(|()| hosts)),
        effects: reader.note(effects),
        on: reader.note(read_kinds(table).map(Some)).unwrap_or_else(|| kinds_meant(table)),
        access: reader
            .note(table.keyword("access", &ACCESSES).map(Some))
            .map_or(Access::Any, Option::unwrap_or_default),
        ..Selectors::default()
    };
    details::read(table, reader, &mut selectors);
    if table.item("access").is_none() && table.keys().any(|key| suggest::closest(key, ["access"]).is_some()) {
        selectors.access = Access::Any;
    }
    if let Err(fault) = check_kinds(table, &selectors) {
        reader.faults.push(*fault);
        selectors.on.clear();
    }
    selectors
}

/// The sound patterns of a list with a fault, and a wildcard for the others.
fn what_is_left(
    table: &Table,
    key: &str,
    check: &dyn Fn(Vec<String>) -> Result<Vec<String>>,
    is_teams: bool,
) -> Vec<String> {
    // Each fault takes a pass over the file to find its line.
    const MOST_CHECKED: usize = 64;
    let typed = table.texts(key).unwrap_or_default();
    let is_pattern = |pattern: &&String| glob::fault(pattern).is_none();
    let patterns = typed.iter().filter(is_pattern).map(|pattern| vec![pattern.trim().to_owned()]);
    // What a team's rule finds is sent to the team, so a pattern that its server took is not widened.
    if is_teams && !typed.is_empty() && typed.iter().all(|pattern| is_pattern(&pattern)) {
        return patterns.flat_map(|one| check(one.clone()).unwrap_or(one)).collect();
    }
    let mut sound: Vec<_> = patterns.take(MOST_CHECKED).flat_map(|one| check(one).unwrap_or_default()).collect();
    let names_something = sound.iter().any(|pattern| !pattern.starts_with('!'));
    sound.push(if names_something { ANY_WRITE } else { "**" }.to_owned());
    sound
}

fn check_tools(table: &Table, tools: Vec<String>, names_apps: bool) -> Result<Vec<String>> {
    let is_unchecked = |tool: &str| {
        handrail_base::agents::ALL.iter().any(|agent| handrail_base::text::listed(agent.unchecked_tools, tool))
    };
    let Some(tool) = tools.iter().find(|tool| !names_apps && is_unchecked(tool)) else {
        return Ok(tools);
    };
    let message = format!("`{tool}` would never match: it does nothing by itself, so it is not checked");
    Err(table.error(
        "tools",
        message,
        "Name the action that follows it instead. For an MCP tool of that name, set the map's `apps`.",
    ))
}

impl Selectors {
    /// For a rule with a fault, which asks wherever these match. Unless they name something, reads must still pass.
    pub(super) fn spare_other_reads(&mut self) {
        let lists = [&self.tools, &self.programs, &self.paths, &self.hosts, &self.effects];
        if lists.into_iter().flatten().all(|pattern| pattern.starts_with('!') || pattern.trim_matches('*').is_empty()) {
            self.access = Access::Write;
            self.on.retain(|kind| !matches!(kind, Kind::Read | Kind::Fetch));
        }
    }

    /// The first of `tools`, if all of them are agents' own.
    pub(super) fn only_own_tool(&self) -> Option<(&str, Kind)> {
        let own: Option<Vec<_>> =
            self.tools.iter().map(|tool| Some((tool.as_str(), names::kind_of_own_tool(tool)?))).collect();
        own?.first().copied()
    }
}

/// An empty list would widen the rule to everything, which is the opposite of how it reads.
pub(super) fn selector(table: &Table, key: &str) -> Result<Vec<String>> {
    let patterns = patterns(table, key)?;
    if patterns.is_empty() && table.item(key).is_some() {
        return Err(table.error(key, format!("`{key}` is empty"), "List something, or leave it out to match all."));
    }
    Ok(patterns)
}

fn read_kinds(table: &Table) -> Result<Vec<Kind>> {
    let kinds = Kind::ALL.map(|kind| (kind.name(), kind));
    selector(table, "on")?.iter().map(|word| table.choose("on", word, &kinds)).collect()
}

/// The nearest kind to each word, or every kind of write if one is near none.
fn kinds_meant(table: &Table) -> Vec<Kind> {
    let meant = |word: &String| {
        let name = suggest::closest(word.trim(), Kind::ALL.map(Kind::name));
        Kind::ALL.into_iter().find(|kind| Some(kind.name()) == name).or(names::kind_of_own_tool(word))
    };
    let kinds = table.texts("on").ok().and_then(|words| words.iter().map(meant).collect::<Option<Vec<_>>>());
    kinds.filter(|kinds| !kinds.is_empty()).unwrap_or(vec![Kind::Shell, Kind::Edit, Kind::Tool])
}

fn check_kinds(table: &Table, selectors: &Selectors) -> Result<()> {
    let Selectors { on, programs, hosts, paths, adds, messages, .. } = selectors;
    let needs: [(_, _, &[Kind]); 5] = [
        ("adds", adds, &[Kind::Shell, Kind::Edit]),
        ("messages", messages, &[Kind::Shell]),
        ("programs", programs, &[Kind::Shell]),
        ("hosts", hosts, &[Kind::Shell, Kind::Fetch, Kind::Payment]),
        ("paths", paths, &[Kind::Shell, Kind::Edit, Kind::Read, Kind::Fetch]),
    ];
    let can_meet = |kinds: &[Kind]| on.is_empty() || on.iter().any(|kind| *kind == Kind::Tool || kinds.contains(kind));
    match needs.into_iter().find(|(_, list, kinds)| !list.is_empty() && !can_meet(kinds)) {
        Some((key, ..)) => {
            let message = format!("the rule can never apply: no action that `on` names has `{key}`");
            Err(table.error("on", message, "Leave `on` out, or add \"shell\" to it."))
        }
        None => Ok(()),
    }
}

/// For the names of servers and tools.
pub fn check_names(table: &Table, key: &str, list: Vec<String>) -> Result<Vec<String>> {
    for pattern in &list {
        if let Some((tool, inside)) = permission(pattern) {
            let inside = inside.trim_start_matches("domain:").trim_end_matches(":*").trim_end_matches(" *");
            let selector = match names::kind_of_own_tool(tool) {
                Some(Kind::Shell) => format!("programs = [\"{inside}\"]"),
                Some(Kind::Fetch) => format!("hosts = [\"{inside}\"] and access = \"any\""),
                Some(Kind::Read) => format!("paths = [\"{inside}\"] and access = \"read\""),
                Some(_) => format!("paths = [\"{inside}\"]"),
                None => format!("tools = [\"{tool}\"], and the rest as `when`"),
            };
            let message = format!("`{pattern}` is written as an agent's permission, and would never match");
            return Err(table.error(key, message, format!("Write {selector}.")));
        }
        let outside_groups = pattern.split('{').map(|piece| piece.rsplit('}').next().unwrap_or(piece));
        let has_comma = outside_groups.collect::<String>().contains(", ") && !pattern.contains("}}");
        if has_comma || (key != "programs" && pattern.contains(['|', '^', '$'])) {
            let message = format!("`{pattern}` is not one name, and would never match");
            return Err(table.error(key, message, "Give each name its own quotes, as in [\"one\", \"other*\"]."));
        }
    }
    Ok(list)
}

/// The two halves of `Bash(npm publish:*)`.
fn permission(pattern: &str) -> Option<(&str, &str)> {
    let (tool, inside) = pattern.trim_start_matches('!').strip_suffix(')')?.split_once('(')?;
    (!tool.is_empty() && !tool.contains(' ')).then_some((tool, inside))
}

fn check_programs(table: &Table, list: Vec<String>) -> Result<Vec<String>> {
    let read = |pattern: &String| {
        let pattern = from_known_folder(pattern);
        let program = pattern.split_whitespace().next().unwrap_or_default();
        let has_operator = pattern.contains(['|', ';', '>', '<', '`', '"', '\'', '$']) || pattern.contains("&&");
        if has_operator || program.contains(['=', '^']) {
            let message = format!("`{pattern}` is more than a program and its arguments, and would never match");
            let advice =
                "Name one command, as in \"npm publish\". For the line's text, use when = 'command.contains(\"…\")'.";
            return Err(table.error("programs", message, advice));
        }
        Ok(pattern)
    };
    list.iter().map(read).collect()
}

/// Gives each as the engine matches it: with `/`, and with `~` or `.` for the folders that have other names.
pub fn check_paths(table: &Table, key: &str, list: &[String]) -> Result<Vec<String>> {
    let read = |typed: &String| {
        let pattern = from_known_folder(&typed.replace("\\ ", " ")).replace("/./", "/").replace("/**.", "/**/*.");
        let path = pattern.trim_start_matches('!');
        let steps = || path.split('/').skip_while(|step| matches!(*step, "." | ".."));
        let (fault, advice) = if let Some(variable) = steps().find(|step| is_variable(step)) {
            (format!("`{variable}` is not filled in"), "Write the folder itself. It may start with ~ or ./")
        } else if path.starts_with('~') && path.contains('/') && !path.starts_with("~/") {
            ("only your own home folder can be written with ~".to_owned(), "Write the whole path.")
        } else if steps().any(|step| step == "..") {
            ("`..` is only allowed at its start".to_owned(), "Write the path that it leads to.")
        } else if path.contains("://") {
            ("it is an address".to_owned(), "Write a path, or use `hosts`.")
        } else if !path.contains('{') && [",*", ", *"].iter().any(|joint| path.contains(joint)) {
            ("it is several patterns in one".to_owned(), "Give each its own quotes, as in [\"*.css\", \"*.scss\"].")
        } else if path.starts_with(['"', '`']) {
            ("it has a second pair of quotes".to_owned(), "Remove the inner ones.")
        } else if path.starts_with('^') || path.ends_with('$') || path.contains('|') {
            ("it is a regular expression".to_owned(), "Write a pattern such as src/**/*.{ts,js}, or use `when`.")
        } else {
            return Ok(pattern);
        };
        Err(table.error(key, format!("`{typed}` would never match: {fault}"), advice))
    };
    list.iter().map(read).collect()
}

fn from_known_folder(pattern: &str) -> String {
    let pattern = pattern.replace('\\', "/");
    let (sign, path) = pattern.strip_prefix('!').map_or(("", pattern.as_str()), |path| ("!", path));
    let (first, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
    let known = FOLDERS.iter().find(|(_, names)| names.iter().any(|name| name.eq_ignore_ascii_case(first)));
    known.map(|(folder, _)| format!("{sign}{folder}{rest}")).unwrap_or(pattern)
}

/// Web frameworks name files `$id.tsx`, so a bare `$` counts only before capitals.
fn is_variable(step: &str) -> bool {
    let is_name = |name: &str| name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    step.contains("${")
        || step.starts_with("$env:")
        || step.strip_prefix('$').is_some_and(is_name)
        || step.strip_prefix('%').and_then(|rest| rest.strip_suffix('%')).is_some_and(|name| !name.is_empty())
}

fn read_effects(table: &Table, budget: &Budget) -> Result<Vec<String>> {
    let patterns: Vec<_> = selector(table, "effects")?.iter().map(|name| name.to_ascii_lowercase()).collect();
    let names = || effects::ALL.iter().map(|effect| effect.name());
    let is_known = |pattern: &&String| {
        let pattern = pattern.trim_start_matches('!');
        if !pattern.contains(['*', '?', '[', '{']) {
            return names().any(|name| name == pattern);
        }
        // Past the budget a pattern goes unchecked, and at worst matches nothing.
        let cost = effects::ALL.len() * glob::alternatives(pattern) * (8 + pattern.len());
        budget.spend(cost).is_err() || names().any(|name| glob::matches(pattern, name))
    };
    if let Some(unknown) = patterns.iter().find(|pattern| !is_known(pattern)) {
        let advice = suggest::closest(unknown, names()).map_or_else(
            || "`handrail rules effects` lists them.".to_owned(),
            |name| format!("Did you mean `{name}`?"),
        );
        return Err(table.error("effects", format!("unknown effect `{unknown}`"), advice));
    }
    Ok(patterns)
}
