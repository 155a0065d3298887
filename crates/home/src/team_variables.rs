//! The variables that let a process talk to a team's server with no hub, as in CI.

use crate::Home;
use crate::team::Rules;

pub const KEY_VARIABLE: &str = "HANDRAIL_KEY";
pub const URL_VARIABLE: &str = "HANDRAIL_URL";

pub fn key_variable() -> Option<String> {
    variable(KEY_VARIABLE)
}

pub fn url_variable() -> Option<String> {
    variable(URL_VARIABLE)
}

/// CI gives a secret that is not set as an empty text.
fn variable(name: &str) -> Option<String> {
    Some(std::env::var_os(name)?.to_string_lossy().trim().to_owned()).filter(|value| !value.is_empty())
}

/// Whether this process is meant to talk to the server itself.
pub fn are_in_use(home: &Home) -> bool {
    // An address alone, as when a secret has not reached a CI job, must not pass for a team with no rules.
    key_variable().is_some() || (url_variable().is_some() && !Rules::path(&home.team()).exists())
}
