//! Brings a snapshot before the person: through the app, or in their own diff tool.

use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use handrail_base::Ignore;
use handrail_home::config::Config;
use handrail_home::files::Durability;
use handrail_home::{Home, files};
use handrail_hub_wire::Request;

use crate::{Error, Result, Review};

/// A tool that is missing or wrongly called has ended by then.
const TIME_TO_FAIL: Duration = Duration::from_millis(700);
const PLACEHOLDERS: [(&str, &str); 2] = [("{original}", "HANDRAIL_ORIGINAL"), ("{staged}", "HANDRAIL_STAGED")];

/// An error says why no app could be told.
pub fn tell_app(home: &Home, launched: Option<&str>) -> std::result::Result<(), handrail_hub_wire::Error> {
    handrail_hub_wire::request(&home.run(), Request::ReviewsChanged { launched: launched.map(str::to_owned) }).map(drop)
}

/// Has the window list the reviews again.
pub fn refresh_app(home: &Home) {
    tell_app(home, None).ignore("the app need not be running");
}

pub fn diff_tool(home: &Home) -> Option<String> {
    Config::load_for_check(home).ok()?.0.diff_tool
}

/// A command line that the user wrote, for the system's shell.
pub fn shell(line: &str) -> Command {
    let mut command = handrail_os::programs::shell(line);
    command.env_remove("HANDRAIL_KEY").env_remove("HANDRAIL_JUDGE_KEY").stdin(Stdio::null());
    command
}

/// The tool gets copies, so whatever is saved in it changes neither the source nor the snapshot.
pub fn open_in_tool(home: &Home, review: &Review, tool: &str) -> Result<()> {
    let mut command = shell(&with_variables(tool));
    // Or cmd would take a `code.cmd` in the project for the tool.
    command.envs(cfg!(windows).then_some(("NoDefaultCurrentDirectoryInExePath", "1")));
    let (file, staged) = review.open(home)?;
    let sides = [("original", staged.original_hash.as_ref()), ("staged", Some(&staged.staged_hash))];
    for ((side, hash), (_, variable)) in sides.into_iter().zip(PLACEHOLDERS) {
        let copy = file.copies().join(&staged.id).join(side).join(file.target.name());
        files::replace_private(&copy, &file.kept_if_any(hash)?.unwrap_or_default(), Durability::Unsynced)?;
        command.env(variable, copy);
    }
    drop(file);
    let mut child =
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().map_err(|it| Error::DiffTool(it.to_string()))?;
    let (sender, ended) = mpsc::channel();
    std::thread::spawn(move || sender.send(child.wait()));
    // Many diff tools exit with 1 to say that the files differ.
    match ended.recv_timeout(TIME_TO_FAIL).ok().and_then(|status| status.ok()?.code()) {
        Some(127 | 9009) => Err(Error::DiffTool(format!("`{tool}` was not found"))),
        Some(code @ 2..) => Err(Error::DiffTool(format!("`{tool}` exited with {code}"))),
        _ => Ok(()),
    }
}

/// The agent chooses the file's name, so the paths reach the shell as variables and never as text.
fn with_variables(tool: &str) -> String {
    let has_placeholder = PLACEHOLDERS.iter().any(|(placeholder, _)| tool.contains(placeholder));
    let line = if has_placeholder { tool.to_owned() } else { format!("{} {{original}} {{staged}}", tool.trim_end()) };
    PLACEHOLDERS.iter().fold(line, |line, (placeholder, name)| {
        let variable = if cfg!(windows) { format!("\"%{name}%\"") } else { format!("\"${name}\"") };
        ["\"", "'", ""]
            .iter()
            .fold(line, |line, quote| line.replace(&format!("{quote}{placeholder}{quote}"), &variable))
    })
}
