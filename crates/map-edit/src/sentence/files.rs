//! Files and folders, as people name them.

use handrail_base::glob;
use handrail_base::text::listed;

use super::objects::{Hint, Name, Noun, Object, Thing, are, only};

pub const TESTS: &str = "test tests __tests__ *.{test,spec}.* *_test.* test_*.py";
pub const MIGRATIONS: &str = "migrations db/migrate alembic/versions";
const ENV_FILES: &str = ".env .env.* !.env.{example,sample,template}";

/// Patterns, and the words for them.
#[rustfmt::skip]
pub const KINDS: &[(&str, &str)] = &[
    ("*.{md,mdx}", "markdown markdown_file md_file markdown_doc markdown_document documentation_file doc_file \
        markdown_documentation_file summary_markdown_file"),
    ("docs *.{md,mdx}", "documentation"),
    ("README*", "readme readme_file"),
    ("CHANGELOG*", "changelog changelog_file"),
    ("*.lock package-lock.json pnpm-lock.yaml bun.lockb go.sum", "lockfile lock_file lock-file"),
    (MIGRATIONS, "migration migration_file database_migration db_migration database_migration_file"),
    (TESTS, "test test_file unit_test spec_file test_code"),
    ("*.snap __snapshots__", "snapshot_file test_snapshot"),
    (ENV_FILES, "env_file environment_file dotenv_file .env_file"),
    (".github/workflows .gitlab-ci.yml .circleci", "ci ci_config ci_configuration ci_workflow ci_pipeline ci_file \
        ci/cd ci/cd_config ci/cd_configuration ci/cd_pipeline ci/cd_workflow workflow_file github_workflow github_actions \
        github_actions_workflow ci_config_file ci_workflow_file"),
    ("*.py", "python_file python_code python_script"),
    ("*.{ts,tsx,mts,cts}", "typescript typescript_file typescript_code ts_file"),
    ("*.{js,jsx,mjs,cjs}", "javascript javascript_file javascript_code js_file"),
    ("*.rs", "rust rust_file rust_code"),
    ("*.go", "go_file go_code"),
    ("*.{css,scss,less}", "css css_file stylesheet"),
    ("*.sql", "sql_file"),
    ("*.csv", "csv_file"),
    ("*.json", "json_file"),
    ("*.{yml,yaml}", "yaml_file yml_file"),
    ("*.html", "html_file"),
    ("*.proto", "proto_file protobuf_file"),
    ("*.ipynb", "jupyter_notebook"),
    ("*.sh", "shell_script bash_script"),
];
const ENDINGS: &str = "md mdx json jsonc toml yaml yml lock lockb ts tsx js jsx mjs cjs py rs go rb java kt swift c h cpp cs php \
    css scss html vue svelte sql sh xml txt env proto prisma graphql tf tfvars tfstate ini cfg conf csv db sqlite pem key \
    plist pbxproj xcodeproj gradle sum mod snap dart ipynb properties csproj nix bib tex rst tsv jsonl parquet xlsx \
    docx pdf png jpg svg ico ex exs scala lua zig hpp cc sln bzl cmake hcl po wasm bat ps1";
const FOLDERS: &str = "src lib app apps packages dist build out target vendor node_modules docs doc test tests migrations \
    generated gen legacy secrets config configs scripts public assets static infra terraform data fixtures third_party \
    archive deploy components db prisma api bin internal pkg cmd";
const NAMES: &str = "Dockerfile Makefile LICENSE CODEOWNERS Gemfile Jenkinsfile Procfile node_modules";

/// `None` unless it plainly names files.
pub fn patterns(name: &Name) -> Option<Vec<String>> {
    let text = name.text.trim_end_matches("/**/*").trim_end_matches("/**").trim_end_matches("/*");
    let path = text.trim_end_matches('/');
    let is_plain = path.chars().all(|letter| letter.is_alphanumeric() || "._-/*{},~[]".contains(letter));
    let is_marked = name.is_code || name.hint == Hint::File;
    let (stem, ending) = path.rsplit_once('.').unwrap_or_default();
    let starts_as_a_path = path.starts_with(['.', '~', '/', '*']) || listed(FOLDERS, path.split('/').next()?);
    let is_path = path.len() < name.text.len()
        || (listed(ENDINGS, ending) && !listed("process.env import.meta.env", path))
        || (path.starts_with('.') && path.len() > 2)
        || (path.contains('/') && (is_marked || starts_as_a_path))
        || listed(NAMES, path)
        || (is_marked && listed(FOLDERS, path))
        || (name.is_code && name.hint == Hint::File);
    let is_of_another_kind = !matches!(name.hint, Hint::None | Hint::File) || path.starts_with('-');
    if !is_plain || !is_path || is_of_another_kind || path.contains("..") && !path.starts_with("../") {
        return None;
    }
    let patterns = match path {
        ".env*" | ".env.*" => list(ENV_FILES),
        ".env" if name.hint == Hint::File => list(ENV_FILES),
        _ if stem.is_empty() && listed(ENDINGS, ending) && ending != "env" => vec![format!("*{path}")],
        // One name alone would match at any depth, and `/` or `*` everything.
        _ if !path.contains(char::is_alphanumeric) => return None,
        _ => vec![path.to_owned()],
    };
    patterns.iter().all(|pattern| glob::fault(pattern).is_none()).then_some(patterns)
}

pub fn has_an_ending(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| listed(ENDINGS, ending))
}

pub fn list(patterns: &str) -> Vec<String> {
    patterns.split_whitespace().map(str::to_owned).collect()
}

/// Those of each thing, if all of them are files.
pub fn of_all(things: &[Thing]) -> Option<Vec<String>> {
    let of_one = |thing: &Thing| match thing {
        Thing::Name(name) => patterns(name),
        Thing::Noun(Noun::Kind(patterns)) => Some(list(patterns)),
        Thing::Noun(_) => None,
    };
    Some(things.iter().map(of_one).collect::<Option<Vec<_>>>()?.concat())
}

/// The files that an object names. Empty for any file.
pub fn named_by(object: &Object) -> Option<Vec<String>> {
    let Object { things, places, .. } = object;
    let is_general = only(things, &[Noun::Files, Noun::Anything, Noun::Code]);
    let mut paths = if are(places, &[Noun::Root]) && are(things, &[Noun::Files]) {
        list("./* !./*/*")
    } else if let Some((Thing::Noun(Noun::Files | Noun::Anything), named)) = things.split_last()
        && !named.is_empty()
        && !places.is_empty()
        && !is_general
    {
        // "`release.toml` or the files in `tools`"
        [of_all(named)?, of_all(places)?].concat()
    } else if are(places, &[Noun::Root]) {
        // A pattern with no ending would cover the folders there too.
        let kinds = of_all(things).filter(|kinds| !kinds.is_empty() && kinds.iter().all(|kind| kind.contains('.')))?;
        kinds.iter().map(|kind| inside(".", "", kind)).collect()
    } else if places.is_empty() {
        if is_general { Vec::new() } else { of_all(things)? }
    } else if is_general || only(things, &[Noun::SomeFiles]) {
        of_all(places)?
    } else {
        let (kinds, folders) = (of_all(things)?, of_all(places)?);
        // "Migrations in `db/changes`" says where they are kept.
        let says_where = only(things, &[Noun::Kind(MIGRATIONS)])
            || (only(things, &[Noun::Kind(TESTS)]) && folders.iter().all(|folder| folder.contains("test")));
        let each = folders.iter().flat_map(|folder| kinds.iter().map(|kind| inside(folder, "**/", kind)));
        if says_where { folders.clone() } else { each.collect() }
    };
    paths.extend(spared(object)?);
    Some(paths)
}

fn inside(folder: &str, depth: &str, pattern: &str) -> String {
    let (sign, pattern) = pattern.strip_prefix('!').map_or(("", pattern), |rest| ("!", rest));
    format!("{sign}{folder}/{depth}{pattern}")
}

/// What follows "except", as exclusions.
pub fn spared(object: &Object) -> Option<Vec<String>> {
    let paths = of_all(&object.spared).filter(|paths| !paths.iter().any(|path| path.starts_with('!')))?;
    Some(paths.iter().map(|path| format!("!{path}")).collect())
}

/// Keeps patterns that would match anywhere to the project, since agents write notes and scratch files elsewhere.
pub fn in_project(paths: Vec<String>) -> Vec<String> {
    let names_nothing = paths.iter().all(|path| path.starts_with('!'));
    let kept = |path: String| if path.starts_with("*.") { format!("./**/{path}") } else { path };
    names_nothing.then(|| ".".to_owned()).into_iter().chain(paths.into_iter().map(kept)).collect()
}
