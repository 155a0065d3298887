//! Starting and ending the server.

use std::io::Write;
#[cfg(unix)]
use std::os::fd::OwnedFd;
#[cfg(unix)]
use std::os::unix::net::UnixStream;
use std::process::Stdio;
use std::time::Duration;

use serde_json::json;

use crate::support::mcp::{Guard, call};
use crate::support::{Run, Sandbox, assert_mentions, eventually};

fn is_alive(pid: &str) -> bool {
    std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

#[test]
fn no_child_outlives_the_guard_however_it_ends() {
    let stubborn = r#"trap '' TERM; sleep 600 & echo "{\"pids\":\"$$ $!\"}"; wait"#;
    for signal in [None, Some("-TERM"), Some("-INT"), Some("-KILL")] {
        let sandbox = Sandbox::new();
        let mut guard = Guard::start(&sandbox, &[], &["sh", "-c", stubborn]);
        let pids = guard.client.receive()["pids"].as_str().unwrap().to_owned();
        assert!(pids.split(' ').all(is_alive));
        match signal {
            Some(signal) => drop(sandbox.command("kill").args([signal, &guard.process.id().to_string()]).run()),
            None => guard.client.hang_up(),
        }
        guard.exit_code();
        eventually("the server and its child to end", || (!pids.split(' ').any(is_alive)).then_some(()));
    }
}

#[test]
fn a_server_that_dies_mid_call_leaves_an_error_and_its_exit_code() {
    let sandbox = Sandbox::new();
    let mut guard = Guard::start(&sandbox, &[], &["sh", "-c", "sleep 600 & read -r _; exit 7"]);
    let reply = guard.client.request(call(1, "add_row", json!({})));
    assert_mentions(reply["error"]["message"].as_str().unwrap(), &["ended before it answered", "7"]);
    assert_eq!(guard.exit_code(), Some(7));
}

#[test]
fn a_slow_answer_still_arrives_after_the_client_hangs_up() {
    let slow = r#"read -r _; sleep 2; echo '{"id":1,"result":{}}'"#;
    let output = Sandbox::new()
        .handrail(&["guard", "--server", "demo", "--", "sh", "-c", slow])
        .run_with("{\"id\":1,\"method\":\"ping\"}\n");
    assert_eq!(output.succeeded().json(), json!({"id": 1, "result": {}}));
}

#[test]
fn a_missing_server_is_named() {
    let output = Sandbox::new().handrail(&["guard", "--server", "demo", "--", "no-such-server"]).run();
    assert_eq!((output.code, output.stdout.as_str()), (1, ""));
    assert_mentions(&output.stderr, &["`no-such-server` was not found", "PATH"]);
}

#[test]
fn a_client_that_is_gone_ends_a_guard_whose_server_reads_nothing() {
    let sandbox = Sandbox::new();
    let mut guard = Guard::start(&sandbox, &[], &["sleep", "600"]);
    guard.client.send(json!({"method": "ping", "params": {"fills": "x".repeat(1 << 20)}}));
    guard.client.hang_up();
    guard.exit_code();
}

#[test]
fn a_signal_ends_a_guard_whose_client_reads_nothing() {
    let sandbox = Sandbox::new();
    let flood = r#"read -r _; yes '{"method":"x"}' & sleep 1; echo $! >flooder"#;
    let mut command = sandbox.handrail(&["guard", "--server", "demo", "--", "sh", "-c", flood]);
    let mut guard = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    guard.stdin.as_mut().unwrap().write_all(b"{\"id\":1,\"method\":\"ping\"}\n").unwrap();
    let flooder = || std::fs::read_to_string(sandbox.project.join("flooder")).ok().filter(|pid| pid.ends_with('\n'));
    eventually("the server to be ended", || flooder().filter(|pid| !is_alive(pid.trim())));
    sandbox.command("kill").args(["-TERM", &guard.id().to_string()]).run().succeeded();
    eventually("the guard to end", || guard.try_wait().unwrap());
}

#[test]
fn a_log_that_nobody_reads_holds_nothing_up() {
    let sandbox = Sandbox::new();
    let chatty = r#"yes banner | head -n 20000; yes '' | head -n 200000; touch done; cat"#;
    let mut command = sandbox.handrail(&["guard", "--server", "demo", "--", "sh", "-c", chatty]);
    let mut guard = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    eventually("the server's output to be read", || sandbox.project.join("done").exists().then_some(()));
    guard.stdin.take();
    guard.wait().unwrap();
}

/// Writes `line` until the guard has taken nothing for a second, and gives how many bytes it took.
#[cfg(unix)]
fn write_until_stuck(input: &mut UnixStream, line: &str) -> usize {
    input.set_write_timeout(Some(Duration::from_secs(1))).unwrap();
    (0..(32 << 20) / line.len()).take_while(|_| input.write_all(line.as_bytes()).is_ok()).count() * line.len()
}

#[cfg(unix)]
#[test]
fn a_client_is_not_read_while_it_or_the_server_reads_nothing() {
    let notice = format!("{}\n", json!({"method": "filler", "params": {"text": "x".repeat(1000)}}));
    let refused = format!("{{\"id\":\"{}\",\"method\":7}}\n", "x".repeat(400));
    for (line, server) in [(&notice, "exec sleep 600"), (&notice, "exec cat"), (&refused, "exec cat")] {
        let (sandbox, (mut input, theirs)) = (Sandbox::new(), UnixStream::pair().unwrap());
        let mut command = sandbox.handrail(&["guard", "--server", "demo", "--", "sh", "-c", server]);
        let mut guard =
            command.stdin(OwnedFd::from(theirs)).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let taken = write_until_stuck(&mut input, line);
        assert!(guard.try_wait().unwrap().is_none() && taken < 4 << 20, "`{server}` took {taken} bytes");
        guard.kill().unwrap();
        guard.wait().unwrap();
    }
}

#[test]
fn requests_still_reach_the_server_while_the_client_reads_no_answers() {
    let sandbox = Sandbox::new();
    let flood = r#"yes '{"method":"x"}' & sleep 1; head -c 1000000 >/dev/null; touch done; wait"#;
    let mut command = sandbox.handrail(&["guard", "--server", "demo", "--", "sh", "-c", flood]);
    let mut guard = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, notice) = (guard.stdin.take().unwrap(), json!({"method": "a", "text": "x".repeat(1000)}));
    std::thread::spawn(move || while writeln!(input, "{notice}").is_ok() {});
    eventually("the server to get the requests", || sandbox.project.join("done").exists().then_some(()));
    guard.kill().unwrap();
    guard.wait().unwrap();
}
