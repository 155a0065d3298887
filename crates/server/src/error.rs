//! Why a request failed, as its reply says it.

use std::fmt::Display;

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use handrail_team_wire::ApiError;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .cause.as_ref().unwrap_or(.description))]
pub struct Error {
    pub status: StatusCode,
    pub word: &'static str,
    pub description: String,
    /// For the log alone: it may name tables, files and hosts.
    cause: Option<String>,
    retry_after_seconds: Option<i64>,
}

impl Error {
    pub fn new(status: StatusCode, word: &'static str, description: impl Into<String>) -> Self {
        Self { status, word, description: description.into(), cause: None, retry_after_seconds: None }
    }

    pub fn invalid(description: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "invalid_request", description)
    }

    pub fn unauthorized(description: impl Into<String>) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, "unauthorized", description)
    }

    pub fn forbidden(description: impl Into<String>) -> Self {
        Self::new(StatusCode::FORBIDDEN, "forbidden", description)
    }

    pub fn not_found(what: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", format!("There is no such {what}."))
    }

    pub fn conflict(description: impl Into<String>) -> Self {
        Self::new(StatusCode::CONFLICT, "conflict", description)
    }

    pub fn rate_limited(seconds: i64) -> Self {
        let description = format!("Too many attempts. Try again in {} min.", (seconds + 59) / 60);
        let error = Self::new(StatusCode::TOO_MANY_REQUESTS, "rate_limited", description);
        Self { retry_after_seconds: Some(seconds), ..error }
    }

    pub fn internal(cause: impl Display) -> Self {
        let error = Self::new(StatusCode::INTERNAL_SERVER_ERROR, "internal", "The server failed. Its log says why.");
        Self { cause: Some(cause.to_string()), ..error }
    }

    pub fn database(cause: impl Into<anyhow::Error>) -> Self {
        let description = "The server cannot use its database. Try again soon.";
        let error = Self::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", description);
        Self { cause: Some(format!("the database: {:#}", cause.into())), ..error }
    }

    pub fn retry_after(&self) -> Option<std::time::Duration> {
        self.retry_after_seconds.map(|seconds| std::time::Duration::from_secs(seconds.unsigned_abs()))
    }

    /// With a more exact word for programs.
    pub fn called(self, word: &'static str) -> Self {
        Self { word, ..self }
    }
}

/// For JSON that we wrote ourselves. A caller's JSON is refused where it is read.
impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::internal(format_args!("stored JSON: {error}"))
    }
}

impl From<tokio::task::JoinError> for Error {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::internal(error)
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        if let Some(cause) = &self.cause {
            tracing::error!("{cause}");
        }
        let body = ApiError { error: self.word.to_owned(), error_description: self.description };
        let mut response = (self.status, axum::Json(body)).into_response();
        if let Some(seconds) = self.retry_after_seconds {
            response.headers_mut().insert(header::RETRY_AFTER, seconds.into());
        }
        if self.status == StatusCode::UNAUTHORIZED {
            response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}
