//! Reads Python, JavaScript, Perl, Ruby and PHP that is given on the command line, for deletes, files and shell-outs.

mod tokens;

use std::collections::BTreeMap;

use handrail_base::paths::UNKNOWN;
use handrail_base::text::listed;
use tokens::Token;
use tokens::Token::{Command, Name, Sign, Text};

use super::programs;
use super::value::Value;
use super::walk::Walker;
use crate::effects::Effect;
use crate::{Manner, Use};

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Python,
    JavaScript,
    /// Perl, Ruby and PHP, where backticks run a command and calls need no brackets.
    Backticks,
    Awk,
}

const DELETES_TREE: &str =
    "rmtree remove_tree rm_rf rm_r remove_dir remove_entry rimraf rimrafSync removeSync emptyDirSync emptyDir";
const DELETES: &str = "rmSync rm rmdirSync unlink unlinkSync rm_f";
const SHELLS_OUT: &str = "system popen execSync spawnSync execFileSync shell_exec passthru getoutput getstatusoutput \
    check_call check_output Popen execvp execaSync";
/// Names that mean a shell-out only in code that loads a module for it.
const MAY_SHELL_OUT: &str = "run call exec spawn execFile";
const READS: &str = "readFileSync readFile read_text read_bytes file_get_contents readTextFileSync";
const WRITES: &str = "writeFileSync writeFile appendFileSync write_text write_bytes file_put_contents";
/// Names that pass their argument's path on unchanged.
const TRANSPARENT: &str = "os path pathlib Path PurePath join resolve expanduser expandvars abspath realpath normpath \
    str require File expand_path process env environ ENV $ENV get getenv Dir f r b";
/// An expression is looked at this far, which keeps reading linear.
const REACH: usize = 128;

struct Reader<'w, 'p, 't> {
    walker: &'w mut Walker<'p>,
    language: Language,
    variables: BTreeMap<&'t str, Vec<String>>,
    loads_processes: bool,
    /// It connects to a database that outlasts it.
    uses_database: bool,
}

pub fn read(walker: &mut Walker, code: &Value, language: Language) {
    walker.runs_hidden(code);
    if !walker.spend(code.text.len()) {
        return;
    }
    let tokens = tokens::read(&code.text, language);
    let mentions = |list: &str| tokens.iter().any(|token| matches!(token, Name(name) if listed(list, name)));
    let loads_processes =
        language == Language::Backticks || code.text.contains("child_process") || mentions("subprocess pty Bun");
    let uses_database =
        mentions("connect Client Pool Database createConnection create_engine") && !code.text.contains(":memory:");
    let evaluates = tokens
        .windows(3)
        .any(|three| matches!(three, [before, Name("exec" | "eval"), Sign('(')] if *before != Sign('.')))
        || matches!(tokens.first(), Some(Name("exec" | "eval")));
    if evaluates && mentions("urlopen requests httpx fetch") {
        walker.effect(Effect::RunDownload);
    } else if evaluates && mentions("b64decode atob decode_base64 base64_decode fromhex") {
        walker.effect(Effect::RunDecoded);
    }
    let is_own = |token: &Token| matches!(token, Text(text) if text.eq_ignore_ascii_case("handrail"));
    if mentions("get_password getPassword delete_password set_password") && tokens.iter().any(is_own) {
        walker.effect(Effect::SelfKeychain);
    }
    walker.subshell(|walker| {
        let mut reader = Reader { walker, language, variables: BTreeMap::new(), loads_processes, uses_database };
        for at in 0..tokens.len() {
            let (before, after) = tokens.split_at(at);
            reader.step(before, after);
        }
        Value::default()
    });
}

/// The comma-separated expressions that `tokens` starts with, up to the end of the call or statement.
fn arguments<'a, 't>(tokens: &'a [Token<'t>], bracketed: bool) -> Vec<&'a [Token<'t>]> {
    let (mut found, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    let mut end = tokens.len().min(REACH);
    for (at, token) in tokens.iter().enumerate().take(REACH) {
        match token {
            Sign('(' | '[' | '{') => depth += 1,
            Sign(')' | ']' | '}') if depth > 0 => depth -= 1,
            Sign(',') if depth == 0 => {
                found.extend(tokens.get(start..at));
                start = at + 1;
            }
            Sign('\n') if depth > 0 || bracketed => {}
            Sign(')' | ']' | '}' | ';' | '\n') | Name("or" | "if" | "unless") if depth == 0 => {
                end = at;
                break;
            }
            _ => {}
        }
    }
    found.extend(tokens.get(start..end));
    found
}

/// The expression whose method is being called, given what precedes the method's name.
fn receiver<'a, 't>(before: &'a [Token<'t>]) -> &'a [Token<'t>] {
    let Some((Sign('.'), before)) = before.split_last() else { return &[] };
    let mut depth = 0_usize;
    let length = before.iter().rev().take(REACH).take_while(|token| {
        match token {
            Sign(')' | ']') => depth += 1,
            Sign('(' | '[') if depth > 0 => depth -= 1,
            Name("await" | "in" | "return") => return depth > 0,
            Sign(sign) => return depth > 0 || *sign == '.',
            _ => {}
        }
        true
    });
    before.get(before.len() - length.count()..).unwrap_or_default()
}

impl<'t> Reader<'_, '_, 't> {
    fn step(&mut self, before: &[Token<'t>], tokens: &[Token<'t>]) {
        let takes_bare = self.language == Language::Backticks;
        match tokens {
            _ if self.walker.fuel == 0 => {}
            [Command(code), ..] => self.shell_out(&[self.interpolated(code)]),
            [Text(code), Sign('|'), Name("getline"), ..] | [Sign('|'), Text(code), ..]
                if self.language == Language::Awk =>
            {
                self.shell_out(std::slice::from_ref(code));
            }
            [Name(name), Sign('='), rest @ ..]
                if rest.first() != Some(&Sign('=')) && !matches!(before.last(), Some(Sign('(' | ',' | '.'))) =>
            {
                let value = arguments(rest, false).first().map(|expression| self.words(expression));
                self.variables.insert(name.trim_start_matches('$'), value.unwrap_or_default());
            }
            [Name(name), Sign('+' | '/' | '.'), Sign('='), ..] | [Name("for" | "as"), Name(name), ..] => {
                self.variables.insert(name.trim_start_matches('$'), Vec::new());
            }
            [Name(name), Sign('('), rest @ ..] => self.call(name, receiver(before), rest, true),
            [Name(name), rest @ ..] if takes_bare && matches!(rest.first(), Some(Text(_) | Name(_))) => {
                self.call(name, receiver(before), rest, false);
            }
            _ => {}
        }
    }

    fn call(&mut self, name: &str, receiver: &[Token<'t>], rest: &[Token<'t>], bracketed: bool) {
        let on = |list: &str| matches!(receiver.last(), Some(Name(owner)) if listed(list, owner));
        let deletes = listed(DELETES_TREE, name)
            || listed(DELETES, name)
            || (listed("remove delete", name) && on("os fs fse Deno File"));
        let shells_out = listed(SHELLS_OUT, name)
            || (self.loads_processes
                && listed(MAY_SHELL_OUT, name)
                && (on("subprocess sp cp child_process pty Bun")
                    || !matches!(receiver.last(), Some(Name(_) | Sign('/')))));
        if listed("execute executescript exec query", name)
            && !shells_out
            && !receiver.is_empty()
            && let Some(Text(statement)) = rest.first()
            && self.uses_database
        {
            programs::statements(self.walker, &Value::of(statement));
        }
        if !(deletes
            || shells_out
            || listed("open connect createConnection chdir", name)
            || listed(READS, name)
            || listed(WRITES, name))
        {
            return;
        }
        let arguments = arguments(rest, bracketed);
        if shells_out {
            let is_setting = |argument: &&&[Token]| matches!(argument, [Name(_), Sign('='), ..] | [Sign('{'), ..]);
            let words: Vec<_> = arguments
                .iter()
                .take_while(|argument| !is_setting(argument))
                .flat_map(|argument| self.words(argument))
                .collect();
            return self.shell_out(&words);
        }
        let is_method = self.language == Language::Python
            && !receiver.is_empty()
            && !on("os shutil io codecs")
            && name != "connect";
        let subject = if is_method { receiver } else { arguments.first().copied().unwrap_or_default() };
        let path = self.text(subject);
        let path = Value::pattern(
            path.strip_prefix('~').map_or(path.clone(), |rest| format!("{}{rest}", self.walker.variable("HOME").text)),
        );
        let mut later = arguments.iter().skip(usize::from(!is_method)).flat_map(|argument| argument.iter());
        match name {
            _ if deletes => {
                let recursive = listed(DELETES_TREE, name) || later.any(|token| *token == Name("recursive"));
                self.walker.touch_tree(&path, Use::Delete, Manner::Plain, recursive);
            }
            "chdir" => self.walker.enter(&path),
            "connect" | "createConnection" if path.text.ends_with(".sock") => {
                self.walker.touch(&path, Use::Read, Manner::Plain)
            }
            "connect" | "createConnection" => {}
            _ if listed(WRITES, name)
                || later.any(|token| matches!(token, Text(mode) if listed("w wb wt w+ a ab r+ x", mode))) =>
            {
                self.walker.touch(&path, Use::Write, Manner::Plain);
            }
            _ => self.walker.touch(&path, Use::Read, Manner::Plain),
        }
    }

    fn shell_out(&mut self, words: &[String]) {
        let argv: Vec<_> = words.iter().map(Value::of).collect();
        match argv.as_slice() {
            [code, ..] if argv.len() == 1 || code.text.contains(' ') => self.walker.shell(code, &Value::unknown()),
            _ => self.walker.deeper(|walker| programs::run(walker, &argv, &Value::unknown())),
        };
    }

    /// The elements of a list, or the one value of any other expression.
    fn words(&mut self, expression: &[Token<'t>]) -> Vec<String> {
        let words = match expression {
            [Sign('['), rest @ ..] => arguments(rest, true).into_iter().map(|element| self.text(element)).collect(),
            [Name(name)] if self.variables.contains_key(name) => self.variables.get(name).cloned().unwrap_or_default(),
            [Text(line), Sign('.'), Name("split"), ..]
            | [Name("shlex"), Sign('.'), Name("split"), Sign('('), Text(line), ..] => vec![line.clone()],
            _ => vec![self.text(expression)],
        };
        self.walker.spend(words.iter().map(String::len).sum());
        words
    }

    /// Strings and known names, put together as `+`, `/` and `join` would.
    fn text(&mut self, expression: &[Token<'t>]) -> String {
        let (mut text, mut previous) = (String::new(), None);
        let is_lookup =
            expression.iter().any(|token| matches!(token, Name("environ" | "getenv" | "env" | "ENV" | "$ENV")));
        for token in expression {
            let piece = match token {
                Name("home" | "homedir" | "HOME" | "USERPROFILE") if !self.is_variable(token) => {
                    self.walker.variable("HOME").text
                }
                Text(name) if is_lookup && listed("HOME USERPROFILE", name) => self.walker.variable("HOME").text,
                Text(_) if is_lookup && text.is_empty() => UNKNOWN.to_owned(),
                Text(module) if previous == Some(&Name("require")) && !module.contains('/') => String::new(),
                Text(literal) => self.interpolated(literal),
                Name("cwd" | "getcwd" | "pwd" | "__dirname") => self.walker.folder(),
                Name("tmpdir" | "gettempdir" | "mkdtemp" | "mkdtempSync" | "tempfile") => {
                    super::expand::TEMPORARY.to_owned()
                }
                Name("parent") => "/..".to_owned(),
                Name(name) if self.is_variable(token) => self.variable(name),
                Name(name) if listed(TRANSPARENT, name) => String::new(),
                Sign(',' | '/') if !text.is_empty() => "/".to_owned(),
                Name(_) | Command(_) | Sign('…') => UNKNOWN.to_owned(),
                Sign(_) => continue,
            };
            if !self.walker.spend(piece.len() + 1) {
                break;
            }
            text.push_str(&piece);
            previous = Some(token);
        }
        text
    }

    fn is_variable(&self, token: &Token) -> bool {
        matches!(token, Name(name) if self.variables.contains_key(name.trim_start_matches('$')) && !listed("os path fs", name))
            || matches!(token, Name("path") if self.language == Language::Python && self.variables.contains_key("path"))
    }

    fn variable(&self, name: &str) -> String {
        match self.variables.get(name.trim_start_matches('$')).map(Vec::as_slice) {
            Some([value]) if value.len() <= 4096 => value.clone(),
            _ => UNKNOWN.to_owned(),
        }
    }

    /// Fills in `{name}`, `${name}` and `#{name}`.
    fn interpolated(&self, literal: &str) -> String {
        let mut parts = literal.splitn(16, '{');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            match part.split_once('}').filter(|(inside, _)| !inside.is_empty() && !inside.contains(',')) {
                Some((inside, rest)) => {
                    text.truncate(text.trim_end_matches("$ENV").trim_end_matches(['$', '#']).len());
                    let is_home = inside.contains("HOME") || inside.contains("homedir()") || inside.contains(".home");
                    text.push_str(&if is_home { self.walker.variable("HOME").text } else { self.variable(inside) });
                    text.push_str(rest);
                }
                None => text.extend(["{", part]),
            }
        }
        text
    }
}
