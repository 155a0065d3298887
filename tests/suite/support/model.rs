//! A scripted model on loopback. It speaks both APIs, answers from a closure, and keeps each request.

use std::collections::HashMap;
use std::io;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

use super::Sandbox;

#[derive(Clone, Debug)]
pub struct Request {
    pub path: String,
    /// By their names in lower case.
    pub headers: HashMap<String, String>,
    pub body: Value,
}

impl Request {
    fn is_anthropic(&self) -> bool {
        self.path.ends_with("/messages")
    }

    /// The system prompt, which holds the rule, its examples and the precedents.
    pub fn instructions(&self) -> &str {
        self.body["system"].as_str().or(self.body["messages"][0]["content"].as_str()).unwrap()
    }

    fn content(&self) -> &Value {
        &self.body["messages"].as_array().unwrap().last().unwrap()["content"]
    }

    /// The user's message, which holds the action.
    pub fn data(&self) -> &str {
        let content = self.content();
        content.as_str().or_else(|| content.as_array()?.last()?["text"].as_str()).unwrap()
    }

    pub fn schema(&self) -> &Value {
        let paths = ["/response_format/json_schema/schema", "/output_config/format/schema"];
        paths.iter().find_map(|path| self.body.pointer(path)).unwrap_or(&Value::Null)
    }

    /// Each in Base64.
    pub fn images(&self) -> Vec<&str> {
        let parts = self.content().as_array().into_iter().flatten();
        let urls = parts.filter_map(|part| part["source"]["data"].as_str().or(part["image_url"]["url"].as_str()));
        urls.map(|url| url.rsplit(',').next().unwrap()).collect()
    }

    /// The key, if one was sent.
    pub fn key(&self) -> Option<&str> {
        let bearer = self.headers.get("authorization").map(|value| value.trim_start_matches("Bearer "));
        bearer.or(self.headers.get("x-api-key").map(String::as_str))
    }
}

#[derive(Clone, Debug)]
pub enum Reply {
    /// The model's answer.
    Json(Value),
    Text(String),
    /// It runs into `max_tokens` after this text.
    Cut(String),
    Refusal,
    /// No answer, until the caller hangs up.
    Hang,
    /// The connection closes with no answer.
    HangUp,
    /// The head of a reply, and then a space now and then for ever.
    Dribble,
    Http {
        status: u16,
        headers: Vec<(&'static str, String)>,
        body: String,
    },
}

impl Reply {
    pub fn violates(reason: &str, fix: &str) -> Self {
        Self::Json(json!({"reason": reason, "verdict": "violates", "fix": fix}))
    }

    pub fn complies() -> Self {
        Self::Json(json!({"reason": "It keeps the rule.", "verdict": "complies", "fix": null}))
    }

    pub fn cannot_tell(reason: &str) -> Self {
        Self::Json(json!({"reason": reason, "verdict": "cannot_tell", "fix": null}))
    }

    pub fn status(status: u16, message: &str) -> Self {
        Self::Http { status, headers: Vec::new(), body: json!({"error": {"message": message}}).to_string() }
    }

    /// A 429.
    pub fn busy(retry_after_seconds: u32) -> Self {
        Self::Http { status: 429, headers: vec![("retry-after", retry_after_seconds.to_string())], body: "{}".into() }
    }

    fn write(self, request: &Request, mut socket: &TcpStream) -> io::Result<()> {
        let said = |text: &str, [openai, anthropic]: [&str; 2]| {
            let body = match request.is_anthropic() {
                true => {
                    json!({"type": "message", "content": [{"type": "text", "text": text}], "stop_reason": anthropic})
                }
                false if anthropic == "refusal" => {
                    json!({"choices": [{"message": {"content": null, "refusal": text}}]})
                }
                false => json!({"choices": [{"message": {"content": text}, "finish_reason": openai}]}),
            };
            (200, Vec::new(), body.to_string())
        };
        let (status, headers, body) = match self {
            Self::Json(answer) => said(&answer.to_string(), ["stop", "end_turn"]),
            Self::Text(text) => said(&text, ["stop", "end_turn"]),
            Self::Cut(text) => said(&text, ["length", "max_tokens"]),
            Self::Refusal => said("I will not.", ["stop", "refusal"]),
            Self::Http { status, headers, body } => (status, headers, body),
            Self::Hang => return socket.read(&mut [0]).map(drop),
            Self::HangUp => return Ok(()),
            Self::Dribble => {
                socket.write_all(b"HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n")?;
                loop {
                    socket.write_all(b" ")?;
                    std::thread::sleep(Duration::from_millis(50));
                }
            }
        };
        let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let head =
            format!("HTTP/1.1 {status} Scripted\r\n{headers}content-type: application/json\r\nconnection: close");
        socket.write_all(format!("{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).as_bytes())
    }
}

/// It stops listening when dropped.
pub struct Scripted {
    /// The base, which ends in `/v1`.
    pub url: String,
    port: u16,
    requests: Arc<Mutex<Vec<Request>>>,
    has_ended: Arc<AtomicBool>,
}

impl Scripted {
    /// Each request gets a thread, so `script` may wait.
    pub fn start(script: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let url = format!("http://127.0.0.1:{port}/v1");
        let model = Self { url, port, requests: Arc::default(), has_ended: Arc::default() };
        let (script, requests, has_ended) = (Arc::new(script), model.requests.clone(), model.has_ended.clone());
        std::thread::spawn(move || {
            for socket in listener.incoming().flatten().take_while(|_| !has_ended.load(Ordering::SeqCst)) {
                let (script, requests) = (script.clone(), requests.clone());
                std::thread::spawn(move || {
                    let request = read(&socket)?;
                    requests.lock().unwrap().push(request.clone());
                    script(&request).write(&request, &socket).ok()
                });
            }
        });
        model
    }

    /// The `[judge]` table. Its timeout is long, for a loaded machine.
    pub fn config(&self) -> String {
        self.config_for("openai", 30)
    }

    pub fn config_for(&self, api: &str, timeout: u32) -> String {
        format!("[judge]\napi = \"{api}\"\nurl = \"{}\"\nmodel = \"scripted\"\ntimeout = {timeout}\n", self.url)
    }

    /// Adds [`Self::config`] to the sandbox's `config.toml`.
    pub fn set_up(&self, sandbox: &Sandbox) {
        let before = std::fs::read_to_string(sandbox.home.join(".handrail/config.toml")).unwrap_or_default();
        sandbox.write(".handrail/config.toml", format!("{before}\n{}", self.config()));
    }

    /// Oldest first, those that are not answered yet too.
    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

impl Drop for Scripted {
    fn drop(&mut self) {
        self.has_ended.store(true, Ordering::SeqCst);
        let _ = TcpStream::connect(("127.0.0.1", self.port));
    }
}

fn read(socket: &TcpStream) -> Option<Request> {
    let mut reader = BufReader::new(socket);
    let mut lines = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let path = lines.next()?.split(' ').nth(1)?.to_owned();
    let header =
        |line: String| line.split_once(':').map(|(name, value)| (name.to_lowercase(), value.trim().to_owned()));
    let headers: HashMap<_, _> = lines.filter_map(header).collect();
    let mut body = vec![0; headers.get("content-length")?.parse().ok()?];
    reader.read_exact(&mut body).ok()?;
    Some(Request { path, headers, body: serde_json::from_slice(&body).ok()? })
}
