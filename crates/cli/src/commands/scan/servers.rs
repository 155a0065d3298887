//! What `handrail init` says about the servers that it lists. It informs, and changes neither choices nor exit code.

use std::io::{Result, Write};

use handrail_agents::Machine;
use handrail_agents::setup::Survey;
use handrail_base::text;
use handrail_base::text::counted;
use handrail_scan::servers::ServerScan;
use handrail_scan::{Severity, servers};

use super::show;
use crate::terminal;
use crate::terminal::{BOLD, DIM, Sign, paint};

const MOST_SHOWN: usize = 5;

pub fn scan(machine: &Machine, survey: &Survey) -> Vec<ServerScan> {
    let scans = servers::scan_all(machine, survey);
    scans.inspect_err(|error| terminal::warning(&format!("the servers were not scanned: {error}"))).unwrap_or_default()
}

pub fn show(out: &mut impl Write, machine: &Machine, scans: &[ServerScan]) -> Result<()> {
    if !scans.is_empty() {
        let note = paint(DIM, "(launch lines and own files, without their dependencies; nothing was run)");
        writeln!(out, "\n{} {note}", paint(BOLD, "Scan of the servers"))?;
    }
    for ServerScan { name, client, files, scanned, counts, findings, gaps, .. } in scans {
        let sign = match findings.first().map(|finding| finding.severity) {
            Some(Severity::High | Severity::Critical) => Sign::Bad,
            None | Some(Severity::Low) if gaps.is_empty() => Sign::Good,
            _ => Sign::Idle,
        };
        let place = files.as_ref().map(|files| text::one_line(&machine.short(files), 300));
        let read = place.map(|place| paint(DIM, format!("  {} of {place}", counted(*scanned, "file"))));
        let counts =
            if *scanned == 0 && findings.is_empty() { "no file was scanned".to_owned() } else { counts.to_string() };
        writeln!(out, "  {sign} {} in {client}: {counts}{}", text::one_line(name, 80), read.unwrap_or_default())?;
        for finding in findings.iter().take(MOST_SHOWN) {
            writeln!(
                out,
                "      {}  {}  {}",
                show::severity(finding.severity),
                finding.title,
                paint(DIM, finding.place())
            )?;
        }
        if findings.len() > MOST_SHOWN {
            writeln!(out, "      and {} more, which `handrail scan --no-ignore` lists", findings.len() - MOST_SHOWN)?;
        }
        if !gaps.is_empty() {
            writeln!(out, "      {}", paint(DIM, format!("Not scanned: {}.", gaps.join("; "))))?;
        }
    }
    Ok(())
}
