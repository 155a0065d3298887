//! What an endpoint means when it does not answer the question.

use std::time::Duration;

use handrail_net::retry;
use reqwest::StatusCode;
use reqwest::header::HeaderMap;
use serde_json::Value;

use crate::error::tamed;
use crate::{Error, Fault, Question};

const USUAL_PAUSE: Duration = Duration::from_secs(1);
const TOO_LONG: &[&str] = &[
    "context size",
    "context_size",
    "context length",
    "context_length",
    "context window",
    "context limit",
    "prompt is too long",
    "too many tokens",
];
const OUT_OF_CREDIT: &[&str] =
    &["insufficient_quota", "credit_balance_exhausted", "spend_limit_", "usage_limit_exceeded"];
const FILTERED: &[&str] = &["content_filter", "content_policy", "invalid_prompt"];

/// What a model's thinking may take, on top of the question's own limit.
const THINKING_TOKENS: u32 = 8192;

/// Fields of a request that an endpoint has turned down, and what its replies have shown.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Quirks {
    pub renames_max_tokens: bool,
    pub refuses_temperature: bool,
    /// The prompt still gives the schema, and the answer is still checked against it.
    pub refuses_schema: bool,
    pub refuses_effort: bool,
    /// The model thinks before it answers, and that counts towards the limit on tokens.
    pub thinks: bool,
}

impl Quirks {
    pub fn max_tokens(self, question: &Question) -> u32 {
        question.max_tokens.saturating_add(if self.thinks { THINKING_TOKENS } else { 0 })
    }

    pub fn after(self, complaint: &str) -> Self {
        // Anthropic's effort is in the same field as its schema, which must not be given up with it.
        if !self.refuses_effort && mentions(complaint, &["effort", "thinking", "reasoning"]) {
            return Self { refuses_effort: true, ..self };
        }
        Self {
            renames_max_tokens: self.renames_max_tokens || mentions(complaint, &["max_completion_tokens"]),
            refuses_temperature: self.refuses_temperature || mentions(complaint, &["temperature"]),
            refuses_schema: self.refuses_schema
                || mentions(complaint, &["response_format", "json_schema", "output_config", "output format"]),
            ..self
        }
    }
}

impl Fault {
    /// For a complaint that comes with no status, as an agent's does.
    pub fn of_complaint(words: &str) -> Self {
        let kinds = [
            (TOO_LONG, Self::TooLong),
            (FILTERED, Self::Refused),
            (&["usage policy"], Self::Refused),
            (&["output token"], Self::Malformed),
        ];
        kinds.into_iter().find(|(phrases, _)| mentions(words, phrases)).map_or(Self::Failed, |(_, fault)| fault)
    }
}

fn mentions(body: &str, phrases: &[&str]) -> bool {
    let body = body.to_lowercase();
    phrases.iter().any(|phrase| body.contains(phrase))
}

/// `url` is where the request went.
pub fn failure(url: &str, status: StatusCode, headers: &HeaderMap, body: &str) -> Error {
    let said = serde_json::from_str(body).ok().and_then(|body| words(&body));
    let answers =
        format!("{url} answers HTTP {}{}", status.as_u16(), said.map(|it| format!(": {it}")).unwrap_or_default());
    match (status.as_u16(), retry::after(headers)) {
        // Waiting does not help an account that has run out of credit.
        (429, _) if mentions(body, OUT_OF_CREDIT) => Fault::Failed.because(answers),
        // Nor a question that by itself is over the account's tokens per minute.
        (429, _) if mentions(body, &["request too large"]) => {
            Fault::TooLong.because("the question is larger than the account's rate limit allows")
        }
        (429 | 529, wait) | (503, wait @ Some(_)) => Error::busy(wait.unwrap_or(USUAL_PAUSE)),
        (413, _) => Error::too_long(),
        (400 | 422 | 500, _) if mentions(body, TOO_LONG) => Error::too_long(),
        (400 | 403, _) if mentions(body, FILTERED) => Error::refused(""),
        (401 | 403, _) => Fault::Key.because(answers),
        (300..400, _) => {
            Fault::Settings.because(format!("{url} redirects, which is not followed. Give the new address"))
        }
        (404 | 405, _) => Fault::Settings
            .because(format!("{answers}. Check the model's name, and the address, which most often ends in /v1")),
        _ => Fault::Failed.because(answers),
    }
}

/// Whether the same request may well be answered a moment later.
pub fn is_passing(status: StatusCode, headers: &HeaderMap) -> bool {
    let usual = status == StatusCode::INTERNAL_SERVER_ERROR || retry::is_passing(status);
    headers.get("x-should-retry").map_or(usual, |advice| advice == "true")
}

/// For a success that contains no answer.
pub fn stranger(body: &Value) -> Error {
    Fault::Failed.because(match words(body) {
        Some(words) => format!("the endpoint says: {words}"),
        None => "the endpoint's reply is not that of a model. Check the address and the API".to_owned(),
    })
}

fn words(body: &Value) -> Option<String> {
    let paths = ["/error/message", "/error", "/message", "/detail"];
    paths.iter().find_map(|path| body.pointer(path)?.as_str()).map(|words| tamed(words.trim_end_matches('.'), 300))
}
