//! What a finding rests on, where the action itself does not show it.

use handrail_analysis::stakes::Loss;
use handrail_analysis::taint::ValueKind;
use handrail_base::{redact, text};
use serde::{Deserialize, Serialize};

use crate::Finding;
use crate::payment::Spending;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Evidence {
    /// A value in the action that was first seen in untrusted content.
    Value {
        what: ValueKind,
        value: String,
        /// The call whose output contained it, such as "fetch https://example.com/page".
        source: String,
        /// In RFC 3339.
        seen: String,
        /// How long before the check that was.
        seconds_before: u32,
    },
    /// So many further values are not listed.
    MoreValues { count: u32 },
    /// A tool's definition is not the one that was accepted.
    Definition {
        /// Of the new definition.
        digest: String,
        /// The top-level fields that differ.
        fields: Vec<String>,
        /// A unified diff.
        diff: String,
    },
    /// The payment that the action makes.
    Payment(Spending),
    /// What is at stake.
    Stakes {
        /// What the action would do, such as "delete 6 untracked files, including .env and dev.db".
        would: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        loss: Option<Loss>,
        /// For a file that is overwritten: a unified diff.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        diff: Option<String>,
    },
    /// What would be lost cannot be known.
    UnknownStakes { why: String },
    /// The one command of a longer line that the finding is about.
    Command { text: String },
    /// A line that the finding is about, in a script that the action runs.
    Script { file: String, line: u32, text: String },
    /// From a later version.
    #[serde(other)]
    Unknown,
}

impl Evidence {
    /// One line, without secrets.
    pub fn in_short(&self) -> String {
        let line = |words: &str| text::one_line(&redact::text(words), 400);
        match self {
            Self::Value { what, value, source, seconds_before, .. } => {
                let [value, source] = [value, source].map(|words| text::one_line(&redact::text(words), 200));
                format!("The {} {value} came from {source}, {} earlier.", what.name(), span(*seconds_before))
            }
            Self::MoreValues { count } => format!("So did {count} more, which are not listed."),
            Self::Definition { fields, .. } => format!("Changed: {}.", text::one_line(&fields.join(", "), 200)),
            Self::Payment(spending) => spending.to_string(),
            Self::Stakes { would, .. } => format!("It would {}.", line(would)),
            Self::UnknownStakes { why } => format!("What would be lost is not known: {}.", line(why)),
            Self::Command { text } => format!("The command: {}", line(text)),
            Self::Script { file, line: number, text } => format!("In {}, line {number}: {}", line(file), line(text)),
            Self::Unknown => "There is more, which this version cannot show.".to_owned(),
        }
    }

    pub fn diff(&self) -> Option<&str> {
        match self {
            Self::Definition { diff, .. } | Self::Stakes { diff: Some(diff), .. } => Some(diff),
            _ => None,
        }
    }

    /// Each file and commit that would be lost, a line each.
    pub fn losses(&self) -> Vec<String> {
        let Self::Stakes { loss: Some(loss), .. } = self else { return Vec::new() };
        let files = loss.files.iter().map(|file| {
            let kind = if file.is_untracked { "untracked" } else { "changed" };
            let lines = file.lines.map(|lines| format!(", {}", text::counted(lines as usize, "line")));
            format!("{} ({kind}{})", file.path, lines.unwrap_or_default())
        });
        let commits = loss.commits.iter().map(|it| format!("{} {} ({})", it.id, it.subject, it.author));
        let mut lines: Vec<_> = files.chain(commits).map(|line| text::one_line(&redact::text(&line), 200)).collect();
        let more =
            ((loss.changed_files + loss.untracked_files + loss.commit_count) as usize).saturating_sub(lines.len());
        lines.extend((more > 0).then(|| format!("and {more} more")));
        lines
    }
}

/// What the first of these findings that says so would do.
pub fn stakes_of<'f>(findings: impl IntoIterator<Item = &'f Finding>) -> Option<&'f str> {
    findings.into_iter().flat_map(|finding| &finding.evidence).find_map(|evidence| match evidence {
        Evidence::Stakes { would, .. } => Some(would.as_str()),
        _ => None,
    })
}

fn span(seconds: u32) -> String {
    match seconds {
        0..60 => format!("{seconds} s"),
        60..7200 => format!("{} min", seconds / 60),
        _ => format!("{} h", seconds / 3600),
    }
}
