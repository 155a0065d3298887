//! Writes out the checks that a filter matches, newest first.

use std::io;
use std::io::Write;

use handrail_engine::Finding;

use crate::Check;
use crate::index::{Activity, ActivityFilter, Result};

const COLUMNS: [&str; 9] = ["time", "id", "agent", "project", "kind", "action", "verdict", "rules", "outcome"];

#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum ExportFormat {
    Csv,
    Jsonl,
}

impl Activity {
    /// Gives the number of checks written.
    pub fn export(&self, filter: &ActivityFilter, format: ExportFormat, mut out: impl Write) -> Result<usize> {
        let count = match format {
            ExportFormat::Jsonl => self.each_check(filter, |check| {
                serde_json::to_writer(&mut out, check)?;
                out.write_all(b"\n")
            })?,
            ExportFormat::Csv => {
                // Without the mark, Excel reads UTF-8 as a local code page.
                out.write_all(handrail_base::encoding::BOM.as_bytes())?;
                let mut table = csv::Writer::from_writer(&mut out);
                table.write_record(COLUMNS).map_err(io::Error::from)?;
                let count = self.each_check(filter, |check| Ok(table.write_record(cells(check).map(as_text))?))?;
                table.flush()?;
                count
            }
        };
        out.flush()?;
        Ok(count)
    }

    fn each_check(&self, filter: &ActivityFilter, mut write: impl FnMut(&Check) -> io::Result<()>) -> Result<usize> {
        let (mut before, mut count) = (None, 0);
        loop {
            let (checks, next) = self.checks(filter, before, 2000)?;
            checks.iter().try_for_each(&mut write)?;
            (before, count) = (next, count + checks.len());
            if next.is_none() {
                return Ok(count);
            }
        }
    }
}

fn cells(check: &Check) -> [String; COLUMNS.len()] {
    [
        check.time.to_string(),
        check.id.clone(),
        check.agent.clone(),
        check.project.clone(),
        check.action.operation.kind().name().into(),
        check.action.operation.headline(),
        check.decision.verdict.name().into(),
        check.decision.findings.iter().map(Finding::key).collect::<Vec<_>>().join(" "),
        outcome(check).unwrap_or_default(),
    ]
}

fn outcome(Check { outcomes, decision, .. }: &Check) -> Option<String> {
    let dry_run = || decision.dry_run.then(|| "dry run: did not run".to_owned());
    let monitored =
        || decision.monitored.first().map(|it| format!("monitor mode: would {} {}", it.response.name(), it.key()));
    outcomes.last().map(|last| last.outcome.to_string()).or_else(dry_run).or_else(monitored)
}

/// A spreadsheet would run a cell that starts like a formula.
fn as_text(cell: String) -> String {
    let cell = handrail_base::text::visible(&cell);
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
}
