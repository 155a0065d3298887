//! The official conformance suite.

use crate::support::http_servers::{RealServer, node};
use crate::support::{Run, Sandbox, binary, fixture};

const SUITE: &str = "agents/node_modules/@modelcontextprotocol/conformance/dist/index.js";

/// One line for each scenario.
fn scores(output: &str) -> Vec<&str> {
    output.rsplit("SUMMARY").next().unwrap().lines().filter(|line| line.starts_with(['✓', '✗'])).collect()
}

#[test]
fn a_server_scores_the_same_with_and_without_the_guard() {
    let sandbox = Sandbox::new();
    let front = RealServer::rig(&sandbox, "rig/conformance-front.mjs");
    let start = |way| node(&sandbox, SUITE).args(["server", "--url", &format!("{}/{way}", front.origin)]).start("");
    let [direct, guarded] = ["direct", "guarded"].map(start).map(|run| run.finish().stdout);
    assert_eq!(scores(&guarded), scores(&direct));
    println!("{}", scores(&guarded).join("\n"));
    for scenario in
        ["tools-call-with-logging", "tools-call-with-progress", "tools-call-sampling", "tools-call-elicitation"]
    {
        assert!(guarded.contains(&format!("✓ {scenario}:")), "{guarded}");
    }
    assert!(sandbox.log().len() >= 10, "the guard saw the calls");
}

#[test]
fn the_client_scenarios_pass_through_the_bridge() {
    let sandbox = Sandbox::new();
    let client = format!("python3 -S '{}'", fixture("rig/conformance-client.py").display());
    let mut suite = node(&sandbox, SUITE);
    suite.args(["client", "--suite", "all", "--timeout", "55000", "--command", &client]);
    let output = suite.env("HANDRAIL", binary("handrail")).run();
    let scores = scores(&output.stdout);
    println!("{}", scores.join("\n"));
    // These are extensions for machines that sign in with no person.
    let is_extension = |line: &str| line.contains("client-credentials") || line.contains("cross-app-access");
    // It warns of a reconnection that comes late, as on a busy machine. One that comes early fails.
    let is_only_late = |line: &str| line.contains("sse-retry: 2 passed, 0 failed");
    let is_excused = |line: &str| is_extension(line) || is_only_late(line);
    let failed: Vec<_> = scores.iter().filter(|line| line.starts_with('✗') && !is_excused(line)).collect();
    assert!(failed.is_empty() && scores.len() >= 23, "{}", output.stdout);
}
