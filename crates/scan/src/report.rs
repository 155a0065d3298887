//! What a scan found, and what it did not look at.

use std::fmt;
use std::fmt::Display;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ScanSeverity"))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Low,
    Medium,
    High,
    Critical,
}

impl Severity {
    pub const ALL: [Self; 4] = [Self::Critical, Self::High, Self::Medium, Self::Low];

    pub fn name(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
            Self::Critical => "critical",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|severity| severity.name().eq_ignore_ascii_case(name))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ScanCategory"))]
#[serde(rename_all = "kebab-case")]
pub enum Category {
    Secrets,
    DownloadAndRun,
    Obfuscation,
    PlantedInstructions,
    InstallScripts,
    Ci,
    McpLaunch,
    Wallet,
}

/// Only `path`, `excerpt` and `decoded` contain text from what was scanned. It is redacted, and safe on a terminal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ScanFinding"))]
pub struct Finding {
    pub check: String,
    pub category: Category,
    pub severity: Severity,
    pub title: String,
    /// From the scanned folder, with `/`.
    pub path: String,
    /// From 1. There is none for a finding about a whole file.
    pub line: Option<usize>,
    /// From 1, in characters.
    pub column: Option<usize>,
    pub detail: Option<String>,
    pub excerpt: Option<String>,
    /// What hidden or encoded text spells.
    pub decoded: Option<String>,
    pub advice: String,
}

impl Finding {
    pub fn place(&self) -> String {
        match self.line.zip(self.column) {
            Some((line, column)) => format!("{}:{line}:{column}", self.path),
            None => self.path.clone(),
        }
    }
}

/// Why something was not scanned, or not all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "SkipReason"))]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Unreadable,
    Stopped,
    TooLarge,
    Ignored,
    Program,
    Binary,
    Link,
    Special,
    Git,
}

impl Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Unreadable => "unreadable",
            Self::Stopped => "not reached in time",
            Self::TooLarge => "too large, so only the start was scanned",
            Self::Ignored => "ignored",
            Self::Program => "compiled code",
            Self::Binary => "not text",
            Self::Link => "a link, not followed",
            Self::Special => "a pipe, socket or device",
            Self::Git => "git's own data",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ScanSkip"))]
pub struct Skipped {
    /// A folder ends in `/`.
    pub path: String,
    pub reason: Reason,
    /// The ignore file, the link's target or the error.
    pub detail: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ScanCounts"))]
pub struct Counts {
    pub critical: usize,
    pub high: usize,
    pub medium: usize,
    pub low: usize,
}

impl Counts {
    pub fn of(findings: &[Finding]) -> Self {
        let count = |severity| findings.iter().filter(|finding| finding.severity == severity).count();
        let [critical, high, medium, low] = Severity::ALL.map(count);
        Self { critical, high, medium, low }
    }
}

impl Display for Counts {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = [self.critical, self.high, self.medium, self.low].into_iter().zip(Severity::ALL);
        let parts: Vec<_> = counts.filter(|(n, _)| *n > 0).map(|(n, kind)| format!("{n} {}", kind.name())).collect();
        if parts.is_empty() { out.write_str("no findings") } else { out.write_str(&parts.join(", ")) }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ScanReport"))]
pub struct Report {
    pub format: u32,
    /// The folder that paths start from.
    pub root: String,
    /// How many files were read as text.
    pub scanned: usize,
    pub counts: Counts,
    /// The gravest first, then by place.
    pub findings: Vec<Finding>,
    pub skipped: Vec<Skipped>,
}

impl Report {
    pub fn reaches(&self, severity: Severity) -> bool {
        self.findings.iter().any(|finding| finding.severity >= severity)
    }

    /// Whether anything was left out that could contain a payload.
    pub fn has_gaps(&self) -> bool {
        self.skipped.iter().any(|skipped| skipped.reason != Reason::Git)
    }
}
