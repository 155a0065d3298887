//! A project's look-ups wait for a person.

use serde_json::json;

use super::{ORDERS, serve};
use crate::support::mcp::{Guard, call, text};
use crate::support::{Output, Run, Sandbox, assert_mentions};

const MAP: &str = "project/.handrail/maps/orders.toml";

fn answer_in_terminal(sandbox: &Sandbox, answer: &str) -> Output {
    sandbox.typing("trust", answer)
}

#[test]
fn trust_is_given_at_a_terminal_and_covers_one_text_in_one_folder() {
    let sandbox = Sandbox::new();
    sandbox.write(MAP, ORDERS);
    sandbox.write("other/.handrail/maps/orders.toml", ORDERS);
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &["--timeout", "60000"]);
    let submit = || call(1, "submit", json!({"id": 7}));
    assert_mentions(&text(&guard.client.request(submit())), &["did not run", "handrail trust"]);
    guard.assert_nothing_reached(&mut server);

    assert_eq!(sandbox.handrail(&["trust"]).run_with("y\n").code, 2);
    assert_eq!(
        sandbox.check(json!({"kind": "shell", "command": "yes | handrail trust"}))["findings"][0]["rule"],
        "self-disable"
    );
    assert_eq!(answer_in_terminal(&sandbox, "\n").code, 1);
    assert_mentions(&answer_in_terminal(&sandbox, "y\n").succeeded().stdout, &["call get_order on the same server"]);
    guard.client.send(submit());
    serve(&mut server, "get_order", json!({"total": 5000}));
    assert_mentions(&text(&guard.client.receive()), &["No huge orders."]);

    let is_trusted = |folder: &str| sandbox.handrail(&["trust", "--json", folder]).run().json()["trusted"] == true;
    assert!(!is_trusted("../other"));
    sandbox.write(MAP, ORDERS.replace("get_order", "get_salaries"));
    assert_mentions(&text(&guard.client.request(submit())), &["handrail trust"]);
    guard.assert_nothing_reached(&mut server);
    sandbox.write(MAP, ORDERS.replace('\n', "\r\n"));
    assert!(is_trusted("."));
    sandbox.handrail(&["trust", "--revoke"]).run().succeeded();
    assert!(!is_trusted("."));
}
