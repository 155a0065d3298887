//! Where a document's rules apply: in its project, and in the part of it that the document is for.

use std::cell::OnceCell;

use handrail_base::paths;
use handrail_engine::map::Selectors;
use handrail_home::{Home, places};
use handrail_map_edit::form::RuleForm;
use handrail_map_edit::sentence::SeenTool;
use handrail_map_edit::{quote, sentence};

use crate::policies::Document;
use crate::policies::reading::is_about_a_part;
use crate::rulebook;

pub struct Setting<'s> {
    home: &'s Home,
    pub document: &'s Document,
    /// The files that the document is for.
    pub scope: &'s [String],
    /// The project to keep the rules to, as a pattern. A project's own map needs none.
    project: Option<String>,
    tools: OnceCell<Vec<SeenTool>>,
}

impl<'s> Setting<'s> {
    pub fn new(home: &'s Home, document: &'s Document, scope: &'s [String], is_own_map: bool) -> Self {
        let project = document.speaks_for(home).filter(|_| is_own_map).map(|project| {
            let whole = places::text(project);
            let short =
                paths::below(&whole, &places::text(home.user())).map_or(whole.clone(), |rest| format!("~/{rest}"));
            // A sign that no pattern can spell is matched by `?`.
            let spelt = |letter: char| {
                quote::pattern(&format!("a{letter}a")).and_then(|it| Some(it.get(1..it.len() - 1)?.to_owned()))
            };
            short.chars().map(|letter| spelt(letter).unwrap_or_else(|| "?".to_owned())).collect()
        });
        Self { home, document, scope, project, tools: OnceCell::new() }
    }

    pub fn projects(&self, folder: Option<&str>) -> Vec<String> {
        self.project
            .iter()
            .map(|project| folder.map_or_else(|| project.clone(), |it| format!("{project}/{it}")))
            .collect()
    }

    /// The journal is only read for a sentence about a tool.
    pub fn understand(&self, words: &str) -> Vec<RuleForm> {
        let forms = sentence::understand(words, &[]);
        if forms.is_empty() {
            return sentence::understand_in_part(words, &[]);
        }
        if forms.iter().all(|form| form.tools.is_empty()) {
            return forms;
        }
        let seen = |it: rulebook::SeenTool| SeenTool {
            app: it.app,
            name: it.tool,
            arguments: it.arguments.into_iter().collect(),
        };
        let load = || rulebook::tools(self.home).into_iter().flat_map(|all| all.tools).map(seen).collect();
        sentence::understand(words, self.tools.get_or_init(load))
    }

    /// Narrows a sentence's selectors to the document's part of the project. Also says why they may still be too wide.
    pub fn fit(&self, mut by: Selectors, section: Option<&str>) -> (Selectors, Option<&'static str>) {
        let folder = self.document.folder().filter(|folder| self.scope == [format!("./{folder}")]);
        let is_about_files = !by.paths.is_empty();
        let names_a_place = by
            .paths
            .iter()
            .any(|path| !path.starts_with(['!', '*']) && !path.starts_with("./*") && path != "." && path != "~");
        by.projects = self.projects(folder.as_deref().filter(|_| !is_about_files));
        let mut is_kept_to_scope = self.scope.is_empty() || (folder.is_some() && self.project.is_some());
        match &folder {
            Some(folder) if is_about_files => {
                let (excluded, named): (Vec<_>, Vec<_>) =
                    by.paths.iter().cloned().partition(|path| path.starts_with('!'));
                let named = if named.is_empty() { vec![".".to_owned()] } else { named };
                by.paths =
                    named.iter().filter(|path| *path != "~").map(|path| below(folder, path)).chain(excluded).collect();
                is_kept_to_scope = true;
            }
            None if !self.scope.is_empty() && !by.adds.is_empty() && !names_a_place => {
                by.paths.retain(|path| path.starts_with('!') && !path.contains("md,"));
                by.paths.splice(..0, self.scope.iter().cloned());
                is_kept_to_scope = true;
            }
            _ => is_kept_to_scope |= names_a_place,
        }
        let is_about_a_target = !by.branches.is_empty() || by.effects.iter().any(|it| it == "remote.production");
        let doubt = if !is_kept_to_scope {
            Some("its document is only for some files, and the rule cannot be kept to those")
        } else if !names_a_place && !is_about_a_target && section.is_some_and(is_about_a_part) {
            Some("its heading may keep it to a part of the work")
        } else {
            None
        };
        (by, doubt)
    }
}

/// A path as the instructions in a subfolder mean it.
fn below(folder: &str, path: &str) -> String {
    match path.strip_prefix("./").or((path == ".").then_some("")) {
        Some(inside) => format!("./{folder}/{inside}").trim_end_matches('/').to_owned(),
        None if paths::is_absolute(path) || path.starts_with(['~', '.']) && path.contains('/') => path.to_owned(),
        None if paths::below(path, folder).is_some() => format!("./{path}"),
        None => format!("./{folder}/**/{path}"),
    }
}
