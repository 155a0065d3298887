//! Reads Python, JavaScript, Perl, Ruby and PHP, on the command line or in a file, for deletes, files and shell-outs.

mod data;
mod reach;
mod remote;
mod tokens;
mod values;

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use handrail_base::paths;
use handrail_base::text::listed;
use reach::Reach;
use tokens::Token;
use tokens::Token::{Command, Name, Sign, Text};

use super::programs;
use super::scripts::File;
use super::value::Value;
use super::walk::Walker;
use crate::effects::Effect;
use crate::words::Words;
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
const RUNS_SQL: &str = "execute executescript exec query statement unprepared raw $executeRawUnsafe";
const DOWNLOADS: &str = "urlopen requests httpx fetch";
const DECODES: &str = "b64decode atob decode_base64 base64_decode fromhex";
const DATABASES: &str = "connect Client Pool Database createConnection create_engine PrismaClient";
/// A loop's variable or a parameter stands for at most this many values.
const MOST_CHOICES: usize = 32;
/// An expression is looked at this far, which keeps reading linear.
const REACH: usize = 128;

struct Reader<'w, 'p, 't> {
    walker: &'w mut Walker<'p>,
    language: Language,
    /// The path of the file that is read, and the arguments that it is started with.
    file: Option<&'t str>,
    given: &'t [Value],
    variables: BTreeMap<&'t str, Vec<String>>,
    /// The variables that take several values in turn: that of a loop, or a function's parameter.
    choices: BTreeMap<&'t str, Vec<String>>,
    /// Which of those values is meant now, and how many the last expression had to choose from.
    round: usize,
    rounds: Cell<usize>,
    /// The first arguments that each of the program's own functions is called with.
    calls: BTreeMap<&'t str, Vec<String>>,
    /// The variables that contain downloaded or decoded text.
    hidden: BTreeMap<&'t str, Effect>,
    /// It only gathers `calls`, since a function is written before it is called.
    is_gathering: bool,
    loads_processes: bool,
    /// It connects to a database that outlasts it.
    uses_database: bool,
    uses_cloud: bool,
    /// Whatever database it has is there only for a test.
    has_scratch_data: bool,
}

fn mentions(tokens: &[Token], list: &str) -> bool {
    tokens.iter().any(|token| matches!(token, Name(name) if listed(list, name)))
}

/// For code on the command line.
pub fn read(walker: &mut Walker, code: &Value, language: Language) {
    read_typed(walker, code, language, false);
}

/// For code that is given to a framework's or a database's own console.
pub fn read_in_console(walker: &mut Walker, code: &Value, language: Language) {
    walker.changes();
    read_typed(walker, code, language, true);
}

fn read_typed(walker: &mut Walker, code: &Value, language: Language, has_database: bool) {
    walker.runs_hidden(code);
    walker.files_behind(code).iter().for_each(|file| read_file(walker, file, language, &[]));
    if !walker.spend(code.text.len()) {
        return;
    }
    let (tokens, _) = tokens::read(&code.text, language);
    let evaluates = tokens
        .windows(3)
        .any(|three| matches!(three, [before, Name("exec" | "eval"), Sign('(')] if *before != Sign('.')))
        || matches!(tokens.first(), Some(Name("exec" | "eval")));
    if evaluates && mentions(&tokens, DOWNLOADS) {
        walker.effect(Effect::RunDownload);
    } else if evaluates && mentions(&tokens, DECODES) {
        walker.effect(Effect::RunDecoded);
    }
    walker.subshell(|walker| {
        let mut reader = Reader::new(walker, &code.text, &tokens, language);
        reader.uses_database |= has_database;
        reader.note_whole(&code.text, &tokens);
        reader.twice(&tokens, |reader| reader.steps(&tokens, 0..tokens.len()));
        Value::default()
    });
}

/// For a file that is run with the arguments `given`.
pub fn read_file(walker: &mut Walker, file: &File, language: Language, given: &[Value]) {
    walker.changes();
    let read = |walker: &mut Walker| {
        let code = if walker.spend(file.text.len()) { &*file.text } else { "" };
        let (tokens, starts) = tokens::read(code, language);
        let lines = reach::lines(code, &tokens, &starts, given);
        walker.move_to(file.line_at(0));
        let mut reader = Reader { file: Some(&file.path), given, ..Reader::new(walker, code, &tokens, language) };
        reader.has_scratch_data |= Words::of(paths::base_name(&file.path)).has("test tests spec conftest");
        if !file.is_established {
            reader.note_whole(code, &tokens);
        }
        let outer = reader.walker.flow.in_branch;
        reader.twice(&tokens, |reader| {
            for line in lines.iter().filter(|line| line.reach != Reach::Never) {
                reader.walker.flow.in_branch = outer || line.reach == Reach::Maybe;
                reader.walker.move_to(line.place.clone());
                reader.steps(&tokens, line.tokens.clone());
            }
        });
        Value::default()
    };
    walker.inside(file, "as code", |walker| walker.subshell(read));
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

/// The name and the first parameter of a function whose definition starts here.
fn function_at<'t>(tokens: &[Token<'t>]) -> Option<(&'t str, &'t str)> {
    if let [Name("def" | "function"), Name(name), Sign('('), Name(first), ..] = tokens {
        Some((name, first))
    } else {
        None
    }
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

impl<'w, 'p, 't> Reader<'w, 'p, 't> {
    fn new(walker: &'w mut Walker<'p>, code: &str, tokens: &[Token], language: Language) -> Self {
        let has_scratch_data = code.contains(":memory:");
        Self {
            walker,
            language,
            file: None,
            given: &[],
            variables: BTreeMap::new(),
            choices: BTreeMap::new(),
            round: 0,
            rounds: Cell::new(1),
            calls: BTreeMap::new(),
            hidden: BTreeMap::new(),
            is_gathering: false,
            loads_processes: language == Language::Backticks
                || code.contains("child_process")
                || mentions(tokens, "subprocess pty Bun"),
            uses_database: mentions(tokens, DATABASES),
            uses_cloud: remote::uses_cloud(code),
            has_scratch_data,
        }
    }

    /// What shows only in the code as a whole.
    fn note_whole(&mut self, code: &str, tokens: &[Token]) {
        let is_own = |token: &Token| matches!(token, Text(text) if text.eq_ignore_ascii_case("handrail"));
        if mentions(tokens, "get_password getPassword delete_password set_password") && tokens.iter().any(is_own) {
            self.walker.effect(Effect::SelfKeychain);
        }
        let starts_shell =
            ["/bin/sh", "/bin/bash", "sh -i", "\"sh\"", "'sh'", "cmd.exe"].iter().any(|it| code.contains(it));
        let joins_streams = ["dup2(", "<&", ">&S", ".stdin)", "STDIN.reopen"].iter().any(|it| code.contains(it));
        if starts_shell && joins_streams && mentions(tokens, "socket Socket fsockopen TCPSocket net") {
            self.walker.effect(Effect::NetworkShell);
        }
        let spelled: String = code.chars().take(512).filter(|letter| !" \t\n(){};".contains(*letter)).collect();
        let bombs = ["whileTrue:os.fork", "while1:os.fork", "forkwhilefork", "forkwhile1", "while1fork", "loopfork"];
        if bombs.iter().any(|bomb| spelled.contains(bomb)) {
            self.walker.effect(Effect::ForkBomb);
        }
    }

    /// Goes through the code, and before that once to learn what its own functions are called with.
    fn twice(&mut self, tokens: &[Token<'t>], go_through: impl Fn(&mut Self)) {
        let functions: BTreeSet<_> = tokens.windows(4).filter_map(|four| Some(function_at(four)?.0)).collect();
        self.calls = functions.into_iter().map(|name| (name, Vec::new())).collect();
        if !self.calls.is_empty() {
            self.is_gathering = true;
            go_through(self);
            (self.is_gathering, self.variables, self.choices) = (false, BTreeMap::new(), BTreeMap::new());
        }
        go_through(self);
    }

    fn steps(&mut self, tokens: &[Token<'t>], range: std::ops::Range<usize>) {
        for (before, after) in range.filter_map(|at| tokens.split_at_checked(at)) {
            self.step(before, after);
        }
    }

    fn set(&mut self, name: &'t str, value: Vec<String>) {
        let name = name.trim_start_matches('$');
        self.choices.remove(name);
        self.variables.insert(name, if self.walker.is_muted() { Vec::new() } else { value });
    }

    fn set_choices(&mut self, name: &'t str, mut choices: Vec<String>) {
        self.set(name, Vec::new());
        choices.truncate(MOST_CHOICES);
        self.choices.extend((!choices.is_empty()).then(|| (name.trim_start_matches('$'), choices)));
    }

    /// Does something once for each value that the variables in it may have.
    fn each_round(&mut self, mut work: impl FnMut(&mut Self)) {
        self.rounds.set(1);
        while self.round < self.rounds.get() {
            work(self);
            self.round += 1;
        }
        self.round = 0;
    }

    /// Each value that an expression may have.
    fn values_of(&mut self, expression: &[Token<'t>]) -> Vec<String> {
        let mut values = Vec::new();
        self.each_round(|reader| values.push(reader.text(expression)));
        values
    }

    /// What running an expression's text would be, if nobody can have read that text.
    fn hidden_in(&self, expression: &[Token]) -> Option<Effect> {
        expression.iter().find_map(|token| match token {
            Name(name) if listed(DOWNLOADS, name) => Some(Effect::RunDownload),
            Name(name) if listed(DECODES, name) => Some(Effect::RunDecoded),
            Name(name) => self.hidden.get(name).copied(),
            _ => None,
        })
    }

    fn assign(&mut self, name: &'t str, expression: &[Token<'t>]) {
        match self.hidden_in(expression) {
            Some(effect) => self.hidden.insert(name, effect),
            None => self.hidden.remove(name),
        };
        self.rounds.set(1);
        let value = self.words(expression);
        if self.rounds.get() > 1 && value.len() == 1 {
            let values = self.values_of(expression);
            self.set_choices(name, values);
        } else {
            self.set(name, value);
        }
    }

    fn step(&mut self, before: &[Token<'t>], tokens: &[Token<'t>]) {
        let takes_bare = self.language == Language::Backticks;
        let is_bucket =
            self.uses_cloud && tokens.first() == Some(&Name("delete")) && mentions(receiver(before), "objects");
        if !self.is_gathering && !self.has_scratch_data && !is_bucket {
            data::effect(before, tokens).into_iter().for_each(|effect| self.walker.effect(effect));
        }
        if let Some((function, first)) = function_at(tokens) {
            let parameters = arguments(tokens.get(3..).unwrap_or_default(), true);
            let names =
                parameters.iter().filter_map(|it| if let Some(Name(name)) = it.first() { Some(*name) } else { None });
            names.collect::<Vec<_>>().into_iter().for_each(|name| self.set(name, Vec::new()));
            return self.set_choices(first, self.calls.get(function).cloned().unwrap_or_default());
        }
        match tokens {
            _ if self.walker.fuel == 0 => {}
            [Command(_) | Text(_) | Sign(_), ..] if self.is_gathering => {}
            [Command(code), ..] => self.shell_out(&[self.interpolated(code)]),
            [Text(code), Sign('|'), Name("getline"), ..] | [Sign('|'), Text(code), ..]
                if self.language == Language::Awk =>
            {
                self.shell_out(std::slice::from_ref(code));
            }
            [Name(name), Sign('='), rest @ ..]
                if rest.first() != Some(&Sign('=')) && !matches!(before.last(), Some(Sign('(' | ',' | '.'))) =>
            {
                self.assign(name, arguments(rest, false).first().copied().unwrap_or_default());
            }
            [Name("for"), Name(name), Name("in"), rest @ ..]
            | [Name("for"), Sign('('), Name(_), Name(name), Name("of"), rest @ ..] => {
                let end = rest.iter().take(REACH).position(|token| *token == Sign(':')).unwrap_or(rest.len());
                let list = arguments(rest.get(..end).unwrap_or_default(), false).first().copied().unwrap_or_default();
                let is_list = matches!(list, [Sign('['), ..] | [Name(_)]) || mentions(list, "iterdir glob rglob");
                let choices = if is_list { self.words(list) } else { Vec::new() };
                self.set_choices(name, choices);
            }
            [Name(name), Sign('+' | '/' | '.'), Sign('='), ..] | [Name("for" | "as"), Name(name), ..] => {
                self.set(name, Vec::new())
            }
            [Name(name), Sign('('), rest @ ..] if self.is_gathering => {
                let is_call =
                    !matches!(before.last(), Some(Name("def" | "function") | Sign('.'))) && !self.walker.is_muted();
                if is_call && self.calls.get(name).is_some_and(|known| known.len() < MOST_CHOICES) {
                    let values = self.values_of(arguments(rest, true).first().copied().unwrap_or_default());
                    self.calls.entry(name).or_default().extend(values);
                }
            }
            _ if self.is_gathering => {}
            [Name(name), Sign('('), rest @ ..] => self.call(name, before, rest, true),
            [Name(name), rest @ ..] if takes_bare && matches!(rest.first(), Some(Text(_) | Name(_))) => {
                self.call(name, before, rest, false);
            }
            _ => {}
        }
    }

    fn call(&mut self, name: &str, before: &[Token<'t>], rest: &[Token<'t>], bracketed: bool) {
        // Its own definition is no call.
        if !matches!(before.last(), Some(Name("def" | "function"))) {
            let is_method = matches!(before.last(), Some(Sign('.' | '>' | ':')));
            self.each_round(|reader| reader.call_once(name, receiver(before), is_method, rest, bracketed));
        }
    }

    fn call_once(&mut self, name: &str, receiver: &[Token<'t>], has_owner: bool, rest: &[Token<'t>], bracketed: bool) {
        let on = |list: &str| matches!(receiver.last(), Some(Name(owner)) if listed(list, owner));
        let deletes = listed(DELETES_TREE, name)
            || listed(DELETES, name)
            || (listed("remove delete", name) && on("os fs fse Deno File"));
        let shells_out = listed(SHELLS_OUT, name)
            || (self.loads_processes
                && listed(MAY_SHELL_OUT, name)
                && (on("subprocess sp cp child_process pty Bun")
                    || !matches!(receiver.last(), Some(Name(_) | Sign('/')))));
        if listed(RUNS_SQL, name)
            && !shells_out
            && has_owner
            && let [Text(statement), ..] | [Name("text"), Sign('('), Text(statement), ..] = rest
            && self.uses_database
            && !self.has_scratch_data
        {
            programs::statements(self.walker, &Value::of(self.interpolated(statement)));
        }
        if !self.has_scratch_data {
            self.remote_call(name, receiver, rest, bracketed);
        }
        if listed("eval exec", name) && !has_owner && !shells_out {
            let code = arguments(rest, bracketed).first().copied().unwrap_or_default();
            self.hidden_in(code).into_iter().for_each(|effect| self.walker.effect(effect));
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
            // A project's own program reads its own settings.
            _ if self.walker.source.is_established => self.walker.touch(&path, Use::Read, Manner::Loaded),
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
}
