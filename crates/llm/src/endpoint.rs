//! One model's endpoint, over HTTP.

use std::io::Read;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use handrail_base::encoding;
use handrail_base::sync::lock;
use handrail_home::judge::{Api, Settings};
use reqwest::blocking::{Client, Response};
use reqwest::{StatusCode, Url};
use serde_json::Value;

use crate::status::Quirks;
use crate::{Deadline, Fault, Pause, Question, Result, anthropic, openai, reply, status};

const LONGEST_REPLY: usize = 1 << 20;
/// Before each further try after a passing fault. They are short, since an agent is waiting.
const PAUSES: [Duration; 2] = [Duration::from_millis(200), Duration::from_millis(600)];

/// It cannot be printed.
#[derive(Clone, PartialEq)]
pub struct Key(String);

impl Key {
    /// A key that may be sent to `url`.
    pub fn new(typed: &str, url: &Url) -> Result<Self> {
        let key = encoding::without_bom(typed).trim();
        if key.is_empty() || !key.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Fault::Settings.because("that is not a key: a key is one word of plain letters"));
        }
        handrail_net::private_address(&url.origin().ascii_serialization()).map_err(|it| Fault::Settings.because(it))?;
        Ok(Self(key.to_owned()))
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }
}

pub struct Endpoint {
    settings: Settings,
    url: Url,
    /// Made at the first question, since it starts a thread.
    client: OnceLock<Client>,
    quirks: Mutex<Quirks>,
    pause: Pause,
}

impl Endpoint {
    pub fn new(settings: Settings) -> Result<Self> {
        let url = settings.check().map_err(|unfit| Fault::Settings.because(unfit))?;
        let mut url =
            url.ok_or_else(|| Fault::Settings.because("an agent can only be the judge of its own machine"))?;
        url.set_path(&full_path(settings.api, url.path()));
        Ok(Self { settings, url, client: OnceLock::new(), quirks: Mutex::default(), pause: Pause::default() })
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn url(&self) -> &Url {
        &self.url
    }

    pub fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    /// The answer fits the question's schema.
    pub fn ask(&self, question: &Question, key: Option<&Key>, deadline: Deadline) -> Result<Value> {
        let (prompt, Settings { api, model, vision_model, .. }) = (question.prompt()?, &self.settings);
        let model = vision_model.as_ref().filter(|_| !question.images.is_empty()).unwrap_or(model);
        let is_anthropic = *api == Api::Anthropic;
        let request = |quirks| if is_anthropic { anthropic::request } else { openai::request }(model, &prompt, quirks);
        let ask = || {
            let body = self.pause.honour(deadline, || self.exchange(request, key, deadline))?;
            lock(&self.quirks).thinks |= if is_anthropic { anthropic::has_thought } else { openai::has_thought }(&body);
            if is_anthropic { anthropic::text(&body) } else { openai::text(&body, &prompt) }
        };
        let had_room = lock(&self.quirks).thinks;
        let text = match ask() {
            // Its thinking has used up the tokens. From now on there is room for that.
            Err(error) if error.fault == Fault::Malformed && !had_room && lock(&self.quirks).thinks => ask(),
            answered => answered,
        };
        reply::read(&text?, &question.schema)
    }

    /// Tries again after a passing fault, and without each field that the endpoint turns down.
    fn exchange(&self, request: impl Fn(Quirks) -> Value, key: Option<&Key>, deadline: Deadline) -> Result<Value> {
        let (mut quirks, mut pauses) = (*lock(&self.quirks), PAUSES.into_iter());
        let mut has_paused = || {
            let pause = pauses.next().filter(|pause| deadline.left().is_ok_and(|left| left > *pause));
            pause.map(std::thread::sleep).is_some()
        };
        loop {
            let response = match self.send(&request(quirks), key, deadline.left()?) {
                Ok(response) => response,
                // The endpoint may have closed a kept connection just as it was used. One that takes none is down.
                Err(error) if error.is_request() && !error.is_connect() && has_paused() => continue,
                Err(error) => return Err(self.broke_off(&handrail_net::cause(&error), deadline)),
            };
            let (status, headers) = (response.status(), response.headers().clone());
            let body = self.read(response, key, deadline)?;
            if status.is_success() {
                // It may have been this question's schema alone that was turned down.
                let mut known = lock(&self.quirks);
                *known = Quirks { refuses_schema: false, thinks: known.thinks, ..quirks };
                return Ok(serde_json::from_str(&body).unwrap_or_default());
            }
            let error = status::failure(&format!("{}{}", self.origin(), self.url.path()), status, &headers, &body);
            if error.fault == Fault::Failed && status::is_passing(status, &headers) && has_paused() {
                continue;
            }
            let is_complaint = matches!(status, StatusCode::BAD_REQUEST | StatusCode::UNPROCESSABLE_ENTITY);
            if !is_complaint || error.fault != Fault::Failed || quirks.after(&body) == quirks {
                return Err(error);
            }
            quirks = quirks.after(&body);
        }
    }

    fn send(&self, body: &Value, key: Option<&Key>, patience: Duration) -> reqwest::Result<Response> {
        let client = match self.client.get() {
            Some(client) => client,
            None => {
                let built = handrail_net::blocking_client(&self.url).build()?;
                self.client.get_or_init(|| built)
            }
        };
        let request = client.post(self.url.clone()).json(body).timeout(patience);
        let request = match self.settings.api {
            Api::Anthropic => (key.iter().fold(request, |request, key| request.header("x-api-key", &key.0)))
                .header("anthropic-version", anthropic::VERSION),
            _ => key.iter().fold(request, |request, key| request.bearer_auth(&key.0)),
        };
        request.send()
    }

    fn read(&self, response: Response, key: Option<&Key>, deadline: Deadline) -> Result<String> {
        let (is_success, mut bytes) = (response.status().is_success(), Vec::new());
        let read = response.take(LONGEST_REPLY as u64 + 1).read_to_end(&mut bytes);
        read.map_err(|_| self.broke_off("its reply was cut off", deadline))?;
        if bytes.len() > LONGEST_REPLY {
            return Err(Fault::Malformed.because("the model's reply is over 1 MiB"));
        }
        let body = String::from_utf8_lossy(&bytes).into_owned();
        // An endpoint may repeat the key that it rejects.
        Ok(key.filter(|_| !is_success).iter().fold(body, |body, key| body.replace(&key.0, "[redacted]")))
    }

    fn broke_off(&self, cause: &str, deadline: Deadline) -> crate::Error {
        let unreachable = || format!("the model at {} cannot be reached: {cause}", self.origin());
        deadline.left().err().unwrap_or_else(|| Fault::Unreachable.because(unreachable()))
    }
}

/// People give the base with or without what follows it.
fn full_path(api: Api, base: &str) -> String {
    let base = base.trim_end_matches('/');
    match api {
        Api::Anthropic => format!("{}{}", base.trim_end_matches("/messages").trim_end_matches("/v1"), anthropic::PATH),
        _ => format!("{}{}", base.trim_end_matches(openai::PATH), openai::PATH),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_base_may_be_given_with_or_without_its_ending() {
        for base in ["/v1", "/v1/", "/v1/chat/completions"] {
            assert_eq!(full_path(Api::OpenAi, base), "/v1/chat/completions");
        }
        for base in ["/", "/v1/", "/v1/messages"] {
            assert_eq!(full_path(Api::Anthropic, base), "/v1/messages");
        }
    }
}
