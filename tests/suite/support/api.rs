//! Calls to a team server, as one caller.

use std::io::{BufRead, BufReader, Lines};

use serde_json::Value;
use ureq::http::{HeaderMap, Request, Response};
use ureq::{Agent, Body, BodyReader};

use super::PATIENCE;

#[derive(Clone)]
pub struct Api {
    pub url: String,
    /// The key, or the cookie's value.
    pub secret: String,
    headers: Vec<(String, String)>,
    agent: Agent,
}

pub struct Reply {
    pub status: u16,
    pub text: String,
    headers: HeaderMap,
}

impl Reply {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("not JSON: {} {:?}", self.status, self.text))
    }

    /// The body of a success, or null if it has none.
    #[track_caller]
    pub fn ok(&self) -> Value {
        assert!((200..300).contains(&self.status), "{} {}", self.status, self.text);
        if self.text.is_empty() { Value::Null } else { self.json() }
    }

    /// Gives the sentence for people.
    #[track_caller]
    pub fn refused(&self, status: u16, word: &str) -> String {
        assert_eq!((self.status, self.json()["error"].as_str()), (status, Some(word)), "{}", self.text);
        self.json()["error_description"].as_str().unwrap().to_owned()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }
}

impl Api {
    pub fn anonymous(url: &str) -> Self {
        let config = Agent::config_builder().http_status_as_error(false).proxy(None).timeout_global(Some(PATIENCE));
        Self { url: url.to_owned(), secret: String::new(), headers: Vec::new(), agent: config.build().into() }
    }

    pub fn with_key(url: &str, key: &str) -> Self {
        Self { secret: key.to_owned(), ..Self::anonymous(url) }.with("authorization", &format!("Bearer {key}"))
    }

    /// The session that this reply has begun.
    #[track_caller]
    pub fn with_session(url: &str, reply: &Reply) -> Self {
        let (me, cookie) = (reply.ok(), reply.header("set-cookie").split(';').next().unwrap());
        let api = Self { secret: cookie.split_once('=').unwrap().1.to_owned(), ..Self::anonymous(url) };
        api.with("cookie", cookie).with("x-csrf-token", me["csrf"].as_str().unwrap())
    }

    pub fn with(&self, header: &str, value: &str) -> Self {
        let mut api = self.without(header);
        api.headers.push((header.to_owned(), value.to_owned()));
        api
    }

    pub fn without(&self, header: &str) -> Self {
        let mut api = self.clone();
        api.headers.retain(|(name, _)| name != header);
        api
    }

    /// The same caller, on a connection of their own, perhaps to another replica.
    pub fn at(&self, url: &str) -> Self {
        Self { secret: self.secret.clone(), headers: self.headers.clone(), ..Self::anonymous(url) }
    }

    fn start(&self, method: &str, path: &str, body: &[u8]) -> Result<Response<Body>, ureq::Error> {
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        match method {
            "GET" | "DELETE" => self.agent.run(request.body(()).unwrap()),
            _ => self.agent.run(request.body(body).unwrap()),
        }
    }

    pub fn try_send(&self, method: &str, path: &str, body: impl AsRef<[u8]>) -> Result<Reply, ureq::Error> {
        let (head, mut body) = self.start(method, path, body.as_ref())?.into_parts();
        // A stream has no end to wait for.
        let is_stream = head.headers.get("content-type").is_some_and(|kind| kind == "text/event-stream");
        let bytes = if is_stream { Vec::new() } else { body.with_config().read_to_vec()? };
        Ok(Reply { status: head.status.as_u16(), text: String::from_utf8_lossy(&bytes).into(), headers: head.headers })
    }

    #[track_caller]
    pub fn send(&self, method: &str, path: &str, body: impl AsRef<[u8]>) -> Reply {
        self.try_send(method, path, body).unwrap_or_else(|error| panic!("{method} {path}: {error}"))
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, "")
    }

    pub fn post(&self, path: &str, body: Value) -> Reply {
        self.send("POST", path, body.to_string())
    }

    pub fn patch(&self, path: &str, body: Value) -> Reply {
        self.send("PATCH", path, body.to_string())
    }

    pub fn delete(&self, path: &str) -> Reply {
        self.send("DELETE", path, "")
    }

    /// The event stream, after the events that it opens with.
    pub fn events(&self) -> Events {
        let response = self.start("GET", "/v1/events", b"").unwrap();
        assert_eq!(response.status(), 200);
        let mut events = Events(BufReader::new(response.into_body().into_reader()).lines());
        ["rules", "asks", "tools", "activity", "people", "offers"].into_iter().for_each(|topic| events.expect(topic));
        events
    }
}

pub struct Events(Lines<BufReader<BodyReader<'static>>>);

impl Events {
    #[track_caller]
    pub fn expect(&mut self, topic: &str) {
        let wanted = format!("event: {topic}");
        assert!(self.0.any(|line| line.unwrap() == wanted), "the stream ended before `{topic}`");
    }

    /// It must end because of a change, and not at its next comment.
    #[track_caller]
    pub fn expect_end(self) {
        self.0.for_each(|line| assert!(!line.unwrap().starts_with(':'), "the stream goes on"));
    }
}
