//! The builtins that decide which way a script goes.

use handrail_base::paths::UNKNOWN;

use super::Invocation;
use crate::shell::conditions;
use crate::shell::flow::{Leaving, OPTIONS_TAKEN, Status};
use crate::shell::value::Value;
use crate::shell::walk::Walker;

/// Programs that are run to learn something from how they end.
pub const ASKING: &str = "grep egrep fgrep rg which command pgrep pidof cmp diff read id ping getent";
/// Programs that wait, or that end a loop.
pub const PAUSING: &str = "wait sleep read break exit return inotifywait fswatch";

pub fn test(walker: &mut Walker, call: &Invocation) -> Value {
    walker.tested(match (call.program, call.args) {
        ("true" | ":", _) => Status::Success,
        ("false", _) => Status::Failure,
        ("test", words) | ("[", [words @ .., _]) => conditions::test(words, false),
        _ => Status::Unknown,
    });
    Value::some_name()
}

pub fn leave(walker: &mut Walker, call: &Invocation) -> Value {
    let number = call.args.first().filter(|number| number.is_exact()).and_then(|it| it.text.parse::<u8>().ok());
    walker.tested(number.map_or(Status::Unknown, |code| Status::of(code == 0)));
    match call.program {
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
