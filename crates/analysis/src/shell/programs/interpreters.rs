//! Shells and language runtimes: where their code comes from.

use handrail_base::text::listed;

use super::{Invocation, own, run_inner, unknown};
use crate::shell::inline;
use crate::shell::inline::Language;
use crate::shell::syntax::Dialect;
use crate::shell::value::Value;
use crate::shell::walk::Walker;
use crate::{Manner, Use};

pub fn is_input(file: &str) -> bool {
    listed("- /dev/stdin /dev/fd/0 /proc/self/fd/0", file)
}

/// The text of a script file, which is known only if the same command wrote it.
fn code_in(walker: &mut Walker, file: Option<&Value>, input: &Value) -> Value {
    match file.filter(|file| !is_input(&file.text)) {
        Some(file) => {
            walker.touch(file, Use::Read, Manner::Loaded);
            walker.contents(file)
        }
        None => input.clone(),
    }
}

fn run_script(walker: &mut Walker, code: &Value, arguments: &[Value], input: &Value) -> Value {
    let arguments = Some(arguments.to_vec()).filter(|arguments| !arguments.is_empty());
    let outer =
        (std::mem::replace(&mut walker.arguments, arguments), std::mem::replace(&mut walker.dialect, Dialect::Posix));
    let output = walker.shell(code, input);
    (walker.arguments, walker.dialect) = outer;
    output
}

pub fn shell(walker: &mut Walker, call: &Invocation) -> Value {
    let (options, rest) = call.leading();
    if options.has("-n") && !options.has("-i") {
        return Value::default();
    }
    if options.has("--rcfile --init-file") || listed("at batch", call.program) {
        walker.changes();
    }
    match rest.split_first() {
        Some((code, arguments)) if options.has("-c --command") => run_script(walker, code, arguments, call.input),
        Some((file, _)) if !options.has("-s") && call.program != "at" => {
            let code = code_in(walker, Some(file), call.input);
            walker.changes();
            if code == Value::unknown() {
                unknown::wrapped(walker, call, rest.get(1..).unwrap_or_default());
            }
            run_script(walker, &code, rest, call.input)
        }
        _ => run_script(walker, call.input, &[], &Value::unknown()),
    }
}

/// `./x.sh`, where the same command wrote `x.sh`.
pub fn script_made_here(walker: &mut Walker, file: &Value, args: &[Value], input: &Value) {
    let code = walker.contents(file);
    let first_line = code.text.lines().next().unwrap_or_default();
    if first_line.starts_with("#!") && first_line.contains("python") {
        inline::read(walker, &code, Language::Python);
    } else if file.text.ends_with(".sh")
        || (code.hidden_origin().is_none() && (!first_line.starts_with("#!") || first_line.contains("sh")))
    {
        run_script(walker, &code, &[std::slice::from_ref(file), args].concat(), input);
    }
}

pub fn python(walker: &mut Walker, call: &Invocation) -> Value {
    // Whatever follows `-m` belongs to the module.
    let own = call.args.iter().take_while(|arg| arg.text.starts_with('-') && !listed("-m -c", &arg.text)).count();
    match call.args.get(own..).unwrap_or_default() {
        [flag, module, files @ ..] if flag.text == "-m" && module.text == "json.tool" => {
            let mut files = files.iter().filter(|file| !file.text.starts_with('-'));
            files.next().inspect(|file| walker.touch(file, Use::Read, Manner::Plain));
            files.for_each(|file| walker.touch(file, Use::Write, Manner::Replaced));
            call.derived()
        }
        [flag, command @ ..] if flag.text == "-m" => walker.subshell(|walker| run_inner(walker, command, call.input)),
        _ => script(walker, call),
    }
}

pub fn script(walker: &mut Walker, call: &Invocation) -> Value {
    let (options, rest) = call.leading();
    if matches!(call.args, [only] if listed("-v -V", &only.text)) {
        return Value::unknown();
    }
    walker.changes();
    let (language, inline_options) = match call.program {
        name if name.contains("py") => (Language::Python, "-c"),
        name if name.starts_with("php") => (Language::Backticks, "-r"),
        name if name.starts_with("perl") || name.starts_with("ruby") => (Language::Backticks, "-e -E"),
        _ => (Language::JavaScript, "-e -p -pe --eval --print"),
    };
    if language == Language::Backticks && options.has("-i -p -n") {
        let usage = if options.has("-i") { Use::Write } else { Use::Read };
        rest.iter().for_each(|file| walker.touch(file, usage, Manner::Plain));
    }
    let given = Value::joined(options.values(inline_options), "\n");
    if !given.text.is_empty() {
        let runs_input = ["exec(", "eval(", "eval "].iter().any(|call| given.text.contains(call))
            && !given.text.contains("literal_eval");
        if runs_input && given.text.to_ascii_lowercase().contains("stdin") {
            walker.runs_hidden(call.input);
        }
        inline::read(walker, &given, language);
    } else if !options.has("-m") {
        let code = code_in(walker, rest.first(), call.input);
        inline::read(walker, &code, language);
        // `manage.py flush` and `artisan db:wipe` are programs in their own right.
        if rest
            .first()
            .is_some_and(|file| listed("manage.py artisan console", handrail_base::paths::base_name(&file.text)))
        {
            run_inner(walker, rest, call.input);
        } else if code == Value::unknown() {
            unknown::wrapped(walker, call, rest.get(1..).unwrap_or_default());
        }
    }
    own::unknown_program(walker, call);
    call.derived()
}
