//! MCP messages through the guard, with taint on. The other end has to get each one byte for byte.

use serde_json::json;

use super::{Cost, Subject, metered, numbered};
use crate::support::mcp::{Guard, call};
use crate::support::{Sandbox, assert_mentions};

/// The client stays until it has got this many lines, and gives them.
fn exchange(sandbox: &Sandbox, server: &str, input: &str, lines: usize) -> (String, Cost) {
    let mut command = metered(sandbox, &["guard", "--server", "demo", "--taint", "--", "sh", "-c", server]);
    let mut guard = Guard::spawn(sandbox, "demo", &mut command);
    guard.client.send_raw(input);
    let received = (0..lines).map(|_| guard.client.receive_raw()).collect();
    guard.client.hang_up();
    guard.exit_code();
    (received, Cost::of_last_run(sandbox))
}

/// Each shape of a JSON object: its name, sizes, and the text that starts it, repeats in it and ends it.
fn objects() -> [(&'static str, [usize; 2], [String; 3]); 5] {
    let parts = |parts: [&str; 3]| parts.map(String::from);
    let nested = format!("{}#N{},", "[".repeat(120), "]".repeat(120));
    let sentence = format!("{}\\n", "Some plain words. ".repeat(55));
    [
        ("kB of one text", [4, 60_000], parts(["{\"text\":\"", &sentence, "\"}"])),
        ("rows", [20, 100_000], parts(["{\"rows\":[", r#"{"sku":"a#N","amount":#N.5},"#, "{}]}"])),
        ("keys", [20, 90_000], parts(["{", r##""key#N":#N,"##, "\"last\":0}"])),
        (
            "paths and addresses",
            [2, 900],
            parts(["{\"files\":[", r#"{"path":"src/a#N.rs","url":"https://h#N.example/a"},"#, "{}]}"]),
        ),
        ("lists nested 120 deep", [2, 2_000], parts(["{\"rows\":[", &nested, "0]}"])),
    ]
}

fn object([start, item, end]: &[String; 3], count: usize) -> String {
    format!("{start}{}{end}", String::from_iter(numbered(item, count)))
}

pub fn from_client(subject: &mut Subject) {
    let send = |lines: String| {
        let sandbox = Sandbox::with_house_rules();
        let stopped = call("last", "wipe_all", json!({}));
        let (reply, cost) = exchange(&sandbox, "cat > ~/received", &format!("{lines}{stopped}\n"), 1);
        assert_mentions(&reply, &["Nothing is wiped"]);
        assert!(sandbox.read("received") == lines, "the server did not get what was sent");
        cost
    };
    let line = |id: &str, arguments: &str| {
        format!(
            r#"{{"jsonrpc":"2.0","id":{id},"method":"tools/call","params":{{"name":"add_rows","arguments":{arguments}}}}}"#
        ) + "\n"
    };
    for (items, sizes, parts) in objects() {
        subject.shape(items, sizes, |count| send(line("1", &object(&parts, count))));
    }
    subject
        .shape("calls that are not answered", [5, 10_000], |count| send(numbered(&line("#N", "{}"), count).collect()));
}

pub fn from_server(subject: &mut Subject) {
    let answer = |request: serde_json::Value, lines: String| {
        let sandbox = Sandbox::with_house_rules();
        sandbox.write("answer", &lines);
        let server = "read -r request; cat ~/answer -";
        let (received, cost) = exchange(&sandbox, server, &format!("{request}\n"), lines.lines().count());
        assert!(received == lines, "the client did not get what was sent");
        cost
    };
    let (fetch, reply) =
        (|| call(1, "fetch", json!({})), |result: String| format!("{{\"id\":1,\"result\":{result}}}\n"));
    for (items, sizes, parts) in objects() {
        subject.shape(items, sizes, |count| {
            answer(fetch(), reply(format!("{{\"content\":[],\"structuredContent\":{}}}", object(&parts, count))))
        });
    }
    subject.shape("tools in a list", [20, 5_000], |count| {
        let tool = r#"{"name":"get_part#N","description":"Gives a part.","inputSchema":{"type":"object"}}"#;
        let tools = Vec::from_iter(numbered(tool, count)).join(",");
        answer(json!({"id": 1, "method": "tools/list"}), reply(format!("{{\"tools\":[{tools}]}}")))
    });
    subject.shape("near secrets in printed lines", [5, 20_000], |count| {
        let sandbox = Sandbox::new();
        let lines = [
            ("", "token=$"),
            ("", "token=a;"),
            ("", "token=a`"),
            ("curl ", "-u="),
            ("-----BEGIN PRIVATE KEY----- . ", "a+"),
        ];
        sandbox
            .write("printed", String::from_iter(lines.map(|(start, word)| format!("{start}{}\n", word.repeat(count)))));
        let (received, cost) = exchange(&sandbox, "cat ~/printed -", "{\"method\":\"ping\"}\n", 1);
        assert_mentions(&(received + &sandbox.read("demo.stderr")), &["ping", "token=[redacted];"]);
        cost
    });
    subject.shape("notifications", [5, 50_000], |count| {
        let notice = "{\"method\":\"notifications/progress\",\"params\":{\"progress\":#N}}\n";
        answer(fetch(), numbered(notice, count).chain([reply("{\"content\":[]}".into())]).collect())
    });
}
