//! The Plan screen, the switches of a server, and trust in a project.

use serde_json::json;

use super::{MARKUP, assert_passed, install_claude_code, shell};
use crate::lookups::{ORDERS, serve};
use crate::support::desktop::Desktop;
use crate::support::mcp::{Guard, call, text};
use crate::support::tray::Tray;
use crate::support::window::Window;
use crate::support::{Run, Sandbox, assert_mentions, eventually, tool};

#[test]
fn previewed_writes_are_run_from_the_window_in_order_and_once() {
    let sandbox = Sandbox::with_house_rules();
    install_claude_code(&sandbox);
    sandbox.handrail(&["init", "--yes", "--servers", "all"]).run().succeeded();
    let notes = sandbox.write("project/notes.txt", "one\ntwo\n");
    let server = tool("agents/node_modules/.bin/mcp-server-filesystem");
    let start = || {
        let command = [server.to_str().unwrap(), sandbox.project.to_str().unwrap()];
        let mut guard = Guard::named(&sandbox, "files", &["--agent", "claude-code"], &command);
        guard.client.initialize();
        guard
    };
    let mut guard = start();
    let desktop = Desktop::start(&sandbox);
    let window = Window::open(&desktop);
    window.go("Plan");
    window.see(&["Nothing is planned"]);
    window.inspect("plan-empty");
    window.go("Agents");
    window.toggle("Dry run for files");
    eventually("the setting", || {
        std::fs::read_to_string(sandbox.home.join(".handrail/config.toml"))
            .ok()
            .filter(|it| it.contains("dry_run = true"))
    });
    window.inspect("agents-modes");

    let edit = |old: &str, new: &str| json!({"path": notes, "edits": [{"oldText": old, "newText": new}]});
    let write = |name: &str| json!({"path": sandbox.project.join(name), "content": MARKUP});
    for (tool, arguments) in [
        ("edit_file", edit("two", "three")),
        ("write_file", write("left-out.txt")),
        ("edit_file", edit("three", "four")),
        ("write_file", write("late.txt")),
        ("write_file", write("last.txt")),
    ] {
        assert_mentions(&text(&guard.client.request(call(1, tool, arguments))), &["Dry run"]);
    }
    window.go("Plan");
    window.see(&["5. ", "four", MARKUP]);
    window.click("Choose all");
    window.toggle("Choose call 2");
    window.see(&["Run 4 calls"]);
    window.inspect("plan");

    drop(guard);
    window.go("Inbox");
    window.go("Plan");
    window.see(&["The guard of files in ~/project is no longer running"]);
    window.inspect("plan-gone");
    let _guard = start();
    window.see_no("no longer running", "Choose all");
    sandbox.write(
        ".handrail/maps/late.toml",
        "[[rule]]\nid = 'a'\ntext = 'Not that one.'\nresponse = 'stop'\npaths = 'late.txt'",
    );
    window.click("Choose all");
    window.toggle("Choose call 2");
    window.click("Run 4 calls");
    window.see(&["Call 4 did not run", "Not that one.", "Run 2 calls"]);
    window.inspect("plan-ran");
    assert_eq!(sandbox.read("project/notes.txt"), "one\nfour\n");
    assert!(["left-out.txt", "late.txt", "last.txt"].iter().all(|name| !sandbox.project.join(name).exists()));

    // A second window, or a second click, gets no second run.
    window.script(
        "const invoke = __TAURI_INTERNALS__.invoke;
         invoke('plan_list', { chosen: [] })
           .then(([first, second]) => Promise.allSettled([first, { ...second, seal: first.seal }].map(({ id, seal }) => invoke('plan_run', { id, seal }))))
           .then((all) => (window.tried = all.map((it) => it.reason)));",
    );
    let tried =
        eventually("the refusals", || Some(window.script("return window.tried ?? null")).filter(|it| !it.is_null()));
    assert_eq!(tried, json!(["it has already been run", "it is no longer the call that was shown"]));
    window.click("Discard");
    window.see_no("late.txt", "Clear finished");
    window.click("Clear finished");
    window.see_no("notes.txt", "left-out.txt");
}

#[test]
fn a_project_is_trusted_and_its_previewed_ask_is_approved_by_running_it() {
    let sandbox = Sandbox::new();
    sandbox.write("project/.handrail/maps/orders.toml", ORDERS);
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &["--dry-run", "--timeout", "60000"]);
    guard.client.request(call(1, "query", json!({"sql": "DELETE FROM a WHERE b = 1"})));
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Rules");
    window.see(&["wait until you trust it"]);
    window.inspect("trust-waiting");
    window.click("Review…");
    window.see(&["call get_order on the same server"]);
    window.inspect("trust");
    window.click("Trust");
    window.see(&["You trust the look-ups"]);

    let arguments = r#"{"id": 7, "n": 123456789012345678901234567890.50}"#;
    guard.client.send_raw(&format!(
        "{{\"id\":2,\"method\":\"tools/call\",\"params\":{{\"name\":\"submit\",\"arguments\":{arguments}}}}}\n"
    ));
    serve(&mut server, "get_order", json!({"total": 200}));
    assert_mentions(&text(&guard.client.receive()), &["It would need approval."]);
    window.go("Plan");
    window.see(&["Running it is your approval", "Why it is a write"]);
    window.toggle("Choose call 2");
    window.inspect("plan-ask");
    window.click("Run 1 call");
    serve(&mut server, "get_order", json!({"total": 200}));
    let sent = server.receive_raw();
    assert_mentions(&sent, &[arguments]);
    let id = serde_json::from_str::<serde_json::Value>(&sent).unwrap()["id"].clone();
    server.send(
        json!({"id": id, "result": {"content": [{"type": "text", "text": "Order 7 is closed."}], "isError": true}}),
    );
    window.see(&["Call 2 failed", "Order 7 is closed."]);
    assert_eq!(sandbox.log().pop().unwrap()["outcomes"][0]["via"], "window");

    window.toggle("Choose call 1");
    window.click("Run 1 call");
    assert_eq!(server.receive()["params"]["name"], "query");
    drop(guard);
    window.see(&["Call 1 has not answered", "It may have run."]);
}

#[test]
fn monitor_mode_shows_in_the_window_and_the_tray_until_it_is_turned_off() {
    let sandbox = Sandbox::new();
    install_claude_code(&sandbox);
    sandbox.handrail(&["init", "--yes", "--servers", "all"]).run().succeeded();
    let desktop = Desktop::start(&sandbox);
    let window = Window::open(&desktop);
    window.go("Agents");
    let tray = Tray::find(&desktop);
    window.toggle("Monitor everything");
    window.see(&["Monitor mode is on for everything", "Only monitoring"]);
    tray.await_label("Only monitoring");
    tray.await_icon("paused");

    assert_passed(shell(&sandbox, "git push -f"));
    window.go("Activity");
    window.see(&["Would ask", "Monitor mode is on"]);
    window.inspect("monitor");
    window.click_row("git push -f");
    window.see(&["Recorded only: monitor mode was on"]);
    window.click("Close");
    window.click("Turn it off");
    window.see_no("Monitor mode is on", "Would ask");
    tray.await_label("Guarding");

    let _guard = Guard::with_both_ends(&sandbox, &["--monitor"]);
    window.see(&["Monitor mode is on for demo", "--monitor"]);
    tray.await_label("Monitor mode is on for demo");
}
