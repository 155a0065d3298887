//! Code that nobody can have read, because it is fetched as it runs.

use std::ops::Range;

use handrail_analysis::effects::Effect;

use super::{Check, Find, Hit, code, commands};
use crate::Category::DownloadAndRun;
use crate::Severity::{Critical, High, Medium};
use crate::pattern::Pattern;
use crate::role::Role;
use crate::source::Source;

const PIN: &str =
    "Whoever controls that address decides what runs. Ship the code, or check the download against a fixed checksum.";

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    Check { id: "download-run", category: DownloadAndRun, severity: High, title: "Downloads a program and runs it", advice: PIN,
        find: Find::Each(r"{word}(?:curl|wget|deno\x20run)(?:\.exe)?\x20|(?i:\b(?:iwr|irm|invoke-webrequest|invoke-restmethod)\x20|\(new-object\x20(?:system\.)?net\.webclient\))", in_shell) },
    Check { id: "download-eval", category: DownloadAndRun, severity: High, title: "Evaluates what it fetches", advice: PIN,
        find: Find::Each(code::EVALUATES, |source, at| code::runs(source, at, &FETCHES)) },
    Check { id: "download-then-eval", category: DownloadAndRun, severity: High, title: "Evaluates what it fetches, once it arrives", advice: PIN,
        find: Find::Each(r#"\.then\(\s*(?:eval\)|\(?\w+\)?\s*=>\s*(?:eval|new Function)\()|\.on\(["']end["'],\s*\(\)\s*=>\s*\{?\s*eval\("#, on_arrival) },
    Check { id: "reverse-shell", category: DownloadAndRun, severity: Critical, title: "Hands a shell to another machine",
        advice: "Do not run this. Whoever listens at that address gets control of the computer.",
        find: Find::Each(r"sh\x20-i\x20*[>&<0-9]+\x20*/dev/(?:tcp|udp)/[\w.$/{}-]+|\b(?:nc|ncat|netcat)\x20(?:[\w.$-]+\x20){0,4}-[ec]\x20(?:/bin/)?(?:ba)?sh\b",
            |source, at| Some(commands::weigh(source, Hit::at(at)))) },
];

static FETCHES: Pattern = Pattern::new(
    r#"\b(?:fetch|urlopen|axios(?:\.get|\.post)?|(?:requests|httpx|https?)\.(?:get|post)|Net::HTTP\.get|URI\.open)\(|file_get_contents\(["']http"#,
);

static VERIFIES: Pattern = Pattern::new(r"sha\d+sum|shasum|gpg|cosign|minisign");

fn in_shell(source: &Source, at: Range<usize>) -> Option<Hit> {
    static KNOWN_INSTALLER: Pattern = Pattern::new(
        r#"\shttps://(?:sh\.rustup\.rs|astral\.sh|bun\.sh|deno\.land/install\.sh|get\.docker\.com|deb\.nodesource\.com|get\.pnpm\.io|install\.python-poetry\.org|bootstrap\.pypa\.io|(?:rustwasm\.github\.io|raw\.githubusercontent\.com)/(?:wasm-pack|nvm-sh|Homebrew))(?:/[\w/.-]*)?[\s)]"#,
    );
    // The match starts inside the brackets, where no command does.
    static EVALUATED: Pattern = Pattern::new(
        r"(?i)\b(?:iex|invoke-expression)\b.*\.downloadstring\(|\.downloadstring\(.*\|\s*(?:iex|invoke-expression)\b",
    );
    static SAVES: Pattern = Pattern::new(r"\x20-\w*[oO]\x20[^-]|--output|^wget\x20[^|]*&&");
    let line = at.start - source.line_before(at.start).len().min(40)..at.start + source.line_after(at.start).len();
    if source.after(at.start, 1) == "(" && EVALUATED.is_in(source.slice(line.clone())) {
        return Some(commands::weigh(source, Hit::at(at.start..line.end)));
    }
    let hit = commands::with_effect(source, at.clone(), Effect::RunDownload);
    let Some(hit) = hit.filter(|hit| !starts_one_program(source.slice(hit.at.clone()))) else {
        return saved_first(source, at);
    };
    let command = source.slice(hit.at.clone());
    if hit.severity.is_none() && SAVES.is_in(command) && VERIFIES.is_in(command) {
        return Some(hit.weighing(Medium, "It seems to check the download first."));
    }
    let is_known = command.matches("://").count() == 1 && !command.contains("..") && KNOWN_INSTALLER.is_in(command);
    Some(if hit.severity.is_none() && is_known { hit.weighing(Medium, "It is a well-known installer.") } else { hit })
}

/// Fetching a program and starting it is how many tools are installed.
fn starts_one_program(command: &str) -> bool {
    command.matches("://").count() == 1
        && !command.contains('|')
        && !command.contains(".sh")
        && commands::starts_what_it_saves(command)
}

/// One command saves a file, and a later one runs it.
fn saved_first(source: &Source, at: Range<usize>) -> Option<Hit> {
    static OTHER_WORK: Pattern = Pattern::new(r"\b(?:curl|wget)\x20|```");
    static UNSAFE_ADDRESS: Pattern = Pattern::new(r"http://|://\d+\.\d+\.\d+\.\d+");
    if !matches!(source.role, Role::Script | Role::Workflow | Role::Instructions) {
        return None;
    }
    let rest = source.after(at.end, 800);
    let end = at.end + OTHER_WORK.find(rest).map_or(rest.len(), |next| next.start);
    let lines = source.slice(at.start..end);
    let is_run = !VERIFIES.is_in(lines)
        && (commands::effects_of(lines).contains(&Effect::RunDownload) || commands::starts_what_it_saves(lines));
    let hit = commands::weigh(source, is_run.then(|| Hit::at(at.start..at.start + source.line_after(at.start).len()))?);
    Some(if hit.severity.is_some() || UNSAFE_ADDRESS.is_in(source.slice(hit.at.clone())) {
        hit.saying("A later command runs the file.")
    } else {
        hit.weighing(Medium, "A later command runs the file, with no check of it.")
    })
}

fn on_arrival(source: &Source, at: Range<usize>) -> Option<Hit> {
    let before = source.before(at.start, 300);
    let fetch = FETCHES.all(before).pop()?;
    Some(Hit::at(at.start - before.len() + fetch.start..at.end).unless_remark(source))
}
