//! What the guard adds to a round trip. The server is `cat`, so that nothing but the relay is measured.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::support::Sandbox;
use crate::support::mcp::call;
use crate::{Report, median_ms, memory};

struct Echo {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Echo {
    fn start(mut command: Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        Self { output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    fn round_trip(&mut self, line: &str) -> Duration {
        let (started, mut echoed) = (Instant::now(), String::new());
        self.child.stdin.as_mut().unwrap().write_all(line.as_bytes()).unwrap();
        self.output.read_line(&mut echoed).unwrap();
        let time = started.elapsed();
        assert!(echoed == line, "the call was not forwarded: {echoed}");
        time
    }
}

impl Drop for Echo {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn run(report: &mut Report) {
    let sandbox = Sandbox::with_house_rules();
    let mut direct = Echo::start(sandbox.command("/bin/cat"));
    let mut guarded = Echo::start(sandbox.handrail(&["guard", "--server", "demo", "--", "/bin/cat"]));
    for (size, content, runs) in [("small", "hello".to_owned(), 5000), ("64 KiB", "some words\n".repeat(5400), 500)] {
        let line = format!("{}\n", call(1, "write_file", json!({"path": "notes/a.txt", "content": content})));
        let (plain, checked) = (0..runs).map(|_| (direct.round_trip(&line), guarded.round_trip(&line))).unzip();
        report.row(
            &format!("Guard, added to a checked and journaled write: {size}"),
            median_ms(checked) - median_ms(plain),
            "ms",
            None,
        );
    }
    report.row("Guard, memory after those calls", memory(guarded.child.id(), "Rss"), "MiB RSS", None);
    with_taint(report, &mut direct);
}

/// The writes are source code, in which many words look like a host or a path at first.
fn with_taint(report: &mut Report, direct: &mut Echo) {
    let sandbox = Sandbox::with_house_rules();
    let mut guarded = Echo::start(sandbox.handrail(&["guard", "--server", "demo", "--taint", "--", "/bin/cat"]));
    // `cat` echoes a reply that the client sends, which the guard then takes for the server's.
    let mut read_page = |number: usize, links: usize| {
        let text: String =
            (0..links).map(|link| format!("See https://h{link}.p{number}.example/a for more. ")).collect();
        guarded.round_trip(&format!("{}\n", call(1, "fetch", json!({}))));
        guarded.round_trip(&format!("{}\n", json!({"id": 1, "result": {"content": [{"text": text}]}})))
    };
    let usual = median_ms((0..200).map(|number| read_page(number, 100)).collect());
    report.row("Guard with taint, a page with 100 links", usual, "ms", None);
    let flood = median_ms((200..203).map(|number| read_page(number, 300_000)).collect());
    report.row("Guard with taint, a page of 15 MiB that is all links", flood, "ms", None);
    let code = "let total = order.lines.iter().map(|line| line.amount * 2).sum::<u64>(); // see src/tax.rs\n";
    for (size, content, runs) in [("small", code.to_owned(), 5000), ("64 KiB", code.repeat(710), 500)] {
        let line = format!("{}\n", call(1, "write_file", json!({"path": "notes/a.txt", "content": content})));
        let (plain, checked) = (0..runs).map(|_| (direct.round_trip(&line), guarded.round_trip(&line))).unzip();
        let added = median_ms(checked) - median_ms(plain);
        report.row(&format!("Guard with taint, added to a checked and journaled write: {size}"), added, "ms", None);
    }
}
