use std::time::Duration;

use handrail_base::{redact, text};
use serde::{Deserialize, Serialize};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub fault: Fault,
    pub message: String,
    /// With [`Fault::Busy`]: how long the model wants to be left alone.
    pub retry_after: Option<Duration>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// The settings, or the question, cannot be used as they are.
    Settings,
    /// The key cannot be read, or is rejected.
    Key,
    Unreachable,
    TooSlow,
    Busy,
    /// The model did not, or would not, read all of the question.
    TooLong,
    Refused,
    /// The answer is cut off, or does not fit the schema.
    Malformed,
    #[serde(other)]
    Failed,
}

impl Fault {
    pub fn because(self, message: impl ToString) -> Error {
        Error { fault: self, message: message.to_string(), retry_after: None }
    }

    /// Whether what was asked can bring it about. Such a fault must not let an action through as an outage may.
    pub fn depends_on_the_question(self) -> bool {
        matches!(self, Self::TooLong | Self::Refused | Self::Malformed)
    }
}

impl Error {
    pub fn busy(wait: Duration) -> Self {
        let message = format!("the model is busy or over its rate limit, for another {} s", wait.as_secs_f32().ceil());
        Self { retry_after: Some(wait), ..Fault::Busy.because(message) }
    }

    pub(crate) fn too_long() -> Self {
        Fault::TooLong.because("the question is longer than the model's context")
    }

    pub(crate) fn cut_off() -> Self {
        Fault::Malformed.because("the model's answer was cut off")
    }

    pub(crate) fn refused(words: &str) -> Self {
        let words = tamed(words, 200);
        Fault::Refused
            .because(format!("the model refused to answer{}{words}", if words.is_empty() { "" } else { ": " }))
    }
}

impl From<handrail_home::Error> for Error {
    fn from(error: handrail_home::Error) -> Self {
        Fault::Settings.because(error)
    }
}

/// A model's or an endpoint's words, fit to show: one line, with no secret and nothing invisible.
pub fn tamed(words: &str, limit: usize) -> String {
    text::one_line(&redact::text(words).split_whitespace().collect::<Vec<_>>().join(" "), limit)
}
