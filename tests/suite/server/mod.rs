//! The team server, through its API.

/// Makes a test of each function, once for each database.
macro_rules! on_both {
    ($($test:ident),* $(,)?) => {
        mod sqlite {
            $(#[test] fn $test() { super::$test(crate::support::server::Database::Sqlite) })*
        }
        mod postgres {
            $(#[test] fn $test() { super::$test(crate::support::server::Database::Postgres) })*
        }
    };
}

mod access;
mod activity;
mod asks;
mod corrections;
mod defences;
mod device;
mod maps;
mod mcp;
mod migration;
mod offers;
mod people;
mod replicas;
mod running;
mod schema;

use serde_json::{Value, json};

use crate::support::eventually;
use crate::support::server::{Api, Replica};

const SHOP: &str = include_str!("../../cases/team-shop.toml");

fn shop_call(tool: &str, arguments: Value) -> Value {
    json!({"kind": "tool", "app": "shop", "tool": tool, "arguments": arguments})
}

/// Checks the action, and gives the body that asks about it.
fn question(caller: &Api, action: &Value) -> Value {
    let check = caller.post("/v1/check", action.clone()).ok();
    assert_eq!(check["verdict"], "ask", "{check}");
    json!({
        "id": check["id"], "agent": "codex", "project": "/work/shop", "machine": "laptop", "action": action,
        "findings": check["findings"], "digest": check["digest"], "wait_seconds": 600,
    })
}

/// An open ask for the release manager.
fn open_ask(caller: &Api) -> Value {
    caller.post("/v1/asks", question(caller, &shop_call("publish", json!({})))).ok()
}

fn path(start: &str, thing: &Value, end: &str) -> String {
    format!("{start}/{}{end}", thing["id"].as_str().unwrap())
}

fn answer(caller: &Api, ask: &Value, approve: bool) -> crate::support::server::Reply {
    caller.post(&path("/v1/asks", ask, "/decision"), json!({"approve": approve, "digest": ask["digest"]}))
}

/// One field of each item.
fn each(items: &Value, field: &str) -> Value {
    items.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

/// Starts waiting for the ask's answer, and returns once the replica holds the request.
fn start_waiting(replica: &Replica, caller: &Api, ask: &Value) -> std::thread::JoinHandle<Option<(u16, Value)>> {
    let (caller, path) = (caller.at(&replica.url), path("/v1/asks", ask, "?wait=25"));
    let waiting = std::thread::spawn(move || caller.try_send("GET", &path, "").ok().map(|it| (it.status, it.json())));
    let is_held = || replica.anonymous().get("/metrics").text.contains("\nhandrail_waiting_asks 1\n");
    eventually("the request to be held", || is_held().then_some(()));
    waiting
}
