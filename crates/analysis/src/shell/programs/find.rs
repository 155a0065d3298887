//! Programs that list files. What they print is a pattern, so that `xargs rm` knows what it is given.

use handrail_base::paths::UNKNOWN;
use handrail_base::text::listed;

use super::{Invocation, run_inner};
use crate::shell::options::Options;
use crate::shell::value::Value;
use crate::shell::walk::Walker;
use crate::{Manner, Use};

const NAME_TESTS: &str = "-name -iname -path -ipath -wholename";
const NARROWING_TESTS: &str = "-regex -iregex -mtime -mmin -atime -amin -ctime -cmin -newer -newermt -size -perm \
    -user -group -links -inum -samefile -lname -xtype";
/// The rest of what only tests or prints.
const OTHER_READING: &str = "-a -and -o -or -not -print -print0 -ls -prune -quit -true -false -depth -d -mindepth -xdev -mount \
    -follow -daystart -noleaf -regextype -readable -writable -executable -nouser -nogroup -uid -gid -fstype -anewer -cnewer \
    -used -iwholename -ilname -flags -Btime -Bmin -ignore_readdir_race -nowarn -warn -version -help";

pub fn list(walker: &mut Walker, call: &Invocation) -> Value {
    let operands = &call.options.operands;
    operands.iter().for_each(|file| walker.touch(file, Use::Read, Manner::Listed));
    match operands.first() {
        Some(first) if first.marks.glob || call.options.has("-d") => Value::joined(operands.iter().copied(), "\n"),
        Some(first) if first.text != "." => Value::some_name(),
        _ => Value::pattern("*"),
    }
}

#[derive(Default)]
struct Expression<'a> {
    names: Vec<&'a str>,
    narrowed: bool,
    shallow: bool,
}

impl Expression<'_> {
    fn matches(&self, walker: &mut Walker, roots: &[Value]) -> Vec<Value> {
        let fallback = [if self.narrowed { UNKNOWN } else { "*" }];
        let names = if self.names.is_empty() { &fallback } else { self.names.as_slice() };
        let levels = if self.shallow { "" } else { "**/" };
        let pairs = roots.iter().flat_map(|root| names.iter().map(move |name| (root, name)));
        let found = pairs.map(|(root, name)| {
            let name = name.trim_start_matches("./").trim_start_matches("*/");
            let name = if self.narrowed && name == "*" { UNKNOWN } else { name };
            Value::pattern(format!("{}/{levels}{name}", root.text))
        });
        found.take_while(|found| walker.spend(found.text.len() + 16)).collect()
    }
}

pub fn find(walker: &mut Walker, call: &Invocation) -> Value {
    let skipped = call.args.iter().take_while(|arg| listed("-H -L -P -E -x -s --", &arg.text)).count();
    let args = call.args.get(skipped..).unwrap_or_default();
    let (roots, mut rest) = args.split_at(args.iter().take_while(|arg| !arg.text.starts_with(['-', '(', '!'])).count());
    let here = [Value::of(".")];
    let roots = if roots.is_empty() { &here } else { roots };
    roots.iter().for_each(|root| walker.touch(root, Use::Read, Manner::Listed));
    if roots.iter().any(Value::could_be_option) {
        walker.changes();
    }
    let (mut expression, mut negated, mut printed) = (Expression::default(), false, None);
    while let Some(word) = rest.split_off_first() {
        let precedes_or = rest.first().is_some_and(|next| listed("-o -or )", &next.text));
        let mut value = || rest.split_off_first().map_or("", |value| value.text.as_str());
        match word.text.as_str() {
            test if listed(NAME_TESTS, test) => expression.names.extend(Some(value()).filter(|_| !negated)),
            test if listed(NARROWING_TESTS, test) => expression.narrowed |= !value().is_empty(),
            "-empty" => expression.narrowed = true,
            "-type" => expression.narrowed |= value() == "l",
            "-maxdepth" => expression.shallow = matches!(value(), "0" | "1"),
            "-printf" => drop(value()),
            // What is pruned is what the rest of the expression does not see.
            "-prune" if precedes_or => expression.names.clear(),
            "-delete" => {
                for found in expression.matches(walker, roots) {
                    walker.touch_tree(&found, Use::Delete, Manner::Plain, true);
                }
            }
            "-fprint" | "-fprint0" | "-fprintf" | "-fls" => {
                walker.touch(&Value::of(value()), Use::Write, Manner::Replaced)
            }
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                let (command, after) = rest.split_at(rest.iter().take_while(|arg| !listed("; +", &arg.text)).count());
                rest = after;
                let found = expression.matches(walker, roots);
                printed = Some(for_each(walker, command, "{}", &found));
                // It may be a test, such as `grep -q`, that what follows depends on.
                expression.narrowed = true;
            }
            _ if word.could_be_option() => walker.changes(),
            other if is_unknown_primary(other) => walker.changes(),
            _ => {}
        }
        negated = listed("! -not", &word.text) || (negated && word.text == "(");
    }
    printed.unwrap_or_else(|| Value::joined(&expression.matches(walker, roots), "\n"))
}

fn is_unknown_primary(word: &str) -> bool {
    let is_primary =
        word.strip_prefix('-').is_some_and(|name| name.starts_with(|letter: char| !letter.is_ascii_digit()));
    is_primary && !listed(OTHER_READING, word) && !word.starts_with("-newer")
}

/// Runs `command` once for each item, which takes the place of `slot`.
pub fn for_each(walker: &mut Walker, command: &[Value], slot: &str, items: &[Value]) -> Value {
    let mut output = Value::unknown();
    for item in items {
        let size = command.iter().map(|arg| arg.text.len() + arg.text.matches(slot).count() * item.text.len() + 16);
        if !walker.spend(size.sum()) {
            break;
        }
        let fill = |arg: &Value| {
            let mut filled = arg.with(arg.text.replace(slot, &item.text));
            filled.marks.add(if arg.text.contains(slot) { item.marks } else { arg.marks });
            filled
        };
        let argv: Vec<_> = command.iter().map(fill).collect();
        output = walker.subshell(|walker| run_inner(walker, &argv, &Value::unknown()));
    }
    output
}

pub fn fd(walker: &mut Walker, call: &Invocation) -> Value {
    let own = call.args.iter().take_while(|arg| !listed("-x -X --exec --exec-batch", &arg.text)).count();
    let (args, command) = call.args.split_at(own);
    let options = Options::parse(args, call.valued);
    let root = options.operands.get(1).map_or_else(|| Value::of("."), |root| (*root).clone());
    walker.touch(&root, Use::Read, Manner::Listed);
    if call.is_in_doubt() || options.has("-x -X --exec --exec-batch") {
        walker.changes();
    }
    let name = match options.operand(0).trim_matches(['^', '$']) {
        _ if options.has("-e --extension --changed-before") => UNKNOWN,
        "" | "." | ".*" => "*",
        name => name,
    };
    let found = Value::pattern(format!("{}/**/{}", root.text, name.replace('\\', "")));
    let mut command = command.get(1..).unwrap_or_default().to_vec();
    if command.is_empty() {
        return found;
    }
    if !command.iter().any(|arg| arg.text.contains("{}")) {
        command.push(Value::of("{}"));
    }
    for_each(walker, &command, "{}", &[found])
}
