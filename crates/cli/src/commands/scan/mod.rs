//! `handrail scan`, `snapshot` and `receipt`

pub mod receipt;
pub mod servers;
mod show;
pub mod snapshot;

use std::path::PathBuf;

use anyhow::Result;
use handrail_scan::{Ignores, Severity, Watch, sarif};
use indicatif::{ProgressBar, ProgressStyle};

use super::Exit;
use crate::terminal;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder or a file
    #[arg(default_value = ".")]
    path: PathBuf,
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with_all = ["format", "sarif"])]
    json: bool,
    /// The same as --format sarif
    #[arg(long, conflicts_with = "format")]
    sarif: bool,
    #[command(flatten)]
    threshold: Threshold,
    /// Also scan what ignore files leave out. Use it for anything that a stranger wrote
    #[arg(long)]
    no_ignore: bool,
    /// Also exit 1 if any file was not scanned
    #[arg(long)]
    strict: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
}

#[derive(clap::Args)]
struct Threshold {
    /// Exit 1 for a finding of this severity or above
    #[arg(long, value_name = "SEVERITY", default_value = "high", ignore_case = true,
          value_parser = ["critical", "high", "medium", "low", "none"])]
    fail_on: String,
}

impl Threshold {
    fn is_reached(&self, findings: &[handrail_scan::Finding]) -> bool {
        Severity::named(&self.fail_on).is_some_and(|least| findings.iter().any(|finding| finding.severity >= least))
    }
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let scan =
        |watch: Watch| handrail_scan::scan(&arguments.path, Ignores::honoured_unless(arguments.no_ignore), watch);
    let Some(report) = with_progress("Scanning", scan) else { return Ok(Exit::BadUsage) };
    let shown = match arguments.format {
        _ if arguments.json => terminal::json(&report),
        _ if arguments.sarif => terminal::json(&sarif::of(&report)),
        Format::Json => terminal::json(&report),
        Format::Sarif => terminal::json(&sarif::of(&report)),
        Format::Text => show::report(&mut terminal::out(), &report),
    };
    // A package that ignores all of itself is not clean.
    let is_blind = report.has_gaps() && (arguments.strict || report.scanned == 0);
    verdict(shown, !arguments.threshold.is_reached(&report.findings) && !is_blind)
}

/// `handrail scan | head` still tells how the scan came out.
fn verdict(shown: std::io::Result<()>, is_good: bool) -> Result<Exit> {
    match shown {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(Exit::yes_if(is_good)),
    }
}

/// Shows a bar on a terminal. An error is shown here, so that it does not exit as a finding would.
fn with_progress<T>(doing: &'static str, work: impl FnOnce(Watch) -> handrail_scan::Result<T>) -> Option<T> {
    let style = ProgressStyle::with_template("{msg} [{bar:30}] {human_pos} of {human_len} files");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars(terminal::mark("━╸ ", "=> "));
    let bar = ProgressBar::new(0).with_style(style).with_message(doing);
    let done = work(&|done, all| {
        bar.set_length(all as u64);
        bar.set_position(done as u64);
        true
    });
    bar.finish_and_clear();
    done.inspect_err(|error| terminal::error(&error.to_string())).ok()
}
