//! The Spend screen, and a payment's ask.

use serde_json::json;

use crate::spend::{SELLER, paid, settled};
use crate::support::desktop::Desktop;
use crate::support::mcp::{Guard, text};
use crate::support::window::Window;
use crate::support::{Sandbox, assert_mentions};

const ENTER: &str = "\u{e007}";

#[test]
fn a_payment_is_approved_shows_in_the_budget_and_meets_the_limits_set_there() {
    let sandbox = Sandbox::new();
    sandbox.write(".handrail/config.toml", "# Mine.\n");
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Inbox");
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &["--agent", "claude-code"]);
    guard.client.send(paid(1, 15));
    let shown = desktop.await_notification("Pays 0.15 USDC");
    assert_mentions(&shown.body, &[SELLER, "Left today: 5.00 USDC"]);
    assert_eq!(shown.buttons, ["Deny", "Approve"]);
    window.see(&["wants to make a payment", "Pays 0.15 USDC", SELLER, "Left today: 5.00 USDC", "Approve once"]);
    window.inspect("inbox-payment");

    window.go("Spend");
    window.see(&["0.00 of 5.00 spent"]);
    desktop.press("Approve");
    server.receive();
    window.see(&["0.15 of 5.00 spent"]);
    window.fill("Daily limit", &format!("1,5{ENTER}"));
    window.see(&["is not an amount"]);
    window.fill("Daily limit", &format!("0.5{ENTER}"));
    window.see(&["0.15 of 0.50 spent"]);
    window.toggle("Explorer");
    window.see(&["Pay within the daily trial cap"]);
    window.fill("Host or address to trust", &format!("https://api.example.com/v1{ENTER}"));
    window.fill("Host or address to deny", &format!("{SELLER}{ENTER}"));
    window.see(&["api.example.com", SELLER]);
    window.inspect("spend-budget");
    assert_mentions(
        &sandbox.read(".handrail/config.toml"),
        &["# Mine.", "\"0.50\"", "explorer", "[\"api.example.com\"]"],
    );
    assert_mentions(&text(&guard.client.request(paid(2, 1))), &["The payee is denied"]);
    window.click(&format!("Remove {SELLER}"));
    window.see_no(SELLER, "api.example.com");
    guard.client.send(paid(3, 5));
    assert_eq!(server.receive()["id"], 3);

    window.toggle("History");
    window.see(&["demo › get_weather", "0.05 USDC", "No receipt"]);
    server.send(json!({"id": 1, "result": settled(1)}));
    window.see(&["Settled", "0.15 USDC"]);
    window.inspect("spend-history");
}
