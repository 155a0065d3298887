//! What of the journal, and of the tools that guards have met, the team gets to see.
//!
//! An action's contents leave only if a team's rule found something, the member reported the case, or the admin has
//! asked for its project. Of any other the team gets a summary. A member's own rules never leave. Each record is built
//! from the parts that may go, so a field that the journal gains later stays here until it is added.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::Path;

use handrail_analysis::{Action, FileEdit, Operation, names, parse};
use handrail_base::paths;
use handrail_engine::judging::Heard;
use handrail_engine::map::{Map, Source, examples};
use handrail_engine::{Decision, Finding, Outcome, builtin};
use handrail_home::team::Rules;
use handrail_home::{Home, places};
use handrail_journal as journal;
use handrail_journal::{Check, Event, Record};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Result;

const MOST_PROGRAMS: usize = 5;
const LONGEST_PROGRAM: usize = 40;

pub(crate) struct Disclosure<'h> {
    home: &'h Home,
    rules: Rules,
    maps: OnceCell<Vec<Map>>,
    /// For each check that has been met: whether the team has its contents.
    has_contents: HashMap<String, bool>,
}

impl<'h> Disclosure<'h> {
    /// `dir` contains the team's rules.
    pub fn new(home: &'h Home, dir: &Path) -> Self {
        let rules = Rules::load(dir).ok().flatten().unwrap_or_default();
        Self { home, rules, maps: OnceCell::new(), has_contents: HashMap::new() }
    }

    fn maps(&self) -> &[Map] {
        self.maps.get_or_init(|| self.rules.maps.iter().filter_map(|map| map.read(&map.text).ok()).collect())
    }

    /// `key` is `map/rule`. A member's map may have the id of a team's.
    fn is_team_rule(&self, key: &str) -> bool {
        let has_it = |map: &Map| {
            let rule = key.strip_prefix(&map.id).and_then(|rest| rest.strip_prefix('/'));
            rule.is_some_and(|id| map.rules.iter().any(|rule| rule.id == id))
        };
        self.maps().iter().any(has_it)
    }

    /// What the team is sent for one line of the journal, which is redacted already.
    pub fn records_for(&mut self, line: &[u8]) -> Result<Vec<Value>> {
        let Ok(stored) = serde_json::from_slice::<Value>(line) else { return Ok(Vec::new()) };
        let Ok(mut record) = Record::deserialize(&stored) else { return Ok(Vec::new()) };
        let Some(id) = record.event.check_id().map(str::to_owned) else { return Ok(Vec::new()) };
        let format = record.format;
        let is_new_case = match &mut record.event {
            Event::Check { .. } => {
                let Some(check) = Check::assemble(record, []) else { return Ok(Vec::new()) };
                let in_full = self.goes_in_full(&check);
                return Ok(vec![self.of_check(format, check, in_full)]);
            }
            Event::Override { source: Some(Source::Team), .. } => true,
            Event::Override { source: None, rule, .. } if self.is_team_rule(rule) => true,
            Event::Judged { heard, .. } => {
                heard.retain(|Heard { judged, finding, .. }| {
                    finding.as_ref().map_or_else(|| self.is_team_rule(&judged.rule), is_of_team)
                });
                if heard.is_empty() {
                    return Ok(Vec::new());
                }
                heard.iter().any(|heard| heard.finding.is_some())
            }
            Event::Outcome { outcome: Outcome::Denied(answer), .. } => {
                // The reason may be the member's own, for a rule of their own.
                let asks_member = |check: Check| !check.decision.deciding().all(is_of_team);
                if answer.reason.is_some() && self.find(&id)?.is_none_or(asks_member) {
                    answer.reason = None;
                }
                false
            }
            Event::Outcome { .. } => false,
            _ => return Ok(Vec::new()),
        };
        let mut records = Vec::new();
        if is_new_case {
            records.extend(self.find(&id)?.map(|check| self.of_check(format, check, true)));
        } else if !self.team_has_contents(&id)? {
            return Ok(records);
        }
        records.push(with(record, json!({"hash": stored.get("hash")})));
        Ok(records)
    }

    fn find(&self, id: &str) -> Result<Option<Check>> {
        match journal::find(self.home, id) {
            Err(journal::FindError::Home(error)) => Err(error.into()),
            found => Ok(found.ok().filter(|check| check.id == id)),
        }
    }

    fn team_has_contents(&self, id: &str) -> Result<bool> {
        match self.has_contents.get(id) {
            Some(known) => Ok(*known),
            None => Ok(self.find(id)?.is_some_and(|check| self.goes_in_full(&check))),
        }
    }

    fn goes_in_full(&self, check: &Check) -> bool {
        let Decision { findings, learning, paused, monitored, .. } = &check.decision;
        [findings, learning, paused, monitored].into_iter().flatten().any(is_of_team) || self.is_detailed(check)
    }

    /// An action that reaches from the project into the rest of the member's home folder is not the project's.
    fn is_detailed(&self, check: &Check) -> bool {
        let name = paths::base_name(&check.project).to_lowercase();
        if !self.rules.detailed_projects.iter().any(|it| it.name.to_lowercase() == name && it.since <= check.time) {
            return false;
        }
        let place = examples::place_of(&check.action, Some(&check.project), Some(&places::text(self.home.user())));
        let is_private =
            |path: &String| paths::below(path, &place.home).is_some() && paths::below(path, &place.project).is_none();
        let parsed = parse(&check.action, &place);
        let folders = parsed.parts.iter().flat_map(|part| &part.analysis.folders);
        !parsed.paths().map(|touch| &touch.path).chain(folders).chain([&place.cwd]).any(is_private)
    }

    fn of_check(&mut self, format: u32, check: Check, in_full: bool) -> Value {
        self.has_contents.insert(check.id.clone(), in_full);
        let shows_builtin = in_full && self.is_detailed(&check);
        let Check { id, time, agent, project, action, decision: own, .. } = check;
        let is_team_map = |id: &String| self.rules.maps.iter().any(|map| map.id == *id);
        let unmapped = own.unmapped.into_iter().filter(is_team_map).collect();
        let mut decision = Decision { verdict: own.verdict, read_only: own.read_only, unmapped, ..Decision::default() };
        let (project, action) = if in_full {
            let shown = |findings: Vec<Finding>| {
                let shown = findings.into_iter().filter_map(|finding| match finding.source {
                    Source::Team => Some(finding),
                    // Evidence quotes other actions, and the cause of an incomplete check names the member's files.
                    Source::Builtin if shows_builtin && finding.map == builtin::ID => {
                        Some(Finding { evidence: Vec::new(), cannot_tell: None, ..finding })
                    }
                    _ => None,
                });
                shown.collect()
            };
            decision = Decision {
                findings: shown(own.findings),
                learning: shown(own.learning),
                paused: shown(own.paused),
                monitored: shown(own.monitored),
                judged: own.judged.into_iter().filter(|judged| self.is_team_rule(&judged.rule)).collect(),
                dry_run: own.dry_run,
                effects: own.effects,
                risk: own.risk,
                effect: own.effect,
                reason: own.reason,
                ..decision
            };
            (project, action)
        } else {
            (paths::base_name(&project).to_owned(), summary(&action))
        };
        // The journal's own hash, like a digest, would let the server test guesses at the contents.
        let extras = json!({"hash": id, "summary": !in_full});
        let (action, decision) = (Box::new(action), Box::new(decision));
        let event =
            Event::Check { id, agent, project, action, digest: None, circumstances: Default::default(), decision };
        with(Record { format, seq: 0, time, event }, extras)
    }

    /// Whole for a server that a team's map names. Of any other, which may be the member's own, only what it takes to
    /// write a rule: descriptions, defaults and lists of choices can contain paths and names.
    pub fn of_tool(&self, server: &str, definition: &Value) -> Value {
        let mut apps = self.maps().iter().flat_map(|map| &map.apps).filter(|app| !app.starts_with(['!', '*']));
        if apps.any(|app| names::server_matches(app, server)) {
            return definition.clone();
        }
        let hints = definition.get("annotations").and_then(Value::as_object).into_iter().flatten();
        let hints: Value = hints.filter(|(_, hint)| hint.is_boolean()).map(|(name, it)| (name, it.clone())).collect();
        json!({"name": definition.get("name"), "annotations": hints, "inputSchema": definition.get("inputSchema").map(shape)})
    }
}

fn is_of_team(finding: &Finding) -> bool {
    finding.source == Source::Team
}

fn with(record: Record, extras: Value) -> Value {
    match (json!(record), extras) {
        (Value::Object(record), Value::Object(extras)) => record.into_iter().chain(extras).collect(),
        _ => Value::Null,
    }
}

/// Its kind, and its programs or its tool.
fn summary(action: &Action) -> Action {
    let operation = match &action.operation {
        Operation::Shell { .. } => Operation::Shell { command: programs(action).join(", ") },
        Operation::Edit(_) | Operation::Patch { .. } => Operation::Edit(FileEdit::default()),
        Operation::Read { .. } => Operation::Read { path: String::new() },
        Operation::Fetch { .. } => Operation::Fetch { url: String::new() },
        Operation::Tool { app, tool, .. } => Operation::Tool {
            app: app.clone(),
            tool: tool.clone(),
            arguments: Value::Null,
            annotations: None,
            folders: Vec::new(),
        },
        Operation::Payment { .. } => Operation::Payment { host: String::new(), amount: String::new() },
    };
    Action { operation, cwd: None }
}

/// Only those of the first line: in a command that the journal has cut, or that is mistyped, the lines of a text can
/// pass for commands.
fn programs(action: &Action) -> Vec<String> {
    let Operation::Shell { command } = &action.operation else { return Vec::new() };
    let first_line = command.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
    let words: Vec<_> = first_line.unwrap_or_default().split(|letter| !is_in_name(letter)).collect();
    let (place, mut names) = (examples::place(None), Vec::new());
    for command in parse(action, &place).parts.iter().flat_map(|part| &part.analysis.commands) {
        let name = &command.program;
        let is_name = (1..=LONGEST_PROGRAM).contains(&name.len()) && words.contains(&name.as_str());
        if is_name && names.len() < MOST_PROGRAMS && !names.contains(name) {
            names.push(name.clone());
        }
    }
    names
}

fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "._+-".contains(letter)
}

/// A JSON Schema with only the names and types of its values.
fn shape(schema: &Value) -> Value {
    let keep = |(key, value): (&String, &Value)| {
        let kept = match key.as_str() {
            "type" | "required" | "$ref" => value.clone(),
            "items" | "additionalProperties" | "anyOf" | "oneOf" | "allOf" | "then" | "else" => shape(value),
            "properties" | "patternProperties" | "$defs" | "definitions" => {
                value.as_object()?.iter().map(|(name, inner)| (name, shape(inner))).collect()
            }
            _ => return None,
        };
        Some((key.clone(), kept))
    };
    match schema {
        Value::Object(keywords) => keywords.iter().filter_map(keep).collect(),
        Value::Array(schemas) => schemas.iter().map(shape).collect(),
        other => other.as_bool().into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_s_summary_is_its_programs() {
        for (command, wanted) in [
            ("FOO=private /opt/private/bin/make private && git commit -m private | make", "make, git"),
            ("# private\ncat > private.md <<'END'\nprivate words\nEND", "cat"),
            ("echo 'a' \"cut here\nprivate words", "echo"),
            ("'private words here'", ""),
            ("$(private_function_with_a_very_long_name_that_is_no_program)", ""),
        ] {
            let action =
                Action { operation: Operation::Shell { command: command.into() }, cwd: Some("/private".into()) };
            assert_eq!(json!(summary(&action)), json!({"kind": "shell", "command": wanted}), "{command}");
        }
    }
}
