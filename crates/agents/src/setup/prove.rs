//! Launches each hook as its agent would, with a call that it must refuse.

use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use handrail_analysis::{Action, Facts};
use handrail_base::{Ignore, redact, text};
use handrail_engine::map::Source;
use handrail_engine::{Decision, map};
use handrail_home::{Home, Timestamp, places};
use handrail_journal as journal;
use handrail_journal::Event;
use serde::Serialize;
use serde_json::Value;

use super::hooks::Found;
use super::inventory::ConfigFile;
use super::states::{HookState, Survey};
use super::survey::{known_projects, survey_files};
use super::{inventory, managed, record, shells};
use crate::agents::CLIENTS;
use crate::client::Hooks;
use crate::launch::{IfAbsent, Shell};
use crate::{Machine, Os};

/// A payload with this key is checked against the built-in test rule, and is not journaled. It can only be refused.
pub const PROOF_KEY: &str = "handrail_proof";
/// No such program exists. The built-in test rule stops it.
pub const PROOF_COMMAND: &str = "handrail-test-action";
const TEST_MAP: &str = r#"
id = "test"
name = "Built-in test"

[[rule]]
id = "test-action"
text = "The made-up command handrail-test-action is stopped, to show that checking works."
response = "stop"
programs = ["handrail-test-action"]
"#;
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct HookProof {
    /// The client's id.
    pub client: String,
    pub name: String,
    pub file: PathBuf,
    pub command: String,
    pub milliseconds: f64,
    /// `None` if the hook refused the test call, as it should.
    pub failure: Option<String>,
    /// Why the agent may not be using the hook yet, although the hook works.
    pub step_left: Option<String>,
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("its command is not one that Handrail wrote, so it was not run")]
    Foreign,
    #[error("its command is written for Git Bash, which is not installed. Install Git for Windows")]
    NoGitBash,
    #[error("it could not be started: {0}")]
    NotStarted(std::io::Error),
    #[error("it failed ({}): {}", .0, shown(.1))]
    Exited(std::process::ExitStatus, String),
    #[error("it gave no answer in {} seconds", PATIENCE.as_secs())]
    TimedOut,
    #[error("it did not refuse the test call, and said: {}", shown(.0))]
    Allowed(String),
}

/// Checks an action against the built-in test rule alone.
pub fn decide_by_test_rule(home: &Home, action: &Action) -> Decision {
    let place = places::place(home, action.cwd.as_deref(), None);
    let parsed = handrail_analysis::parse(action, &place);
    handrail_engine::decide(&parsed, &map::read("the test map", TEST_MAP, Source::Builtin).ok(), &Facts::default())
}

/// One proof for each hook that is in an installed client's files.
pub fn prove(machine: &Machine) -> Vec<HookProof> {
    let projects = known_projects(machine, &record::setups(&machine.home).0);
    let files = CLIENTS
        .iter()
        .filter(|client| inventory::is_installed(machine, client))
        .flat_map(|client| inventory::hook_files(machine, client, &projects));
    let survey = survey_files(machine).ok();
    let proof = |file: ConfigFile| {
        let step_left = survey.as_ref().and_then(|survey| step_left(machine, survey, &file));
        Some(HookProof { step_left, ..prove_file(machine, file)? })
    };
    let managed = managed::prove(machine, |client| inventory::is_installed(machine, client));
    managed.into_iter().chain(files.filter_map(proof)).collect()
}

pub(super) fn prove_file(machine: &Machine, file: ConfigFile) -> Option<HookProof> {
    let hooks = file.client.hooks?;
    let entry = hooks.main_entry(&file.read().ok()?)?;
    let started = Instant::now();
    let failure = launch(machine, &file, hooks, &entry).err().map(|failure| failure.to_string());
    let milliseconds = started.elapsed().as_secs_f64() * 1000.0;
    let (client, name) = (file.client.id.to_owned(), file.client.name.to_owned());
    Some(HookProof { client, name, file: file.path, command: entry.text, milliseconds, failure, step_left: None })
}

fn step_left(machine: &Machine, survey: &Survey, file: &ConfigFile) -> Option<String> {
    let hooks = file.client.hooks?;
    let client = survey.clients.iter().find(|client| client.id == file.client.id)?;
    match &client.hooks.iter().find(|hook| hook.file == file.path)?.state {
        HookState::On if hooks.needs_trust && !is_called_since_written(machine, file) => Some(format!(
            "no real call has arrived from {0} yet. Start a new {0} session, and have it run any command",
            client.name
        )),
        other => other.why().map(String::from),
    }
}

fn is_called_since_written(machine: &Machine, file: &ConfigFile) -> bool {
    let written =
        file.real.metadata().and_then(|file| file.modified()).ok().and_then(|it| Timestamp::try_from(it).ok());
    let records = journal::records_newest_first(&machine.home).into_iter().flatten().map_while(Result::ok);
    let mut since = records.take_while(|record| written.is_some_and(|written| record.time >= written));
    since.any(|record| matches!(record.event, Event::Check { agent, .. } if agent == file.client.id))
}

fn launch(machine: &Machine, file: &ConfigFile, hooks: &Hooks, entry: &Found) -> Result<(), Failure> {
    // A cloned project chooses what its file says, so only a line that this setup could have written is run.
    let shell = hooks.shell(machine.os);
    let is_our_program = match &entry.line.program {
        Some(program) => machine.home.sidecar() == std::path::Path::new(program),
        None => true,
    };
    let is_written = |fails_closed| {
        if hooks.plugin().is_some() {
            return file.read().is_ok_and(|document| hooks.still_check_calls(machine, &document, &entry.line));
        }
        let own = |(event, _)| hooks.entry_for(machine, event, &entry.line, fails_closed);
        hooks.events().next().map(own).is_some_and(|own| own.get("command").is_some_and(|it| *it == entry.text))
            || entry.text == entry.line.plain(shell)
    };
    if !is_our_program || !(is_written(true) || is_written(false)) {
        return Err(Failure::Foreign);
    }
    let folder = file.project.as_deref().unwrap_or(machine.home.user());
    let mut payload = (hooks.shell_payload)(PROOF_COMMAND);
    if let Some(fields) = payload.as_object_mut() {
        fields.insert("cwd".to_owned(), folder.to_string_lossy().into());
        fields.insert(PROOF_KEY.to_owned(), true.into());
    }
    let (shell, is_as_written) = match shell {
        _ if machine.os != Os::Windows || shell == Shell::PowerShell => (shell, true),
        _ if shells::git_bash(machine).is_some() => (Shell::Posix, true),
        Shell::Either if entry.line.program.is_some() => (Shell::PowerShell, true),
        _ if hooks.needs_git_bash => return Err(Failure::NoGitBash),
        _ => (Shell::PowerShell, false),
    };
    let mut command = shells::command(machine, shell);
    if entry.line.program.is_none() && machine.home.is_moved() {
        command.env("HANDRAIL_HOME", machine.home.root());
    }
    let text = match (hooks.plugin(), is_as_written) {
        (Some(_), _) => entry.line.plain(shell),
        (None, true) => entry.text.clone(),
        // This form passes the hook's exit code on.
        (None, false) => entry.line.spell(shell, &IfAbsent::Refuse("The Handrail program is missing.".to_owned())),
    };
    let reply = match (run(command.arg(text).current_dir(folder), &payload.to_string()), hooks.denial) {
        (Err(Failure::Exited(status, why)), None) if status.code() == Some(2) && why.contains(PROOF_COMMAND) => {
            return Ok(());
        }
        (reply, _) => reply?,
    };
    let answer = serde_json::from_str::<Value>(&reply).unwrap_or_default();
    let refuses = hooks.denial.is_some_and(|(at, word)| answer.pointer(at).is_some_and(|said| said == word));
    if refuses && reply.contains(PROOF_COMMAND) { Ok(()) } else { Err(Failure::Allowed(reply)) }
}

fn run(command: &mut Command, input: &str) -> Result<String, Failure> {
    let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = started.map_err(Failure::NotStarted)?;
    let sent = child.stdin.take().map_or(Ok(()), |mut stdin| stdin.write_all(input.as_bytes()));
    sent.ignore("a hook that has already failed has closed its input, and its status says why");
    let (sender, output) = mpsc::channel();
    let pipes = child.stdout.take().zip(child.stderr.take());
    std::thread::spawn(move || {
        let (mut reply, mut complaint) = (String::new(), String::new());
        if let Some((mut stdout, mut stderr)) = pipes {
            stdout.read_to_string(&mut reply).ignore("an unreadable reply is no refusal, so the proof fails");
            stderr.read_to_string(&mut complaint).ignore("the status still shows the failure");
        }
        sender.send((reply, complaint))
    });
    let output = output.recv_timeout(PATIENCE).inspect_err(|_| child.kill().ignore("it may have just exited"));
    match (output, child.wait().map_err(Failure::NotStarted)?) {
        (Ok((reply, _)), status) if status.success() => Ok(reply),
        (Ok((_, complaint)), status) => Err(Failure::Exited(status, complaint)),
        (Err(_), _) => Err(Failure::TimedOut),
    }
}

fn shown(output: &str) -> String {
    if output.trim().is_empty() { "nothing".to_owned() } else { text::one_line(&redact::text(output.trim()), 300) }
}
