//! One HTTP request to the server, with its headers and its token. Nothing is sent to any other origin.

use std::time::Duration;

use handrail_hub_wire::remote::{Challenge, Hidden, Refusal};
use handrail_mcp_wire::MAX_MESSAGE_BYTES;
use handrail_net::challenge::Bearer;
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, LOCATION};
use reqwest::{Client, Method, Response, StatusCode};
use url::Url;

use crate::access::Access;
use crate::failure::Failure;
use crate::{Error, Target};

/// Many servers close an idle connection after five seconds. A write that met the closing could not be sent again.
const KEEP_IDLE: Duration = Duration::from_secs(4);
const MOST_REDIRECTS: usize = 5;
const MOST_COMPLAINT_BYTES: usize = 64 << 10;
const TIME_TO_COMPLAIN: Duration = Duration::from_secs(5);

pub struct Http {
    client: Client,
    pub target: Target,
    pub access: Access,
}

pub struct Request<'a> {
    pub method: Method,
    pub url: &'a Url,
    pub headers: HeaderMap,
    pub body: Option<&'a [u8]>,
}

impl Http {
    pub fn new(target: Target) -> Result<Self, Error> {
        let client = handrail_net::client(&target.url).retry(reqwest::retry::never()).pool_idle_timeout(KEEP_IDLE);
        let client = client.build().map_err(|error| Error::Start(handrail_net::cause(&error)))?;
        Ok(Self { client, target, access: Access::default() })
    }

    /// Any status but success is a failure.
    pub async fn send(&self, request: Request<'_>) -> Result<Response, Failure> {
        let (mut token, mut has_renewed) = (self.access.current(&self.target).await, false);
        loop {
            let response = self.follow(&request, token.as_ref()).await?;
            let (status, bearer) = (response.status(), Bearer::of(response.headers()));
            if status.is_success() {
                return Ok(response);
            }
            let wants_more = bearer.as_ref().is_some_and(|bearer| bearer.get("error") == Some("insufficient_scope"));
            let refusal = match (status, token.clone()) {
                _ if !self.may_use_oauth(bearer.is_some()) => return Err(self.complaint(response).await),
                (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN, Some(_)) if wants_more => Some(Refusal::TooNarrow),
                (StatusCode::FORBIDDEN, None) if wants_more => None,
                (StatusCode::UNAUTHORIZED, None) => None,
                (StatusCode::UNAUTHORIZED, Some(token)) if has_renewed => Some(Refusal::Again(token)),
                (StatusCode::UNAUTHORIZED, Some(token)) => Some(Refusal::Expired(token)),
                _ => return Err(self.complaint(response).await),
            };
            let is_last = matches!(refusal, Some(Refusal::Again(_) | Refusal::TooNarrow));
            has_renewed |= refusal.is_some();
            let field = |name| Some(bearer.as_ref()?.get(name)?.to_owned());
            let challenge = Challenge { resource_metadata: field("resource_metadata"), scope: field("scope") };
            token = Some(self.access.after(&self.target, challenge, refusal).await?);
            if is_last {
                return Err(self.complaint(response).await);
            }
        }
    }

    /// Where a key was given, a refusal is about that key.
    fn may_use_oauth(&self, is_offered: bool) -> bool {
        let Target { headers, url, .. } = &self.target;
        !headers.contains_key(AUTHORIZATION) && url.username().is_empty() && (is_offered || headers.is_empty())
    }

    async fn follow(&self, request: &Request<'_>, token: Option<&Hidden>) -> Result<Response, Failure> {
        let mut url = request.url.clone();
        for _ in 0..=MOST_REDIRECTS {
            let mut sending = self.client.request(request.method.clone(), url.clone());
            sending = sending.headers(self.target.headers.clone()).headers(request.headers.clone());
            if let Some(Hidden(token)) = token {
                sending = sending.bearer_auth(token);
            }
            if let Some(body) = request.body {
                sending = sending.body(body.to_vec());
            }
            let response = sending.send().await.map_err(|error| self.broken(&error))?;
            let location = response.headers().get(LOCATION).filter(|_| response.status().is_redirection());
            let Some(next) = location.and_then(|to| url.join(to.to_str().ok()?).ok()) else { return Ok(response) };
            // Only these two say that the request was not taken, and is to be made again as it is.
            let is_untaken = matches!(response.status().as_u16(), 307 | 308) || request.method == Method::GET;
            if !is_untaken || !self.is_own(&next) {
                let (status, origin) = (response.status(), next.origin().ascii_serialization());
                let clause = format!(
                    "redirects to {origin} (HTTP {status}), which Handrail does not follow. If the server has moved, give its new address"
                );
                return Err(if is_untaken { Failure::NotRun(clause) } else { Failure::Lost(clause) });
            }
            url = next;
        }
        Err(Failure::NotRun("redirects in a loop".into()))
    }

    pub fn is_own(&self, url: &Url) -> bool {
        url.origin() == self.target.url.origin()
    }

    pub fn broken(&self, error: &reqwest::Error) -> Failure {
        let cause = handrail_net::cause(error);
        // The details of a refused certificate run to lines of bytes.
        let cause = cause.split(" {").next().unwrap_or_default();
        if error.is_connect() || error.is_builder() {
            Failure::NotRun(format!(
                "cannot be reached at {} ({cause})",
                self.target.url.origin().ascii_serialization()
            ))
        } else {
            Failure::Lost(format!("dropped the connection before it answered ({cause})"))
        }
    }

    async fn complaint(&self, mut response: Response) -> Failure {
        let body = tokio::time::timeout(TIME_TO_COMPLAIN, self.read(&mut response, MOST_COMPLAINT_BYTES)).await;
        let body = body.ok().and_then(Result::ok).unwrap_or_default();
        let token = self.access.last().map(|Hidden(token)| token);
        let body = self.target.without_secrets(&String::from_utf8_lossy(&body), token.as_deref());
        let status = response.status();
        let is_busy = matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE);
        // The agent sees no header, and would try again at once.
        let body = match handrail_net::retry::after(response.headers()).filter(|_| is_busy) {
            Some(wait) => {
                let words = if body.trim_start().starts_with('<') { "" } else { body.trim() };
                format!("Try again in {} s. {words}", wait.as_secs_f32().ceil()).trim_end().to_owned()
            }
            None => body,
        };
        Failure::Status { status, body }
    }

    pub async fn body(&self, mut response: Response) -> Result<Vec<u8>, Failure> {
        self.read(&mut response, MAX_MESSAGE_BYTES).await
    }

    async fn read(&self, response: &mut Response, most_bytes: usize) -> Result<Vec<u8>, Failure> {
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|error| self.broken(&error))? {
            if body.len() + chunk.len() > most_bytes {
                return Err(Failure::too_long());
            }
            body.extend_from_slice(&chunk);
        }
        Ok(body)
    }
}

pub fn is_event_stream(response: &Response) -> bool {
    let kind = response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
    kind.is_some_and(|kind| kind.trim().to_ascii_lowercase().starts_with("text/event-stream"))
}
