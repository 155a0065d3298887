//! What a file is for, by its name. The same words are a threat in a script and a remark in a manual.

use handrail_base::text::listed;
use handrail_base::{agents, paths};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// An agent loads it and does as it says.
    Instructions,
    Prose,
    Script,
    Workflow,
    /// Its values are commands that a package manager, an editor or an agent runs.
    Launcher,
    Code,
    Data,
}

/// These lists add to the names in the table of agents.
const INSTRUCTION_NAMES: &str = "skill.md .clinerules";
const INSTRUCTION_ENDINGS: [&str; 5] = [".mdc", ".prompt.md", ".instructions.md", ".agent.md", ".chatmode.md"];
const AGENT_FOLDERS: &str = ".clinerules .agents .devcontainer";
const FOR_PEOPLE: &str =
    "readme license licence changelog changes history notice authors contributing metadata pkg-info";
const PROSE: &str = "md mdx markdown txt rst adoc org man 1";
const SCRIPTS: &str = "sh bash zsh fish ksh command ps1 psm1 bat cmd mk dockerfile service";
const SCRIPT_NAMES: &str =
    "dockerfile containerfile makefile gnumakefile justfile procfile pkgbuild .envrc .bashrc .zshrc .profile";
const WORKFLOW_NAMES: &str =
    "action.yml action.yaml .gitlab-ci.yml .travis.yml azure-pipelines.yml bitbucket-pipelines.yml";
const LAUNCHERS: &str = "package.json composer.json deno.json hooks.json plugin.json gemini-extension.json \
    devcontainer.json .devcontainer.json binding.gyp pyproject.toml smithery.yaml .pre-commit-config.yaml";
const CODE: &str = "js mjs cjs jsx ts mts cts tsx vue svelte html htm py pyi pyw pth rb php pl lua go rs c h cc cpp cs java kt \
    swift gradle vbs applescript ipynb";
const SAMPLE_WORDS: &str =
    "test tests testdata spec specs fixture fixtures example examples sample samples mock mocks benches";

impl Role {
    /// `path` is whole, in lower case, with `/`.
    pub fn of(path: &str, in_skill: bool) -> Self {
        let name = paths::base_name(path);
        let (stem, ending) = (name.split('.').next().unwrap_or_default(), name.rsplit_once('.').map_or("", |it| it.1));
        // Only near by: whole projects and packages are kept below these folders too.
        let is_for_agent = paths::parent(path).rsplit('/').take(3).any(is_agent_folder);
        let is_for_people = listed(FOR_PEOPLE, stem);
        let is_prose = listed(PROSE, ending) || (is_for_people && ending.is_empty());
        let is_yaml = listed("yml yaml", ending);
        if listed(INSTRUCTION_NAMES, name)
            || agents::instructions().any(|file| paths::base_name(file) == name)
            || INSTRUCTION_ENDINGS.iter().any(|end| name.ends_with(end))
            || (is_prose && !is_for_people && (in_skill || is_for_agent))
        {
            Self::Instructions
        } else if listed(WORKFLOW_NAMES, name) || (is_yaml && path.contains("/.github/workflows/")) {
            Self::Workflow
        } else if listed(LAUNCHERS, name)
            || agents::is_config_by_name(name)
            || (is_for_agent && listed("json jsonc toml", ending))
        {
            Self::Launcher
        } else if is_prose {
            Self::Prose
        } else if listed(CODE, ending) {
            Self::Code
        } else if listed(SCRIPTS, ending)
            || listed(SCRIPT_NAMES, name)
            || stem == "dockerfile"
            || path.contains("/.husky/")
        {
            Self::Script
        } else {
            Self::Data
        }
    }

    /// A file with no telling name may say in its first line what runs it.
    pub fn with_text(self, text: &str) -> Self {
        match text.strip_prefix("#!").and_then(|rest| rest.lines().next()) {
            Some(line) if matches!(self, Self::Data | Self::Prose) => {
                if line.split([' ', '/']).any(|word| listed(SCRIPTS, word) || word == "dash") {
                    Self::Script
                } else {
                    Self::Code
                }
            }
            _ => self,
        }
    }
}

/// Most of what is in `.github` is not for an agent.
fn is_agent_folder(name: &str) -> bool {
    listed(AGENT_FOLDERS, name) || (agents::is_hidden_folder(name) && name != ".github")
}

/// Whether a path, from the scanned folder and in lower case, is a test's or an example's.
pub fn is_sample(path: &str) -> bool {
    let is_one = |word: &str| listed(SAMPLE_WORDS, word.trim_matches('_'));
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    folders.split('/').any(|folder| is_one(folder) || listed("test-data test_data", folder))
        || name.split(['.', '_', '-']).any(is_one)
}
