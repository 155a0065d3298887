//! The shell commands in a call's arguments.

use std::borrow::Cow;

use handrail_base::paths::Place;
use handrail_base::{paths, text};
use serde_json::Value;

use super::arguments::{Argument, Signs, is_true};
use super::words::is_in;
use super::{MOST_PARTS, ToolCall, arguments};
use crate::{Facts, Operation, Part, shell};

/// A tool named after one of these may leave the program out of its command.
pub const PROGRAMS: &str = "git kubectl gh aws az gcloud gsutil docker terraform helm npm";
const SHELLS: &str = "bash sh zsh shell shellscript";

pub fn quoted(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-+=:,./@%~".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

pub fn may_be_command(argument: &Argument) -> bool {
    arguments::is_command(argument) || argument.key.is("args argv script code")
}

pub fn find(
    call: &ToolCall,
    argument: &Argument,
    place: &Place,
    facts: &Facts,
    signs: &mut Signs,
) -> Vec<Part<'static>> {
    let lines = if call.only_looks_at_text() { Vec::new() } else { lines(call, argument) };
    let folder = || argument.sibling("cwd workdir workingdir workingdirectory directory dir repopath")?.as_str();
    let parts = lines.into_iter().take(MOST_PARTS + 1).map(|command| {
        let moved = folder().map(|folder| Place { cwd: paths::resolve(folder, place), ..place.clone() });
        let mut analysis = shell::analyse_knowing(&command, moved.as_ref().unwrap_or(place), facts);
        analysis.folders.extend(moved.map(|moved| moved.cwd).filter(|_| runs_elsewhere(call).is_none()));
        if let Some(elsewhere) = runs_elsewhere(call) {
            // Only the wrapper tells the analysis that these paths are not this machine's.
            let wrapped = shell::analyse(&format!("{elsewhere} sh -c {}", quoted(&command)), place);
            analysis.paths = wrapped.paths;
            analysis.share_blame();
        }
        if analysis.read_only {
            signs.read |= call.is_a_shell();
        } else {
            signs.writes(|| format!("`{}` is not a command that only reads", text::one_line(argument.name, 40)));
            signs.statement.get_or_insert_with(|| text::one_line(command.trim(), 80));
        }
        Part { operation: Cow::Owned(Operation::Shell { command }), analysis }
    });
    parts.collect()
}

fn runs_elsewhere(call: &ToolCall) -> Option<&'static str> {
    let is_inside =
        call.name.has("pod pods container sandbox") || (call.name.has("exec") && call.name.has("docker kubectl"));
    if is_inside {
        Some("docker exec container")
    } else {
        (call.name.has("ssh remote") || call.app.has("ssh")).then_some("ssh host")
    }
}

fn lines(call: &ToolCall, argument: &Argument) -> Vec<String> {
    let key = &argument.key;
    let program = call.name.find(PROGRAMS).filter(|_| runs_elsewhere(call).is_none());
    let is_bare_arguments = key.is("args arguments argv") && argument.sibling("command cmd subcommand").is_none();
    let lines = if arguments::is_command(argument) || (is_bare_arguments && (program.is_some() || key.is("argv"))) {
        command_lines(call, argument)
    } else if key.is("script code source input stdin keys") {
        return argument.texts().filter_map(|code| script(call, argument, code)).collect();
    } else {
        return git_switch(call, argument).into_iter().collect();
    };
    let with_program = |line: String| match program {
        Some(program) if !line.split_whitespace().any(|word| word == program) && !call.name.has(SHELLS) => {
            format!("{program} {line}")
        }
        _ => line,
    };
    lines.into_iter().map(with_program).collect()
}

fn command_lines(call: &ToolCall, argument: &Argument) -> Vec<String> {
    let words = |list: &[Value]| {
        let words = list.iter().map(|word| word.as_str().map_or_else(|| word.to_string(), quoted));
        words.collect::<Vec<_>>().join(" ")
    };
    match (argument.value, argument.sibling("args arguments argv")) {
        (Value::Array(list), _) if list.iter().any(Value::is_object) => Vec::new(),
        // A list whose first item has no space in it is one command's words.
        (Value::Array(list), _)
            if !argument.key.is("commands cmds")
                && argument.texts().next().is_some_and(|first| !first.contains(' ')) =>
        {
            vec![words(list)]
        }
        (Value::String(program), Some(Value::Array(rest))) => vec![format!("{program} {}", words(rest))],
        (Value::String(program), Some(Value::String(rest))) => vec![format!("{program} {rest}")],
        // For other tools, one word such as `view` picks what the tool does.
        _ => {
            let lines = argument.texts().filter(|line| call.runs_commands() || !arguments::is_one_word(line));
            lines.map(str::to_owned).collect()
        }
    }
}

/// Code in a language that the shell analysis reads, as the command that would run it.
fn script(call: &ToolCall, argument: &Argument, code: &str) -> Option<String> {
    let given = argument.sibling("language lang languageid interpreter runtime").and_then(Value::as_str);
    let named = || call.name.find("bash sh zsh shell terminal tmux process python node").map(str::to_owned);
    let runs_code = call.runs_commands() || call.name.has("repl eval");
    let by_look = || language_by_look(code, argument.key.is("script")).map(str::to_owned);
    let language = given.map(str::to_ascii_lowercase).or_else(named).or_else(by_look).filter(|_| runs_code)?;
    match language.as_str() {
        "python" | "python3" | "py" => Some(format!("python3 -c {}", quoted(code))),
        "notebook" => {
            let (commands, python): (Vec<_>, Vec<_>) =
                code.lines().map(str::trim).partition(|line| line.starts_with('!'));
            let commands: Vec<_> = commands.iter().map(|line| line.trim_start_matches('!')).collect();
            Some(format!("python3 -c {}\n{}", quoted(&python.join("\n")), commands.join("\n")))
        }
        "node" | "nodejs" | "javascript" | "js" => Some(format!("node -e {}", quoted(code))),
        other => (is_in(SHELLS, other) || is_in("terminal tmux process", other)).then(|| code.to_owned()),
    }
}

/// For code whose tool does not say what it runs.
fn language_by_look(code: &str, is_script: bool) -> Option<&'static str> {
    let has = |signs: &[&str]| signs.iter().any(|sign| code.contains(sign));
    let starts_a_line = |start: &str| code.lines().any(|line| line.trim_start().starts_with(start));
    if let Some(first) = code.lines().next().filter(|first| first.starts_with("#!")) {
        ["python", "node", "sh"].into_iter().find(|name| first.contains(name))
    } else if code.starts_with("%%bash") || code.starts_with("%%sh") {
        Some("sh")
    } else if has(&["require(", "=>", "function", "const ", "node:"]) {
        Some("node")
    } else if starts_a_line("!") {
        Some("notebook")
    } else if starts_a_line("import ") || starts_a_line("from ") || has(&["os.system(", "subprocess.", "shutil."]) {
        Some("python")
    } else {
        // A shell's words are not followed by a bracket, as a call's are.
        let is_call = |pair: &[u8]| matches!(pair, [last, b'('] if last.is_ascii_alphanumeric());
        (is_script && !code.as_bytes().windows(2).any(is_call)).then_some("sh")
    }
}

/// Git servers take the dangerous options as arguments of their own.
fn git_switch(call: &ToolCall, argument: &Argument) -> Option<String> {
    // A tool needs this only when the worktree contains work that exists nowhere else.
    if call.name.has("worktree") && argument.key.is("discardchanges") && is_true(argument.value) {
        let keeps = argument.sibling("action").is_some_and(|action| action == "keep");
        return (!keeps).then(|| "git restore . && git worktree remove --force .".to_owned());
    }
    if !call.name.has("git") && !call.app.is("git") {
        return None;
    }
    let is_on = |keys| {
        argument.key.is(keys) && is_true(argument.value) && argument.sibling("dryrun").is_none_or(|dry| !is_true(dry))
    };
    let is_hard = argument.key.is("mode") && argument.texts().any(|mode| mode.trim_start_matches('-') == "hard");
    let command = match call.name.find("reset push clean")? {
        "reset" if is_hard || is_on("hard") => "git reset --hard",
        "push" if is_on("force") => "git push --force",
        "clean" if is_on("force") => "git clean -fd",
        _ => return None,
    };
    Some(command.to_owned())
}
