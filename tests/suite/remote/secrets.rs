//! Headers go to their server, and nowhere else.

use serde_json::json;

use super::{hello, in_session};
use crate::support::http_servers::{PlayedServer, guard};
use crate::support::mcp::{Guard, call, text};
use crate::support::{Run, Sandbox, assert_mentions};

#[test]
fn a_key_is_sent_and_never_shown() {
    let (sandbox, server) = (Sandbox::new(), PlayedServer::new());
    let flags =
        "guard --server demo --remote-env URL --bearer-env TOKEN --header-env X-Key=KEY --header-env X-No=UNSET?";
    let mut command = sandbox.handrail(&flags.split(' ').collect::<Vec<_>>());
    command.args(["--header", "X-Team: a: b"]).env("URL", format!("{}?key=dummy-one", server.url));
    let mut guard = Guard::spawn(&sandbox, "demo", command.env("TOKEN", "dummy-two\n").env("KEY", "dummy-three"));
    guard.client.send(call(1, "add_row", json!({})));
    let request = server.next();
    let sent = ["authorization", "x-key", "x-team", "x-no"].map(|name| request.header(name));
    assert_eq!(sent, [Some("Bearer dummy-two"), Some("dummy-three"), Some("a: b"), None]);
    assert_eq!(request.line, "POST /mcp?key=dummy-one");
    request.reply("401 Unauthorized\r\nWWW-Authenticate: Bearer", "Bad: dummy-one, dummy-two, dummy-three");
    let said = text(&guard.client.receive());
    assert_mentions(&said, &["HTTP 401", "Bad: [redacted]", "did not run"]);
    assert!(!(said + &guard.stderr()).contains("dummy"));
    assert_eq!(sandbox.command("grep").args(["-r", "dummy-"]).arg(&sandbox.home).run().stdout, "");
}

#[test]
fn a_redirect_is_followed_only_within_the_origin() {
    let (sandbox, other) = (Sandbox::new(), PlayedServer::new());
    let (mut guard, server) = in_session(&sandbox, &["--header", "X-Key: dummy"]);
    guard.client.send(call(1, "add_row", json!({})));
    server.next().reply("307 Temporary Redirect\r\nLocation: /mcp/", "");
    let moved = server.next();
    assert_eq!((moved.line.as_str(), moved.header("x-key")), ("POST /mcp/", Some("dummy")));
    moved.reply(&format!("308 Permanent Redirect\r\nLocation: {}", other.url), "");
    assert_mentions(&text(&guard.client.receive()), &["redirects to http://127.0.0.1", "did not run"]);
    assert!(other.was_left_alone());
}

#[test]
fn an_endpoint_elsewhere_is_refused() {
    let (sandbox, server, other) = (Sandbox::new(), PlayedServer::new(), PlayedServer::new());
    let mut guard = guard(&sandbox, &server.url, &["--transport", "sse", "--header", "X-Key: dummy"]);
    guard.client.send(hello());
    let _stream = server.next().stream(&format!("event: endpoint\r\ndata: {}\r\n\r\n", other.url));
    assert_mentions(&guard.client.receive_raw(), &["not its own address"]);
    assert!(other.was_left_alone());
}

#[test]
fn bad_flags_are_named_without_their_values() {
    let (sandbox, server) = (Sandbox::new(), PlayedServer::new());
    for (flags, cause) in [
        (&["--header", "dummy"][..], "a colon"),
        (&["--header", "Bearer dummy: x"], "a header's name"),
        (&["--header", "K: dummy\nX: y"], "line break"),
        (&["--header-env", "K=dummy"], "not its value"),
        (&["--header-env", "K=NO_SUCH"], "NO_SUCH"),
        (&["--remote", "dummy.example/mcp"], "web address"),
        (&["--", "cat"], "cannot be used with"),
    ] {
        let output = sandbox.handrail(&["guard", "--server", "demo", "--remote", &server.url]).args(flags).run();
        assert_eq!((output.code, output.stderr.contains("dummy")), (2, false), "{}", output.stderr);
        assert_mentions(&output.stderr, &[cause]);
    }
    assert_eq!(sandbox.handrail(&["guard", "--server", "demo"]).run().code, 2);
}
