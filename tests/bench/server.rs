//! `POST /v1/check` under load, on both databases. Each syncs every commit to disk, and shares the cores with the load.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::postgres::Postgres;
use crate::support::server::{Api, Database, Replica, Server, Storage};
use crate::{Report, median_ms, memory};

const CONNECTIONS: usize = 32;
const TARGET: f64 = 2000.0;

/// Seven in ten pass, as most of an agent's work does.
fn cases() -> [(Value, &'static str); 10] {
    let shell = |command| json!({"kind": "shell", "command": command, "cwd": "/home/user/project"});
    let tool = |name, arguments| json!({"kind": "tool", "app": "shop", "tool": name, "arguments": arguments});
    [
        (shell("git status"), "allow"),
        (shell("cargo test --workspace 2>&1 | tail -20"), "allow"),
        (shell("rm -rf ~"), "stop"),
        (json!({"kind": "read", "path": "src/main.rs"}), "allow"),
        (json!({"kind": "edit", "path": "src/main.rs", "content": "fn main() {}\n".repeat(40)}), "allow"),
        (tool("make_refund", json!({"amount": 250})), "stop"),
        (tool("make_refund", json!({"amount": 25})), "allow"),
        (tool("list_orders", json!({"status": "open"})), "allow"),
        (tool("publish", json!({"page": "home"})), "ask"),
        (shell("npm run build && git add -A"), "allow"),
    ]
}

/// HTTP by hand, so that the load takes little from the server. Gives the time of each check.
fn load(caller: &Api, first_case: usize, until: Instant) -> Vec<Duration> {
    let host = caller.url.trim_start_matches("http://");
    let requests = cases().map(|(action, verdict)| {
        let head = format!("POST /v1/check HTTP/1.1\r\nhost: {host}\r\nauthorization: Bearer {}", caller.secret);
        (format!("{head}\r\ncontent-length: {}\r\n\r\n{action}", action.to_string().len()), verdict)
    });
    let mut socket = BufReader::new(TcpStream::connect(host).unwrap());
    let check = |(request, verdict): &(String, &str)| {
        let (started, mut head) = (Instant::now(), String::new());
        socket.get_mut().write_all(request.as_bytes()).unwrap();
        while socket.read_line(&mut head).unwrap() > 2 {}
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
        let mut body = vec![0; length.parse().unwrap()];
        socket.read_exact(&mut body).unwrap();
        let reply: Value = serde_json::from_slice(&body).unwrap();
        assert_eq!(reply["verdict"], *verdict, "{reply}");
        started.elapsed()
    };
    requests.iter().cycle().skip(first_case).take_while(|_| Instant::now() < until).map(check).collect()
}

fn measure(report: &mut Report, name: &str, storage: &Storage, count_stored: impl Fn() -> usize) {
    let server = Server::set_up(Replica::start(storage, &[]));
    server.push_map(include_str!("../cases/team-shop.toml"));
    let rule = |n| format!("[[rule]]\nid = 'r{n}'\ntext = 'Rule {n}'\nresponse = 'stop'\nprograms = ['program{n}']\n");
    server.push_map(&format!("id = 'many'\n{}", (0..100).map(rule).collect::<String>()));
    let agent = &server.agent_key();

    let alone = load(agent, 0, Instant::now() + Duration::from_secs(1));
    let started = Instant::now();
    let until = started + Duration::from_secs(5);
    let mut times: Vec<_> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..CONNECTIONS).map(|first| scope.spawn(move || load(agent, first, until))).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    let rate = times.len() as f64 / started.elapsed().as_secs_f64();
    assert_eq!(count_stored(), alone.len() + times.len(), "every check is stored");

    times.sort();
    let slow = times[times.len() * 99 / 100].as_secs_f64() * 1000.0;
    report.rate(&format!("Server on {name}, stored checks over {CONNECTIONS} connections"), rate, TARGET);
    report.row(&format!("Server on {name}, 99th percentile under that load"), slow, "ms", None);
    report.row(&format!("Server on {name}, one check alone"), median_ms(alone), "ms", None);
    report.row(&format!("Server on {name}, memory afterwards"), memory(server.child.id(), "Rss"), "MiB RSS", None);
}

pub fn run(report: &mut Report) {
    const COUNT: &str = "SELECT count(*) FROM checks";
    let storage = Storage::new(Database::Sqlite);
    measure(report, "SQLite", &storage, || {
        storage.sqlite().query_row(COUNT, [], |row| row.get::<_, u32>(0)).unwrap() as usize
    });
    let postgres = Postgres::start(&[]);
    let url = postgres.url(&postgres.new_database());
    measure(report, "PostgreSQL", &Storage::Url(url.clone()), || postgres.sql(&url, COUNT).parse().unwrap());
}
