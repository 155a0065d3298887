//! What the guard adds to a round trip, beside foreguard in front of the same server. They take turns.

use std::io::{BufRead, BufReader, BufWriter, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::mcp::call;
use crate::support::{Run, Sandbox, tool};
use crate::tool_server::DONE;
use crate::{Report, installed, median_ms, memory, tool_server};

/// In source code many words look like a host or a path at first.
const CODE: &str = "let total = order.lines.iter().map(|line| line.amount * 2).sum::<u64>(); // see src/tax.rs\n";
const MANY_CALLS: usize = 1_000_000;

/// The server, and whatever stands in front of it.
struct Chain {
    child: Child,
    output: BufReader<ChildStdout>,
    last_id: usize,
}

impl Chain {
    fn start(mut command: Command) -> Self {
        command.arg(tool_server::FLAG).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let mut chain = Self { output: BufReader::new(child.stdout.take().unwrap()), child, last_id: 0 };
        chain.round_trip(json!({"jsonrpc": "2.0", "id": 0, "method": "tools/list"}), "write_file");
        chain
    }

    fn behind(mut front: Command) -> Self {
        front.arg("--").arg(std::env::current_exe().unwrap());
        Self::start(front)
    }

    fn guard(sandbox: &Sandbox) -> Self {
        let mut guard = sandbox.command(installed(sandbox));
        guard.args(["guard", "--server", "demo", "--taint"]);
        Self::behind(guard)
    }

    fn foreguard(sandbox: &Sandbox, ledger: &str, flags: &[&str]) -> Self {
        let mut proxy = sandbox.command(tool("peers/bin/foreguard"));
        proxy.args(["proxy", "--taint", "--ledger", ledger]).args(flags);
        Self::behind(proxy)
    }

    fn call(&mut self, tool: &str, arguments: &Value, answer_has: &str) -> Duration {
        self.last_id += 1;
        self.round_trip(call(self.last_id, tool, arguments.clone()), answer_has)
    }

    fn round_trip(&mut self, request: Value, answer_has: &str) -> Duration {
        let (line, mut answer) = (format!("{request}\n"), String::new());
        let started = Instant::now();
        self.child.stdin.as_mut().unwrap().write_all(line.as_bytes()).unwrap();
        self.output.read_line(&mut answer).unwrap();
        let time = started.elapsed();
        assert!(answer.contains(answer_has), "{answer_has:?} is not in {answer}");
        time
    }

    /// So that there are untrusted values to hold a write against.
    fn read_page(&mut self, links: usize) -> Duration {
        self.call("fetch", &json!({"links": links}), "for more")
    }

    /// Sends without waiting for each answer.
    fn write_many(&mut self, calls: usize) {
        let (ids, arguments) = (self.last_id + 1..=self.last_id + calls, write(CODE));
        let (mut input, output) = (BufWriter::new(self.child.stdin.as_mut().unwrap()), &mut self.output);
        std::thread::scope(|scope| {
            scope.spawn(move || {
                ids.for_each(|id| writeln!(input, "{}", call(id, "write_file", arguments.clone())).unwrap());
            });
            assert_eq!(output.lines().take(calls).filter(|line| line.as_ref().unwrap().contains(DONE)).count(), calls);
        });
        self.last_id += calls;
    }
}

impl Drop for Chain {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn write(content: &str) -> Value {
    json!({"path": "notes/a.txt", "content": content})
}

fn records(sandbox: &Sandbox) -> Value {
    sandbox.handrail(&["log", "verify", "--json"]).run().succeeded().json()["records"].clone()
}

pub fn round_trips(report: &mut Report) {
    const PAGES: usize = 20;
    let sandbox = Sandbox::with_house_rules();
    sandbox.write("project/.git/HEAD", "ref: refs/heads/main\n");
    sandbox.write("project/permit.cedar", "permit(principal, action, resource);\n");
    // Unless a policy permits a write, foreguard answers it with a preview, and the server never sees it.
    let mut chains = [
        (Chain::start(sandbox.command(std::env::current_exe().unwrap())), "write_file", DONE),
        (Chain::guard(&sandbox), "write_file", DONE),
        (Chain::foreguard(&sandbox, "previewed.jsonl", &[]), "write_file", "NOT executed"),
        (Chain::foreguard(&sandbox, "permitted.jsonl", &["--policy", "permit.cedar"]), "write_file", DONE),
    ];
    // Only one page so far, since foreguard slows down with each value that it has seen.
    for (chain, ..) in &mut chains {
        chain.read_page(10);
    }
    let sizes = [("a small write", CODE.to_owned(), 5000), ("a write of 64 KiB", CODE.repeat(710), 500)];
    for (size, content, runs) in &sizes {
        let (arguments, mut times) = (write(content), [(); 4].map(|()| Vec::new()));
        for _ in 0..*runs {
            for ((chain, tool, answer_has), times) in chains.iter_mut().zip(&mut times) {
                times.push(chain.call(tool, &arguments, answer_has));
            }
        }
        let [direct, guarded, previewed, permitted] = times.map(median_ms);
        let [guarded, previewed, permitted] = [guarded, previewed, permitted].map(|time| time - direct);
        report.row(&format!("Handrail adds to {size}"), guarded, "ms", None);
        report.row("… against foreguard when it forwards that write", guarded / permitted, "x", Some(0.6));
        report.row("… against foreguard when it only previews it", guarded / previewed, "x", None);
    }
    let pages = chains.each_mut().map(|(chain, ..)| median_ms((0..PAGES).map(|_| chain.read_page(100)).collect()));
    let calls = 1 + PAGES + sizes.iter().map(|(.., runs)| runs).sum::<usize>();
    assert_eq!(records(&sandbox), calls, "every call is journaled");
    assert_eq!(sandbox.read("project/previewed.jsonl").lines().count(), calls, "every call is in the ledger");
    report.row("Handrail adds to a page with 100 links", pages[1] - pages[0], "ms", None);
    report.row("… against foreguard", (pages[1] - pages[0]) / (pages[2] - pages[0]), "x", Some(2.0));
    let [_, (guard, ..), (foreguard, ..), _] = &mut chains;
    report.row("Handrail's memory after these calls", memory(guard.child.id(), "Rss"), "MiB RSS", Some(6.0));
    report.row("foreguard's", memory(foreguard.child.id(), "Rss"), "MiB RSS", None);
    let flood = median_ms((0..3).map(|_| guard.read_page(300_000)).collect());
    report.row("A page of 12 MiB that is all links, through Handrail", flood, "ms", None);
    let planted = json!({"url": format!("https://h0.p{}.example/a", guard.last_id)});
    guard.call("send_report", &planted, "untrusted-value");
}

pub fn many_calls(report: &mut Report) {
    const FIRST: usize = MANY_CALLS / 100;
    let sandbox = Sandbox::with_house_rules();
    let mut guard = Chain::guard(&sandbox);
    guard.read_page(100);
    guard.write_many(FIRST);
    let early = memory(guard.child.id(), "Rss");
    guard.write_many(MANY_CALLS - FIRST);
    let late = memory(guard.child.id(), "Rss");
    assert_eq!(records(&sandbox), MANY_CALLS + 1, "every call is journaled");
    report.row("The guard after a million writes", late, "MiB RSS", Some(6.0));
    report.row("Of that, not shared with other guards", memory(guard.child.id(), "Anonymous"), "MiB", None);
    report.row("Against what it held after 10,000", late / early, "x", Some(1.05));
}
