//! Scans the MCP servers that setup lists: each launch line, and the files that it starts.

mod locate;
pub(crate) mod package;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use handrail_agents::Machine;
use handrail_agents::setup::{ServerSurvey, Survey};
use handrail_base::text;
use locate::Locator;
use serde::Serialize;
use serde_json::json;

use crate::role::Role;
use crate::search::Search;
use crate::source::Source;
use crate::walk::Walk;
use crate::{Category, Counts, Finding, Ignores, Reason, Report, Result, Severity, inspect, scan};

/// For all servers together, so that setup stays quick.
const TIME: Duration = Duration::from_secs(5);
const MOST_FILES: usize = 1000;
const MAX_FILE_BYTES: usize = 4 << 20;
const LAUNCH_LINE: &str = "its launch line";

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ServerScan {
    /// As in the survey.
    pub id: String,
    pub name: String,
    pub client: String,
    /// The folder or script that was scanned.
    pub files: Option<PathBuf>,
    pub scanned: usize,
    pub counts: Counts,
    pub findings: Vec<Finding>,
    /// Clauses that say what was not scanned.
    pub gaps: Vec<String>,
}

pub fn scan_all(machine: &Machine, survey: &Survey) -> Result<Vec<ServerScan>> {
    let all = survey.clients.iter().flat_map(|client| client.servers.iter().map(move |server| (client, server)));
    let all: Vec<_> = all.filter(|(_, server)| !server.is_proxy).collect();
    let (started, mut known, mut scans) = (Instant::now(), BTreeMap::new(), Vec::new());
    for (client, server) in all {
        let mut findings = launch_findings(server)?;
        let folder = server.project.as_deref().or(machine.project.as_deref()).unwrap_or(machine.home.user());
        let files = Locator { machine, folder }.files(&server.launch);
        let (mut scanned, mut gaps) = (0, Vec::new());
        match files.clone().map(|files| &*known.entry(files).or_insert_with_key(|files| scan_files(files, started))) {
            Err(why) => gaps.push(why.to_owned()),
            Ok(Err(error)) => gaps.push(text::one_line(&error.to_string(), 300)),
            Ok(Ok(report)) => {
                (scanned, gaps) = (report.scanned, gaps_of(report));
                findings.extend(report.findings.iter().cloned());
            }
        }
        // A key that the user gave their own server is untidy, but no sign that the server is hostile.
        for finding in findings.iter_mut().filter(|it| it.category == Category::Secrets && it.excerpt.is_none()) {
            finding.severity = finding.severity.min(Severity::Medium);
        }
        scan::sort(&mut findings);
        let (id, name, client) = (server.id.clone(), server.name.clone(), client.name.clone());
        scans.push(ServerScan {
            id,
            name,
            client,
            files: files.ok(),
            scanned,
            counts: Counts::of(&findings),
            findings,
            gaps,
        });
    }
    Ok(scans)
}

/// The line meets the same checks as one in a stranger's config file.
fn launch_findings(server: &ServerSurvey) -> Result<Vec<Finding>> {
    let Some((command, args)) = server.launch.split_first() else { return Ok(Vec::new()) };
    let config = json!({"mcpServers": {"server": {"command": command, "args": args}}}).to_string();
    let source = Source::new("mcp.json", Role::Launcher, Some(&config));
    let findings = inspect::findings(Search::shared()?, LAUNCH_LINE, &source).into_iter();
    Ok(findings.map(|finding| Finding { line: None, column: None, ..finding }).collect())
}

fn scan_files(files: &Path, started: Instant) -> Result<Report> {
    let watch = &|done, _| done < MOST_FILES && started.elapsed() < TIME;
    let mut tree = Walk { ignores: Ignores::OnlyDependencies, keeps: &|_| false, watch }.list(files)?;
    // If there is not time for all, what runs comes first.
    tree.entries.sort_by_cached_key(|entry| {
        matches!(Role::of(&entry.path.to_lowercase(), entry.in_skill), Role::Data | Role::Prose)
    });
    scan::scan_tree(tree, MAX_FILE_BYTES, watch)
}

fn gaps_of(report: &Report) -> Vec<String> {
    let mut counts = BTreeMap::<Reason, usize>::new();
    for skipped in report.skipped.iter().filter(|it| !matches!(it.reason, Reason::Git | Reason::Ignored)) {
        *counts.entry(skipped.reason).or_default() += 1;
    }
    let gap = |(reason, count)| format!("{count} {} ({reason})", if count == 1 { "file" } else { "files" });
    counts.into_iter().map(gap).collect()
}
