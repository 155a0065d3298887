//! Ignoring an error on purpose.

use std::fmt::Display;

pub trait Ignore {
    /// Goes on despite an error. `reason` says why that is safe, and is logged with the error under `HANDRAIL_LOG`.
    fn ignore(self, reason: &'static str);
}

impl<T, E: Display> Ignore for Result<T, E> {
    fn ignore(self, reason: &'static str) {
        if let Err(error) = self {
            log(&error, reason);
        }
    }
}

fn log(error: &dyn Display, reason: &'static str) {
    tracing::debug!(%error, reason, "ignored an error");
}
