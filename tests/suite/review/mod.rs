//! Staged review.

mod accepting;
mod checks;
mod composing;
mod judged;
mod votes;
mod watching;

use serde_json::{Value, json};

use crate::support::mcp::{Guard, call, text};
use crate::support::{Run, Sandbox};

pub const CART: &str = "\u{feff}using System;\r\n\r\nnamespace Shop;\r\n\r\npublic class Cart\r\n{\r\n    public int Total(int price)\r\n    {\r\n        \
    return price;\r\n    }\r\n\r\n    public int Total(int price, int count)\r\n    {\r\n        return price * count;\r\n    }\r\n}\r\n";
pub const NEW_TOTAL: &str = "public int Total(int price, int count)\n{\n    return Math.Max(0, price * count);\n}";
pub const LIB: &str = "/// Doubles.\npub fn double(n: u8) -> u8 {\n    n + n\n}\n\npub fn keep() {}\n";

pub fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("project/src/Cart.cs", CART);
    sandbox.write("project/src/lib.rs", LIB);
    sandbox
}

/// `handrail review mcp` on the project's `src`, and its client. Dropping it kills the server.
pub struct Agent(Guard);

impl Agent {
    pub fn start(sandbox: &Sandbox) -> Self {
        Self::with(sandbox, &[])
    }

    pub fn with(sandbox: &Sandbox, flags: &[&str]) -> Self {
        Self::on_folder(sandbox, "src", flags)
    }

    pub fn on_folder(sandbox: &Sandbox, root: &str, flags: &[&str]) -> Self {
        let mut server =
            Guard::spawn(sandbox, "review", sandbox.handrail(&["review", "mcp", "--root", root]).args(flags));
        server.client.initialize();
        Self(server)
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let reply = self.0.client.request(call(1, tool, arguments));
        assert_ne!(reply["result"]["isError"], true, "{tool}: {reply}");
        reply["result"]["structuredContent"].clone()
    }

    #[track_caller]
    pub fn refusal(&mut self, tool: &str, arguments: Value) -> String {
        let reply = self.0.client.request(call(1, tool, arguments));
        assert_eq!(reply["result"]["isError"], true, "{tool}: {reply}");
        text(&reply)
    }

    #[track_caller]
    pub fn on(&mut self, tool: &str, path: &str) -> Value {
        self.call(tool, json!({"path": path}))
    }

    /// Gives the review's id.
    #[track_caller]
    pub fn propose(&mut self, path: &str, content: &str) -> String {
        self.call("submit_file", json!({"path": path, "content": content}));
        self.on("stage_candidate_for_review", path)["review"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn vote(&mut self, path: &str, decision: &str) -> Value {
        self.call("record_diff_decision", json!({"path": path, "decision": decision}))["outcome"].clone()
    }

    pub fn files(&mut self) -> Value {
        self.call("get_monitor_status", json!({}))["files"].clone()
    }
}

#[track_caller]
fn accept(sandbox: &Sandbox, id: &str) {
    sandbox.in_terminal(&format!("review accept {id}")).succeeded();
}

fn waiting(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.handrail(&["review", "list", "--json"]).run().succeeded().json()["reviews"].as_array().unwrap().clone()
}

pub fn steps(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.handrail(&["review", "log", "--json", "-n", "0"]).run().succeeded().json_lines()
}

/// Every file below a folder of the home, sorted.
fn files_in(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let found = sandbox.command("find").arg(sandbox.home.join(folder)).args(["-type", "f", "-printf", "%P\n"]).run();
    let mut files: Vec<_> = found.stdout.lines().map(str::to_owned).collect();
    files.sort();
    files
}
