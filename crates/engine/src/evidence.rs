//! What a finding rests on, where the action itself does not show it.

use handrail_analysis::taint::ValueKind;
use handrail_base::{redact, text};
use serde::{Deserialize, Serialize};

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
    /// From a later version.
    #[serde(other)]
    Unknown,
}

impl Evidence {
    /// One line, without secrets.
    pub fn in_short(&self) -> String {
        match self {
            Self::Value { what, value, source, seconds_before, .. } => {
                let [value, source] = [value, source].map(|words| text::one_line(&redact::text(words), 200));
                format!("The {} {value} came from {source}, {} earlier.", what.name(), span(*seconds_before))
            }
            Self::MoreValues { count } => format!("So did {count} more, which are not listed."),
            Self::Definition { fields, .. } => format!("Changed: {}.", text::one_line(&fields.join(", "), 200)),
            Self::Payment(spending) => spending.to_string(),
            Self::Unknown => "There is more, which this version cannot show.".to_owned(),
        }
    }

    pub fn diff(&self) -> Option<&str> {
        if let Self::Definition { diff, .. } = self { Some(diff) } else { None }
    }
}

fn span(seconds: u32) -> String {
    match seconds {
        0..60 => format!("{seconds} s"),
        60..7200 => format!("{} min", seconds / 60),
        _ => format!("{} h", seconds / 3600),
    }
}
