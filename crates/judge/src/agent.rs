//! The person's own agent as the model: `claude -p` or `codex exec`, under their own sign-in.
//!
//! It gets no tool, no MCP server and no hook, so it cannot act on what it reads, and cannot call Handrail in turn.

use std::fs::OpenOptions;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::{fs, io};

use handrail_base::Ignore;
use handrail_home::judge::{Api, Settings};
use handrail_home::{Home, files};
use handrail_llm::{Deadline, tamed};
use handrail_os::programs;
use handrail_os::programs::{Tree, search};
use serde_json::{Value, json};

use crate::key::KEY_VARIABLE;
use crate::{Fault, Question, Result};

/// Codex's list of models is the longest thing that is read.
const LONGEST_OUTPUT: u64 = 16 << 20;
const CLAUDE_FLAGS: &str = "--print --safe-mode --strict-mcp-config --disable-slash-commands --no-session-persistence \
                            --output-format json --effort low";
const CODEX_FLAGS: &str = "exec --json --skip-git-repo-check --ephemeral --sandbox read-only";
const CODEX_FEATURES: &str = "hooks plugins apps shell_tool view_image multi_agent image_generation goals sleep_tool \
                              tool_suggest browser_use computer_use memories";
const CODEX_SETTINGS: &str = "web_search=disabled approval_policy=never model_reasoning_effort=low notify=[] \
    project_doc_max_bytes=0 tools.update_plan.enabled=false tools.experimental_request_user_input.enabled=false";

pub struct Agent {
    home: Home,
    settings: Settings,
}

/// Those that are installed. Whether they are signed in only shows when they are asked.
pub fn agents_here() -> Vec<Api> {
    [Api::ClaudeCode, Api::Codex].into_iter().filter(|api| find(*api).is_ok()).collect()
}

pub fn find(api: Api) -> Result<PathBuf> {
    let agent = api.agent().ok_or_else(|| Fault::Settings.because("the agent is `claude-code` or `codex`"))?;
    let name = if api == Api::Codex { "codex" } else { "claude" };
    let path = search::path().unwrap_or_default();
    // An app that starts at login may lack the folder that the agents install themselves in.
    let folders = std::env::split_paths(&path).chain(std::env::home_dir().map(|home| home.join(".local/bin")));
    let found = match cfg!(windows) {
        true => search::on_windows(name.as_ref(), &path, std::env::var_os("PATHEXT").as_deref()),
        false => {
            folders.filter(|folder| folder.is_absolute()).map(|folder| folder.join(name)).find(|file| file.is_file())
        }
    };
    found.ok_or_else(|| Fault::Unreachable.because(format!("{agent} is not installed, or `{name}` is not on PATH")))
}

/// An empty folder to run in, so that no project's settings apply. It is removed when dropped.
struct Workplace(PathBuf);

impl Workplace {
    fn with(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.0.join(name);
        files::replace_private(&path, text.as_bytes(), files::Durability::Synced)?;
        Ok(path)
    }
}

impl Drop for Workplace {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.0).ignore("it is small, and in a folder that only the person can read");
    }
}

impl Agent {
    pub fn new(home: &Home, settings: Settings) -> Self {
        Self { home: home.clone(), settings }
    }

    fn name(&self) -> &'static str {
        self.settings.api.agent().unwrap_or_default()
    }

    pub fn ask(&self, question: &Question, deadline: Deadline) -> Result<Value> {
        if !question.images.is_empty() {
            return Err(Fault::Settings.because(format!("{} is not given images", self.name())));
        }
        let place = Workplace(self.home.run().join(format!("agent-{}", handrail_home::new_id())));
        question.ask_through(|instructions, data| {
            let instructions = place.with("instructions", instructions)?;
            match self.settings.api {
                Api::Codex => self.ask_codex(&place, &instructions, data, deadline),
                _ => self.ask_claude(&place, &instructions, data, deadline),
            }
        })
    }

    fn command(&self, place: &Workplace) -> Result<Command> {
        let mut command = programs::command(find(self.settings.api)?);
        command.current_dir(&place.0).envs(search::path().map(|path| ("PATH", path)));
        // Claude Code takes the last of these to mean that it is being started inside itself.
        for variable in [KEY_VARIABLE, "HANDRAIL_KEY", "CLAUDECODE"] {
            command.env_remove(variable);
        }
        Ok(command)
    }

    fn model(&self) -> Option<String> {
        (!self.settings.model.is_empty()).then(|| format!("--model={}", self.settings.model))
    }

    fn ask_claude(&self, place: &Workplace, instructions: &Path, data: &str, deadline: Deadline) -> Result<String> {
        let mut command = self.command(place)?;
        command.args(CLAUDE_FLAGS.split_whitespace()).args(self.model()).arg("--system-prompt-file").arg(instructions);
        command
            .arg("--settings")
            .arg(place.with("settings.json", r#"{"disableAllHooks": true}"#)?)
            .args(["--tools", ""]);
        // Otherwise `@path` in an action or a document would send that file to the model.
        command.env("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1");
        let printed = self.run(command, place, data, deadline)?;
        // With `verbose` in the person's settings it prints a list, which ends in the result.
        let reply: Value = serde_json::from_str(&printed).unwrap_or_default();
        let reply = reply.as_array().and_then(|all| all.last()).unwrap_or(&reply);
        match reply.get("result").and_then(Value::as_str) {
            Some(said) if reply.get("stop_reason") == Some(&json!("refusal")) => {
                Err(Fault::Refused.because(self.says(said)))
            }
            Some(said) if reply.get("is_error") == Some(&json!(false)) => Ok(said.to_owned()),
            said => Err(self.failure(said, place)),
        }
    }

    fn ask_codex(&self, place: &Workplace, instructions: &Path, data: &str, deadline: Deadline) -> Result<String> {
        let codex = |words: &str| -> Result<Command> {
            let mut command = self.command(place)?;
            command
                .args(words.split_whitespace())
                .args(CODEX_FEATURES.split_whitespace().flat_map(|it| ["--disable", it]));
            Ok(command)
        };
        let list = |words: &str| {
            let printed = self.run(codex(words)?, place, "", deadline)?;
            serde_json::from_str::<Value>(&printed).map_err(|_| self.failure(None, place))
        };
        // No setting switches off all servers, or the tools that come with a model.
        let servers = list("mcp list --json")?;
        let names = servers.as_array().into_iter().flatten().filter_map(|server| server.get("name"));
        let switched_off: Vec<_> = names.map(|name| format!("{name}={{enabled=false}}")).collect();
        let models = place.with("models.json", &without_tools(list("debug models")?).to_string())?;
        let settings = CODEX_SETTINGS.split_whitespace().map(str::to_owned).chain([
            format!("mcp_servers={{{}}}", switched_off.join(",")),
            format!("model_catalog_json={}", json!(models.to_string_lossy())),
            format!("model_instructions_file={}", json!(instructions.to_string_lossy())),
        ]);
        let mut command = codex(CODEX_FLAGS)?;
        command.args(settings.flat_map(|setting| ["-c".to_owned(), setting])).args(self.model()).arg("-");
        let printed = self.run(command, place, data, deadline)?;
        let events: Vec<Value> = printed.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        let last = |path: &str| events.iter().rev().find_map(|event| event.pointer(path)?.as_str());
        match last("/item/text") {
            Some(said) if last("/type") == Some("turn.completed") => Ok(said.to_owned()),
            _ => Err(self.failure(last("/error/message").or(last("/message")), place)),
        }
    }

    /// What it prints. It is ended at the deadline, with all that it has started.
    fn run(&self, mut command: Command, place: &Workplace, input: &str, deadline: Deadline) -> Result<String> {
        let errors = place.0.join("errors");
        let log = files::open_private(&errors, OpenOptions::new().write(true).truncate(true))?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log);
        let cannot = |cause: io::Error| Fault::Unreachable.because(format!("{} cannot be run: {cause}", self.name()));
        let mut tree = Tree::spawn(command).map_err(cannot)?;
        let (mut to, from) = tree.take_pipes().ok_or_else(|| cannot(io::ErrorKind::BrokenPipe.into()))?;
        let (input, (done, output)) = (input.to_owned(), mpsc::channel());
        std::thread::spawn(move || to.write_all(input.as_bytes()).ignore("an agent that has ended says why itself"));
        std::thread::spawn(move || done.send(io::read_to_string(from.take(LONGEST_OUTPUT))).ignore("it took too long"));
        let printed = deadline.left().ok().and_then(|left| output.recv_timeout(left).ok());
        tree.kill();
        let too_slow = || Fault::TooSlow.because(format!("{} gave no answer in time", self.name()));
        printed.ok_or_else(too_slow)?.map_err(cannot)
    }

    fn says(&self, words: &str) -> String {
        format!("{} says: {}", self.name(), tamed(words.trim_end_matches('.'), 300))
    }

    fn failure(&self, said: Option<&str>, place: &Workplace) -> crate::Error {
        let logged = fs::read_to_string(place.0.join("errors")).unwrap_or_default();
        let last_error = logged.lines().rfind(|line| line.to_lowercase().starts_with("error"));
        match said.or(last_error).or(logged.lines().next_back()) {
            Some(said) => Fault::of_complaint(said).because(self.says(said)),
            None => Fault::Failed.because(format!("{} ended with no answer", self.name())),
        }
    }
}

/// Codex's list of models, with the tools that each would bring taken out.
fn without_tools(mut catalogue: Value) -> Value {
    let models = catalogue.get_mut("models").and_then(Value::as_array_mut).into_iter().flatten();
    for model in models.filter_map(Value::as_object_mut) {
        for key in ["tool_mode", "multi_agent_version", "apply_patch_tool_type", "deferred_message_user_tools"] {
            model.remove(key);
        }
        let none = [
            ("experimental_supported_tools", json!([])),
            ("shell_type", json!("disabled")),
            ("supports_search_tool", json!(false)),
        ];
        model.extend(none.map(|(key, value)| (key.to_owned(), value)));
    }
    catalogue
}
