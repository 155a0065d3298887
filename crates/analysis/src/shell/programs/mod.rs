//! What each program does with its arguments. [`table`] has one row for each kind of program.

mod archives;
mod builtins;
mod containers;
mod control;
mod database;
mod destroying;
mod downloads;
mod files;
mod find;
mod git;
mod http;
mod interpreters;
mod keepers;
mod network;
mod outbound;
mod own;
mod production;
mod readers;
mod searches;
mod sed_and_awk;
mod services;
mod system;
mod table;
mod tasks;
mod text;
mod throwaway;
mod toolchains;
mod unknown;
mod verbs;
mod windows;
mod wording;
mod wrappers;

pub use database::statements;
pub use git::{Earlier, remove_untracked};
use handrail_base::text::listed;
use handrail_base::{agents, paths};
pub use http::request;
pub use outbound::piped_together;
pub use production::takes_settings_from;
pub use wording::is_lasting;

use super::flow::Leaving;
use super::options::Options;
use super::syntax::Dialect;
use super::value::Value;
use super::walk::Walker;
use crate::effects::Effect;
use crate::{Manner, Use};

pub struct Program {
    names: &'static str,
    /// The options that take a value.
    valued: &'static str,
    does: Does,
}

enum Does {
    /// Changes nothing and opens no file that it is given.
    Prints,
    /// The same, but it has options that write, which an argument that cannot be seen may be. [`readers`] lists the others.
    MostlyPrints,
    /// Reads the files that it is given.
    Reads(Manner),
    /// Changes the files that it is given.
    Writes(Use, Manner),
    /// Runs a command, which comes after this many operands.
    Wraps(usize),
    Subcommands(&'static verbs::Verbs),
    /// Is never only a read.
    Changes(fn(&mut Walker, &Invocation)),
    /// Says for itself whether it changes anything, and gives what it prints.
    Custom(fn(&mut Walker, &Invocation) -> Value),
}

pub struct Invocation<'a> {
    pub program: &'a str,
    pub args: &'a [Value],
    pub options: Options<'a>,
    pub input: &'a Value,
    valued: &'static str,
}

impl<'a> Invocation<'a> {
    /// For a program whose options end at its first operand.
    fn leading(&self) -> (Options<'a>, &'a [Value]) {
        Options::leading(self.args, self.valued)
    }

    fn has_word(&self, list: &str) -> bool {
        self.args.iter().any(|arg| listed(list, &arg.text))
    }

    /// An argument that cannot be seen could be an option that writes.
    fn is_in_doubt(&self) -> bool {
        self.args.iter().take_while(|arg| arg.text != "--").any(Value::could_be_option)
    }

    /// It only prints its help, or what it would do.
    fn only_rehearses(&self) -> bool {
        let is_rehearsal = |arg: &Value| {
            let (name, value) = arg.text.split_once('=').unwrap_or((&arg.text, "true"));
            listed(REHEARSING, name) && !listed("false none no 0", value)
        };
        // After the dashes a task's own options follow, and a wrapped command is judged by itself.
        self.args.iter().take_while(|arg| arg.text != "--" || tasks::is_runner(self.program)).any(is_rehearsal)
    }

    /// Output that is made from the input in some unknown way.
    fn derived(&self) -> Value {
        let mut output = Value::unknown();
        output.marks.origin = self.input.marks.origin;
        output
    }
}

const PROGRAM_FOLDERS: &str = "/bin /usr/bin /sbin /usr/sbin /usr/local/bin /opt/homebrew/bin";
const REHEARSING: &str =
    "--help -help --dry-run --dryrun -dry-run --what-if -WhatIf --noop --no-op --pretend --simulate";
/// Programs that show the text which they are handed.
const SHOWING: &str = "echo printf cat tee head tail base64 xxd od";

pub fn run(walker: &mut Walker, argv: &[Value], input: &Value) -> Value {
    let Some((first, args)) = argv.split_first() else { return Value::default() };
    if !walker.spend(argv.iter().map(|arg| arg.text.len() + 1).sum()) {
        return Value::unknown();
    }
    walker.runs_hidden(first);
    let path = first.text.replace('\\', "/");
    let name = program_name(&path);
    walker.saw_windows |= windows::is_local_program(&path) || argv.iter().any(|arg| windows::is_telltale(&arg.text));
    walker.command(&name, args, |walker| {
        if path.contains('/') {
            walker.found_at(&path);
        }
        downloads::start(walker, &path, args);
        let is_own_file = path.contains('/') && !listed(PROGRAM_FOLDERS, paths::parent(&path));
        if is_own_file {
            walker.changes();
        }
        // As in `uv run tidy.py`.
        let is_file = is_own_file || (!path.contains('/') && interpreters::is_script_name(&name));
        let printed = is_file.then(|| interpreters::program_file(walker, first, args, input)).flatten();
        let mut output = run_named(walker, &name, args, input, printed.is_some());
        printed.inspect(|printed| output.marks.add(printed.passed_on()));
        walker.jobs.pauses += usize::from(!walker.in_background && listed(control::PAUSING, &name));
        output
    })
}

/// `is_read` says that the program is a script, whose text has been gone through.
fn run_named(walker: &mut Walker, name: &str, args: &[Value], input: &Value, is_read: bool) -> Value {
    if listed(SHOWING, name) && !walker.capturing && args.iter().chain([input]).any(|value| value.marks.secret) {
        walker.effect(Effect::SecretPrint);
    }
    let (program, start) = (find_program(walker, name), walker.tally());
    let valued = program.map_or("", |program| program.valued);
    let call = Invocation { program: name, args, options: Options::parse(args, valued), input, valued };
    if program.is_some() && matches!(args, [only] if listed("--version --help", &only.text)) {
        return Value::unknown();
    }
    let (mark, first_effect) = (walker.scope.mark(), walker.analysis.effect_spots.len());
    let loads_settings = production::note_loader(walker, &call);
    let printed = tasks::follow(walker, name, args, input);
    let (mut output, read_only) = walker.apart(|walker| match program {
        Some(program) => {
            // tar's old form has to be put in order first.
            if !name.ends_with("tar") {
                readers::check(walker, name, args, valued);
            }
            apply(walker, &program.does, &call)
        }
        None => {
            walker.changes();
            own::unknown_program(walker, &call);
            if !is_read && printed.is_none() {
                wording::check(walker, &call);
            }
            unknown::wrapped(walker, &call, args)
        }
    });
    printed.inspect(|printed| output.marks.add(printed.passed_on()));
    if !read_only {
        if program.is_none_or(|it| matches!(it.does, Does::Subcommands(_))) || interpreters::runs_files(name) {
            destroying::by_its_row(walker, &call);
            production::check(walker, &call);
        }
        outbound::check(walker, &call, start);
        throwaway::check(walker, &call, first_effect);
    }
    if loads_settings {
        walker.scope.undo(mark);
    }
    if !control::ask(walker, &call) && name == "exec" && !call.options.operands.is_empty() {
        walker.leave(Leaving::Script);
    }
    output
}

/// Runs the command that a wrapper was given.
fn run_inner(walker: &mut Walker, argv: &[Value], input: &Value) -> Value {
    walker.deeper(|walker| run(walker, argv, input))
}

fn apply(walker: &mut Walker, does: &Does, call: &Invocation) -> Value {
    match does {
        Does::Prints if call.program == "apt-cache" && call.has_word("gencaches") => walker.changes(),
        Does::Prints => return Value::some_name(),
        Does::MostlyPrints if call.is_in_doubt() => walker.changes(),
        Does::MostlyPrints => return Value::some_name(),
        Does::Reads(Manner::Plain) => return text::transform(walker, call),
        Does::Reads(manner) => {
            call.options.operands.iter().for_each(|file| walker.touch(file, Use::Read, *manner));
            walker.masked_input = true;
        }
        Does::Writes(usage, manner) => {
            walker.changes();
            call.options.operands.iter().for_each(|file| walker.touch(file, *usage, *manner));
        }
        Does::Wraps(operands) => return wrappers::wrap(walker, call, *operands),
        Does::Subcommands(verbs) => return verbs::run(walker, call, verbs),
        Does::Changes(change) => {
            walker.changes();
            change(walker, call);
        }
        Does::Custom(run) => return run(walker, call),
    }
    call.derived()
}

/// In lower case, since macOS and Windows find `RM` too.
pub fn program_name(path: &str) -> String {
    let name = paths::base_name(path).to_ascii_lowercase();
    let bare = [".exe", ".cmd", ".bat", ".com"].iter().find_map(|ending| name.strip_suffix(ending));
    bare.map_or(name.clone(), str::to_owned)
}

fn find_program(walker: &mut Walker, name: &str) -> Option<&'static Program> {
    if let Some(known) = walker.known_programs.get(name) {
        return *known;
    }
    walker.spend(512);
    let on_windows = || find(windows::PROGRAMS, name);
    let program = match walker.dialect {
        Dialect::Windows => on_windows().or_else(|| look_up(name)),
        Dialect::Posix => look_up(name).or_else(|| on_windows().inspect(|_| walker.saw_windows = true)),
    };
    walker.known_programs.insert(name.to_owned(), program);
    program
}

fn find(table: &'static [Program], name: &str) -> Option<&'static Program> {
    table.iter().find(|program| listed(program.names, name))
}

/// Among the programs that are not for Windows alone.
fn look_up(name: &str) -> Option<&'static Program> {
    // `npx` takes the name of an agent's package.
    let is_agent = |name: &str| {
        agents::of_program(name).is_some()
            || listed("claude-code gemini-cli qwen-code opencode-ai pi-coding-agent", name)
    };
    let anywhere = |name: &str| {
        let mut tables = [table::PROGRAMS, toolchains::PROGRAMS, services::PROGRAMS].into_iter();
        tables.find_map(|table| find(table, name)).or_else(|| is_agent(name).then_some(&table::AGENT))
    };
    // `python3.12`, `mkfs.ext4` and `prisma@latest` are their plain selves.
    let family = match name.split(['.', '@']).next().unwrap_or(name) {
        stem if name.contains('@') || stem == "mkfs" => stem,
        // `npx` also takes our package as a file.
        stem if stem.starts_with("handrail-cli-") => "handrail-cli",
        _ => name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.'),
    };
    let is_more_than_a_read = |program: &&Program| !matches!(program.does, Does::Prints | Does::Reads(_));
    anywhere(name).or_else(|| if family == name { None } else { anywhere(family).filter(is_more_than_a_read) })
}

const fn row(names: &'static str, valued: &'static str, does: Does) -> Program {
    Program { names, valued, does }
}
