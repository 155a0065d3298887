//! Task, whose tasks are in a `Taskfile.yml`.

use std::collections::BTreeMap;

use handrail_base::paths;
use handrail_base::paths::UNKNOWN;
use serde_json::Value as Json;

use super::{export, filled, items, parsed, quoted, together};
use crate::shell::options::Options;
use crate::shell::scripts::File;
use crate::shell::value::Value;
use crate::shell::walk::Walker;
use crate::yaml;

const NAMES: &str = "Taskfile.yml Taskfile.yaml taskfile.yml taskfile.yaml Taskfile.dist.yml Taskfile.dist.yaml";
const ONLY_SHOWING: &str = "-l -a -n -h -i --list --list-all --dry --summary --status --help --version --init";

type Variables = BTreeMap<String, String>;

struct Taskfile {
    file: File,
    root: Json,
}

pub fn run(walker: &mut Walker, _: &str, args: &[Value]) -> Option<Value> {
    let options = Options::parse(args, "-d -t -o -C --dir --taskfile --output --concurrency");
    options.values("-d --dir").for_each(|folder| walker.enter(folder));
    let file = match options.value("-t --taskfile") {
        _ if options.has(ONLY_SHOWING) => return None,
        Some(name) => walker.file(&walker.resolve(&name.text)),
        None => walker.nearest_file(NAMES, true),
    };
    let taskfile = Taskfile::of(walker, file?)?;
    walker.enter(&Value::of(taskfile.file.folder()));
    let (own, passed_on) = options.operands.split_at(options.separator.unwrap_or(options.operands.len()));
    let settings = own.iter().filter_map(|word| word.text.split_once('='));
    let mut given: Variables = settings.map(|(name, text)| (name.to_owned(), text.to_owned())).collect();
    given.insert("CLI_ARGS".to_owned(), quoted(&Vec::from_iter(passed_on.iter().copied().cloned())));
    given.insert("ROOT_DIR".to_owned(), taskfile.file.folder().to_owned());
    let mut names: Vec<_> = own.iter().map(|word| word.text.as_str()).filter(|word| !word.contains('=')).collect();
    names.extend(names.is_empty().then_some("default"));
    together(names.into_iter().map(|name| taskfile.run(walker, name, &given)))
}

/// `{{.NAME}}`, with or without a `| default "x"`.
fn fill(walker: &mut Walker, template: &str, variables: &Variables) -> String {
    filled(template, |expression| {
        let (name, filter) = expression.split_once('|').unwrap_or((expression, ""));
        let name = name.trim().strip_prefix('.')?;
        let of_environment = || Some(walker.variable(name)).filter(Value::is_known).map(|value| value.text);
        let default = || Some(filter.trim().strip_prefix("default ")?.trim_matches(['"', '\'', ' ']).to_owned());
        let value = variables.get(name).cloned().or_else(of_environment).or_else(default)?;
        walker.spend(value.len()).then_some(value)
    })
}

/// Adds a `vars` or `env` table. A value may be what a command prints.
fn add(walker: &mut Walker, table: Option<&Json>, variables: &mut Variables, is_exported: bool) {
    for (name, value) in table.and_then(Json::as_object).into_iter().flatten() {
        let text = match value {
            Json::String(text) => fill(walker, text, variables),
            Json::Number(_) | Json::Bool(_) => value.to_string(),
            _ => {
                let code = fill(walker, value.get("sh").and_then(Json::as_str).unwrap_or_default(), variables);
                let outer = std::mem::replace(&mut walker.capturing, true);
                walker.shell(&Value::of(code), &Value::unknown());
                walker.capturing = outer;
                UNKNOWN.to_owned()
            }
        };
        if is_exported {
            export(walker, name, &text);
        }
        variables.insert(name.clone(), text);
    }
}

impl Taskfile {
    fn of(walker: &mut Walker, file: File) -> Option<Self> {
        Some(Self { root: parsed(walker, &file, yaml::read)?, file })
    }

    fn run(&self, walker: &mut Walker, name: &str, given: &Variables) -> Option<Value> {
        let tasks = self.root.get("tasks").and_then(Json::as_object);
        let has_alias = |(_, task): &(&String, &Json)| items(task.get("aliases")).iter().any(|alias| alias == name);
        let Some((name, task)) = tasks.and_then(|all| all.get_key_value(name).or_else(|| all.iter().find(has_alias)))
        else {
            return self.run_included(walker, name, given);
        };
        walker.spend(64 * given.len() + self.file.text.len() / 16).then_some(())?;
        Some(walker.inside(&self.file, name, |it| it.subshell(|walker| self.run_inside(walker, name, task, given))))
    }

    /// `docs:build` is the task `build` of the file that is included as `docs`.
    fn run_included(&self, walker: &mut Walker, name: &str, given: &Variables) -> Option<Value> {
        let (namespace, name) = name.split_once(':').unwrap_or((name, "default"));
        let include = self.root.get("includes")?.get(namespace)?;
        let path = paths::join(self.file.folder(), include.get("taskfile").unwrap_or(include).as_str()?);
        let in_folder = NAMES.split(' ').map(|name| paths::join(&path, name));
        let files: Vec<_> = std::iter::once(path.clone()).chain(in_folder).filter_map(|it| walker.file(&it)).collect();
        let included = Self::of(walker, files.into_iter().next()?)?;
        let folder = include.get("dir").and_then(Json::as_str).map(|dir| paths::join(self.file.folder(), dir));
        let run = |walker: &mut Walker| {
            folder.inspect(|folder| walker.enter(&Value::of(folder)));
            included.run(walker, name, given).unwrap_or_default()
        };
        Some(walker.deeper(|walker| walker.subshell(run)))
    }

    fn run_inside(&self, walker: &mut Walker, name: &str, task: &Json, given: &Variables) -> Value {
        let heading = self
            .file
            .text
            .find(&format!(" {name}:\n"))
            .or_else(|| self.file.text.find(&format!(" {name}:")))
            .unwrap_or(0);
        walker.move_to(self.file.line_at(heading));
        let mut variables = given.clone();
        variables.insert("TASKFILE_DIR".to_owned(), self.file.folder().to_owned());
        add(walker, self.root.get("vars"), &mut variables, false);
        variables.extend(given.clone());
        add(walker, self.root.get("env"), &mut variables, true);
        add(walker, task.get("vars"), &mut variables, false);
        add(walker, task.get("env"), &mut variables, true);
        // A task that is up to date is skipped.
        walker.flow.in_branch |= ["status", "sources", "platforms", "if"].iter().any(|key| task.get(key).is_some());

        let mut output = Value::default();
        let call = |walker: &mut Walker, step: &Json| {
            let mut passed = given.clone();
            let own = step.get("vars").and_then(Json::as_object).into_iter().flatten();
            passed.extend(
                own.map(|(name, value)| (name.clone(), fill(walker, value.as_str().unwrap_or(UNKNOWN), &variables))),
            );
            let name = fill(walker, step.get("task").unwrap_or(step).as_str()?, &variables);
            self.run(walker, name.trim_start_matches(':'), &passed)
        };
        items(task.get("deps")).iter().for_each(|step| output.append(&call(walker, step).unwrap_or_default()));
        let folder = task.get("dir").and_then(Json::as_str).map(|dir| fill(walker, dir, &variables));
        let steps = if task.is_object() { task.get("cmds").or_else(|| task.get("cmd")) } else { Some(task) };
        for step in items(steps).iter().map(|step| step.get("defer").unwrap_or(step)) {
            let printed = match step.get("cmd").unwrap_or(step).as_str() {
                None => call(walker, step).unwrap_or_default(),
                Some(code) => walker.subshell(|walker| {
                    folder.iter().for_each(|folder| walker.enter(&Value::of(folder)));
                    let filled = fill(walker, code, &variables);
                    walker.task_line(self.file.line_with(code, heading), &filled)
                }),
            };
            output.append(&printed);
        }
        output
    }
}
