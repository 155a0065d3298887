//! Cline's command line. Its command hook can only refuse a call by ending the task, so Handrail is a plugin.

use std::path::{Path, PathBuf};
use std::time::Duration;

use handrail_analysis::{Operation, shell_word};
use handrail_base::agents::{CLINE, Role, Scope};
use serde_json::Value;

use crate::client::{Hooks, Installed, Patience, Servers, WorkLog};
use crate::hook::{Event, PayloadError, field, neutral};
use crate::layers::Layers;
use crate::{Client, Machine};

pub static CLIENT: Client = Client {
    tried: true,
    servers: Servers {
        in_use: |files| files.into_iter().take(1).collect(),
        timeout_key: Some(("timeout", 1)),
        remote: None,
        ..Servers::USUAL
    },
    dialect: Some(&neutral::dialect(read)),
    hooks: Some(&Hooks {
        // After three seconds it runs the call.
        patience: Patience { ask: Duration::from_secs(1), deadline: Some(Duration::from_millis(2300)) },
        switched_off,
        settings,
        shell_payload: |command| neutral::shell_payload("run_commands", command),
        ..Hooks::plugin_of(&CLINE, "cline")
    }),
    work_log: WorkLog::of(&[&[r#""hookName":"tool_call""#, r#""name":"run_commands""#]]),
    ..Client::usual(&CLINE, "Start a new Cline session.")
};

fn settings(machine: &Machine) -> Vec<PathBuf> {
    machine.files(&CLINE, Scope::User, Role::Settings)
}

fn switched_off(machine: &Machine, installed: &Installed) -> Option<String> {
    let all = Layers::read(machine, settings(machine));
    let file = all.file_listing(&["disabledPlugins"], |item| Path::new(item) == installed.path)?;
    Some(format!("{file} lists it under `disabledPlugins`"))
}

const BOOKKEEPING: &str = "skills ask_question submit_and_exit spawn_agent switch_to_act_mode";

fn read(payload: &Value) -> Result<Event, PayloadError> {
    neutral::read_with(payload, |mut input| {
        let arguments = payload.get("tool_input").unwrap_or(&Value::Null);
        let tool = input.tool;
        let some = |found: Vec<String>, name: &str| match found.is_empty() {
            true => Err(PayloadError::NoArgument { tool: tool.to_owned(), name: name.to_owned() }),
            false => Ok(found),
        };
        let operations = match tool {
            "run_commands" => vec![as_one(some(texts(arguments, &["commands", "command", "cmd"]), "commands")?)],
            "read_files" => {
                let paths = texts(arguments, &["files", "paths", "file_paths", "path", "file_path", "filePath"]);
                some(paths, "files")?.into_iter().map(|path| Operation::Read { path }).collect()
            }
            "fetch_web_content" => {
                let urls = some(texts(arguments, &["requests", "url"]), "requests")?;
                urls.into_iter().map(|url| Operation::Fetch { url }).collect()
            }
            "editor" if input.has("old_text") => input.replace("path", "old_text", "new_text")?,
            "editor" if arguments.get("insert_line").is_some_and(|line| !line.is_null()) => {
                input.insert("path", "new_text")?
            }
            "editor" => input.write("path", "new_text")?,
            "apply_patch" => input.patch("input")?,
            both if both.contains("__") => return Ok(input.before_joined(both, "__")),
            _ => return Ok(input.before_other(&CLINE, &[BOOKKEEPING])),
        };
        Ok(input.before(operations))
    })
}

/// Cline takes a text, a list, or an object that has either under one of several keys, at any of its levels.
fn texts(value: &Value, keys: &[&str]) -> Vec<String> {
    if let Some((program, arguments)) = field(value, "command").zip(value.get("args").and_then(Value::as_array)) {
        let words = std::iter::once(program).chain(arguments.iter().filter_map(Value::as_str));
        let line = words.map(shell_word).collect::<Vec<_>>().join(" ");
        return vec![if arguments.is_empty() { program.to_owned() } else { line }];
    }
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(|item| texts(item, keys)).collect(),
        _ => keys.iter().filter_map(|key| value.get(key)).flat_map(|inner| texts(inner, keys)).collect(),
    }
}

/// Each runs in a shell of its own. As one action they need one approval, which then covers the whole retry.
fn as_one(commands: Vec<String>) -> Operation {
    let apart = |command: &String| format!("bash -c {}", shell_word(command));
    let command = match with_whole_heredocs(&commands).as_slice() {
        [only] => only.clone(),
        several => several.iter().map(apart).collect::<Vec<_>>().join("\n"),
    };
    Operation::Shell { command }
}

/// Cline joins a command that opens a here-document with the items up to the one that closes it.
fn with_whole_heredocs(mut commands: &[String]) -> Vec<String> {
    let mut whole = Vec::new();
    while let Some((first, rest)) = commands.split_first() {
        let closing = heredoc_mark(first).and_then(|mark| rest.iter().position(|line| line.trim() == mark));
        let Some((lines, others)) = commands.split_at_checked(closing.map_or(1, |at| at + 2)) else { break };
        whole.push(lines.join("\n"));
        commands = others;
    }
    whole
}

fn heredoc_mark(command: &str) -> Option<&str> {
    let openings = command.match_indices("<<").filter_map(|(at, _)| command.get(at + 2..));
    openings.map(|rest| rest.strip_prefix('-').unwrap_or(rest).trim_start()).find_map(|rest| {
        let quoted = ['"', '\''].into_iter().find_map(|quote| Some(rest.strip_prefix(quote)?.split_once(quote)?.0));
        let bare = rest.split(|letter: char| !letter.is_ascii_alphanumeric() && !"_./-".contains(letter)).next();
        quoted.or(bare).filter(|mark| !mark.is_empty())
    })
}
