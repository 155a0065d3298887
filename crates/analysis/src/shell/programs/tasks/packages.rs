//! The scripts of a `package.json`, a `deno.json` or a `composer.json`.

use handrail_base::document::{Document, Syntax};
use handrail_base::text::listed;
use handrail_base::{glob, paths};
use serde_json::Value as Json;

use super::{items, parsed, together};
use crate::shell::options::Options;
use crate::shell::scripts::File;
use crate::shell::value::Value;
use crate::shell::walk::Walker;
use crate::yaml;

const VALUED: &str = "-C -F --prefix --workspace --filter --dir --cwd --registry --loglevel --reporter --scope --from \
    --include --exclude --concurrency --workspace-concurrency --jobs";
const RUNS: &str = "run run-script rum urn";
const INSTALL_SCRIPTS: &str = "preinstall install postinstall prepare";
const PUBLISH_SCRIPTS: &str = "prepublishOnly prepack prepare postpack publish postpublish";
/// Their own subcommands, which a script of the same name does not replace.
const OWN_COMMANDS: &str =
    "add audit config dlx exec info init link list ls outdated pack remove rm uninstall update upgrade why x";

struct Package {
    file: File,
    manifest: Json,
}

impl Package {
    fn of(walker: &mut Walker, file: Option<File>) -> Option<Self> {
        let file = file?;
        let loosely = |text: &str| Some(Document::parse(text.as_bytes(), Syntax::Json).ok()?.root().value());
        let manifest = serde_json::from_str(&file.text).ok().or_else(|| loosely(&file.text))?;
        walker.spend(file.text.len() / 8).then_some(Self { file, manifest })
    }

    fn nearest(walker: &mut Walker, names: &str) -> Option<Self> {
        let file = walker.nearest_file(names, true);
        Self::of(walker, file)
    }

    fn scripts(&self) -> Option<&serde_json::Map<String, Json>> {
        self.manifest.get("scripts").or_else(|| self.manifest.get("tasks"))?.as_object()
    }

    /// Runs one script by itself. `arguments` go after its text.
    fn run(&self, walker: &mut Walker, name: &str, arguments: &[Value]) -> Option<Value> {
        let script = self.scripts()?.get(name)?;
        let after_heading = self.file.text.find("\"scripts\"").unwrap_or(0);
        let at = self.file.text.get(after_heading..).and_then(|rest| rest.find(&format!("\"{name}\""))).unwrap_or(0);
        let lines = items(script.get("command").or(Some(script))).iter().filter_map(Json::as_str);
        let arguments = [&[Value::of(name)], arguments].concat();
        Some(walker.inside(&self.file, name, |walker| {
            let mut output = Value::default();
            for line in lines {
                let place = self.file.line_with(line, after_heading + at);
                output.append(&walker.new_process(&arguments, |walker| {
                    walker.enter(&Value::of(self.file.folder()));
                    let code =
                        if self.file.path.ends_with("composer.json") { composer_line(line) } else { line.to_owned() };
                    walker.task_line(place, &if arguments.len() > 1 { format!("{code} \"$@\"") } else { code })
                }));
            }
            output
        }))
    }

    /// With its `pre` and `post` scripts. `joint` stands between those words and the name.
    fn run_with_hooks(&self, walker: &mut Walker, name: &str, joint: &str, arguments: &[Value]) -> Option<Value> {
        self.scripts()?.get(name)?;
        let before = self.run(walker, &format!("pre{joint}{name}"), &[]);
        let own = self.run(walker, name, arguments);
        together([before, own, self.run(walker, &format!("post{joint}{name}"), &[])])
    }

    /// Whether a `--filter` or `--workspace` picks it. What cannot be told, such as a filter by changes, does.
    fn is_picked_by(&self, walker: &Walker, filter: &Value) -> bool {
        let name = self.manifest.get("name").and_then(Json::as_str).unwrap_or_default();
        let wanted = filter.text.trim_matches(['{', '}']);
        let folder = walker.resolve(wanted);
        !filter.is_known()
            || wanted.contains(['[', '!', '^'])
            || wanted.contains("...")
            || [name, paths::base_name(name)].iter().any(|name| glob::matches_segment(wanted, name))
            || glob::covers_path(&folder, self.file.folder())
    }
}

/// The packages of the workspace that the working folder is in.
fn workspace(walker: &mut Walker) -> Vec<Package> {
    let of_pnpm = walker.nearest_file("pnpm-workspace.yaml", true).and_then(|file| {
        let patterns = parsed(walker, &file, yaml::read)?.get("packages")?.clone();
        Some((file, patterns))
    });
    let of_manifest = |package: Package| {
        let listed = package.manifest.get("workspaces")?;
        Some((package.file.clone(), listed.get("packages").unwrap_or(listed).clone()))
    };
    let root = of_pnpm.or_else(|| of_manifest(Package::nearest(walker, "package.json")?)).or_else(|| {
        let file = walker.file(&paths::join(&walker.place.project, "package.json"));
        of_manifest(Package::of(walker, file)?)
    });
    let Some((root, patterns)) = root else { return Vec::new() };
    let patterns = items(Some(&patterns)).iter().filter_map(Json::as_str).filter(|pattern| !pattern.starts_with('!'));
    let at_each_depth = |pattern: &str| {
        [pattern.replace("**/*", "**").replace("**", "*"), pattern.replace("**/*", "**").replace("**", "*/*")]
    };
    let mut folders: Vec<_> =
        patterns.take(64).flat_map(at_each_depth).flat_map(|it| folders_at(walker, root.folder(), &it)).collect();
    folders.sort();
    folders.dedup();
    let package = |folder: &String| {
        let file = walker.file(&paths::join(folder, "package.json"));
        Package::of(walker, file)
    };
    folders.iter().filter_map(package).collect()
}

fn folders_at(walker: &mut Walker, root: &str, pattern: &str) -> Vec<String> {
    pattern.split('/').fold(vec![root.to_owned()], |folders, segment| {
        let paths = folders.iter().take(64).map(|folder| paths::join(folder, segment));
        if !segment.contains(['*', '?', '[']) {
            return paths.collect();
        }
        let found = paths.flat_map(|pattern| walker.matches(&pattern));
        found.filter(|path| !path.ends_with("/node_modules") && !path.ends_with(".json")).cloned().collect()
    })
}

/// `filters` is `None` for the nearest package alone, and empty for all of the workspace.
fn packages(walker: &mut Walker, filters: Option<&[Value]>) -> Vec<Package> {
    let Some(filters) = filters else { return Vec::from_iter(Package::nearest(walker, "package.json")) };
    let mut all = workspace(walker);
    all.retain(|package| filters.is_empty() || filters.iter().any(|filter| package.is_picked_by(walker, filter)));
    all
}

/// npm, pnpm, yarn and bun.
pub fn by_manager(walker: &mut Walker, program: &str, args: &[Value]) -> Option<Value> {
    let is_npm = program == "npm";
    let valued = if is_npm { &format!("-w {VALUED}") } else { VALUED };
    // Their own words end at the script's name. npm alone takes its options from anywhere before `--`.
    let (mut rest, mut verb, mut filters, mut takes_all) = (args, None, Vec::new(), false);
    let name = loop {
        let Some((word, after)) = Options::leading(rest, valued).1.split_first() else { break None };
        rest = after;
        match (verb, word.text.as_str()) {
            (None, "workspace") if program == "yarn" => filters.extend(rest.split_off_first().cloned()),
            (None, "workspaces" | "foreach" | "recursive") if !is_npm => takes_all = true,
            (None, run) if listed(RUNS, run) => verb = Some(run),
            _ => break Some(word),
        }
    };
    let own = Options::parse(if is_npm { args } else { args.get(..args.len() - rest.len())? }, valued);
    let given: Vec<_> = match is_npm {
        true => Options::parse(rest, valued).operands.into_iter().cloned().collect(),
        false => rest.iter().skip_while(|word| word.text == "--").cloned().collect(),
    };
    if own.has("-v --version -h --help") {
        return None;
    }
    own.values("-C --prefix --dir --cwd").for_each(|folder| walker.enter(folder));
    takes_all |= own.has("-r --recursive --workspaces") || args.iter().any(|arg| arg.text == "-ws");
    filters.extend(
        own.values("-w -F --workspace --filter --include")
            .filter(|_| !args.iter().any(|arg| arg.text == "-ws"))
            .cloned(),
    );
    if program == "pnpm" && own.has("-w --workspace-root") {
        walker.enter(&Value::of(&walker.place.project));
    }
    let skips_hooks = args.iter().any(|arg| arg.text == "--ignore-scripts");
    let lifecycle = match (verb, name.map_or("", |name| name.text.as_str())) {
        (None, "") if program == "yarn" => INSTALL_SCRIPTS,
        (None, "install" | "i" | "ci") if given.iter().all(|word| word.text.starts_with('-')) => INSTALL_SCRIPTS,
        (None, "publish") => PUBLISH_SCRIPTS,
        (None, "test" | "build") if program == "bun" => return None,
        (None, word) if is_npm && !listed("test t start stop restart", word) || listed(OWN_COMMANDS, word) => {
            return None;
        }
        (_, "") => return None,
        _ => "",
    };
    let name = name.map_or("", |name| if name.text == "t" && verb.is_none() { "test" } else { &name.text });
    let chosen = packages(walker, (takes_all || !filters.is_empty()).then_some(&filters));
    together(chosen.iter().map(|package| match lifecycle {
        "" if skips_hooks => package.run(walker, name, &given),
        "" => package.run_with_hooks(walker, name, "", &given),
        _ if skips_hooks => None,
        _ => together(lifecycle.split(' ').map(|name| package.run(walker, name, &[]))),
    }))
}

/// Tools that run scripts by name: `run-s lint test:*`, `turbo run build`, `node --run x` and `deno task x`.
pub fn by_other_tool(walker: &mut Walker, program: &str, args: &[Value]) -> Option<Value> {
    let (names, files, given) = match (program, args) {
        ("node", [flag, name, given @ ..]) if flag.text == "--run" => (vec![name], "package.json", given),
        ("deno", [verb, name, given @ ..]) if verb.text == "task" => {
            (vec![name], "deno.json deno.jsonc package.json", given)
        }
        ("node" | "deno", _) => return None,
        _ => (Options::parse(args, VALUED).operands, "package.json", [].as_slice()),
    };
    let options = Options::parse(args, VALUED);
    let chosen = match program {
        _ if options.has("--dry --dry-run --help --graph") && given.is_empty() => return None,
        "turbo" | "lerna" => packages(walker, Some(&Vec::from_iter(options.values("-F --filter --scope").cloned()))),
        _ => Vec::from_iter(Package::nearest(walker, files)),
    };
    let mut outputs = Vec::new();
    for package in &chosen {
        let is_named = |script: &&String| {
            names.iter().any(|name| glob::matches_segment(name.text.split(' ').next().unwrap_or_default(), script))
        };
        for script in package.scripts().into_iter().flat_map(serde_json::Map::keys).filter(is_named) {
            outputs.push(package.run_with_hooks(walker, script, "", given));
        }
    }
    together(outputs)
}

pub fn by_composer(walker: &mut Walker, _: &str, args: &[Value]) -> Option<Value> {
    let options = Options::parse(args, "-d --working-dir --timeout");
    options.values("-d --working-dir").for_each(|folder| walker.enter(folder));
    let words = options.operands.get(usize::from(listed(RUNS, options.operand(0)))..)?;
    let (name, given) = words.split_first().filter(|_| !options.has("-l --list --no-scripts --help --dry-run"))?;
    let package = Package::nearest(walker, "composer.json")?;
    if listed("install update", &name.text) {
        let events =
            [format!("pre-{}-cmd", name.text), "post-autoload-dump".to_owned(), format!("post-{}-cmd", name.text)];
        return together(events.map(|event| package.run(walker, &event, &[])));
    }
    package.run_with_hooks(walker, &name.text, "-", &Vec::from_iter(given.iter().copied().cloned()))
}

/// `@php x` runs PHP, and `@other` runs another script.
fn composer_line(line: &str) -> String {
    match line.strip_prefix('@') {
        Some(rest) if listed("php composer", rest.split(' ').next().unwrap_or_default()) => rest.to_owned(),
        Some(rest) => format!("composer run {rest}"),
        None => line.to_owned(),
    }
}
