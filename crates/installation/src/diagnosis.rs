//! One result of checking the installation.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "DiagnosisArea"))]
#[serde(rename_all = "snake_case")]
pub enum Area {
    Agents,
    Sidecar,
    Hub,
    Notifications,
    Keychain,
    Team,
    Rules,
    Settings,
    Journal,
    Payments,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "DiagnosisLevel"))]
#[serde(rename_all = "snake_case")]
pub enum Level {
    /// It was checked, and works.
    Ok,
    /// Handrail does less than it could, or this could not be checked.
    Warning,
    /// Something that was set up does not work.
    Problem,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Warning => "warning",
            Self::Problem => "problem",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Diagnosis {
    pub area: Area,
    pub level: Level,
    pub message: String,
    /// What to do. Only a result that is ok has none.
    pub fix: Option<String>,
}

impl Area {
    pub(crate) fn ok(self, message: impl ToString) -> Diagnosis {
        Diagnosis { area: self, level: Level::Ok, message: message.to_string(), fix: None }
    }

    pub(crate) fn warning(self, message: impl ToString, fix: &str) -> Diagnosis {
        Diagnosis { level: Level::Warning, ..self.problem(message, fix) }
    }

    pub(crate) fn problem(self, message: impl ToString, fix: &str) -> Diagnosis {
        Diagnosis { level: Level::Problem, fix: Some(fix.to_owned()), ..self.ok(message) }
    }
}
