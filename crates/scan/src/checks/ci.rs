//! GitHub workflows that give a stranger's pull request, or any step, more power than it should have.

use std::ops::Range;

use super::{Check, Find, Hit};
use crate::Category::Ci;
use crate::Severity::{Critical, High, Medium};
use crate::pattern::Pattern;
use crate::role::Role;
use crate::source::Source;

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    Check { id: "ci-write-all", category: Ci, severity: High, title: "A workflow may write to everything",
        advice: "Grant only the permissions that each job needs, starting from `contents: read`.",
        find: Find::Each(r#"permissions["']?:\s*["']?write-all"#, in_workflow) },
    Check { id: "ci-untrusted-checkout", category: Ci, severity: Critical, title: "A privileged workflow checks out a stranger's code",
        advice: "Build pull requests under `pull_request`, which has no secrets, and keep the privileged steps apart.",
        find: Find::Each(r#"\bref:[\x20"']*(?:\$\{\{\s*github\.(?:head_ref|event\.(?:pull_request\.(?:head|merge_commit)|workflow_run\.head))[\w.]*|refs/pull/)|gh pr checkout"#, untrusted_checkout) },
    Check { id: "ci-script-injection", category: Ci, severity: High, title: "A stranger's text is pasted into a script",
        advice: "Pass the value through `env:`, and use it as a quoted variable.",
        find: Find::Each(r"\$\{\{\s*github\.(?:head_ref|event\.(?:(?:issue|pull_request|discussion|comment|review|review_comment)\.(?:title|body|head\.(?:ref|label))|(?:workflow_run\.)?head_commit\.(?:message|author\.\w+)|workflow_run\.head_branch))\s*(?:\}\}|\|\|)", injection) },
    Check { id: "ci-all-secrets", category: Ci, severity: High, title: "A step is given every secret",
        advice: "Name the secrets that the step needs.",
        find: Find::Each(r"(?i)tojson\(\s*secrets\s*\)", in_workflow) },
    Check { id: "ci-privileged-write", category: Ci, severity: Medium, title: "A stranger's pull request starts a job that may change the repository",
        advice: "Make sure that no step uses the pull request's code or text, or drop the permission.",
        find: Find::Each(r"\b(?:contents|actions|packages|id-token):\x20*write\b", |source, at| in_workflow(source, at).filter(|_| is_on(source, &TARGET))) },
    Check { id: "ci-self-hosted", category: Ci, severity: Medium, title: "Pull requests run on a machine of your own",
        advice: "In a public repository anyone can run code there. Use a hosted runner, or require approval.",
        find: Find::Each(r#"runs-on:[\s\["'-]*self-hosted"#, |source, at| in_workflow(source, at).filter(|_| is_on(source, &PULL_REQUEST))) },
];

static TARGET: Pattern = Pattern::new(r"\bpull_request_target\b");
static AFTER_RUN: Pattern = Pattern::new(r"\b(?:workflow_run|issue_comment)\b");
static PULL_REQUEST: Pattern = Pattern::new(r"\bpull_request(?:_target)?\b");

fn in_workflow(source: &Source, at: Range<usize>) -> Option<Hit> {
    (source.role == Role::Workflow && !source.is_remark(at.start)).then(|| Hit::at(at))
}

/// Whether the workflow's `on:` names such an event.
fn is_on(source: &Source, event: &Pattern) -> bool {
    let mut lines = source.after(0, 64 << 10).lines().map(|line| line.split('#').next().unwrap_or_default());
    let first = lines
        .find(|line| line.split_once(':').is_some_and(|(key, _)| key.trim_end().trim_matches(['"', '\'']) == "on"));
    let below = lines.take_while(|line| !line.starts_with(|c: char| c.is_alphabetic()));
    first.into_iter().chain(below).any(|line| event.is_in(line))
}

fn untrusted_checkout(source: &Source, at: Range<usize>) -> Option<Hit> {
    let hit = in_workflow(source, at)?;
    if is_on(source, &TARGET) {
        return Some(hit);
    }
    is_on(source, &AFTER_RUN).then(|| hit.weighing(Medium, "It matters if a fork's pull request can lead to this run."))
}

/// Only where the nearest key, on this line or above it, is `run` or `script`.
fn injection(source: &Source, at: Range<usize>) -> Option<Hit> {
    let mut depth = usize::MAX;
    let mut holders = source.before(at.start + 1, 16 << 10).lines().rev().filter_map(|line| {
        let content = line.trim_start_matches([' ', '-']);
        let indent = line.len() - content.len();
        (!content.is_empty() && indent < depth).then(|| {
            depth = indent;
            content
        })
    });
    let is_script = holders.any(|line| {
        line.split_once(':').is_some_and(|(key, value)| {
            // A job may be called `run`, too.
            matches!(key, "run" | "script") && !value.trim().is_empty()
        })
    });
    (source.role == Role::Workflow && is_script).then(|| Hit::at(at))
}
