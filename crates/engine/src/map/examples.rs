//! A rule's `breaks` and `holds`: reading them, and running them.

use std::sync::Arc;

use handrail_analysis::lookup::{Lookup, LookupState};
use handrail_analysis::{Action, Facts, parse};
use handrail_base::paths::Place;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::table::Result;
use super::{Map, Rule, Table};
use crate::{Decision, decide};

#[derive(Deserialize)]
struct Example {
    #[serde(default)]
    lookups: Vec<Supplied>,
    #[serde(flatten)]
    action: Action,
}

/// What a look-up finds in an example.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Supplied {
    app: Option<String>,
    tool: String,
    /// Left out, it answers every use of the tool.
    arguments: Option<Value>,
    answer: Arc<Value>,
}

impl Example {
    /// Plays the guard's part, with the example's own answers.
    fn decision(&self, map: &Map) -> Decision {
        let place = place(self.action.cwd.as_deref());
        let (parsed, mut facts) = (parse(&self.action, &place), Facts::default());
        facts.lookups.trusted.extend(map.fingerprint.clone());
        loop {
            let mut decision = decide(&parsed, [map], &facts);
            decision.lookups.retain(|lookup| lookup.state == LookupState::Needed);
            if decision.lookups.is_empty() {
                decision.sort_out_pending(true);
                return decision;
            }
            for lookup in &decision.lookups {
                let answer = self.lookups.iter().find(|it| it.answers(lookup)).map(|it| Arc::clone(&it.answer));
                let lacking = || format!("the example's `lookups` has no answer for {}", lookup.arguments);
                facts.lookups.answers.insert(lookup.key(), answer.ok_or_else(lacking));
            }
        }
    }
}

impl Supplied {
    fn answers(&self, lookup: &Lookup) -> bool {
        self.tool == lookup.tool
            && self.app.as_ref().is_none_or(|app| *app == lookup.app)
            && self.arguments.as_ref().is_none_or(|arguments| *arguments == lookup.arguments)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Trial {
    pub map: String,
    pub rule: String,
    pub action: Action,
    pub expected: Seen,
    pub seen: Seen,
    /// Why the rule could not be evaluated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cannot_tell: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Seen {
    Breaks,
    /// Named after the key of the examples that pass.
    #[serde(rename = "holds")]
    Passes,
    CannotTell,
    /// Only a model could decide it.
    NotRun,
}

impl Trial {
    pub fn failed(&self) -> bool {
        self.seen != self.expected && self.seen != Seen::NotRun
    }
}

/// Tests each rule, by itself, against its examples. They run in a made-up project, so the result is the same on
/// every machine.
pub fn run(map: &Map) -> Vec<Trial> {
    let mut trials = Vec::new();
    let mut alone = map.clone();
    for rule in map.rules.iter() {
        // A nudge that cannot be evaluated would otherwise leave no finding, and pass for one that passes.
        let mut bare =
            Rule { response: super::Response::Ask, learning: false, breaks: vec![], holds: vec![], ..rule.clone() };
        // The made-up project stands for whichever one the rule is kept to.
        bare.selectors.projects.clear();
        alone.rules = [bare].into_iter().collect();
        for (examples, expected) in [(&rule.breaks, Seen::Breaks), (&rule.holds, Seen::Passes)] {
            for example in examples.iter().filter_map(|example| serde_json::from_str::<Example>(example).ok()) {
                let (mut decision, action) = (example.decision(&alone), example.action);
                let finding = decision.findings.pop();
                let seen = match &finding {
                    None if !decision.pending.is_empty() => Seen::NotRun,
                    None => Seen::Passes,
                    Some(finding) if finding.cannot_tell.is_some() => Seen::CannotTell,
                    Some(_) => Seen::Breaks,
                };
                let cannot_tell = finding.and_then(|finding| finding.cannot_tell);
                trials.push(Trial { map: map.id.clone(), rule: rule.id.clone(), action, expected, seen, cannot_tell });
            }
        }
    }
    trials
}

/// Where examples run.
pub fn place(cwd: Option<&str>) -> Place {
    let project = "/home/user/project";
    Place {
        cwd: handrail_base::paths::join(project, cwd.unwrap_or(".")),
        home: "/home/user".to_owned(),
        project: project.to_owned(),
        handrail_home: "/home/user/.handrail".to_owned(),
        ..Place::default()
    }
}

/// Where an action of another machine ran. What is not known is made up, as it is for examples.
pub fn place_of(action: &Action, project: Option<&str>, home: Option<&str>) -> Place {
    let made_up = place(None);
    let start = handrail_base::paths::join(&made_up.project, project.unwrap_or("."));
    let cwd = handrail_base::paths::join(&start, action.cwd.as_deref().unwrap_or("."));
    let home =
        home.map(|home| handrail_base::paths::join("/", home)).or_else(|| home_above(&cwd)).unwrap_or(made_up.home);
    let project = if project.is_some() { start } else { cwd.clone() };
    Place { cwd, project, handrail_home: format!("{home}/.handrail"), home, ..Place::default() }
}

fn home_above(cwd: &str) -> Option<String> {
    match *cwd.split('/').take(3).collect::<Vec<_>>() {
        ["", "root", ..] => Some("/root".to_owned()),
        [drive, users @ ("home" | "Users"), name] => Some(format!("{drive}/{users}/{name}")),
        _ => None,
    }
}

/// An example is an action as a table, or a shell command as text.
pub(super) fn read(table: &Table, key: &str) -> Result<Vec<String>> {
    let examples = match table.item(key).map(item_to_json) {
        None => Vec::new(),
        Some(Value::Array(examples)) => examples,
        Some(example) => vec![example],
    };
    let read = |example: Value| {
        let action = if example.is_string() { json!({"kind": "shell", "command": example}) } else { example };
        let text = action.to_string();
        serde_json::from_value::<Example>(action).map(|_| text).map_err(|fault| {
            let advice = "Write a shell command as text, or an action such as { kind = \"read\", path = \".env\" }.";
            table.error(key, format!("an example in `{key}` is not an action: {fault}"), advice)
        })
    };
    examples.into_iter().map(read).collect()
}

pub(super) fn item_to_json(item: &toml_edit::Item) -> Value {
    item.clone().into_value().map_or(Value::Null, |value| to_json(&value))
}

fn to_json(value: &toml_edit::Value) -> Value {
    use toml_edit::Value as Toml;
    match value {
        Toml::String(text) => json!(text.value()),
        Toml::Integer(number) => json!(number.value()),
        Toml::Float(number) => json!(number.value()),
        Toml::Boolean(flag) => json!(flag.value()),
        Toml::Datetime(time) => json!(time.value().to_string()),
        Toml::Array(values) => values.iter().map(to_json).collect(),
        Toml::InlineTable(table) => table.iter().map(|(key, value)| (key, to_json(value))).collect(),
    }
}
