//! Claude Code's mods: plugins with code that runs inside it. One that handles the check of a tool call has the last
//! word, and can let a call run that a hook has blocked.

use std::fs;
use std::path::{Path, PathBuf};

use handrail_analysis::effects::overrules_hooks;
use handrail_base::document::Node;
use handrail_home::files::entries;
use handrail_user_files::user_file;

use crate::Machine;
use crate::layers::Layers;
use crate::machine::within;

pub const CACHE_VARIABLE: &str = "CLAUDE_CODE_PLUGIN_CACHE_DIR";
pub const FOLDERS_VARIABLE: &str = "CLAUDE_CODE_PLUGIN_DIRS";
const CODE_ENDINGS: [&str; 8] = ["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"];
const MAX_FILES: usize = 5000;
const MAX_FILE_BYTES: u64 = 16 << 20;

/// The folder of the first enabled mod that can overrule a hook. `folder` is Claude Code's own.
pub fn overruling(machine: &Machine, folder: &Path, settings: &Layers) -> Option<PathBuf> {
    enabled_plugins(machine, folder, settings).into_iter().find(|plugin| is_mod(plugin) && decides_on_calls(plugin))
}

pub fn enabled_plugins(machine: &Machine, folder: &Path, settings: &Layers) -> Vec<PathBuf> {
    [from_marketplaces(machine, folder, settings), from_folders(machine, folder, settings)].concat()
}

fn from_marketplaces(machine: &Machine, folder: &Path, settings: &Layers) -> Vec<PathBuf> {
    let store = machine.variable(CACHE_VARIABLE).unwrap_or_else(|| folder.join("plugins"));
    let lists = Layers::read(machine, ["installed_plugins.json", "known_marketplaces.json"].map(|it| store.join(it)));
    let path = |(_, node): (&str, &Node)| node.text().map(PathBuf::from);
    let mut found = Vec::new();
    for id in settings.values(&["enabledPlugins"]).flat_map(|(_, all)| &all.children).map(|plugin| &plugin.key) {
        let Some((name, market)) = id.split_once('@') else { continue };
        if settings.file_setting(&["enabledPlugins", id], false).is_some() {
            continue;
        }
        for (_, installs) in lists.values(&["plugins", id]) {
            found.extend(installs.children.iter().filter_map(|it| it.get("installPath")?.text().map(PathBuf::from)));
        }
        // A plugin of a marketplace on this disk is read where it lies, without being installed.
        let known = lists.values(&[market, "installLocation"]).find_map(path);
        let market =
            known.or_else(|| settings.values(&["extraKnownMarketplaces", market, "source", "path"]).find_map(path));
        found.extend(market.and_then(|market| in_marketplace(&market, name)));
    }
    found
}

fn in_marketplace(market: &Path, name: &str) -> Option<PathBuf> {
    let catalogue = user_file::peek(&within(market, ".claude-plugin/marketplace.json"))?;
    let is_named = |plugin: &&Node| plugin.get("name").and_then(Node::text) == Some(name);
    let source = catalogue.get(&["plugins"])?.children.iter().find(is_named)?.get("source")?.text()?;
    Some(market.join(source.trim_start_matches("./")))
}

/// Those in a skills folder, and those that `CLAUDE_CODE_PLUGIN_DIRS` names.
fn from_folders(machine: &Machine, folder: &Path, settings: &Layers) -> Vec<PathBuf> {
    let is_enabled = |plugin: &PathBuf| {
        let manifest = user_file::peek(&within(plugin, ".claude-plugin/plugin.json"));
        let id = manifest.and_then(|manifest| Some(format!("{}@skills-dir", manifest.get(&["name"])?.text()?)));
        id.is_none_or(|id| settings.file_setting(&["enabledPlugins", &id], false).is_none())
    };
    let skills = machine.project.iter().map(|project| within(project, ".claude/skills")).chain([folder.join("skills")]);
    let in_settings = settings.values(&["env", FOLDERS_VARIABLE]).filter_map(|(_, node)| node.text());
    let named =
        in_settings.chain(machine.variables.get(FOLDERS_VARIABLE).map(String::as_str)).flat_map(std::env::split_paths);
    let named = named.map(|path| path.strip_prefix("~").map_or(path.clone(), |rest| machine.home.user().join(rest)));
    skills.flat_map(|skills| entries(&skills)).filter(is_enabled).chain(named).collect()
}

/// Whether one of its hook files names a module.
fn is_mod(plugin: &Path) -> bool {
    let manifest = user_file::peek(&within(plugin, ".claude-plugin/plugin.json"));
    let declared = manifest.as_ref().and_then(|manifest| manifest.get(&["hooks"]));
    let declared: Vec<_> = declared.into_iter().flat_map(|node| node.children.iter().chain([node])).collect();
    let mut files = declared.iter().filter_map(|node| node.text()).chain(["hooks/hooks.json"]);
    declared.iter().any(|node| node.get("modules").is_some())
        || files.any(|file| user_file::peek(&within(plugin, file)).is_some_and(|it| it.get(&["modules"]).is_some()))
}

/// A mod that is too large to read through is assumed to.
fn decides_on_calls(plugin: &Path) -> bool {
    let mut waiting = entries(plugin);
    for _ in 0..MAX_FILES {
        let Some(path) = waiting.pop() else { return false };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_never_run =
            ["node_modules", ".git"].contains(&&*name) || name.contains(".test.") || name.ends_with(".d.ts");
        let Some(file) = fs::metadata(&path).ok().filter(|_| !is_never_run) else { continue };
        if file.is_dir() {
            waiting.extend(entries(&path));
        } else if file.is_file() && path.extension().is_some_and(|end| CODE_ENDINGS.iter().any(|code| end == *code)) {
            let read = || fs::read(&path).is_ok_and(|code| overrules_hooks(&String::from_utf8_lossy(&code)));
            if file.len() > MAX_FILE_BYTES || read() {
                return true;
            }
        }
    }
    true
}
