//! From documents to rules, and back.

mod changes;
mod export;
mod import;
mod model;
mod sentences;

use serde_json::{Value, json};

use crate::support::model::{Reply, Request};
use crate::support::{Run, Sandbox};

pub const POLICY: &str = include_str!("../../cases/design-policy.md");
pub const MAP: &str = ".handrail/maps/design.toml";
pub const COLOUR: &str = "design/never-use-a-raw-colour";

pub fn with_policy() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("project/design.md", POLICY);
    sandbox
}

#[track_caller]
pub fn import(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    sandbox.handrail(&[&["rules", "import", "--json"], arguments].concat()).run().succeeded().json()
}

#[track_caller]
pub fn learning(sandbox: &Sandbox, rule: &str) -> Value {
    sandbox.handrail(&["rules", "learning", "--json", rule]).run().succeeded().json()["rules"][0].clone()
}

/// A model that proposes for the rule about colours and for a tool, and that judges an action by its `#` or `rgb(`.
pub fn designer(request: &Request) -> Reply {
    let asks_for = |key: &str| request.schema()["properties"].get(key).is_some();
    let edit = |content: &str| json!([{"kind": "edit", "target": "a.css", "content": content}]);
    if asks_for("numbers") {
        Reply::Json(json!({"numbers": []}))
    } else if asks_for("rules") {
        Reply::Json(json!({"rules": [{
            "number": 1, "is_rule": true, "on": ["edit"], "programs": [], "paths": ["*.css"], "tools": [], "hosts": [],
            "effects": [], "branches": [], "adds": [], "messages": [], "changes": [], "is_exact": false,
            "breaks": edit("a { color: #123456 }"), "holds": edit("a { color: var(--ink) }"),
            "violates": "added.matches(': #[0-9a-f]{3}')", "complies": "added.contains(",
        }]}))
    } else if asks_for("fields") {
        let source = |number, from| json!({"number": number, "from": from, "is_expression": false});
        Reply::Json(
            json!({"reason": "It only prices.", "kind": "read", "fields": [source(1, "money.sum"), source(2, "why")]}),
        )
    } else if ["color: #", "rgb("].iter().any(|raw| request.data().contains(raw)) {
        Reply::violates("It sets a colour by its value.", "Write var(--danger) in its place.")
    } else {
        Reply::complies()
    }
}

/// A map with two fields, and a call in the journal that has the first under another name.
pub fn call_a_shop(sandbox: &Sandbox) {
    sandbox.write(".handrail/maps/shop.toml", "name = 'Shop' # mine\n\n[fields]\namount = []\nreason = []\n");
    let call = sandbox.payload("mcp__shop__tally", json!({"money": {"sum": 98765}}));
    sandbox.handrail(&["hook", "claude-code"]).run_with(call).succeeded();
}
