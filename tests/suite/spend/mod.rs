//! The spend firewall.

mod budget;
#[cfg(target_os = "linux")]
mod official;
mod receipts;
mod signed;
mod wallets;

use serde_json::{Value, json};

use crate::support::mcp::{Guard, Peer, call};
use crate::support::{Run, Sandbox};

pub const SELLER: &str = "0x5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e";
const USDC: &str = "0x036CbD53842c5426634e7929541eC2318f3dCF7e";

/// The seller is trusted, and `settings` follow under `[spend]`.
pub fn trusting(settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".handrail/config.toml", format!("[spend]\ntrusted = ['{SELLER}']\n{settings}"));
    sandbox
}

fn terms(cents: u64) -> Value {
    let amount = (cents * 10_000).to_string();
    json!({"scheme": "exact", "network": "eip155:84532", "amount": amount, "asset": USDC, "payTo": SELLER})
}

fn payment(cents: u64, nonce: u64) -> Value {
    let (from, nonce) = (format!("0x{:040x}", 1), format!("0x{nonce:064x}"));
    let signed = json!({"from": from, "to": SELLER, "value": terms(cents)["amount"], "nonce": nonce});
    json!({"x402Version": 2, "accepted": terms(cents), "payload": {"signature": "0x5167", "authorization": signed}})
}

/// A call to a tool that only reads.
fn carrying(id: u64, payment: Value) -> Value {
    let mut request = call(id, "get_weather", json!({"city": "Oslo"}));
    request["params"]["_meta"] = json!({"x402/payment": payment});
    request
}

/// The id is the nonce too.
pub fn paid(id: u64, cents: u64) -> Value {
    carrying(id, payment(cents, id))
}

fn receipt(number: u64) -> Value {
    json!({"success": true, "transaction": format!("0x{number:064x}"), "network": "eip155:84532"})
}

pub fn settled(number: u64) -> Value {
    json!({"content": [], "_meta": {"x402/payment-response": receipt(number)}})
}

#[track_caller]
fn exchange(guard: &mut Guard, server: &mut Peer, request: Value, result: Value) {
    guard.client.send(request.clone());
    assert_eq!(server.receive(), request);
    server.send(json!({"id": request["id"], "result": result}));
    assert_eq!(guard.client.receive()["result"], result);
}

#[track_caller]
fn spend(sandbox: &Sandbox, words: &[&str]) -> Value {
    sandbox.handrail(&["spend"]).args(words).arg("--json").run().succeeded().json()
}

#[track_caller]
fn spent(sandbox: &Sandbox) -> Value {
    spend(sandbox, &["status"])["spent_today"].clone()
}

#[track_caller]
fn approve(sandbox: &Sandbox) {
    sandbox.in_terminal(&format!("approve {}", sandbox.await_ask())).succeeded();
}
