//! Finds a server's own files on disk, without running or downloading anything.

use std::fs;
use std::path::{Path, PathBuf};

use handrail_agents::Machine;
use handrail_base::text::listed;
use handrail_home::{Canonical, files};
use serde_json::Value;

use super::package;
use super::package::Package;

/// A clause that says why no files were scanned.
type Found = Result<PathBuf, &'static str>;

const NOT_FOUND: &str = "its files were not found on this machine";
const SCRIPTS: &str = "js mjs cjs ts mts py rb php sh";

pub struct Locator<'a> {
    pub machine: &'a Machine,
    /// Where the client starts it.
    pub folder: &'a Path,
}

impl Locator<'_> {
    /// A package's folder, or a single script. Never a folder that the server is only given to work on.
    pub fn files(&self, words: &[String]) -> Found {
        let Some((first, arguments)) = words.split_first() else { return Err("it is remote, or has no command") };
        if let Some(package) = Package::launched_by(words) {
            let found = if package.is_python { self.python_tool(&package) } else { self.node_package(&package) };
            return found.ok_or("its package is fetched when it starts, and no copy was found on this machine");
        }
        let name = package::program(first);
        if listed("docker podman", &name) {
            return Err("its files are in a container image");
        }
        let is_python = name.starts_with("python") || listed("py uv", &name);
        if !is_python && !listed("node npx tsx ts-node bun deno ruby php sh bash zsh", &name) {
            return self.program(&self.on_path(first).ok_or(NOT_FOUND)?);
        }
        let project =
            package::value_of(arguments, "--directory --project").map(|folder| self.path(self.folder, folder));
        let folder = project.as_deref().unwrap_or(self.folder);
        if let Some(module) = package::value_of(arguments, "-m").filter(|_| is_python) {
            let prefix = self.on_path(first).and_then(|python| Some(python.parent()?.parent()?.to_owned()));
            let places = [folder.to_owned(), folder.join("src")]
                .into_iter()
                .chain(prefix.iter().flat_map(|it| site_packages(it)));
            return module_in(places, module).ok_or(NOT_FOUND);
        }
        let is_script = |word: &&String| word.rsplit_once('.').is_some_and(|(_, ending)| listed(SCRIPTS, ending));
        let script = arguments.iter().find(is_script).map(String::as_str).or(package::operand(arguments, ""));
        match script.map(|script| self.path(folder, script)).filter(|script| script.is_file()) {
            Some(script) => self.program(&script),
            None => project.filter(|folder| folder.join("pyproject.toml").is_file()).ok_or(NOT_FOUND),
        }
    }

    fn path(&self, from: &Path, word: &str) -> PathBuf {
        let in_home = ["~/", "${HOME}/", "${userHome}/"].iter().find_map(|start| word.strip_prefix(start));
        in_home.map_or_else(
            || from.join(word.trim_start_matches("${workspaceFolder}/")),
            |rest| self.machine.home.user().join(rest),
        )
    }

    fn path_folders(&self) -> impl Iterator<Item = PathBuf> {
        self.machine.variables.get("PATH").into_iter().flat_map(std::env::split_paths).filter(|it| it.is_absolute())
    }

    fn on_path(&self, program: &str) -> Option<PathBuf> {
        if program.contains(['/', '\\']) {
            return Some(self.path(self.folder, program)).filter(|path| path.is_file());
        }
        let names = [program.to_owned(), format!("{program}.exe")];
        self.path_folders().flat_map(|folder| names.clone().map(|name| folder.join(name))).find(|path| path.is_file())
    }

    /// The package that a script belongs to, or else the script.
    fn program(&self, path: &Path) -> Found {
        let real = path.canonical().map_err(|_| NOT_FOUND)?;
        // What pip writes into `bin` only imports the package.
        let stub = files::read_typed(&real, 2048).ok().filter(|text| text.len() <= 2048 && text.contains("sys.exit("));
        let module = stub
            .as_deref()
            .and_then(|text| text.lines().find_map(|line| line.strip_prefix("from ")?.split(' ').next()));
        if let Some((module, prefix)) = module.zip(real.ancestors().nth(2))
            && let Some(found) = module_in(site_packages(prefix), module)
        {
            return Ok(found);
        }
        // The project that the agent works on is not the server, even if the script lies in it.
        let is_own = |folder: &&Path| *folder != self.folder && !self.machine.home.user().starts_with(folder);
        let is_package =
            |folder: &&Path| folder.join("pyproject.toml").is_file() || manifest(folder).get("name").is_some();
        Ok(real.ancestors().skip(1).take(3).take_while(is_own).find(is_package).unwrap_or(&real).to_owned())
    }

    fn node_package(&self, package: &Package) -> Option<PathBuf> {
        let home = self.machine.home.user();
        let caches =
            [".npm/_npx", "AppData/Local/npm-cache/_npx"].into_iter().flat_map(|cache| newest_first(&home.join(cache)));
        let global = self.path_folders().flat_map(|bin| [bin.with_file_name("lib"), bin]);
        let places = self.folder.ancestors().map(Path::to_owned).chain(global).chain(caches);
        places.map(|place| place.join("node_modules").join(package.name)).find(|folder| {
            let manifest = manifest(folder);
            manifest.get("version").is_some_and(|found| package.version.is_none_or(|wanted| found == wanted))
        })
    }

    fn python_tool(&self, package: &Package) -> Option<PathBuf> {
        let (home, name) = (self.machine.home.user(), package.name.to_ascii_lowercase().replace(['-', '.'], "_"));
        let holders = [
            ".local/share/uv/tools",
            ".local/share/pipx/venvs",
            ".local/pipx/venvs",
            ".cache/uv/archive-v0",
            "AppData/Local/uv/cache/archive-v0",
        ];
        let folders = holders.into_iter().flat_map(|holder| newest_first(&home.join(holder)));
        let places = folders.flat_map(|folder| site_packages(&folder).into_iter().chain([folder]));
        let has_version =
            |place: &PathBuf| package.version.is_none_or(|it| place.join(format!("{name}-{it}.dist-info")).is_dir());
        module_in(places.filter(has_version), &name)
    }
}

fn manifest(folder: &Path) -> Value {
    let text = files::read_typed(&folder.join("package.json"), 1 << 20).unwrap_or_default();
    serde_json::from_str(&text).unwrap_or_default()
}

fn newest_first(folder: &Path) -> Vec<PathBuf> {
    let mut found: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    found.sort_by_cached_key(|path| {
        std::cmp::Reverse((path.metadata().and_then(|it| it.modified()).ok(), path.clone()))
    });
    found
}

fn site_packages(prefix: &Path) -> Vec<PathBuf> {
    let holders = newest_first(&prefix.join("lib")).into_iter().chain([prefix.join("Lib")]);
    holders.map(|holder| holder.join("site-packages")).filter(|folder| folder.is_dir()).collect()
}

fn module_in(places: impl IntoIterator<Item = PathBuf>, module: &str) -> Option<PathBuf> {
    let top = module.split('.').next().filter(|top| !top.is_empty() && !top.contains(['/', '\\']))?;
    places.into_iter().flat_map(|place| [place.join(top), place.join(format!("{top}.py"))]).find(|path| path.exists())
}
