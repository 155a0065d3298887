//! What the shell does itself, and the small programs that only work out a name.

use handrail_base::paths;
use handrail_base::paths::UNKNOWN;

use super::{Invocation, interpreters};
use crate::effects::Effect;
use crate::shell::expand::{BREAK, TEMPORARY};
use crate::shell::scope::FOLDER;
use crate::shell::syntax::unescape;
use crate::shell::value::Value;
use crate::shell::walk::Walker;
use crate::{Manner, Use};

/// Kept as a variable that no command can name, with the latest folder first.
const FOLDER_STACK: &str = "pushd from";

pub fn change_folder(walker: &mut Walker, call: &Invocation) -> Value {
    let stack = walker.variable(FOLDER_STACK);
    walker.spend(stack.text.len());
    let folder = match (call.program, call.options.operands.first()) {
        ("popd", _) => {
            let (last, earlier) = stack.text.split_once(BREAK).unwrap_or((&stack.text, UNKNOWN));
            walker.scope.set(FOLDER_STACK, Value::of(earlier));
            Value::of(last)
        }
        (_, Some(folder)) if folder.text == "-" => walker.variable("OLDPWD"),
        (_, Some(folder)) => (*folder).clone(),
        (_, None) => walker.variable("HOME"),
    };
    if call.program == "pushd" {
        walker.scope.set(FOLDER_STACK, Value::of(format!("{}{BREAK}{}", walker.folder(), stack.text)));
    }
    walker.enter(&folder);
    Value::default()
}

pub fn echo(_: &mut Walker, call: &Invocation) -> Value {
    let is_option = |arg: &&Value| matches!(arg.text.as_str(), "-n" | "-e" | "-E" | "-ne" | "-en");
    let line = Value::joined(call.args.iter().skip_while(is_option), " ");
    let escapes = call.args.iter().take_while(is_option).any(|arg| arg.text.contains('e'));
    line.with(if escapes { unescape(&line.text) } else { line.text.clone() } + "\n")
}

pub fn printf(walker: &mut Walker, call: &Invocation) -> Value {
    let (options, args) = call.leading();
    let Some((format, mut values)) = args.split_first() else { return Value::default() };
    let (template, mut output) = (unescape(&format.text), format.with(""));
    while walker.spend(template.len()) {
        let before = values.len();
        let mut parts = template.split('%');
        output.text.push_str(parts.next().unwrap_or_default());
        for part in parts {
            let mut letters = part.trim_start_matches(|letter: char| !letter.is_ascii_alphabetic()).chars();
            if letters.next().is_some() {
                output.append(values.split_off_first().unwrap_or(&Value::default()));
            }
            output.text.push_str(letters.as_str());
        }
        if values.is_empty() || values.len() == before {
            break;
        }
    }
    match options.value("-v") {
        Some(name) => walker.assign(&output.with(format!("{}={}", name.text, output.text))),
        None => return output,
    }
    Value::default()
}

pub fn name_of(walker: &mut Walker, call: &Invocation) -> Value {
    let operand = call.options.operands.first().map_or_else(Value::default, |operand| (*operand).clone());
    let trimmed = operand.text.trim_end_matches('/');
    walker.spend(walker.folder().len());
    match call.program {
        "pwd" => walker.variable("PWD"),
        "whoami" => walker.variable("USER"),
        "which" => Value::of(format!("/usr/bin/{trimmed}")),
        "mktemp" => {
            walker.changes();
            Value::of(TEMPORARY)
        }
        _ if !operand.is_known() || operand.marks.glob => Value::some_name(),
        "basename" => Value::of(paths::base_name(trimmed).trim_end_matches(call.options.operand(1))),
        "dirname" if trimmed.contains('/') => Value::of(paths::parent(trimmed)),
        "dirname" => Value::of("."),
        _ => Value::of(walker.resolve(&operand.text)),
    }
}

pub fn declare(walker: &mut Walker, call: &Invocation) -> Value {
    let operands = &call.options.operands;
    match call.program {
        "shift" => {
            let count = call.options.operand(0).parse().unwrap_or(1_usize);
            let moved = walker.arguments.as_ref().map_or(0, Vec::len);
            walker.spend(moved);
            walker
                .arguments
                .iter_mut()
                .for_each(|list| drop(list.drain(moved.min(1)..count.saturating_add(1).min(moved))));
            distrust_arguments_unless(walker, call.args.iter().all(Value::is_exact));
        }
        "set"
            if call.options.separator.is_some()
                || call.args.first().is_some_and(|it| !it.text.starts_with(['-', '+'])) =>
        {
            walker.arguments =
                Some(std::iter::once(Value::of("sh")).chain(operands.iter().copied().cloned()).collect());
            distrust_arguments_unless(walker, true);
        }
        _ if operands.is_empty() && call.options.has_only("-p -0") => return walker.environment(),
        "printenv" => {
            let value = walker.variable(call.options.operand(0));
            if value.marks.secret && !walker.capturing {
                walker.effect(Effect::SecretPrint);
            }
            return value;
        }
        "set" => {}
        "unset" => operands.iter().for_each(|name| walker.assign(&Value::of(format!("{}=", name.text)))),
        _ => {
            walker.has_hidden_variables |= operands.iter().any(|setting| setting.text.starts_with(UNKNOWN));
            let is_local = !matches!(call.program, "export" | "readonly") && !call.options.has("-g -p -f -F");
            let mark = walker.scope.mark();
            for setting in operands {
                if is_local && walker.in_function {
                    make_local(walker, setting);
                }
                let is_exported = call.program == "export" || call.options.has("-x");
                if is_exported { walker.assign_exported(setting) } else { walker.assign(setting) }
            }
            // Outside a function, bash refuses `local` and zsh takes it.
            if call.program == "local" && !walker.in_function {
                walker.scope.doubt(mark);
            }
        }
    }
    Value::default()
}

/// After a change to them that may not have happened, or not in that way.
fn distrust_arguments_unless(walker: &mut Walker, is_exact: bool) {
    if !is_exact || !walker.flow.is_sure() || walker.flow.in_open_loop {
        walker.arguments.iter_mut().flatten().for_each(|argument| argument.marks.inexact = true);
    }
}

fn make_local(walker: &mut Walker, setting: &Value) {
    let name = setting.text.split(['=', '+', '[']).next().unwrap_or_default();
    if name != FOLDER && walker.scope.make_local(name) && name == setting.text {
        // It starts with no value in bash, and with the caller's in dash.
        let (mark, mut unset) = (walker.scope.mark(), Value::unknown());
        unset.marks.unset = true;
        walker.scope.set(name, unset);
        walker.scope.doubt(mark);
    }
}

pub fn yes(_: &mut Walker, call: &Invocation) -> Value {
    let line = if call.args.is_empty() { Value::of("y") } else { Value::joined(call.args, " ") };
    line.with(format!("{}\n", line.text))
}

/// What `read` is sure to get at an established script's prompt, as after `echo y |`.
pub fn answer(walker: &Walker, call: &Invocation) -> Option<Value> {
    let line = call.input.text.trim();
    let is_answer = walker.source.is_established && call.input.is_exact() && !line.is_empty() && !line.contains('\n');
    let length = call.options.value("-n -N").and_then(|count| count.text.parse().ok()).unwrap_or(usize::MAX);
    (is_answer && !call.options.has("-u")).then(|| call.input.with(line.chars().take(length).collect::<String>()))
}

/// `while read name` stands for every line at once.
pub fn read(walker: &mut Walker, call: &Invocation) -> Value {
    let mut lines = call.input.with(call.input.text.trim().replace('\n', &BREAK.to_string()));
    (lines.marks.unset, lines.marks.inexact) = (false, true);
    let lines = answer(walker, call).unwrap_or(lines);
    walker.spend(lines.text.len());
    match call.options.operands.as_slice() {
        [] => walker.scope.set("REPLY", lines),
        [name] if name.text != "." => walker.scope.set(&name.text, lines),
        names => names.iter().for_each(|name| walker.assign(&call.derived().with(format!("{}={UNKNOWN}", name.text)))),
    }
    Value::default()
}

pub fn eval(walker: &mut Walker, call: &Invocation) -> Value {
    let code = Value::joined(call.args, " ");
    walker.has_hidden_variables |= !code.is_known();
    walker.evaluate(&code, call.input)
}

pub fn source(walker: &mut Walker, call: &Invocation) {
    let Some(file) = call.args.first() else { return };
    let first = walker.analysis.paths.len();
    walker.touch(file, Use::Read, Manner::Plain);
    walker.reads_become(first, Manner::Loaded);
    let code = if interpreters::is_input(&file.text) { call.input.clone() } else { walker.contents(file) };
    walker.runs_hidden(&code);
    walker.has_hidden_variables = true;
    let Some(script) = walker.file(&walker.resolve(&file.text)) else {
        walker.evaluate(&code, &Value::unknown());
        return;
    };
    let outer = (call.args.len() > 1).then(|| walker.arguments.replace(call.args.to_vec()));
    walker.script_file(&script, call.input);
    outer.into_iter().for_each(|arguments| walker.arguments = arguments);
}

/// A trap or an alias is judged where it is set.
pub fn deferred(walker: &mut Walker, call: &Invocation) -> Value {
    for (index, operand) in call.options.operands.iter().enumerate() {
        let code = match call.program {
            "trap" => Some(operand.text.as_str()).filter(|_| index == 0),
            _ => operand.text.split_once('=').map(|(_, code)| code),
        };
        if let Some(code) = code {
            walker.changes();
            let is_sure = call.program == "trap" && call.has_word("EXIT 0");
            let walk = |walker: &mut Walker| walker.shell(&operand.with(code), &Value::unknown());
            if is_sure {
                walk(walker)
            } else {
                walker.perhaps(walk)
            };
        }
    }
    Value::unknown()
}
