//! Requests to the team's server.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use handrail_base::sync::lock;
use handrail_base::{Ignore, encoding, text};
use handrail_home::Home;
use handrail_team_wire::{ApiError, WellKnown};
use reqwest::blocking::{Client, RequestBuilder, Response};
use reqwest::{Method, StatusCode, Url};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Account, Error, Result};

const USUAL_PATIENCE: Duration = Duration::from_secs(15);
const TIME_TO_FIND_A_MOVE: Duration = Duration::from_secs(3);
/// For each read of the event stream, which has a comment every 15 s.
const LONGEST_SILENCE: Duration = Duration::from_secs(40);

/// Its clones share their connections, and a move.
#[derive(Clone)]
pub struct Api {
    place: Arc<Mutex<Place>>,
    key: Option<Arc<str>>,
    /// The sign-in whose address may move. With none, the address is pinned.
    follows: Option<Arc<(Home, Account)>>,
    patience: Duration,
}

#[derive(Clone)]
struct Place {
    url: Url,
    client: Client,
}

impl Place {
    fn new(address: &str) -> Result<Self> {
        let url = handrail_net::private_address(address)?;
        let client = handrail_net::blocking_client(&url).timeout(LONGEST_SILENCE).build();
        Ok(Self { client: client.map_err(|error| unreachable(&url, handrail_net::cause(&error)))?, url })
    }
}

/// The one way to write an address that a key may be sent to. With no scheme, it is HTTPS.
pub fn address(typed: &str) -> Result<String> {
    let typed = typed.trim();
    let whole = if typed.contains("://") || typed.is_empty() { typed.to_owned() } else { format!("https://{typed}") };
    let url = handrail_net::private_address(&whole)?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err(Error::Usage("the server's address must not contain a name or a password".into()));
    }
    Ok(written(&url))
}

fn written(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path().trim_end_matches('/'))
}

fn unreachable(url: &Url, cause: String) -> Error {
    Error::Unreachable { server: written(url), cause }
}

impl Api {
    pub(crate) fn pinned(address: &str) -> Result<Self> {
        let place = Arc::new(Mutex::new(Place::new(address)?));
        Ok(Self { place, key: None, follows: None, patience: USUAL_PATIENCE })
    }

    /// The API that the well-known document at `front` names, if there is such a document.
    pub(crate) fn discover(front: &str, patience: Duration) -> Result<Option<String>> {
        let found = Self::pinned(front)?.within(patience).get(&[".well-known", "handrail.json"]);
        let api = match found {
            Ok(WellKnown { api }) => address(&api)?,
            Err(Error::Refused { .. } | Error::Rejected) => return Ok(None),
            Err(error) => return Err(error),
        };
        if front.starts_with("https:") && !api.starts_with("https:") {
            return Err(Error::Usage(format!("{front} says that its API is at {api}, which is plain HTTP")));
        }
        Ok(Some(api))
    }

    pub(crate) fn with_key(self, key: &str) -> Result<Self> {
        let key = encoding::without_bom(key).trim();
        if key.is_empty() || !key.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::Usage("that is not a key: a key is one word of plain letters".into()));
        }
        Ok(Self { key: Some(key.into()), ..self })
    }

    pub(crate) fn following(self, home: &Home, account: &Account) -> Self {
        Self { follows: Some(Arc::new((home.clone(), account.clone()))), ..self }
    }

    /// The same, with this long for each request.
    pub fn within(&self, patience: Duration) -> Self {
        Self { patience, ..self.clone() }
    }

    pub fn server(&self) -> String {
        written(&lock(&self.place).url)
    }

    pub(crate) fn key(&self) -> &str {
        self.key.as_deref().unwrap_or_default()
    }

    pub fn get<T: DeserializeOwned>(&self, path: &[&str]) -> Result<T> {
        self.read(self.send(Method::GET, path, |request| request)?)
    }

    pub fn post<T: DeserializeOwned>(&self, path: &[&str], body: &impl Serialize) -> Result<T> {
        self.read(self.send(Method::POST, path, |request| request.json(body))?)
    }

    pub fn delete(&self, path: &[&str]) -> Result<()> {
        self.send(Method::DELETE, path, |request| request).map(drop)
    }

    /// For a request whose reply says nothing more than that it worked.
    pub(crate) fn tell(&self, path: &[&str], body: &impl Serialize) -> Result<()> {
        self.send(Method::POST, path, |request| request.json(body)).map(drop)
    }

    pub(crate) fn read<T: DeserializeOwned>(&self, response: Response) -> Result<T> {
        let status = response.status().as_u16();
        let bytes = response.bytes().map_err(|error| self.broke_off(handrail_net::cause(&error)))?;
        serde_json::from_slice(&bytes).map_err(|_| self.not_handrail(status))
    }

    pub(crate) fn broke_off(&self, cause: String) -> Error {
        unreachable(&lock(&self.place).url, cause)
    }

    fn not_handrail(&self, status: u16) -> Error {
        let message = format!(
            "{} does not answer as a Handrail server does (HTTP {status}). If it is one, it may be older than this program, and need upgrading",
            self.server()
        );
        Error::Refused { status, code: String::new(), message }
    }

    pub(crate) fn send(
        &self,
        method: Method,
        path: &[&str],
        fill: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Result<Response> {
        let attempt = || fill(self.request(method.clone(), path)).timeout(self.patience).send();
        let asked = self.server();
        self.accept(attempt().or_else(|error| if self.has_moved_from(&asked) { attempt() } else { Err(error) }))
    }

    /// The reply may go on for as long as it is never silent.
    pub(crate) fn stream(&self, path: &[&str]) -> Result<Response> {
        self.accept(self.request(Method::GET, path).header("accept", "text/event-stream").send())
    }

    fn request(&self, method: Method, path: &[&str]) -> RequestBuilder {
        let Place { mut url, client } = lock(&self.place).clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(path);
        }
        self.key.iter().fold(client.request(method, url), RequestBuilder::bearer_auth)
    }

    fn accept(&self, sent: reqwest::Result<Response>) -> Result<Response> {
        let response = sent.map_err(|error| self.broke_off(handrail_net::cause(&error)))?;
        let status = response.status();
        if status.is_success() || status == StatusCode::NOT_MODIFIED {
            return Ok(response);
        }
        Err(match (status.as_u16(), response.json::<ApiError>().ok()) {
            (401, _) => Error::Rejected,
            (500.., Some(ApiError { error_description, .. })) => {
                let said = text::one_line(error_description.trim_end_matches('.'), 200);
                self.broke_off(format!("it answers {status}: {said}"))
            }
            (500.. | 408 | 429, None) => self.broke_off(format!("it answers {status}")),
            (status, Some(ApiError { error, error_description })) => {
                let message = text::one_line(error_description.trim_end_matches('.'), 600);
                Error::Refused { status, code: error, message }
            }
            (status, None) => self.not_handrail(status),
        })
    }

    /// After no answer at all: asks the well-known address once.
    fn has_moved_from(&self, silent: &str) -> bool {
        let Some((home, account)) = self.follows.as_deref() else { return false };
        let found = Self::discover(&account.url, self.patience.min(TIME_TO_FIND_A_MOVE)).ok().flatten();
        let Some(api) = found.filter(|api| api != silent) else { return false };
        let Ok(place) = Place::new(&api) else { return false };
        *lock(&self.place) = place;
        Account::update(home, &account.id, |account| account.api = api).ignore("the move is found again the next time");
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_has_one_spelling() {
        for typed in ["team.example.com", " HTTPS://Team.Example.com:443/ ", "https://team.example.com/?a#b"] {
            assert_eq!(address(typed).unwrap(), "https://team.example.com");
        }
        assert_eq!(address("http://127.0.0.1:80/handrail/").unwrap(), "http://127.0.0.1/handrail");
        for bad in ["", "http://team.example.com", "https://me:secret@team.example.com", "ftp://example.com"] {
            assert!(matches!(address(bad), Err(Error::Usage(why)) if !why.contains("me:secret")), "{bad}");
        }
    }
}
