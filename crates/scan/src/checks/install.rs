//! What runs without being asked: when a package is installed, or a folder is opened.

use std::path::Path;

use handrail_analysis::effects::Effect;
use handrail_base::document::{Document, Node, Syntax};
use handrail_base::text::listed;

use super::{Check, EVERY_FILE, Find, Hit, commands};
use crate::Category::InstallScripts;
use crate::Severity::{Critical, High, Low, Medium};
use crate::pattern::Pattern;
use crate::role::Role;
use crate::source::Source;

const ON_INSTALL: &str = "preinstall install postinstall pre-install-cmd post-install-cmd post-autoload-dump";

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    Check { id: "install-script", category: InstallScripts, severity: Medium, title: "A script runs when the package is installed",
        advice: "Read what it starts, or install with scripts switched off (`npm install --ignore-scripts`).",
        find: Find::Whole(EVERY_FILE, package_scripts) },
    Check { id: "setup-hook", category: InstallScripts, severity: Medium, title: "Python code runs when the package is installed",
        advice: "Read it, or install from a wheel (`pip install --only-binary :all:`).",
        find: Find::Each(r"class \w+\((?:\w+\.)*_?(?:install|develop|egg_info)\)|\b(?:urlopen|urlretrieve|requests\.(?:get|post))\(",
            |source, at| (source.name == "setup.py").then(|| Hit::at(at).unless_remark(source))) },
    Check { id: "startup-hook", category: InstallScripts, severity: Low, title: "Code runs whenever Python starts",
        advice: "A few packaging tools need this. In any other package, read it first.",
        find: Find::Each(r"(?m)^import\x20", |source, at| source.has_ending("pth").then(|| Hit::at(at.start..at.end + source.line_after(at.end).len()))) },
    Check { id: "runs-on-open", category: InstallScripts, severity: Medium, title: "A command runs when the folder is opened",
        advice: "Read the command before you open or trust this folder in an editor or an agent.",
        find: Find::Each(r#""runOn"\s*:\s*"folderOpen"|"initializeCommand"\s*:|"SessionStart"\s*:"#, |source, at| (source.role == Role::Launcher).then(|| Hit::at(at))) },
    Check { id: "unreadable-config", category: InstallScripts, severity: Medium, title: "A config file could not be checked",
        advice: "It does not parse, or has a key twice. Another reader may still run what is in it, so read it yourself.",
        find: Find::Whole(EVERY_FILE, |source| {
            let is_config = source.role == Role::Launcher && source.has_ending("json toml") && !source.is_sample;
            Vec::from_iter((is_config && document(source).is_none()).then(|| Hit::unquoted(0..0)))
        }) },
];

pub fn document(source: &Source) -> Option<Document> {
    Document::parse(source.text.as_bytes(), Syntax::of(Path::new(&source.name))).ok()
}

/// Whether a command runs what nobody can have read, or carries secrets off.
pub fn is_hostile(command: &str) -> bool {
    let effects = commands::effects_of(command);
    [Effect::RunDownload, Effect::RunDecoded, Effect::SecretSend].iter().any(|effect| effects.contains(effect))
}

fn package_scripts(source: &Source) -> Vec<Hit> {
    static CALLS_OUT: Pattern = Pattern::new(r"\b(?:curl|wget|nc|nslookup)\x20");
    static ROUTINE: Pattern =
        Pattern::new(r"^(?:node-gyp rebuild|node-gyp-build|husky(?: install)?|patch-package|npx only-allow \w+)$");
    let Some(document) = listed("package.json composer.json", &source.name).then(|| document(source)).flatten() else {
        return Vec::new();
    };
    let scripts = document.get(&["scripts"]).map(|all| all.children.as_slice()).unwrap_or_default();
    let hit = |script: &Node| {
        let lines: Vec<_> = script.text().into_iter().chain(script.children.iter().filter_map(Node::text)).collect();
        let (command, hit) = (lines.join("\n"), Hit::at(script.span()));
        // It runs only for a package that comes from git, and is mostly a build.
        let is_prepare = script.key == "prepare";
        if !is_prepare && !listed(ON_INSTALL, &script.key) {
            return None;
        }
        let hit = hit.saying(format!("It is `{}`.", script.key));
        match () {
            () if is_hostile(&command) => Some(hit.weighing(Critical, "It runs hidden code, or sends secrets away.")),
            () if CALLS_OUT.is_in(&command) => Some(hit.weighing(High, "It calls a host.")),
            () if is_prepare => None,
            () if ROUTINE.is_in(&command) => Some(hit.weighing(Low, "It is a usual build step.")),
            () => Some(hit),
        }
    };
    scripts.iter().filter_map(hit).collect()
}
