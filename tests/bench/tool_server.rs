//! An MCP server that does next to nothing, so that only what stands in front of it is measured.

use std::io::{BufRead, Write};

use serde_json::json;

pub const FLAG: &str = "--serve-tools";
/// In every answer to a write, and so the proof that the write was forwarded.
pub const DONE: &str = "the server did it";

/// It reads only the start of a request, which must be as `support::mcp::call` writes it.
pub fn run() {
    let (mut input, mut output, mut line) = (std::io::stdin().lock(), std::io::stdout().lock(), String::new());
    while input.read_line(&mut line).unwrap() > 0 {
        let start = &line[..line.len().min(200)];
        let id = number_after(start, "\"id\":").unwrap();
        let result = if start.contains("tools/list") {
            let tool = |name| json!({"name": name, "inputSchema": {"type": "object"}});
            json!({"tools": [tool("fetch"), tool("write_file")]}).to_string()
        } else {
            let link = |link| format!("See https://h{link}.p{id}.example/a for more. ");
            let text = number_after(start, "\"links\":").map_or(DONE.into(), |n| (0..n).map(link).collect::<String>());
            format!(r#"{{"content":[{{"type":"text","text":"{text}"}}]}}"#)
        };
        output.write_all(format!("{{\"jsonrpc\":\"2.0\",\"id\":{id},\"result\":{result}}}\n").as_bytes()).unwrap();
        line.clear();
    }
}

fn number_after(text: &str, key: &str) -> Option<usize> {
    text.split_once(key)?.1.split([',', '}']).next()?.parse().ok()
}
