//! Shells and language runtimes: where their code comes from.

use handrail_base::paths;
use handrail_base::text::listed;

use super::{Invocation, own, run_inner, unknown};
use crate::shell::inline;
use crate::shell::inline::Language;
use crate::shell::scripts::File;
use crate::shell::syntax::Dialect;
use crate::shell::value::Value;
use crate::shell::walk::Walker;
use crate::{Manner, Use};

pub fn is_input(file: &str) -> bool {
    listed("- /dev/stdin /dev/fd/0 /proc/self/fd/0", file)
}

const SHELLS: &str = "sh bash zsh dash ksh ash";
/// `manage.py flush`, `artisan db:wipe` and our npm package's launcher are programs in their own right.
const PROGRAM_SCRIPTS: &str = "manage.py artisan console rails rake handrail handrail.js";

#[derive(Clone, Copy)]
pub enum Kind {
    Shell(Dialect),
    Code(Language),
}

impl Kind {
    fn of_ending(name: &str) -> Option<Self> {
        Some(match name.rsplit_once('.')?.1 {
            "sh" | "bash" | "zsh" => Self::Shell(Dialect::Posix),
            "ps1" | "bat" | "cmd" => Self::Shell(Dialect::Windows),
            "py" => Self::Code(Language::Python),
            "js" | "mjs" | "cjs" | "ts" | "mts" | "cts" => Self::Code(Language::JavaScript),
            "rb" | "pl" | "php" => Self::Code(Language::Backticks),
            _ => return None,
        })
    }

    /// What a file is run as, going by its first line and otherwise by its name.
    pub fn of(name: &str, text: &str) -> Option<Self> {
        let Some(first_line) = text.strip_prefix("#!").and_then(|rest| rest.lines().next()) else {
            return Self::of_ending(name).or(Some(Self::Shell(Dialect::Posix)));
        };
        let of_word = |word: &str| match word.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.')
        {
            word if listed(SHELLS, word) => Some(Self::Shell(Dialect::Posix)),
            "pwsh" => Some(Self::Shell(Dialect::Windows)),
            "python" | "uv" => Some(Self::Code(Language::Python)),
            "node" | "bun" | "deno" | "tsx" | "ts-node" | "zx" => Some(Self::Code(Language::JavaScript)),
            "ruby" | "perl" | "php" => Some(Self::Code(Language::Backticks)),
            _ => None,
        };
        first_line.split([' ', '\t', '/']).find_map(of_word)
    }
}

pub fn is_script_name(name: &str) -> bool {
    Kind::of_ending(name).is_some()
}

/// Whether the program's first operand is a script, whose name says what it is for.
pub fn runs_files(program: &str) -> bool {
    listed(SHELLS, program) || program.starts_with("python") || listed("node tsx ts-node ruby php pwsh", program)
}

pub fn in_dialect(walker: &mut Walker, dialect: Dialect, walk: impl FnOnce(&mut Walker) -> Value) -> Value {
    if walker.dialect == dialect {
        return walk(walker);
    }
    let outer = (std::mem::replace(&mut walker.dialect, dialect), std::mem::take(&mut walker.known_programs));
    let output = walk(walker);
    (walker.dialect, walker.known_programs) = outer;
    output
}

fn run_code(walker: &mut Walker, code: &Value, arguments: &[Value], input: &Value) -> Value {
    walker.new_process(arguments, |it| in_dialect(it, Dialect::Posix, |walker| walker.evaluate(code, input)))
}

/// `arguments` start with the file's own name.
pub fn run_file(walker: &mut Walker, file: &File, kind: Kind, arguments: &[Value], input: &Value) -> Value {
    walker.new_process(arguments, |walker| match kind {
        // Its branches are not told apart, so nothing in it is sure.
        Kind::Shell(Dialect::Windows) if file.is_established => Value::unknown(),
        Kind::Shell(dialect) => in_dialect(walker, dialect, |walker| walker.script_file(file, input)),
        Kind::Code(language) => {
            inline::read_file(walker, file, language, arguments.get(1..).unwrap_or_default());
            Value::unknown()
        }
    })
}

/// Runs the file that the first of `arguments` names. `None` if its text is not known.
pub fn given_file(walker: &mut Walker, kind: Kind, arguments: &[Value], input: &Value) -> Option<Value> {
    let name = arguments.first()?;
    walker.touch(name, Use::Read, Manner::Loaded);
    let written = walker.contents(name);
    walker.runs_hidden(&written);
    let file = walker.file(&walker.resolve(&name.text))?;
    Some(run_file(walker, &file, kind, arguments, input))
}

/// `./x`. `None` if it is not a script whose text is known.
pub fn program_file(walker: &mut Walker, name: &Value, args: &[Value], input: &Value) -> Option<Value> {
    if name.text.ends_with(".sh") {
        let written = walker.contents(name);
        walker.runs_hidden(&written);
    }
    let file = walker.file(&walker.resolve(&name.text))?;
    let kind = Kind::of(&name.text, &file.text)?;
    Some(run_file(walker, &file, kind, &[std::slice::from_ref(name), args].concat(), input))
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
        Some((code, arguments)) if options.has("-c --command") => run_code(walker, code, arguments, call.input),
        Some((file, arguments)) if !options.has("-s") && call.program != "at" && !is_input(&file.text) => {
            walker.changes();
            unknown::wrapped(walker, call, arguments);
            given_file(walker, Kind::Shell(Dialect::Posix), rest, call.input).unwrap_or_else(Value::unknown)
        }
        Some((file, _)) if is_input(&file.text) => run_code(walker, call.input, rest, &Value::unknown()),
        _ if rest.is_empty() || call.program == "at" => run_code(walker, call.input, &[], &Value::unknown()),
        _ => run_code(walker, call.input, &[&[Value::of("sh")], rest].concat(), &Value::unknown()),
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
        [flag, command @ ..] if flag.text == "-m" => {
            let module = walker.resolve(&command.first().map_or_else(String::new, |name| name.text.replace('.', "/")));
            let files = [".py", "/__main__.py"].map(|ending| walker.file(&format!("{module}{ending}")));
            if let Some(file) = files.iter().flatten().next() {
                run_file(walker, file, Kind::Code(Language::Python), command, call.input);
            }
            walker.subshell(|walker| run_inner(walker, command, call.input))
        }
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
        // `tsx watch x.ts`
        let rest = rest.get(usize::from(rest.first().is_some_and(|first| first.text == "watch"))..).unwrap_or_default();
        match rest.split_first().filter(|(file, _)| !is_input(&file.text)) {
            None => inline::read(walker, call.input, language),
            Some((file, _)) if listed(PROGRAM_SCRIPTS, paths::base_name(&file.text)) => {
                given_file(walker, Kind::Code(language), rest, call.input);
                run_inner(walker, rest, call.input);
            }
            Some((_, arguments)) => {
                unknown::wrapped(walker, call, arguments);
                // `node tidy` finds `tidy.js`.
                if given_file(walker, Kind::Code(language), rest, call.input).is_none() && call.program == "node" {
                    let file = rest.first().and_then(|name| walker.file(&walker.resolve(&format!("{}.js", name.text))));
                    file.inspect(|file| _ = run_file(walker, file, Kind::Code(language), rest, call.input));
                }
            }
        }
    }
    own::unknown_program(walker, call);
    call.derived()
}
