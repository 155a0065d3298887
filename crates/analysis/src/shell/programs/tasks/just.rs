//! just.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use handrail_base::paths;
use handrail_base::paths::UNKNOWN;

use super::{export, filled, together};
use crate::shell::options::Options;
use crate::shell::programs::interpreters::{Kind, run_file};
use crate::shell::scripts::File;
use crate::shell::value::Value;
use crate::shell::walk::Walker;

const ONLY_SHOWING: &str =
    "-l -n -s -h -V --list --dry-run --show --summary --dump --evaluate --variables --fmt --help --version";

#[derive(Clone)]
struct Recipe {
    name: String,
    /// Each as written: `target`, `mode="debug"` or `*rest`.
    parameters: Vec<String>,
    /// Each as written: `build` or `(push "main")`.
    dependencies: Vec<String>,
    lines: Vec<Range<usize>>,
    file: File,
}

type Variables = BTreeMap<String, String>;

#[derive(Default)]
struct Justfile {
    variables: Variables,
    aliases: BTreeMap<String, String>,
    recipes: Vec<Recipe>,
    ran: BTreeSet<String>,
}

/// Splits at the letters that `separates`, outside quotes and brackets.
fn split(text: &str, separates: fn(char) -> bool) -> Vec<&str> {
    let (mut quote, mut depth) = (None, 0_usize);
    let is_gap = |letter: char| {
        match (quote, letter) {
            (Some(open), _) => quote = Some(open).filter(|open| *open != letter),
            (None, '"' | '\'' | '`') => quote = Some(letter),
            (None, '(') => depth += 1,
            (None, ')') => depth = depth.saturating_sub(1),
            (None, _) => return depth == 0 && separates(letter),
        }
        false
    };
    text.split(is_gap).collect()
}

fn words(text: &str) -> Vec<String> {
    split(text, char::is_whitespace).into_iter().filter(|word| !matches!(*word, "" | "&&")).map(str::to_owned).collect()
}

/// Strings, variables and commands in backticks, put together by `+` and `/`.
fn evaluate(walker: &mut Walker, expression: &str, variables: &Variables) -> String {
    let mut term = |term: &str| match term.trim() {
        "justfile_directory()" | "source_directory()" => walker.folder(),
        "home_directory()" => walker.place.home.clone(),
        code if code.starts_with('`') => {
            let outer = std::mem::replace(&mut walker.capturing, true);
            walker.shell(&Value::of(code.trim_matches('`')), &Value::unknown());
            walker.capturing = outer;
            UNKNOWN.to_owned()
        }
        text if text.starts_with(['"', '\'']) => text.trim_matches(['"', '\'']).to_owned(),
        // `env("NAME", "default")`
        call if call.starts_with("env") && call.contains('(') => {
            let mut texts = call.split(['"', '\'']).skip(1).step_by(2);
            let (name, default) = (texts.next().unwrap_or_default(), texts.next());
            let value = walker.variable(name);
            if value.is_known() { value.text } else { default.map_or_else(|| format!("${{{name}}}"), str::to_owned) }
        }
        name => variables.get(name).filter(|text| walker.spend(text.len())).map_or(UNKNOWN, String::as_str).to_owned(),
    };
    let mut sum = |text: &str| split(text, |letter| letter == '+').into_iter().map(&mut term).collect::<String>();
    split(expression, |letter| letter == '/').into_iter().map(&mut sum).collect::<Vec<_>>().join("/")
}

pub fn run(walker: &mut Walker, _: &str, args: &[Value]) -> Option<Value> {
    let (options, rest) = Options::leading(args, "-f -d --justfile --working-directory --shell --dotenv-path");
    let file = match options.value("-f --justfile") {
        _ if options.has(ONLY_SHOWING) => return None,
        Some(name) => walker.file(&walker.resolve(&name.text)),
        None => walker.nearest_file("justfile Justfile .justfile", true),
    }?;
    walker.enter(options.value("-d --working-directory").unwrap_or(&Value::of(file.folder())));
    let (settings, mut rest) = rest.split_at(rest.iter().take_while(|word| word.text.contains('=')).count());
    let given = settings.iter().filter_map(|setting| setting.text.split_once('='));
    let variables = given.map(|(name, text)| (name.to_owned(), text.to_owned())).collect();
    let mut justfile = Justfile { variables, ..Justfile::default() };
    justfile.read(walker, &file);
    if rest.is_empty() {
        return justfile.run(walker, &justfile.recipes.first()?.name.clone(), &[]);
    }
    let mut outputs = Vec::new();
    while let Some(name) = rest.split_off_first() {
        let parameters = justfile.find(&name.text).map_or([].as_slice(), |recipe| &recipe.parameters);
        let takes_all = parameters.last().is_some_and(|last| last.starts_with(['*', '+']));
        let own;
        (own, rest) = rest.split_at(if takes_all { rest.len() } else { parameters.len().min(rest.len()) });
        outputs.push(justfile.run(walker, &name.text, own));
    }
    together(outputs)
}

impl Justfile {
    fn find(&self, name: &str) -> Option<&Recipe> {
        let name = self.aliases.get(name).map_or(name, String::as_str);
        self.recipes.iter().rfind(|recipe| recipe.name == name)
    }

    fn read(&mut self, walker: &mut Walker, file: &File) {
        walker.inside(file, "being read", |walker| {
            let (mut end, mut in_recipe) = (0, false);
            for line in file.text.split_inclusive('\n') {
                let place = end..end + line.len();
                end = place.end;
                if line.starts_with([' ', '\t']) {
                    self.recipes
                        .last_mut()
                        .filter(|_| in_recipe)
                        .into_iter()
                        .for_each(|it| it.lines.push(place.clone()));
                } else if !line.trim().is_empty() && !line.starts_with(['#', '[']) && walker.spend(line.len()) {
                    walker.move_to(place);
                    in_recipe =
                        self.statement(walker, split(line.trim(), |letter| letter == '#').first().unwrap_or(&""), file);
                }
            }
            Value::default()
        });
    }

    /// Tells whether it starts a recipe.
    fn statement(&mut self, walker: &mut Walker, line: &str, file: &File) -> bool {
        let sides = split(line, |letter| letter == ':');
        let (before, after) = (words(sides.first().unwrap_or(&"")), sides.get(1..).unwrap_or_default().join(":"));
        match (before.as_slice(), after.strip_prefix('=').map(str::trim)) {
            ([word, name], Some(recipe)) if word == "alias" => {
                drop(self.aliases.insert(name.clone(), recipe.to_owned()))
            }
            ([word, ..], Some(_)) if word == "set" => {}
            ([.., name], Some(expression)) => {
                let value = evaluate(walker, expression, &self.variables);
                let value = self.variables.entry(name.clone()).or_insert(value);
                if line.starts_with("export ") {
                    export(walker, name, value);
                }
            }
            ([word, name], None) if word.starts_with("import") && sides.len() == 1 => {
                let imported = walker.file(&paths::join(file.folder(), name.trim_matches(['"', '\''])));
                imported.inspect(|file| self.read(walker, file));
            }
            ([name, parameters @ ..], None) if sides.len() > 1 => {
                let (name, parameters) = (name.trim_start_matches('@').to_owned(), parameters.to_vec());
                self.recipes.push(Recipe {
                    name,
                    parameters,
                    dependencies: words(&after),
                    lines: Vec::new(),
                    file: file.clone(),
                });
                return true;
            }
            _ => {}
        }
        false
    }

    fn run(&mut self, walker: &mut Walker, name: &str, given: &[Value]) -> Option<Value> {
        let recipe = self
            .find(name)
            .filter(|it| walker.spend(64 * (self.variables.len() + it.lines.len()) + self.recipes.len()))?
            .clone();
        let call = format!("{} {}", recipe.name, Value::joined(given, " ").text);
        if !self.ran.insert(call.clone()) {
            return None;
        }
        let arguments = [&[Value::of(name)], given].concat();
        Some(walker.inside(&recipe.file, &call, |it| {
            it.new_process(&arguments, |walker| self.run_inside(walker, &recipe, given))
        }))
    }

    fn run_inside(&mut self, walker: &mut Walker, recipe: &Recipe, given: &[Value]) -> Value {
        let mut variables = self.variables.clone();
        for (index, parameter) in recipe.parameters.iter().enumerate() {
            let (name, default) = parameter.split_once('=').unwrap_or((parameter, "''"));
            let count = if name.starts_with(['*', '+']) { given.len() } else { 1 };
            let own: Vec<_> = given.iter().skip(index).take(count).collect();
            let value =
                if own.is_empty() { evaluate(walker, default, &variables) } else { Value::joined(own, " ").text };
            let name = name.trim_start_matches(['*', '+', '$']);
            export(walker, name, &value);
            variables.insert(name.to_owned(), value);
        }
        let mut output = Value::default();
        for dependency in &recipe.dependencies {
            let call = words(dependency.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(dependency));
            let values: Vec<_> = call.iter().skip(1).map(|it| Value::of(evaluate(walker, it, &variables))).collect();
            output.append(&call.first().and_then(|name| self.run(walker, name, &values)).unwrap_or_default());
        }
        let mut lines = Vec::<(String, Range<usize>)>::new();
        for place in &recipe.lines {
            let written = recipe.file.text.get(place.clone()).unwrap_or_default();
            let text = filled(written, |expression| Some(evaluate(walker, expression, &variables)));
            match lines
                .last_mut()
                .filter(|(before, _)| before.ends_with("\\\n") || before.trim_start().starts_with("#!"))
            {
                Some((before, Range { end, .. })) => (*before, *end) = (std::mem::take(before) + &text, place.end),
                None => lines.push((text, place.clone())),
            }
        }
        for (code, place) in lines {
            let code = code.trim_start();
            output.append(&match Kind::of("", code).filter(|_| code.starts_with("#!")) {
                Some(kind @ Kind::Code(_)) => {
                    // Blank lines in front keep its lines' numbers.
                    let above = recipe.file.text.get(..place.start).unwrap_or_default().matches('\n').count();
                    let file = File { text: ("\n".repeat(above) + code).into(), ..recipe.file.clone() };
                    run_file(walker, &file, kind, &[], &Value::unknown())
                }
                _ => walker.task_line(place, code.trim_start_matches(['@', '-'])),
            });
        }
        output
    }
}
