//! The manual's recipes work, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Run, Sandbox, fixture};

/// The Markdown files in a folder and below it.
fn pages_in(folder: &Path) -> Vec<PathBuf> {
    let mut pages = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            pages.extend(pages_in(&path));
        } else if path.extension().is_some_and(|extension| extension == "md") {
            pages.push(path);
        }
    }
    pages
}

/// A page's text without its code blocks.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|letter| letter.is_alphanumeric() || matches!(letter, '-' | '_')).collect()
}

fn resolves(page: &Path, link: &str) -> bool {
    let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_path_buf() } else { page.parent().unwrap().join(file) };
    let has_heading = || prose(&target).lines().any(|line| line.starts_with('#') && anchor(line) == wanted);
    target.exists() && (wanted.is_empty() || has_heading())
}

#[test]
fn every_relative_link_and_anchor_resolves() {
    let mut pages = pages_in(&fixture("../docs"));
    pages.extend([fixture("../README.md"), fixture("../CHANGELOG.md")]);
    let mut checked = 0;
    let mut broken = Vec::new();
    for page in &pages {
        for rest in prose(page).split("](").skip(1) {
            let link = rest.split_once(')').unwrap().0;
            if link.contains("://") {
                continue;
            }
            checked += 1;
            if !resolves(page, link) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(checked > 100, "only {checked} links were found");
    assert!(broken.is_empty(), "{broken:#?}");
}

/// Each TOML block starts with a comment that says where to save it.
#[test]
fn every_recipe_lints_and_passes_its_examples() {
    for page in ["../docs/guide/recipes.md", "../docs/guide/first-walk.md"] {
        let text = fs::read_to_string(fixture(page)).unwrap();
        assert!(text.contains("```toml\n"), "{page} has no recipe");
        for rest in text.split("```toml\n").skip(1) {
            let recipe = rest.split_once("```").unwrap().0;
            let path = recipe.lines().next().unwrap().strip_prefix("# ").unwrap();
            let sandbox = Sandbox::new();
            match path.strip_prefix("~/") {
                Some(in_home) => sandbox.write(in_home, recipe),
                None => sandbox.write(sandbox.project.join(path), recipe),
            };
            let lint = sandbox.handrail(&["rules", "lint"]).run();
            assert_eq!(lint.code, 0, "{path}: {}", lint.stdout);
            let test = sandbox.handrail(&["rules", "test", "--json"]).run();
            assert_eq!(test.code, 0, "{path}: {}", test.stdout);
            if path.contains("/maps/") {
                assert!(test.json()["passed"].as_u64().unwrap() >= 2, "{path} needs an example of each kind");
            }
        }
    }
}
