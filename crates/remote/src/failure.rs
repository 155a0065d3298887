//! Why a request got no answer from the server, and what the agent is told instead.

use handrail_base::text;
use handrail_mcp_wire as wire;
use reqwest::StatusCode;
use serde_json::Value;

use crate::message::{Incoming, Outgoing};

const HEADER_MISMATCH: i64 = -32020;

/// Each text is a clause that follows the server's name.
#[derive(Clone, Debug, thiserror::Error)]
#[error("the server {}", self.clause())]
pub enum Failure {
    /// The server did not take the request.
    NotRun(String),
    /// Nor will it until a person has signed in.
    SignIn(String),
    /// It may have taken it.
    Lost(String),
    Status {
        status: StatusCode,
        body: String,
    },
}

impl Failure {
    pub fn too_long() -> Self {
        Self::Lost("sent a message that is over 64 MiB".into())
    }

    /// The specification says 404. Servers built on the SDKs' examples say 400.
    pub fn is_unknown_session(&self) -> bool {
        let Self::Status { status, body } = self else { return false };
        let names_session = || {
            let body = body.to_ascii_lowercase();
            ["no valid session", "invalid session", "session not found", "server not initialized"]
                .iter()
                .any(|words| body.contains(words))
        };
        *status == StatusCode::NOT_FOUND || (*status == StatusCode::BAD_REQUEST && names_session())
    }

    pub fn is_header_mismatch(&self) -> bool {
        let Self::Status { status: StatusCode::BAD_REQUEST, body } = self else { return false };
        serde_json::from_str::<Value>(body)
            .is_ok_and(|body| body.pointer("/error/code") == Some(&HEADER_MISMATCH.into()))
    }

    /// How a server of one transport turns away the other.
    pub fn is_other_transport(&self) -> bool {
        matches!(self, Self::Status { status, .. } if matches!(status.as_u16(), 400 | 404 | 405 | 406))
    }

    pub fn may_have_run(&self) -> bool {
        match self {
            Self::NotRun(_) | Self::SignIn(_) => false,
            Self::Lost(_) => true,
            Self::Status { status, .. } => !status.is_client_error(),
        }
    }

    pub fn clause(&self) -> String {
        match self {
            Self::NotRun(clause) | Self::SignIn(clause) | Self::Lost(clause) => clause.clone(),
            Self::Status { status, body } if body.trim().is_empty() || body.trim_start().starts_with('<') => {
                format!("answered HTTP {status}")
            }
            Self::Status { status, body } => format!("answered HTTP {status}: {}", text::one_line(body, 300)),
        }
    }

    pub fn sentence(&self, server: &str) -> String {
        format!("The server `{server}` {}.", self.clause().trim_end_matches('.'))
    }

    pub fn answer(&self, server: &str, request: &Outgoing, id: &str) -> Vec<u8> {
        // The protocol's own errors tell a client which version to speak, so they pass as they are.
        if let Self::Status { status, body } = self
            && matches!(status.as_u16(), 400 | 404)
            && let Some(answer) = Incoming::read(body.clone().into_bytes()).and_then(|error| error.as_error_for(id))
        {
            return answer;
        }
        let sentence = self.sentence(server);
        if request.method != "tools/call" {
            return wire::error(id, wire::INTERNAL_ERROR, &sentence).into_bytes();
        }
        let fate = match self.may_have_run() {
            true => {
                "It is not known whether the call ran, and Handrail did not send it again. Check before you repeat it."
            }
            false => "The call did not run.",
        };
        wire::tool_error(id, &format!("{sentence} {fate}"), request.version.is_some()).into_bytes()
    }
}
