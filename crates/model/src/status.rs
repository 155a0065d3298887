//! What an endpoint means when it does not answer the question.

use std::time::{Duration, SystemTime};

use reqwest::StatusCode;
use reqwest::header::HeaderMap;
use serde_json::Value;

use crate::error::tamed;
use crate::{Error, Fault};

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
const FILTERED: &[&str] = &["content_filter", "content_policy", "invalid_prompt"];

/// Fields of a request that an endpoint has turned down.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Quirks {
    pub renames_max_tokens: bool,
    pub refuses_temperature: bool,
    /// The prompt still gives the schema, and the answer is still held against it.
    pub refuses_schema: bool,
}

impl Quirks {
    pub fn after(self, complaint: &str) -> Self {
        Self {
            renames_max_tokens: self.renames_max_tokens || mentions(complaint, &["max_completion_tokens"]),
            refuses_temperature: self.refuses_temperature || mentions(complaint, &["temperature"]),
            refuses_schema: self.refuses_schema
                || mentions(complaint, &["response_format", "json_schema", "output_config", "output format"]),
        }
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
    match (status.as_u16(), retry_after(headers)) {
        // Waiting does not mend an account that has run out of credit.
        (429, _) if mentions(body, &["insufficient_quota"]) => Fault::Failed.because(answers),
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

/// For a success that holds no answer.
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

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let number = |name, unit: f64| Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? * unit).ok();
    let date = || httpdate::parse_http_date(header("retry-after")?).ok()?.duration_since(SystemTime::now()).ok();
    number("retry-after-ms", 0.001).or_else(|| number("retry-after", 1.0)).or_else(date)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_is_read_in_each_of_its_forms() {
        let seconds = |name: &'static str, value: &str| {
            let headers = HeaderMap::from_iter([(name.parse().unwrap(), value.parse().unwrap())]);
            failure("", StatusCode::TOO_MANY_REQUESTS, &headers, "").retry_after.unwrap().as_secs()
        };
        assert_eq!([seconds("retry-after", "30"), seconds("retry-after-ms", "7500")], [30, 7]);
        assert_eq!(["soon", "-4", "NaN"].map(|value| seconds("retry-after", value)), [1; 3]);
        let in_an_hour = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3600));
        assert!((3000..=3600).contains(&seconds("retry-after", &in_an_hour)));
    }
}
