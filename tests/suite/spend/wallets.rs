//! Tools that pay by themselves.

use serde_json::json;

use super::{SELLER, approve, exchange, spent, trusting};
use crate::app::{assert_passed, refusal};
use crate::support::mcp::{Guard, call, text};
use crate::support::{Run, assert_mentions};

const WALLET: &str =
    "max_daily = '0.30'\n[[spend.wallet]]\napps = ['demo']\ntools = ['send']\namount = 'value'\npayee = 'to'";

#[test]
fn the_hook_and_the_guard_share_one_budget_for_a_mapped_tool() {
    let sandbox = trusting(WALLET);
    let hook = |value: f64| {
        let payload = sandbox.payload("mcp__demo__send", json!({"value": value, "to": SELLER}));
        sandbox.handrail(&["hook", "claude-code"]).start(payload)
    };
    assert_passed(hook(0.05));
    assert_mentions(&refusal(hook(0.15)), &["Pays 0.15 USDC", "Nobody could be asked"]);
    let _hub = sandbox.start_hub();
    let asking = hook(0.15);
    approve(&sandbox);
    assert_passed(asking);
    assert_eq!(spent(&sandbox), "0.20");

    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &[]);
    let send = |id, state: Option<&str>| {
        let mut request = call(id, "send", json!({"value": "0.10", "to": SELLER}));
        state.into_iter().for_each(|state| request["params"]["requestState"] = state.into());
        request
    };
    exchange(&mut guard, &mut server, send(1, None), json!({"resultType": "input_required", "requestState": "s"}));
    exchange(&mut guard, &mut server, send(2, Some("s")), json!({"content": []}));
    assert_mentions(&text(&guard.client.request(send(3, Some("s")))), &["daily limit of 0.30"]);
    assert_eq!(spent(&sandbox), "0.30");
}
