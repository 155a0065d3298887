//! Findings, changes and what was left out, for a person.

use std::io::{Result, Write};

use handrail_base::text;
use handrail_base::text::counted;
use handrail_scan::snapshot::{Change, ChangeKind};
use handrail_scan::{Finding, Reason, Report, Severity, Skipped};

use crate::terminal::{BLUE, BOLD, DIM, GREEN, RED, YELLOW, paint};

/// For each reason. The JSON has all.
const MOST_NAMED: usize = 5;
const INDENT: &str = "          ";

pub fn report(out: &mut impl Write, report: &Report) -> Result<()> {
    findings(out, &report.findings)?;
    skipped(out, &report.skipped)?;
    let gaps = if report.has_gaps() { " Not everything was scanned." } else { "" };
    match report.scanned {
        0 if report.findings.is_empty() => writeln!(out, "{}", paint(BOLD, "Nothing was scanned.")),
        files => {
            writeln!(out, "{}{gaps}", paint(BOLD, format!("Scanned {}: {}.", counted(files, "file"), report.counts)))
        }
    }
}

/// Always eight columns wide.
pub fn severity(severity: Severity) -> String {
    let style = match severity {
        Severity::Critical | Severity::High => RED,
        Severity::Medium => YELLOW,
        Severity::Low => BLUE,
    };
    paint(style, format_args!("{:8}", severity.name()))
}

pub fn findings(out: &mut impl Write, findings: &[Finding]) -> Result<()> {
    for finding in findings {
        let check = paint(DIM, format_args!("[{}]", finding.check));
        writeln!(out, "{}  {} {check}", severity(finding.severity), paint(BOLD, &finding.title))?;
        writeln!(out, "{INDENT}{}", finding.place())?;
        finding.excerpt.iter().try_for_each(|excerpt| writeln!(out, "{INDENT}> {excerpt}"))?;
        finding.decoded.iter().try_for_each(|decoded| writeln!(out, "{INDENT}It spells: {decoded}"))?;
        finding.detail.iter().try_for_each(|detail| writeln!(out, "{INDENT}{detail}"))?;
        writeln!(out, "{INDENT}{}\n", paint(DIM, &finding.advice))?;
    }
    Ok(())
}

pub fn skipped(out: &mut impl Write, skipped: &[Skipped]) -> Result<()> {
    if skipped.is_empty() {
        return Ok(());
    }
    writeln!(out, "{}", paint(BOLD, "Not scanned"))?;
    for alike in skipped.chunk_by(|one, other| one.reason == other.reason) {
        let Some(Skipped { reason, .. }) = alike.first() else { continue };
        let hint = if *reason == Reason::Ignored { " (`scan --no-ignore` reads these too)" } else { "" };
        writeln!(out, "  {reason}{}", paint(DIM, hint))?;
        for Skipped { path, detail, .. } in alike.iter().take(MOST_NAMED) {
            writeln!(out, "    {path}{}", detail.as_ref().map(|it| paint(DIM, format!("  {it}"))).unwrap_or_default())?;
        }
        if alike.len() > MOST_NAMED {
            writeln!(out, "    and {} more, which --json lists", alike.len() - MOST_NAMED)?;
        }
    }
    writeln!(out)
}

pub fn changes(out: &mut impl Write, changes: &[Change]) -> Result<()> {
    changes.iter().try_for_each(|Change { path, change, .. }| {
        let label = match change {
            ChangeKind::Added => paint(GREEN, "added   "),
            ChangeKind::Modified => paint(YELLOW, "modified"),
            ChangeKind::Removed => paint(RED, "removed "),
        };
        writeln!(out, "  {label}  {}", text::one_line(path, 400))
    })
}

/// The first few, on one line.
pub fn some_of(paths: &[String]) -> String {
    let named: Vec<_> = paths.iter().take(MOST_NAMED).map(|path| text::one_line(path, 200)).collect();
    let more = (paths.len() > MOST_NAMED).then(|| format!(" and {} more", paths.len() - MOST_NAMED));
    named.join(", ") + &more.unwrap_or_default()
}
