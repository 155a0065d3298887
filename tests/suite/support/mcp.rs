//! An MCP client that speaks raw lines, so that tests see exact bytes.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};

use super::{PATIENCE, Run, Sandbox, eventually};

/// One end of a stdio connection.
pub struct Peer {
    writer: Option<Box<dyn Write>>,
    lines: Receiver<String>,
}

impl Peer {
    pub fn new(writer: impl Write + 'static, reader: impl Read + Send + 'static) -> Self {
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            let (mut reader, mut line) = (BufReader::new(reader), String::new());
            while reader.read_line(&mut line).is_ok_and(|length| length > 0) {
                let _ = sender.send(std::mem::take(&mut line));
            }
        });
        Self { writer: Some(Box::new(writer)), lines }
    }

    pub fn send_raw(&mut self, bytes: &str) {
        self.writer.as_mut().unwrap().write_all(bytes.as_bytes()).unwrap();
    }

    pub fn send(&mut self, message: Value) {
        self.send_raw(&format!("{message}\n"));
    }

    #[track_caller]
    pub fn receive_raw(&mut self) -> String {
        self.lines.recv_timeout(PATIENCE).expect("no message came")
    }

    #[track_caller]
    pub fn receive(&mut self) -> Value {
        serde_json::from_str(&self.receive_raw()).unwrap()
    }

    /// Sends a request, and passes over other traffic until its reply comes.
    #[track_caller]
    pub fn request(&mut self, request: Value) -> Value {
        self.send(request.clone());
        loop {
            let message = self.receive();
            if message["id"] == request["id"] && message.get("method").is_none() {
                return message;
            }
        }
    }

    /// Passes over other traffic.
    #[track_caller]
    pub fn await_method(&mut self, method: &str) -> Value {
        std::iter::repeat_with(|| self.receive()).find(|message| message["method"] == method).unwrap()
    }

    pub fn initialize(&mut self) {
        let params = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "tests", "version": "1"}});
        self.request(json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params}));
        self.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
    }

    pub fn hang_up(&mut self) {
        self.writer = None;
    }
}

pub fn call(id: impl Into<Value>, tool: &str, arguments: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id.into(), "method": "tools/call", "params": {"name": tool, "arguments": arguments}})
}

/// The same request in the 2026 generation.
pub fn stateless(mut request: Value) -> Value {
    request["params"]["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    request
}

/// All the text in a tool's result.
pub fn text(reply: &Value) -> String {
    let items = reply["result"]["content"].as_array().unwrap_or_else(|| panic!("not a tool result: {reply}"));
    items.iter().filter_map(|item| item["text"].as_str()).collect::<Vec<_>>().join("\n")
}

/// A stdio server whose part the test plays.
#[cfg(unix)]
pub struct HandPlayed {
    to: String,
    from: String,
}

#[cfg(unix)]
impl HandPlayed {
    pub fn new(sandbox: &Sandbox) -> Self {
        let dir = tempfile::tempdir_in(&sandbox.home).unwrap().keep();
        let [to, from] = ["to-server", "from-server"].map(|name| dir.join(name).display().to_string());
        sandbox.command("mkfifo").args([&to, &from]).run().succeeded();
        Self { to, from }
    }

    pub fn command(&self) -> [&str; 5] {
        ["sh", "-c", r#"cat "$1" & exec cat >"$0""#, &self.to, &self.from]
    }

    /// Waits for the command to have started.
    pub fn connect(&self) -> Peer {
        Peer::new(File::create(&self.from).unwrap(), File::open(&self.to).unwrap())
    }
}

/// Windows has no pipe that a shell can open by name, so there its streams come over loopback.
#[cfg(windows)]
pub struct HandPlayed {
    listener: std::net::TcpListener,
    relay: String,
    port: String,
}

#[cfg(windows)]
impl HandPlayed {
    pub fn new(_: &Sandbox) -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let port = listener.local_addr().unwrap().port().to_string();
        Self { listener, relay: super::binary("examples/rig").display().to_string(), port }
    }

    pub fn command(&self) -> [&str; 3] {
        [&self.relay, "relay", &self.port]
    }

    pub fn connect(&self) -> Peer {
        let (relay, _) = eventually("the server to be started", || self.listener.accept().ok());
        relay.set_nonblocking(false).and_then(|()| relay.set_nodelay(true)).unwrap();
        Peer::new(relay.try_clone().unwrap(), relay)
    }
}

pub struct Guard {
    pub client: Peer,
    pub process: Child,
    stderr: PathBuf,
}

impl Guard {
    pub fn start(sandbox: &Sandbox, flags: &[&str], server: &[&str]) -> Self {
        Self::named(sandbox, "demo", flags, server)
    }

    pub fn named(sandbox: &Sandbox, name: &str, flags: &[&str], server: &[&str]) -> Self {
        let mut command = sandbox.handrail(&["guard", "--server", name]);
        Self::spawn(sandbox, name, command.args(flags).arg("--").args(server))
    }

    /// Any command that serves MCP on its standard streams. Its log is `NAME.stderr`.
    pub fn spawn(sandbox: &Sandbox, name: &str, command: &mut Command) -> Self {
        let stderr = sandbox.home.join(format!("{name}.stderr"));
        command.stderr(File::create(&stderr).unwrap());
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let client = Peer::new(process.stdin.take().unwrap(), process.stdout.take().unwrap());
        Self { client, process, stderr }
    }

    /// A guard whose server's end the test holds too, for traffic that no real server sends on demand.
    pub fn with_both_ends(sandbox: &Sandbox, flags: &[&str]) -> (Self, Peer) {
        let server = HandPlayed::new(sandbox);
        (Self::start(sandbox, flags, &server.command()), server.connect())
    }

    pub fn stderr(&self) -> String {
        std::fs::read_to_string(&self.stderr).unwrap()
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        eventually("the guard to end", || self.process.try_wait().unwrap()).code()
    }

    /// Proves that the server was sent nothing more: the next thing that it sees is a ping sent now.
    #[track_caller]
    pub fn assert_nothing_reached(&mut self, server: &mut Peer) {
        let ping = json!({"jsonrpc": "2.0", "method": "ping"});
        self.client.send(ping.clone());
        assert_eq!(server.receive(), ping);
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
