//! Programs that run another command.

use handrail_base::text::listed;

use super::{Invocation, find, run_inner};
use crate::effects::Effect;
use crate::shell::options::Options;
use crate::shell::value::Value;
use crate::shell::walk::Walker;
use crate::{Manner, Use};

/// Wrappers that leave nothing behind themselves.
const TRACELESS: &str = "builtin exec time gtime nice ionice stdbuf timeout gtimeout busybox noglob taskset";

pub fn wrap(walker: &mut Walker, call: &Invocation, operands: usize) -> Value {
    let (options, rest) = call.leading();
    let is_timer = listed("time gtime", call.program);
    if !listed(TRACELESS, call.program)
        || (is_timer && !options.has_only("-f -h -l -p -q -v --format --portability --quiet --verbose"))
    {
        walker.changes();
    }
    options
        .values("-o --output")
        .filter(|_| is_timer)
        .for_each(|file| walker.touch(file, Use::Write, Manner::Replaced));
    let command = rest.get(operands..).unwrap_or_default();
    match call.program {
        "builtin" => run_inner(walker, command, call.input),
        _ => with_settings(walker, command, call.input),
    }
}

/// Alone it prints the machine's kind. On macOS it also runs a command as another kind: `arch -arm64 make`.
pub fn arch(walker: &mut Walker, call: &Invocation) -> Value {
    let mut rest = call.args;
    // Its options are words with one dash, and no bundles.
    while let Some((option, after)) = rest.split_first().filter(|(first, _)| first.text.starts_with('-')) {
        rest = after;
        if let Some(value) = listed(call.valued, &option.text).then(|| rest.split_off_first()).flatten() {
            walker.subshell(|walker| {
                walker.assign(value);
                Value::default()
            });
        }
    }
    if rest.is_empty() { Value::some_name() } else { with_settings(walker, rest, call.input) }
}

/// Runs a command that may start with `NAME=value` words.
pub fn with_settings(walker: &mut Walker, argv: &[Value], input: &Value) -> Value {
    let is_setting = |arg: &&Value| {
        arg.text.split_once('=').is_some_and(|(name, _)| !name.contains(['/', ' '])) || listed("- --", &arg.text)
    };
    let (settings, command) = argv.split_at(argv.iter().take_while(is_setting).count());
    walker.subshell(|walker| {
        settings.iter().for_each(|setting| walker.assign_exported(setting));
        // `env $(cat .env) cmd`: the words that cannot be seen are settings.
        let hidden = command.iter().take_while(|arg| arg.could_be_option() && arg.marks.origin.is_none()).count();
        if hidden > 0 {
            walker.changes();
        }
        run_inner(walker, command.get(hidden..).unwrap_or_default(), input)
    })
}

pub fn sudo(walker: &mut Walker, call: &Invocation) -> Value {
    walker.effect(Effect::Elevate);
    let (options, command) = call.leading();
    if options.has("-e --edit") {
        command.iter().for_each(|file| walker.touch(file, Use::Write, Manner::Plain));
        return Value::default();
    }
    walker.subshell(|walker| {
        options.value("-D --chdir").inspect(|folder| walker.enter(folder));
        match command {
            [] if options.has("-s -i --shell --login") => walker.evaluate(call.input, &Value::unknown()),
            [code] if options.has("-s -i --shell --login") => walker.evaluate(code, call.input),
            _ => with_settings(walker, command, call.input),
        }
    })
}

pub fn with_command_option(walker: &mut Walker, call: &Invocation) -> Value {
    walker.changes();
    let (_, rest) = call.leading();
    match (call.options.value("-c --command --run"), call.program) {
        (Some(code), _) => walker.shell(code, call.input),
        (None, "su") => walker.shell(call.input, &Value::unknown()),
        (None, "runuser") => with_settings(walker, rest, call.input),
        (None, _) => with_settings(walker, rest.get(1..).unwrap_or_default(), call.input),
    }
}

pub fn env(walker: &mut Walker, call: &Invocation) -> Value {
    let (options, command) = call.leading();
    walker.subshell(|walker| {
        options.value("-C --chdir").inspect(|folder| walker.enter(folder));
        match options.value("-S --split-string") {
            Some(start) => walker.evaluate(&Value::joined(std::iter::once(start).chain(command), " "), call.input),
            None if command.is_empty() => walker.environment(),
            None => with_settings(walker, command, call.input),
        }
    })
}

pub fn command(walker: &mut Walker, call: &Invocation) -> Value {
    let (options, command) = call.leading();
    match command.first() {
        Some(name) if options.has("-v -V") => Value::of(format!("/usr/bin/{}", name.text)),
        _ => run_inner(walker, command, call.input),
    }
}

/// Runs words that are joined and handed to a shell.
pub fn as_shell_line(walker: &mut Walker, words: &[Value], input: &Value) -> Value {
    let is_quoted_code = words.first().is_some_and(|first| listed("sh bash zsh sudo", &first.text));
    // `ssh host bash -c 'rm -rf ~'` loses its quotes on the way, but what was meant counts too.
    if is_quoted_code {
        walker.subshell(|walker| run_inner(walker, words, input));
    }
    walker.shell(&Value::joined(words, " "), input)
}

pub fn watch(walker: &mut Walker, call: &Invocation) -> Value {
    let (options, command) = call.leading();
    if !options.has_only(
        "-b -c -C -d -e -g -n -p -t -w -x --interval --differences --color --no-title --exec --errexit --chgexit",
    ) {
        walker.changes();
    }
    as_shell_line(walker, command, call.input)
}

pub fn each_operand(walker: &mut Walker, call: &Invocation) {
    call.options.operands.iter().for_each(|code| drop(walker.shell(code, &Value::unknown())));
}

pub fn multiplexer(walker: &mut Walker, call: &Invocation) -> Value {
    let is_tmux = call.program == "tmux";
    let (_, rest) = call.leading();
    let verb = if is_tmux { call.options.operand(0) } else { "new" };
    if !listed("ls list-sessions list-windows list-panes has-session", verb) || call.has_word(";") {
        walker.changes();
    }
    let (_, words) = Options::leading(rest.get(usize::from(is_tmux)..).unwrap_or_default(), call.valued);
    let words: Vec<_> = words.iter().filter(|word| !listed("Enter C-m", &word.text)).cloned().collect();
    if listed("new new-session new-window neww split-window splitw send send-keys run-shell respawn-pane", verb) {
        as_shell_line(walker, &words, &Value::unknown());
    }
    Value::unknown()
}

fn items(walker: &mut Walker, input: &Value, by_line: bool) -> Vec<Value> {
    walker.spend(input.text.len());
    let items = input.text.split(|letter: char| matches!(letter, '\n' | '\0') || (!by_line && letter == ' '));
    let mut items: Vec<_> =
        items.filter(|item| !item.is_empty()).map(|item| input.with(item.trim_matches(['"', '\'']))).collect();
    items.extend(items.is_empty().then(Value::unknown));
    items
}

pub fn xargs(walker: &mut Walker, call: &Invocation) -> Value {
    let (options, command) = call.leading();
    let input = options.value("-a --arg-file").map_or_else(|| call.input.clone(), |file| walker.read(file));
    let slot =
        options.value("-I -J --replace").map(|slot| slot.text.as_str()).or(options.has("-i --replace").then_some("{}"));
    let items = items(walker, &input, slot.is_some() || options.has("-0 --null"));
    match slot.filter(|slot| !slot.is_empty()) {
        _ if command.is_empty() => input,
        Some(slot) => find::for_each(walker, command, slot, &items),
        None => walker.subshell(|walker| run_inner(walker, &[command, &items].concat(), &Value::unknown())),
    }
}

pub fn parallel(walker: &mut Walker, call: &Invocation) -> Value {
    walker.changes();
    let (_, rest) = call.leading();
    let (command, given) = rest.split_at(rest.iter().take_while(|arg| arg.text != ":::").count());
    let items = given.get(1..).map_or_else(|| items(walker, call.input, true), <[Value]>::to_vec);
    let mut line = Value::joined(command, " ");
    if !line.text.contains("{}") {
        line.text.push_str(" {}");
    }
    find::for_each(walker, &[Value::of("eval"), line], "{}", &items)
}
