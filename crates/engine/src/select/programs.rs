//! What a `programs` pattern matches: a program by its name or its path, a script that is handed to an interpreter, and
//! either with the arguments that follow it.

use handrail_analysis::shell::program_name;
use handrail_analysis::{Analysis, Command, PathTouch, Spot, Use};
use handrail_base::text::listed;
use handrail_base::{glob, paths};

use super::arguments::{Arguments, first_operands, is_word};

/// Programs that run the file that they are given.
const INTERPRETERS: &str = "sh bash zsh dash ksh ash fish csh tcsh source python py pypy uv node nodejs deno bun tsx \
                            ts-node ruby perl php lua rscript pwsh powershell osascript";

/// One of the things that a command can be said to run.
pub struct Invocation {
    pub name: String,
    /// Where it is, if it was not found by its name alone.
    path: Option<String>,
    /// Where its own arguments start among the command's.
    first_arg: usize,
}

/// The program itself, and then its script if it is an interpreter.
pub fn invocations(command: &Command, analysis: &Analysis) -> Vec<Invocation> {
    let mut found = vec![Invocation { name: command.program.clone(), path: command.path.clone(), first_arg: 0 }];
    if command.program != "." && !listed(INTERPRETERS, without_version(&command.program)) {
        return found;
    }
    // A long pipeline gives each of its commands all the paths before it, and a script's is among the last.
    let is_own = |touch: &&PathTouch| script_of(&touch.at) == script_of(&command.at);
    let touched =
        analysis.paths.get(command.paths.clone()).unwrap_or_default().iter().rev().take(1024).filter(is_own).take(16);
    let files = touched.filter(|touch| touch.usage == Use::Read).map(|touch| touch.path.as_str());
    let own = command.args.iter().take_while(|arg| !listed("-c -m", arg)).count();
    let args = command.args.get(..own).unwrap_or_default();
    let after_run =
        first_operands(args).find(|at| args.get(*at).is_some_and(|arg| arg == "run")).map_or(0, |at| at + 1);
    for at in first_operands(args.get(after_run..).unwrap_or_default()) {
        let Some(file) = args.get(after_run + at) else { continue };
        let name = program_name(&file.replace('\\', "/"));
        let path = files.clone().find(|path| program_name(path) == name).or(file.contains('/').then_some(file));
        found.push(Invocation { name, path: path.map(str::to_owned), first_arg: after_run + at + 1 });
    }
    // As in `bash < deploy.sh` and `cat deploy.sh | bash`.
    if found.len() == 1 && own == command.args.len() {
        found.extend(files.map(|path| Invocation {
            name: program_name(path),
            path: Some(path.to_owned()),
            first_arg: own,
        }));
    }
    found
}

fn script_of(at: &Spot) -> Option<&str> {
    Some(&at.as_ref()?.script.as_ref()?.0)
}

impl Invocation {
    /// `is_at` says whether a path pattern covers a path.
    pub fn matches(&self, pattern: &str, command: &Command, home: &str, is_at: &dyn Fn(&str, &str) -> bool) -> bool {
        if self.is_named(pattern) {
            return true;
        }
        if !pattern.bytes().any(|byte| matches!(byte, b' ' | b'/' | b'.')) {
            return false;
        }
        // Compose is both a program and a subcommand.
        let pattern = &match self.name.as_str() {
            "docker" => pattern.replace("docker-compose ", "docker compose "),
            "docker-compose" => pattern.replace("docker compose", "docker-compose"),
            _ => pattern.to_owned(),
        };
        let given = command.args.get(self.first_arg..).unwrap_or_default();
        let arguments = Arguments { program: &self.name, given, home };
        glob::any_alternative(pattern, &mut |pattern| {
            // Agents' own permission lists end a command with `:*` or ` *`.
            let whole = pattern.strip_suffix(":*").or(pattern.strip_suffix(" *"));
            std::iter::once(pattern).chain(whole).any(|pattern| {
                let words: Vec<_> = pattern.split_whitespace().collect();
                words.split_first().is_some_and(|(program, rest)| self.is(program, is_at) && arguments.have(rest))
            })
        })
    }

    /// `python3.12` is `python` too, where a rule names no version.
    fn is_named(&self, pattern: &str) -> bool {
        glob::matches_ignoring_case(pattern, &self.name)
            || (matches!(pattern, "python" | "pip") && without_version(&self.name) == pattern)
    }

    fn is(&self, pattern: &str, is_at: &dyn Fn(&str, &str) -> bool) -> bool {
        if !self.is_named(&program_name(pattern)) {
            return false;
        }
        let Some((folder, name)) = pattern.rsplit_once('/') else { return true };
        if name.contains(['*', '?', '[']) {
            return self.path.as_deref().is_some_and(|path| is_at(pattern, path));
        }
        // A program is the same wherever it is installed, but two scripts of a project may share a name.
        let folder = folder.trim_start_matches(['.', '~']);
        let is_anywhere = paths::is_absolute(pattern) || folder.is_empty() || pattern.starts_with('~');
        let is_in_folder = |path: &str| {
            let mut steps = folder.rsplit('/').zip(paths::parent(path).rsplit('/'));
            steps.all(|(wanted, step)| listed(". .. **", wanted) || wanted.is_empty() || is_word(wanted, step))
        };
        is_anywhere || self.path.as_deref().is_none_or(is_in_folder)
    }
}

fn without_version(name: &str) -> &str {
    name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.')
}
