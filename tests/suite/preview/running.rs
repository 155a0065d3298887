//! Running a previewed call through its guard, as the window does.

use std::thread::JoinHandle;

use handrail_engine::Answer;
use handrail_guard::plan;
use handrail_guard::plan::RunResult;
use handrail_home::Home;
use serde_json::{Value, json};

use crate::lookups::{ORDERS, serve};
use crate::support::mcp::{Guard, call, text};
use crate::support::{Sandbox, assert_mentions};

/// Starts to run the plan's call of this index.
fn run(sandbox: &Sandbox, index: usize) -> JoinHandle<Result<RunResult, String>> {
    let home = Home::new(sandbox.home.join(".handrail"), sandbox.home.clone());
    let saved = plan::list(&home).unwrap().remove(index);
    let answer = Answer { by: "tester".into(), via: "window".into(), reason: None };
    std::thread::spawn(move || plan::run(&home, &saved.call.id, &saved.seal, answer).map_err(|it| it.to_string()))
}

#[test]
fn a_previewed_call_is_checked_again_in_its_turn_and_sent_once() {
    let sandbox = Sandbox::new();
    sandbox.write(".handrail/maps/orders.toml", ORDERS);
    let _hub = sandbox.start_hub();
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &["--dry-run", "--timeout", "60000"]);
    for id in [1, 2] {
        guard.client.send(call(id, "submit", json!({"id": id})));
        serve(&mut server, "get_order", json!({"total": 200}));
        assert_mentions(&text(&guard.client.receive()), &["It would need approval."]);
    }

    // Running it approves the ask that its preview showed.
    let first = run(&sandbox, 0);
    serve(&mut server, "get_order", json!({"total": 200}));
    let sent = server.receive();
    assert_eq!(sent["params"], json!({"name": "submit", "arguments": {"id": 1}}));
    let second = run(&sandbox, 1);
    let answer = |id: &Value| json!({"id": id, "result": {"content": [{"type": "text", "text": "Sent."}]}});
    guard.assert_nothing_reached(&mut server);
    server.send(answer(&sent["id"]));
    assert_eq!(first.join().unwrap(), Ok(RunResult::Done { text: "Sent.".into() }));
    assert_eq!(run(&sandbox, 0).join().unwrap(), Err("it has already been run".into()));

    serve(&mut server, "get_order", json!({"total": 5000}));
    assert_eq!(second.join().unwrap(), Err("a rule stops it: No huge orders.".into()));

    // An ask that the preview did not show goes to a person, and its record is read again afterwards.
    let second = run(&sandbox, 1);
    serve(&mut server, "get_order", json!({"total": 300}));
    assert_eq!(sandbox.in_terminal(&format!("approve {}", sandbox.await_ask())).code, 0);
    serve(&mut server, "get_order", json!({"total": 300}));
    assert_eq!(server.receive()["params"]["arguments"], json!({"id": 2}));
    drop(guard);
    assert_eq!(second.join().unwrap(), Ok(RunResult::Sent));
}
