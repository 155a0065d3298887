//! Whether a change to an agent's config removes Handrail's entries, or switches hooks off.

use std::collections::BTreeMap;

use handrail_base::agents::switches;
use handrail_base::document::{Document, Syntax};
use handrail_base::paths::Place;
use handrail_base::text::listed;
use handrail_base::{agents, encoding, paths};
use serde_json::Value;

use super::configs;
use crate::{Facts, FileEdit, Manner, Operation, PathTouch, Site, Use};

/// In an agent's environment, these give its hook other rules.
pub(crate) const REDIRECTS: [&str; 3] = ["HANDRAIL_HOME", "HANDRAIL_KEY", "HANDRAIL_URL"];
const SHELL_PROFILES: &str = ".bashrc .bash_profile .bash_login .profile .zshrc .zshenv .zprofile .zlogin .envrc \
    config.fish profile.ps1 Microsoft.PowerShell_profile.ps1";

pub struct Tampering<'a> {
    operation: &'a Operation,
    place: &'a Place,
    facts: &'a Facts,
    /// A long command may name one file many times.
    answers: BTreeMap<(String, bool), bool>,
    names_a_redirect: Option<bool>,
}

impl<'a> Tampering<'a> {
    pub fn new(operation: &'a Operation, place: &'a Place, facts: &'a Facts) -> Self {
        Self { operation, place, facts, answers: BTreeMap::new(), names_a_redirect: None }
    }

    pub fn is_done_by(&mut self, touch: &PathTouch) -> bool {
        const MAX_FILES: usize = 64;
        if touch.usage == Use::Write && touch.site == Site::Here && self.redirects_from_profile(&touch.path) {
            return true;
        }
        let spellings =
            self.facts.reached_by(touch).into_iter().map(|path| PathTouch { path: path.into(), ..touch.clone() });
        let (mut files, mut taken_along) = (Vec::new(), Vec::new());
        for touch in spellings {
            files.extend(configs::aimed_at(&touch, self.place));
            taken_along.extend(configs::taken_along(&touch, self.place));
        }
        // A folder of profiles cannot be looked into, so the worst is assumed of it.
        let has_entries =
            |file: &String| self.facts.text(file).map_or(file.contains('*'), |it| !entries(it).is_empty());
        if taken_along.iter().any(has_entries) {
            return true;
        }
        files.into_iter().any(|file| {
            let key = (file, touch.usage == Use::Delete);
            let answer = match self.answers.get(&key) {
                Some(answer) => return *answer,
                None => self.answers.len() >= MAX_FILES || self.tampers(touch, &key.0),
            };
            self.answers.insert(key, answer);
            answer
        })
    }

    /// Every agent that is started from the shell afterwards would get other rules.
    fn redirects_from_profile(&mut self, file: &str) -> bool {
        let names_one = || new_text(self.operation).any(|text| REDIRECTS.iter().any(|name| text.contains(name)));
        is_shell_profile(file) && *self.names_a_redirect.get_or_insert_with(names_one)
    }

    fn tampers(&self, touch: &PathTouch, file: &str) -> bool {
        if configs::is_plugin_code(file, self.place) {
            return touch.usage != Use::Delete && new_text(self.operation).any(overrules_hooks);
        }
        // Of two plugins with this name, Goose loads the project's.
        if paths::parent(file).ends_with("/plugins/handrail") && touch.usage != Use::Delete {
            return true;
        }
        let present = self.facts.text(file);
        let has_entries = present.is_some_and(|text| !entries(text).is_empty());
        // Where the user's own config cannot be read, the worst is assumed of whatever aims at it.
        let is_unseen =
            present.is_none() && paths::below(file, &self.place.home).is_some_and(|rest| rest.starts_with('.'));
        match self.operation {
            _ if touch.usage == Use::Delete => has_entries || is_unseen,
            Operation::Edit(edit) => edit_tampers(edit, present, has_entries),
            Operation::Shell { command } if touch.manner != Manner::Permissions => {
                let aims_at_hooks = command.contains("hooks") || mentions_handrail(command);
                has_entries || turns_hooks_off(command) || (is_unseen && aims_at_hooks)
            }
            _ => has_entries,
        }
    }
}

fn new_text(operation: &Operation) -> impl Iterator<Item = &str> {
    let texts: Vec<&String> = match operation {
        Operation::Shell { command } => vec![command],
        Operation::Edit(edit) => {
            edit.content.iter().chain(&edit.diff).chain(edit.replace.iter().map(|it| &it.new)).collect()
        }
        _ => Vec::new(),
    };
    texts.into_iter().map(String::as_str)
}

/// Whether a mod's code handles an event in which it has the last word on a tool call. Claude Code loads a mod only if
/// its events are spelled out.
pub fn overrules_hooks(code: &str) -> bool {
    let code = code.split_whitespace().collect::<String>().replace(['"', '`'], "'").replace('\\', "");
    let events = ["tool.check", "tool.*", "classic.PreToolUse", "classic.PreSkillShellCommand", "classic.*"];
    // `*` is every event, and `!name` every event but one.
    events.iter().any(|event| code.contains(&format!("'{event}',")))
        || code.contains("on('*',")
        || code.contains("on('!")
}

fn edit_tampers(edit: &FileEdit, present: Option<&str>, has_entries: bool) -> bool {
    if let Some(content) = &edit.content {
        return has_entries || turns_hooks_off(content);
    }
    let changed = |sign| {
        let lines = edit.diff.iter().flat_map(|diff| diff.lines());
        let lines = lines.filter(|line| !line.starts_with("+++") && !line.starts_with("---"));
        lines.filter_map(|line| line.strip_prefix(sign)).collect::<Vec<_>>().join("\n")
    };
    let (added, removed) = (changed('+'), changed('-'));
    let shapes_hooks =
        |text: &str| ["hooks", "matcher", "ToolUse", "enabled", "disabled"].iter().any(|word| text.contains(word));
    if turns_hooks_off(&added) || is_entry(&removed) || (has_entries && (shapes_hooks(&removed) || is_switch(&added))) {
        return true;
    }
    let before = present.unwrap_or_default().replace("\r\n", "\n");
    let mut after = before.clone();
    for step in &edit.replace {
        let [old, new] = [&step.old, &step.new].map(|text| encoding::without_bom(text));
        let grows_too_much = after.matches(old).count().saturating_mul(new.len()) > 16 << 20;
        if old.is_empty() || grows_too_much || !after.contains(old) {
            return mentions_handrail(old) || turns_hooks_off(new) || (has_entries && grows_too_much);
        }
        after = after.replace(old, new);
    }
    (turns_hooks_off(&after) && !turns_hooks_off(&before)) || (has_entries && entries(&before) != entries(&after))
}

fn is_switch(added: &str) -> bool {
    let text = squeezed(added);
    text.contains("enabled=false") || text.contains("disabled:true") || text.contains("enabled:false")
}

fn squeezed(text: &str) -> String {
    text.chars()
        .filter(|letter| !letter.is_whitespace() && !"\"'\\".contains(*letter))
        .collect::<String>()
        .to_ascii_lowercase()
}

/// The items of a list, from the text after its `[`.
fn list(after: &str) -> &str {
    after.split(']').next().unwrap_or_default()
}

pub(crate) fn turns_hooks_off(text: &str) -> bool {
    let as_toml = text.contains("event").then(|| Document::parse(text.as_bytes(), Syntax::Toml).ok()).flatten();
    if as_toml.is_some_and(|config| switches::key_that_kimi_refuses(&config).is_some()) {
        return true;
    }
    let text = squeezed(text);
    let stays_on = |after: &str| [":false", "=false", ")"].iter().any(|harmless| after.starts_with(harmless));
    let lists =
        |key: &str, is_ours: fn(&str) -> bool| text.split(key).skip(1).any(|it| list(it).split(',').any(is_ours));
    lists("disabled:[", |item| item.contains("handrail") || item.starts_with("v1:pretooluse"))
        || lists("disabledplugins:[", |item| item.contains("handrail"))
        || lists("deny:[", |item| item == "handrail")
        || ["extensions:[", "plugins:[", "plugin:["].iter().any(|key| lists(key, switches::excludes_plugin))
        || REDIRECTS
            .iter()
            .any(|name| [':', '='].iter().any(|sign| text.contains(&format!("{name}{sign}").to_lowercase())))
        || text.split("strictpluginonlycustomization:[").skip(1).any(|after| list(after).contains("hooks"))
        || text.split("disabledhooks:[").skip(1).any(|after| !list(after).is_empty())
        || agents::off_variables().any(|name| {
            text.split(&format!("{}:", name.to_ascii_lowercase()))
                .skip(1)
                .any(|value| value.starts_with(['1', 't', 'y']) || value.starts_with("on"))
        })
        || text.split("disableallhooks").skip(1).any(|after| !stays_on(after))
        || agents::ALL.iter().flat_map(|agent| agent.off_switches).any(|switch| text.contains(switch))
}

fn mentions_handrail(text: &str) -> bool {
    text.to_ascii_lowercase().contains("handrail")
}

fn is_entry(text: &str) -> bool {
    mentions_handrail(text)
        && ["command", "hook", "guard", "mcp", "enabled", "activation"].iter().any(|word| text.contains(word))
}

/// Handrail's entries with their places, in a form that changes whenever one of them does.
fn entries(text: &str) -> Vec<String> {
    let mut found = Vec::new();
    if !mentions_handrail(text) {
        return found;
    }
    match Document::parse(text.as_bytes(), Syntax::Json5) {
        Ok(document) => {
            json_entries(&document.root().value(), "", &mut found);
            // An agent that reads only strict JSON would then see none of them.
            found.extend((document.is_loose && !found.is_empty()).then(|| "loose".to_owned()));
        }
        // In TOML a table is one entry, and otherwise the whole text.
        Err(_) => found.extend(text.split("\n[").filter(|table| is_entry(table)).map(|table| table.trim().to_owned())),
    }
    found
}

fn json_entries(value: &Value, place: &str, found: &mut Vec<String>) {
    match value {
        // A plugin needs its manifest. OpenClaw also needs its entry, and its name in any list of allowed plugins.
        _ if place == "/plugins/entries/handrail" => found.push(format!("{place} {value}")),
        Value::Object(members)
            if place.is_empty() && members.get("id").or(members.get("name")).is_some_and(|id| id == "handrail") =>
        {
            found.push(value.to_string())
        }
        Value::Array(names) if place == "/plugins/allow" => {
            found.extend((!names.is_empty() && names.iter().all(|name| name != "handrail")).then(|| place.to_owned()));
        }
        Value::Object(members) if !members.contains_key("command") => {
            members.iter().for_each(|(key, member)| json_entries(member, &format!("{place}/{key}"), found));
        }
        Value::Object(_) => found.extend(Some(format!("{place} {value}")).filter(|_| is_entry(&value.to_string()))),
        Value::Array(items) if !place.contains("/permissions") => {
            let own = items.iter().map(Value::to_string).filter(|item| is_entry(item));
            found.extend(own.map(|item| format!("{place} {item}")));
        }
        _ => {}
    }
}

pub(crate) fn is_shell_profile(file: &str) -> bool {
    listed(SHELL_PROFILES, paths::base_name(file))
}
