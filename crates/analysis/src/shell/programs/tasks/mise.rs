//! mise, whose tasks are in its TOML file or are scripts in a folder of tasks.

use handrail_base::document::{Document, Syntax};
use handrail_base::text::listed;
use handrail_base::{glob, paths};
use serde_json::Value as Json;

use super::{export, filled, items, parsed, quoted, together};
use crate::shell::options::Options;
use crate::shell::programs::interpreters::{Kind, run_file};
use crate::shell::scripts::File;
use crate::shell::value::Value;
use crate::shell::walk::Walker;

const NAMES: &str =
    "mise.toml .mise.toml mise/config.toml .mise/config.toml .config/mise.toml .config/mise/config.toml";
const TASK_FOLDERS: &str = "mise-tasks .mise-tasks mise/tasks .mise/tasks .config/mise/tasks";
const VALUED: &str = "-C -E -j -o -s -t --cd --env --jobs --output --shell --tool";
/// Its own subcommands, which a task of the same name does not replace.
const OWN_COMMANDS: &str = "activate current doctor env exec fmt i install list ls reshim set settings tasks trust \
    uninstall upgrade use version where which x";

struct Tasks {
    /// The project's folder, where tasks run.
    root: String,
    config: Option<(File, Json)>,
    ran: Vec<String>,
}

pub fn run(walker: &mut Walker, _: &str, args: &[Value]) -> Option<Value> {
    let (global, mut rest) = Options::leading(args, VALUED);
    let first = &rest.first()?.text;
    if listed(OWN_COMMANDS, first) {
        return None;
    }
    let own;
    (own, rest) = Options::leading(rest.get(usize::from(listed("run r", first))..)?, VALUED);
    if [&global, &own].iter().any(|options| options.has("-n -h --dry-run --help")) {
        return None;
    }
    global.values("-C --cd").chain(own.values("-C --cd")).for_each(|folder| walker.enter(folder));
    let file = walker.nearest_file(NAMES, true);
    let in_root = |file: &File| {
        NAMES.split(' ').rev().find_map(|name| file.path.strip_suffix(&format!("/{name}")).map(str::to_owned))
    };
    let root = file.as_ref().and_then(in_root).unwrap_or_else(|| walker.place.project.clone());
    let read = |text: &str| Some(Document::parse(text.as_bytes(), Syntax::Toml).ok()?.root().value());
    let config = file.and_then(|file| Some((file.clone(), parsed(walker, &file, read)?)));
    walker.enter(&Value::of(&root));
    let mut tasks = Tasks { root, config, ran: Vec::new() };
    together(rest.split(|word| word.text == ":::").map(|call| {
        let given: Vec<_> = call.iter().skip(1).filter(|word| word.text != "--").cloned().collect();
        tasks.run(walker, call.first().map_or("default", |name| &name.text), &given)
    }))
}

impl Tasks {
    /// `name` may be a pattern, as in `lint:*`.
    fn run(&mut self, walker: &mut Walker, name: &str, given: &[Value]) -> Option<Value> {
        if self.ran.iter().any(|ran| ran == name) || !walker.spend(256 + self.ran.len()) {
            return None;
        }
        self.ran.push(name.to_owned());
        let all = self.config.iter().filter_map(|(file, config)| Some((file, config.get("tasks")?.as_object()?)));
        let named = all.flat_map(|(file, tasks)| tasks.iter().map(move |(key, task)| (file, key, task)));
        let is_meant = |(_, key, task): &(&File, &String, &Json)| {
            glob::matches_segment(name, key) || items(task.get("alias")).iter().any(|alias| alias == name)
        };
        let found: Vec<_> =
            named.filter(is_meant).map(|(file, key, task)| (file.clone(), key.clone(), task.clone())).collect();
        if found.is_empty() {
            return self.run_script(walker, name, given);
        }
        together(found.iter().map(|(file, key, task)| {
            Some(walker.inside(file, key, |it| it.subshell(|walker| self.run_inside(walker, file, key, task, given))))
        }))
    }

    fn run_all(&mut self, walker: &mut Walker, calls: &[Json]) -> Value {
        let calls = calls.iter().filter_map(|call| call.get("task").unwrap_or(call).as_str());
        let run = |call: &str| {
            let words: Vec<_> = call.split_whitespace().map(Value::of).collect();
            words.split_first().and_then(|(name, given)| self.run(walker, &name.text, given))
        };
        together(calls.map(run)).unwrap_or_default()
    }

    fn run_inside(&mut self, walker: &mut Walker, file: &File, name: &str, task: &Json, given: &[Value]) -> Value {
        let headings = [format!("tasks.{name}]"), format!("tasks.\"{name}\"]"), format!("{name} =")];
        let heading = headings.iter().find_map(|heading| file.text.find(heading)).unwrap_or(0);
        let mut output = self.run_all(walker, items(task.get("depends")));
        output.append(&self.run_all(walker, items(task.get("depends_post"))));
        let config = self.config.as_ref().map(|(_, config)| config);
        let settings =
            [config.and_then(|it| it.get("env")), task.get("env")].into_iter().flatten().filter_map(Json::as_object);
        settings
            .flatten()
            .for_each(|(name, value)| value.as_str().into_iter().for_each(|text| export(walker, name, text)));
        let (root, variables) = (self.root.clone(), config.and_then(|it| it.get("vars")).cloned().unwrap_or_default());
        let fill = |template: &str| {
            filled(template, |name| match name.strip_prefix("vars.") {
                Some(name) => Some(variables.get(name)?.as_str()?.to_owned()),
                None => listed("config_root cwd", name).then(|| root.clone()),
            })
        };
        task.get("dir").and_then(Json::as_str).inspect(|folder| walker.enter(&Value::of(fill(folder))));
        // A task that is up to date is skipped.
        walker.flow.in_branch |= task.get("sources").is_some();
        let steps = items(if task.is_object() { task.get("run").or_else(|| task.get("file")) } else { Some(task) });
        for (index, step) in steps.iter().enumerate() {
            let Some(code) = step.as_str() else {
                output.append(&self.run_all(walker, items(step.get("tasks").or(Some(step)))));
                continue;
            };
            let is_script = code.trim_start().starts_with("#!");
            let appended = if index + 1 == steps.len() && !is_script { quoted(given) } else { String::new() };
            let arguments = [&[Value::of(name)], given].concat();
            let line = format!("{} {appended}", fill(code).trim_end());
            output.append(&walker.new_process(&arguments, |it| it.task_line(file.line_with(code, heading), &line)));
        }
        output
    }

    /// `db:reset` is the file `db/reset`, which may have an ending.
    fn run_script(&mut self, walker: &mut Walker, name: &str, given: &[Value]) -> Option<Value> {
        let paths = TASK_FOLDERS
            .split(' ')
            .map(|folder| paths::join(&self.root, &format!("{folder}/{}", name.replace(':', "/"))));
        let spellings = paths.flat_map(|path| ["", ".sh", "/_default"].map(|ending| format!("{path}{ending}")));
        let file = spellings.filter_map(|path| walker.file(&path)).collect::<Vec<_>>().into_iter().next()?;
        let depends = file
            .text
            .lines()
            .filter_map(|line| line.strip_prefix("#MISE depends=").or_else(|| line.strip_prefix("# [MISE] depends=")));
        let depends: Vec<Json> = depends.filter_map(|list| serde_json::from_str(list).ok()).collect();
        let mut output = walker.deeper(|walker| self.run_all(walker, items(depends.first())));
        let arguments = [&[Value::of(&*file.path)], given].concat();
        output.append(&run_file(walker, &file, Kind::of(&file.path, &file.text)?, &arguments, &Value::unknown()));
        Some(output)
    }
}
