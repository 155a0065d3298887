//! Scans a tree.

use std::cmp::Reverse;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use handrail_base::text;
use handrail_home::{Canonical, places};

use crate::read::Content;
use crate::role::Role;
use crate::search::Search;
use crate::source::Source;
use crate::walk::{Entry, Tree, Walk};
use crate::{Counts, Finding, Ignores, Reason, Report, Result, Skipped, Watch, inspect, parallel, read};

pub const MAX_FILE_BYTES: usize = 32 << 20;

/// Scans a folder or a single file.
pub fn scan(path: &Path, ignores: Ignores, watch: Watch) -> Result<Report> {
    scan_tree(Walk { ignores, keeps: &|_| false, watch }.list(path)?, MAX_FILE_BYTES, watch)
}

#[derive(Default)]
struct Outcome {
    is_scanned: bool,
    findings: Vec<Finding>,
    gap: Option<(Reason, Option<String>)>,
}

impl Outcome {
    fn skipped(reason: Reason, detail: Option<String>) -> Self {
        Self { gap: Some((reason, detail)), ..Self::default() }
    }
}

pub fn scan_tree(tree: Tree, file_limit: usize, watch: Watch) -> Result<Report> {
    let Tree { root, entries, mut skipped } = tree;
    let search = Search::shared()?;
    let outcomes = parallel::map(&entries, watch, |entry| {
        let outcome = catch_unwind(AssertUnwindSafe(|| scan_entry(search, &root, entry, file_limit)));
        let outcome = outcome.unwrap_or_else(|_| Err(std::io::Error::other("a check crashed on it")));
        outcome.unwrap_or_else(|error| Outcome::skipped(Reason::Unreadable, Some(error.to_string())))
    });
    let (mut findings, mut scanned) = (Vec::new(), 0);
    for (entry, outcome) in entries.into_iter().zip(outcomes) {
        let outcome = outcome.unwrap_or_else(|| Outcome::skipped(Reason::Stopped, None));
        scanned += usize::from(outcome.is_scanned);
        findings.extend(outcome.findings);
        skipped.extend(outcome.gap.map(|(reason, detail)| Skipped { path: entry.path, reason, detail }));
    }
    for gap in &mut skipped {
        gap.path = text::one_line(&gap.path, usize::MAX);
    }
    skipped.sort_by(|one, other| (one.reason, &one.path).cmp(&(other.reason, &other.path)));
    sort(&mut findings);
    Ok(Report { format: 1, root: places::text(&root), scanned, counts: Counts::of(&findings), findings, skipped })
}

pub fn sort(findings: &mut [Finding]) {
    findings.sort_by_cached_key(|it| (Reverse(it.severity), it.path.clone(), it.line, it.column));
}

fn scan_entry(search: &Search, root: &Path, entry: &Entry, limit: usize) -> std::io::Result<Outcome> {
    let role_of = |path: &Path| Role::of(&places::text(path).to_lowercase(), entry.in_skill);
    let role = role_of(&entry.real);
    if entry.kind.is_symlink() {
        // A target in the tree is scanned under its own name, which is too little if the link's name gets it loaded.
        let lends_role = |target: &Path| {
            matches!(role, Role::Instructions | Role::Launcher | Role::Script | Role::Code) && role_of(target) != role
        };
        if !entry.real.canonical().is_ok_and(|it| it.starts_with(root) && it.is_file() && lends_role(&it)) {
            let target = fs::read_link(&entry.real)?;
            return Ok(Outcome::skipped(Reason::Link, Some(text::one_line(&format!("to {}", target.display()), 200))));
        }
    } else if !entry.kind.is_file() {
        return Ok(Outcome::skipped(Reason::Special, None));
    }
    let (text, gap) = match read::read(&entry.real, role != Role::Data, limit)? {
        Content::Text { text, is_cut } => (Some(text), is_cut.then_some(Reason::TooLarge)),
        Content::Other(reason) => (None, Some(reason)),
    };
    let findings = inspect::findings(search, &entry.path, &Source::new(&entry.path, role, text.as_deref()));
    Ok(Outcome { is_scanned: text.is_some(), findings, gap: gap.map(|reason| (reason, None)) })
}
