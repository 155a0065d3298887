//! The app, with no window open.

use serde_json::json;

use crate::support::sessions::{assert_passed, refusal};
use crate::support::{Run, Sandbox, assert_mentions, binary, eventually};

#[test]
fn its_hub_takes_asks_and_outlives_notifications_that_cannot_be_shown() {
    let sandbox = Sandbox::new();
    let mut app = sandbox.command(binary("handrail-app")).arg("--background").start("");
    eventually("the app's hub", || (sandbox.handrail(&["asks"]).run().code == 0).then_some(()));
    assert_mentions(&sandbox.handrail(&["hub"]).run().stderr, &["already running"]);
    let payload = sandbox.payload("Bash", json!({"command": "git push -f"}));
    let push = || sandbox.handrail(&["hook", "claude-code"]).start(&payload);

    let approved = push();
    sandbox.in_terminal(&format!("approve {}", sandbox.await_ask())).succeeded();
    assert_passed(approved);
    let denied = push();
    sandbox.handrail(&["deny", &sandbox.await_ask(), "--reason", "Not today"]).run().succeeded();
    assert_mentions(&refusal(denied), &["Not today"]);
    assert!(app.child.try_wait().unwrap().is_none());
}
