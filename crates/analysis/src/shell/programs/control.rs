//! The builtins that decide which way a script goes.

use handrail_base::paths::UNKNOWN;
use handrail_base::text::listed;

use super::{Invocation, builtins};
use crate::shell::flow::{Leaving, OPTIONS_TAKEN, Status};
use crate::shell::value::Value;
use crate::shell::walk::Walker;

const ASKING: &str = "grep egrep fgrep rg command pgrep pidof cmp diff read id ping getent";
/// Programs that wait, or that end a loop.
pub const PAUSING: &str = "wait sleep read break exit return inotifywait fswatch";

pub fn test(walker: &mut Walker, call: &Invocation) -> Value {
    match (call.program, call.args) {
        ("true" | ":" | "false", _) => walker.tested(Status::of(call.program != "false")),
        ("test", words) | ("[", [words @ .., _]) => walker.test(words, false),
        _ => walker.tested(Status::Unknown),
    }
    Value::some_name()
}

/// Sets the status of a program that is run to learn something from how it ends. Says whether it is one.
pub fn ask(walker: &mut Walker, call: &Invocation) -> bool {
    if listed("which type hash", call.program) || (call.program == "command" && call.leading().0.has("-v -V")) {
        walker.looked_for_program();
    } else if call.program == "read" && builtins::answer(walker, call).is_some() {
        walker.tested(Status::Success);
    } else if listed(ASKING, call.program) {
        walker.flow.status = Status::Unknown;
    } else {
        return false;
    }
    true
}

pub fn leave(walker: &mut Walker, call: &Invocation) -> Value {
    let number = call.args.first().filter(|number| number.is_exact()).and_then(|it| it.text.parse::<u8>().ok());
    let checked_needs = walker.flow.checked_needs && walker.source.is_established;
    walker.tested(number.map_or(Status::Unknown, |code| Status::of(code == 0)));
    match call.program {
        // What follows a failed check is still the script's purpose.
        "exit" if checked_needs && number.is_some_and(|code| code > 0) => {}
        "exit" if number.is_some_and(|code| code > 0) => walker.leave(Leaving::Error),
        "exit" => walker.leave(Leaving::Script),
        "return" => walker.leave(Leaving::Function),
        "break" => walker.leave(Leaving::Loop),
        _ => walker.leave(Leaving::Round),
    }
    Value::default()
}

pub fn calculate(walker: &mut Walker, call: &Invocation) -> Value {
    let status = match (call.program, call.args) {
        ("getopts", [letters, name, given @ ..]) => next_option(walker, &letters.text, &name.text, given),
        _ => {
            call.args.iter().for_each(|sum| walker.calculate(&sum.text));
            Status::Unknown
        }
    };
    walker.tested(status);
    Value::default()
}

/// Does what `getopts` does, for options that each stand by themselves.
fn next_option(walker: &mut Walker, letters: &str, name: &str, given: &[Value]) -> Status {
    let taken = walker.scope.get(OPTIONS_TAKEN).and_then(|count| count.text.parse::<usize>().ok()).unwrap_or(0);
    let argument = |position: usize| walker.variable(&(taken + position).to_string());
    let (option, value) = (argument(1), argument(2));
    let is_known = given.is_empty() && option.is_exact() && !walker.flow.in_open_loop;
    let letter = option.text.strip_prefix('-').filter(|letter| letter.len() == 1 && letters.contains(letter));
    let (status, used) = match letter {
        Some(letter) if is_known => (Status::Success, 1 + usize::from(letters.contains(&format!("{letter}:")))),
        _ if is_known && (!option.text.starts_with('-') || option.text == "-") => (Status::Failure, 0),
        _ => (Status::Unknown, 0),
    };
    let is_taken = status == Status::Success;
    walker.assign(&Value::of(format!("{name}={}", letter.filter(|_| is_taken).unwrap_or(UNKNOWN))));
    walker.scope.set("OPTARG", if is_taken { value } else { Value::unknown() });
    walker.scope.set(OPTIONS_TAKEN, Value::of((taken + used).to_string()));
    status
}
