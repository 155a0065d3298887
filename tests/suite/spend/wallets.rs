//! Tools that pay by themselves.

use serde_json::json;

use super::{SELLER, approve, exchange, spent, trusting};
use crate::support::mcp::{Guard, call, text};
use crate::support::sessions::{assert_passed, refusal};
use crate::support::{Run, Sandbox, assert_mentions};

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

#[test]
fn a_slip_in_the_settings_refuses_the_wallet_and_no_other_tool() {
    let good = "[[spend.wallet]]\napps = ['demo']\ntools = [\n  'send', # pays\n]\namount = 'value'\n";
    let slips = [
        format!("[spend]\nmax_daily = $1\n{good}"),
        format!("max_daily = '0.001'\n{good}"),
        format!("[spending]\nmax_daily = '0.001'\n{good}"),
        format!("[spend]\ndenied = ['0X5e5e']\n{good}"),
        good.replace("spend.wallet", "spend.wallets"),
        good.replace("spend.wallet", "wallet"),
        good.replace("[[spend.wallet]]", "[spend.wallet]"),
        good.replace("apps", "app").replace("tools", "tool"),
        good.replace("'send'", "'send"),
    ];
    for (slip, earlier) in slips.iter().flat_map(|slip| [(slip, None), (slip, Some("[spend]"))]) {
        let sandbox = Sandbox::new();
        let hook =
            |tool| sandbox.handrail(&["hook", "claude-code"]).start(sandbox.payload(tool, json!({"value": 0.01})));
        let verdict = |tool| sandbox.check(json!({"kind": "tool", "app": "demo", "tool": tool, "arguments": {}}));
        if let Some(earlier) = earlier {
            sandbox.write(".handrail/config.toml", earlier);
            assert_eq!(verdict("send")["verdict"], "allow");
        }
        sandbox.write(".handrail/config.toml", slip);
        assert_mentions(&refusal(hook("mcp__demo__send")), &["spend/settings", "config.toml:"]);
        assert_eq!(verdict("get_balance")["verdict"], "allow", "{slip}");
    }
}

#[test]
fn a_wallet_is_known_by_the_name_that_an_agent_makes_of_it() {
    let sandbox = trusting("[[spend.wallet]]\napps = ['my.wallet']\ntools = ['send-*']\namount = 'value'");
    let payload = sandbox.payload("mcp__my_wallet__send_usdc", json!({"value": 500}));
    assert_mentions(&refusal(sandbox.handrail(&["hook", "claude-code"]).start(payload)), &["spend/max-per-request"]);
}
