//! Goes through a script as a shell would, without running anything.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use handrail_base::paths;
use handrail_base::paths::Place;
use handrail_base::secret_files::is_env_file;

use super::flow::{Flow, Jobs, Leaving, Status};
use super::programs::{Earlier, Program};
use super::record::Tally;
use super::scope::{FOLDER, Scope};
use super::scripts::{Reading, Source};
use super::shapes::{is_assignment, is_filter, runs_one_of, takes_password};
use super::syntax::{Dialect, Joint, MAX_DEPTH, Node, Piece, Pipeline, Redirect, Script, Stage, Word};
use super::value::{Origin, Value};
use super::{programs, syntax};
use crate::effects::Effect;
use crate::{Analysis, Facts, Manner, Site, Spot, Use};

pub const TOO_DEEP: &str = "it is nested more than 32 levels deep";
/// Each command, path and folder is later looked up on disk or checked against every rule, which costs far more than its text.
const MOST_OF_A_KIND: usize = 25_000;

#[derive(Clone)]
struct Function {
    body: Rc<Stage>,
    source: Source,
    called: bool,
    running: bool,
}

pub struct Walker<'p> {
    pub place: &'p Place,
    pub facts: &'p Facts,
    pub analysis: Analysis,
    pub scope: Scope,
    pub dialect: Dialect,
    pub site: Site,
    /// `$0`, `$1`… where they are known.
    pub arguments: Option<Vec<Value>>,
    /// A file was sourced, so a variable that the command does not set may still have a value.
    pub has_hidden_variables: bool,
    /// Output goes into a substitution, and so is not shown.
    pub capturing: bool,
    pub saw_windows: bool,
    /// Something was found that no single command can be credited with.
    pub all_in_doubt: bool,
    pub pipeline_start: Tally,
    /// A `.env` file was sourced, so listing the environment shows it.
    pub loaded_secrets: bool,
    /// The last command showed none of the values in its input.
    pub masked_input: bool,
    /// What earlier commands of the line have done to a repository.
    pub earlier: Earlier,
    /// The contexts and workspaces that the line itself has switched to, by the program that they are for.
    pub switched_targets: BTreeMap<&'static str, Value>,
    /// The files that the line has filled with text of its own, so that showing one gives nothing away.
    pub dummies: BTreeSet<String>,
    /// The variables from outside that values contain, where they may name a target.
    pub outside_variables: Vec<String>,
    pub flow: Flow,
    pub source: Source,
    pub reading: Reading,
    pub spot: Spot,
    pub commands_met: usize,
    pub searches: usize,
    pub jobs: Jobs,
    pub in_background: bool,
    /// The shell itself has opened a connection, through `/dev/tcp`.
    pub has_socket: bool,
    /// What the command itself has put in files.
    pub files: BTreeMap<String, Value>,
    /// Links and container mounts that the command itself makes, each with where it leads.
    pub links: Vec<(String, String)>,
    pub known_programs: BTreeMap<String, Option<&'static Program>>,
    /// Bytes of work that are left. Everything that can repeat or grow spends it, which keeps the walk linear.
    pub fuel: usize,
    /// The words that are being walked may not be a command at all.
    pub is_trying: bool,
    pub in_function: bool,
    functions: BTreeMap<String, Function>,
    depth: usize,
    in_pipe: bool,
}

impl<'p> Walker<'p> {
    pub fn new(place: &'p Place, facts: &'p Facts, dialect: Dialect, fuel: usize) -> Self {
        let mut scope = Scope::default();
        scope.set(FOLDER, Value::of(&place.cwd));
        Self {
            place,
            facts,
            analysis: Analysis { read_only: true, ..Analysis::default() },
            scope,
            dialect,
            site: Site::Here,
            arguments: None,
            has_hidden_variables: false,
            capturing: false,
            saw_windows: false,
            all_in_doubt: false,
            pipeline_start: Tally::default(),
            loaded_secrets: false,
            masked_input: false,
            earlier: Earlier::default(),
            switched_targets: BTreeMap::new(),
            dummies: BTreeSet::new(),
            outside_variables: Vec::new(),
            flow: Flow::default(),
            source: Source::default(),
            reading: Reading::default(),
            spot: None,
            commands_met: 0,
            searches: 0,
            jobs: Jobs::default(),
            in_background: false,
            has_socket: false,
            files: BTreeMap::new(),
            links: Vec::new(),
            known_programs: BTreeMap::new(),
            fuel,
            is_trying: false,
            in_function: false,
            functions: BTreeMap::new(),
            depth: 0,
            in_pipe: false,
        }
    }

    pub fn whole_command(&mut self, text: &str) {
        self.source = Source::typed(text);
        self.text(text, &Value::unknown());
        // A shell that stays open may call these later.
        self.in_function = true;
        let uncalled = self.functions.values().filter(|function| !function.called && !function.source.is_script());
        for body in uncalled.map(|function| Rc::clone(&function.body)).collect::<Vec<_>>() {
            self.subshell(|walker| walker.stage(&body, &Value::unknown()));
        }
    }

    pub fn spend(&mut self, bytes: usize) -> bool {
        let Analysis { commands, paths, folders, hosts, .. } = &self.analysis;
        if commands.len().max(paths.len()).max(folders.len()).max(hosts.len()) > MOST_OF_A_KIND {
            self.fuel = 0;
            self.give_up("it has more than 25,000 commands, paths or hosts");
        }
        self.fuel = self.fuel.saturating_sub(bytes);
        if self.fuel == 0 {
            self.give_up("it expands to too much text");
        }
        self.fuel > 0
    }

    /// Of an established script, what was found so far is all that it surely does.
    pub fn give_up(&mut self, why: &str) {
        self.casts_doubt();
        if !self.source.is_established {
            self.analysis.unreadable.get_or_insert_with(|| why.to_owned());
        }
    }

    pub fn deeper(&mut self, walk: impl FnOnce(&mut Self) -> Value) -> Value {
        if self.depth >= MAX_DEPTH {
            self.give_up(TOO_DEEP);
            return Value::unknown();
        }
        self.depth += 1;
        let output = walk(self);
        self.depth -= 1;
        output
    }

    pub fn subshell(&mut self, walk: impl FnOnce(&mut Self) -> Value) -> Value {
        let (mark, flow) = (self.scope.mark(), self.flow);
        let output = walk(self);
        self.scope.undo(mark);
        let is_test = std::mem::replace(&mut self.flow, flow).status != Status::Assumed;
        self.flow.status = if is_test { Status::Unknown } else { Status::Assumed };
        output
    }

    /// Walks a program that is started with these arguments.
    pub fn new_process(&mut self, arguments: &[Value], walk: impl FnOnce(&mut Self) -> Value) -> Value {
        let arguments = Some(arguments.to_vec()).filter(|arguments| !arguments.is_empty());
        let outer = (
            std::mem::replace(&mut self.arguments, arguments),
            std::mem::take(&mut self.in_function),
            self.has_hidden_variables,
        );
        // It keeps this shell's functions, which may be exported. Those that a script defines end with it.
        self.spend(64 * self.functions.len());
        let functions = self.functions.clone();
        let output = self.subshell(walk);
        self.functions.retain(|_, function| !function.source.is_script());
        functions.into_iter().for_each(|(name, function)| _ = self.functions.entry(name).or_insert(function));
        (self.arguments, self.in_function, self.has_hidden_variables) = outer;
        output
    }

    /// Runs `code` in this shell, as `eval` does.
    pub fn evaluate(&mut self, code: &Value, input: &Value) -> Value {
        self.runs_hidden(code);
        if !code.is_known() {
            self.changes();
        }
        let mut output = Value::default();
        for file in self.files_behind(code) {
            output.append(&self.script_file(&file, input));
        }
        let has_spans = std::mem::take(&mut self.source.has_spans);
        output.append(&self.deeper(|walker| walker.text(&code.text.replace('\0', " "), input)));
        self.source.has_spans = has_spans;
        output
    }

    /// Runs `code` in a new shell.
    pub fn shell(&mut self, code: &Value, input: &Value) -> Value {
        self.subshell(|walker| walker.evaluate(code, input))
    }

    /// Notes that `code` is run, if nobody can have read it first.
    pub fn runs_hidden(&mut self, code: &Value) {
        match code.hidden_origin() {
            Some(Origin::Download) => self.effect(Effect::RunDownload),
            Some(Origin::Decoding) => self.effect(Effect::RunDecoded),
            Some(Origin::Environment | Origin::Project) | None => {}
        }
    }

    pub fn text(&mut self, text: &str, input: &Value) -> Value {
        if !self.spend(text.len()) {
            return Value::unknown();
        }
        let reading = syntax::read(text, self.dialect);
        if reading.malformed {
            self.casts_doubt();
        }
        if reading.too_long {
            self.give_up("it has more than 100,000 words");
        }
        if reading.too_deep {
            self.give_up(TOO_DEEP);
        }
        self.script(&reading.script, input)
    }

    pub fn capture(&mut self, script: &Script) -> Value {
        let outer = std::mem::replace(&mut self.capturing, true);
        let mut output = self.subshell(|walker| walker.block(script, &Value::unknown()));
        self.capturing = outer;
        output.text.truncate(output.text.trim_end_matches('\n').len());
        output.marks.inexact = true;
        output
    }

    pub fn process_file(&mut self, script: &Script) -> Value {
        let (output, path) = (self.capture(script), format!("/dev/fd/{}", 63 + self.files.len()));
        self.files.insert(path.clone(), output);
        Value::of(path)
    }

    pub fn block(&mut self, script: &Script, input: &Value) -> Value {
        self.deeper(|walker| walker.script(script, input))
    }

    fn script(&mut self, script: &Script, input: &Value) -> Value {
        let mut output = Value::default();
        let spot = self.spot.clone();
        for pipeline in script {
            if self.flow.leaving.is_some() {
                break;
            }
            if let Some(span) = pipeline.span.clone().filter(|_| self.source.has_spans) {
                self.move_to(span);
            }
            let (outer, start) = (self.pipeline_start, self.tally());
            // Inside `a | (b)`, what `a` read still flows into `b`.
            self.pipeline_start = if self.in_pipe { outer } else { start };
            let printed = self.after(pipeline.follows, |walker| walker.pipeline(pipeline, input));
            self.pipeline_start = outer;
            // Only what gets this far is shown.
            if printed.marks.named_secret && self.depth == 0 {
                self.effect(Effect::SecretPrint);
            }
            if !self.spend(printed.text.len() + 1) {
                break;
            }
            // In `$(find-it || echo default)` only one side prints.
            output.marks.named_secret |= printed.marks.named_secret;
            if pipeline.follows != Joint::Or || output.text.is_empty() {
                // Hidden text stays in front, where whatever runs the output looks for it.
                let hidden = printed.hidden_origin().is_some() && !output.text.is_empty();
                output.text.push_str(if output.text.is_empty() || output.text.ends_with('\n') { "" } else { "\n" });
                output.append(&printed);
                if hidden {
                    output.text = printed.text;
                }
            }
        }
        self.spot = spot;
        output
    }

    fn pipeline(&mut self, pipeline: &Pipeline, input: &Value) -> Value {
        let outer = self.in_background;
        self.in_background |= pipeline.background;
        self.jobs.started += usize::from(pipeline.background);
        let mut output = self.stages(pipeline, input);
        self.in_background = outer;
        if pipeline.negated {
            self.flow.status = self.flow.status.negated();
        }
        output.marks.named_secret &= !self.is_muted();
        output
    }

    fn stages(&mut self, pipeline: &Pipeline, input: &Value) -> Value {
        if let ([stage], false) = (pipeline.stages.as_slice(), pipeline.background) {
            return self.stage(stage, input);
        }
        let outer = (std::mem::replace(&mut self.in_pipe, true), self.capturing);
        self.capturing |= pipeline.stages.last().is_some_and(takes_password);
        let (first_path, mut only_filters) = (self.analysis.paths.len(), true);
        let first_command = (pipeline.stages.len() > 1).then_some(self.analysis.commands.len());
        let mut piped = None;
        for stage in &pipeline.stages {
            self.masked_input = false;
            piped = Some(self.subshell(|walker| walker.stage(stage, piped.as_ref().unwrap_or(input))));
            // `cat .env | cut -d= -f1` shows no more than `cut -d= -f1 .env`.
            if std::mem::take(&mut self.masked_input) && only_filters && runs_one_of(stage, "cut sed awk wc grep") {
                self.reads_become(first_path, Manner::Masked);
                only_filters = false;
            }
            only_filters &= is_filter(stage);
        }
        (self.in_pipe, self.capturing) = outer;
        if let Some(first) = first_command {
            programs::piped_together(self, first);
        }
        piped.unwrap_or_default()
    }

    fn stage(&mut self, stage: &Stage, input: &Value) -> Value {
        if !self.spend(8) {
            return Value::unknown();
        }
        let start = self.tally();
        let ((redirected, targets), read_only) = self.apart(|walker| walker.redirects(&stage.redirects));
        let (is_redirected, first_command) = (self.tally() != start, self.analysis.commands.len());
        let output = self.node(&stage.node, redirected.as_ref().unwrap_or(input));
        if is_redirected {
            self.redirected(start, read_only);
            programs::piped_together(self, start.commands);
            if matches!(stage.node, Node::While { .. }) && self.only_exported_since(first_command) {
                self.reads_become(start.paths, Manner::Loaded);
            }
        }
        // `grep -v OLD .env > .env.new` shows no more than `cp` does.
        if matches!(targets.as_slice(), [(path, _)] if is_env_file(paths::base_name(path)))
            && runs_one_of(stage, "cat grep sed awk sort head tail")
        {
            self.reads_become(start.paths, Manner::Copied);
        }
        for (path, append) in &targets {
            self.remember(path, &output, *append);
        }
        if targets.is_empty() { output } else { Value::default() }
    }

    /// Gives the input that they supply, and each file that takes the output with whether it is appended to.
    fn redirects(&mut self, redirects: &[Redirect]) -> (Option<Value>, Vec<(String, bool)>) {
        let (mut redirected, mut targets) = (None, Vec::new());
        for redirect in redirects {
            match redirect {
                Redirect::From(word) => {
                    let file = self.single(word);
                    redirected = Some(self.read(&file));
                }
                Redirect::Text(body) => redirected = body.get().map(|word| self.single(word)),
                Redirect::To { target, append, stdout } => {
                    for file in self.fields(target) {
                        self.touch(&file, Use::Write, if *append { Manner::Plain } else { Manner::Replaced });
                        targets.extend(stdout.then(|| (self.resolve(&file.text), *append)));
                    }
                }
            }
        }
        (redirected, targets)
    }

    fn node(&mut self, node: &Node, input: &Value) -> Value {
        match node {
            Node::Simple(words) => return self.under_each_assumption(words, input),
            Node::Group(script) => return self.block(script, input),
            Node::Subshell(script) => return self.subshell(|walker| walker.block(script, input)),
            Node::If(scripts) => return self.if_branches(scripts, input),
            Node::Case { subject, arms } => return self.case_branches(subject, arms, input),
            Node::While { condition, body, is_until } => return self.while_loop(condition, body, *is_until, input),
            Node::For { name, values, body } => return self.for_loop(name, values, body, input),
            Node::Function { name, body } => {
                let (body, source) = (Rc::clone(body), self.source.clone());
                self.functions.insert(name.clone(), Function { body, source, called: false, running: false });
                self.flow.status = Status::Assumed;
            }
            Node::Test(words) => {
                let values: Vec<_> = words.iter().map(|word| self.single(word)).collect();
                self.test(&values, true);
            }
            Node::Expansions(words) => {
                words.iter().for_each(|word| drop(self.single(word)));
                self.flow.status = Status::Unknown;
            }
        }
        Value::default()
    }

    /// A command that uses a value which a branch may have left alone is judged both ways.
    fn under_each_assumption(&mut self, words: &[Word], input: &Value) -> Value {
        let outer = self.scope.doubted.replace(false);
        let mark = self.scope.mark();
        let output = self.simple(words, input);
        let is_doubted = self.scope.doubted.replace(outer) && !self.source.is_established;
        if is_doubted && !self.scope.assumes_otherwise && self.scope.mark() == mark {
            self.scope.assumes_otherwise = true;
            let status = self.flow.status;
            self.subshell(|walker| walker.simple(words, input));
            self.flow.status = status;
            self.scope.assumes_otherwise = false;
        }
        output
    }

    fn simple(&mut self, words: &[Word], input: &Value) -> Value {
        if let [name, equals, value @ ..] = words
            && let ([Piece::Variable { name, .. }], Some("=")) = (name.as_slice(), syntax::plain(equals))
        {
            self.saw_windows = true;
            let value = match value {
                [word] if syntax::plain(word).is_none() => self.single(word),
                _ => self.deeper(|walker| walker.simple(value, input)),
            };
            self.scope.set(name, value);
            return Value::default();
        }
        let (settings, command) = words.split_at(words.iter().take_while(|word| is_assignment(word)).count());
        if self.dialect == Dialect::Windows
            && self.in_pipe
            && (input.text != paths::UNKNOWN || input.marks.origin.is_some())
            && self.spend(input.text.len())
        {
            // PowerShell's name for each thing that is piped in.
            self.scope.set("_", input.clone());
        }
        let first_path = self.analysis.paths.len();
        let name = command.first().and_then(syntax::plain).unwrap_or_default();
        let declares = matches!(name, "export" | "local" | "declare" | "readonly" | "typeset");
        let mut argv = Vec::new();
        for word in command {
            if declares && is_assignment(word) { argv.push(self.setting(word)) } else { argv.extend(self.fields(word)) }
        }
        let mark = self.scope.mark();
        // `export $(cat .env)` does what `source .env` does.
        if declares || matches!(name, "env" | "eval" | "source" | ".") {
            self.reads_become(first_path, Manner::Loaded);
        }
        for word in settings {
            let setting = self.setting(word);
            if argv.is_empty() { self.assign(&setting) } else { self.assign_exported(&setting) }
        }
        self.flow.status = Status::Assumed;
        if argv.is_empty() {
            return Value::default();
        }
        let output = self.function(&argv, input).unwrap_or_else(|| programs::run(self, &argv, input));
        if (!settings.is_empty() || name == "env") && !matches!(name, "read" | "cd" | "eval") {
            self.scope.undo(mark);
        }
        output
    }

    fn function(&mut self, argv: &[Value], input: &Value) -> Option<Value> {
        let name = &argv.first()?.text;
        let function = self.functions.get_mut(name)?;
        if function.running {
            if self.in_pipe && argv.len() == 1 {
                self.effect(Effect::ForkBomb);
            }
            // Its arguments are not followed a second time.
            self.changes();
            return Some(Value::unknown());
        }
        (function.called, function.running) = (true, true);
        let (body, source) = (Rc::clone(&function.body), function.source.clone());
        let outer = (self.arguments.replace(argv.to_vec()), std::mem::take(&mut self.in_pipe));
        let (mark, in_function) = (self.scope.mark(), std::mem::replace(&mut self.in_function, true));
        let output = self.in_source(source, |it| it.until_end_of(Leaving::Function, |it| it.stage(&body, input)));
        self.scope.leave_function(mark);
        self.in_function = in_function;
        (self.arguments, self.in_pipe) = outer;
        self.functions.entry(name.clone()).and_modify(|function| function.running = false);
        Some(output)
    }
}
