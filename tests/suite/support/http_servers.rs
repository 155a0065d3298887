//! MCP servers over HTTP, on loopback: real ones, and one whose part the test plays.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};

use super::desktop::Group;
use super::mcp::Guard;
use super::{PATIENCE, Sandbox, fixture, tool};

pub const EVERYTHING: &str = "agents/node_modules/@modelcontextprotocol/server-everything/dist/index.js";

pub fn guard(sandbox: &Sandbox, url: &str, flags: &[&str]) -> Guard {
    Guard::spawn(sandbox, "demo", sandbox.handrail(&["guard", "--server", "demo", "--remote", url]).args(flags))
}

/// Node, for a program that is not ours and must stay on loopback.
pub fn node(sandbox: &Sandbox, program: &str) -> Command {
    let mut node = sandbox.command("node");
    node.arg("--import").args([fixture("rig/loopback.mjs"), tool(program)]);
    node
}

pub struct RealServer {
    pub origin: String,
    _process: Group,
}

impl RealServer {
    /// `transport` is `streamableHttp` or `sse`. Port 0 takes any.
    pub fn everything(sandbox: &Sandbox, transport: &str, port: &str) -> Self {
        Self::start(node(sandbox, EVERYTHING).arg(transport).env("PORT", port).stderr(Stdio::null()))
    }

    pub fn modern(sandbox: &Sandbox) -> Self {
        Self::start(sandbox.command(tool("python/bin/python")).arg(fixture("rig/modern-server.py")))
    }

    pub fn rig(sandbox: &Sandbox, script: &str) -> Self {
        let mut node = sandbox.command("node");
        node.arg(fixture(script)).env("NODE_MODULES", tool("agents/node_modules"));
        Self::start(node.env("HANDRAIL", super::binary("handrail")))
    }

    pub fn start(command: &mut Command) -> Self {
        let mut process = Group::start(command.stdout(Stdio::piped()));
        let mut lines = BufReader::new(process.0.stdout.take().unwrap()).lines().map_while(Result::ok);
        let port =
            lines.find_map(|line| Some(line.strip_prefix("port ")?.to_owned())).expect("the server did not start");
        std::thread::spawn(move || lines.for_each(drop));
        Self { origin: format!("http://127.0.0.1:{port}"), _process: process }
    }

    pub fn url(&self) -> String {
        format!("{}/mcp", self.origin)
    }

    /// For `rig/oauth-server.mjs`. Gives its counts.
    pub fn control(&self, query: &str) -> Value {
        let mut response = ureq::post(format!("{}/control?{query}", self.origin)).send_empty().unwrap();
        response.body_mut().read_to_string().unwrap().parse().unwrap()
    }
}

/// Follows redirects, as a browser does, and gives the last page whatever its status.
pub fn browse(address: &str) -> String {
    let mut page = ureq::get(address).config().http_status_as_error(false).build().call().unwrap();
    page.body_mut().read_to_string().unwrap()
}

pub struct PlayedServer {
    pub url: String,
    requests: Receiver<Request>,
}

/// Its connection closes when this is dropped.
pub struct Request {
    /// Such as `POST /mcp`.
    pub line: String,
    head: Vec<String>,
    pub body: String,
    stream: TcpStream,
}

impl PlayedServer {
    pub fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (url, (sender, requests)) = (format!("http://{}/mcp", listener.local_addr().unwrap()), channel());
        std::thread::spawn(move || {
            listener.incoming().flatten().filter_map(Request::read).try_for_each(|request| sender.send(request).ok())
        });
        Self { url, requests }
    }

    #[track_caller]
    pub fn next(&self) -> Request {
        self.requests.recv_timeout(PATIENCE).expect("no request came")
    }

    pub fn was_left_alone(&self) -> bool {
        self.requests.try_recv().is_err()
    }

    /// Plays the opening of a session that has no stream of its own.
    #[track_caller]
    pub fn open_session(&self, id: &str) {
        let hello = self.next();
        assert_eq!((&hello.json()["method"], hello.header("mcp-session-id")), (&json!("initialize"), None));
        let answer = json!({"id": hello.json()["id"], "result": {"protocolVersion": "2025-06-18", "capabilities": {}}});
        hello.reply(&format!("200 OK\r\nMcp-Session-Id: {id}"), &answer.to_string());
        for (line, status) in [("POST /mcp", "202 Accepted"), ("GET /mcp", "405 Method Not Allowed")] {
            let request = self.next();
            assert_eq!((request.line.as_str(), request.header("mcp-session-id")), (line, Some(id)));
            request.reply(status, "");
        }
    }
}

impl Request {
    fn read(stream: TcpStream) -> Option<Self> {
        let mut reader = BufReader::new(stream.try_clone().ok()?);
        let head: Vec<_> = (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let line = head.first()?.rsplit_once(' ')?.0.to_owned();
        let mut request = Self { line, head, body: String::new(), stream };
        let length = request.header("content-length").map_or(0, |length| length.parse().unwrap());
        reader.take(length).read_to_string(&mut request.body).ok()?;
        Some(request)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.head.iter().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    pub fn json(&self) -> Value {
        self.body.parse().unwrap()
    }

    /// `status` may have header lines after it.
    pub fn reply(mut self, status: &str, body: &str) {
        self.write(&format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len()));
    }

    pub fn answer(self, text: &str) {
        let answer = json!({"id": self.json()["id"], "result": {"content": [{"type": "text", "text": text}]}});
        self.reply("200 OK", &answer.to_string());
    }

    pub fn stream(mut self, events: &str) -> Self {
        self.write(&format!("HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n{events}"));
        self
    }

    /// The other end may have stopped reading.
    pub fn write(&mut self, text: &str) {
        let _ = self.stream.write_all(text.as_bytes());
    }

    pub fn await_hang_up(mut self) {
        self.stream.set_read_timeout(Some(PATIENCE)).unwrap();
        assert_eq!(self.stream.read(&mut [0]).unwrap(), 0);
    }
}
