//! Staged review in the window.

use serde_json::json;

use super::MARKUP;
use crate::review::{Agent, CART, LIB, NEW_TOTAL, project};
use crate::support::desktop::Desktop;
use crate::support::window::Window;
use crate::support::{Run, assert_mentions, binary, fixture, tool};

#[test]
fn claude_code_replaces_a_method_and_a_function_that_a_click_accepts() {
    let sandbox = project();
    let server = json!({"command": binary("handrail"), "args": ["review", "mcp", "--root", "src"]});
    sandbox.write(
        ".claude.json",
        json!({"hasCompletedOnboarding": true, "mcpServers": {"handrail-review": server}}).to_string(),
    );
    sandbox.handrail(&["init", "--yes", "--servers", "all"]).run().succeeded();
    let double = "/// Doubles, without overflowing.\npub fn double(n: u8) -> u8 {\n    n.saturating_mul(2)\n}";
    let edits = [("Cart.cs", "Shop.Cart.Total(int,int)", NEW_TOTAL), ("lib.rs", "double", double)];
    let mut script = vec![json!({"tool": "Bash", "input": {"command": "echo '// direct' >> src/lib.rs"}})];
    for (path, symbol, content) in edits {
        // The scripted model cannot read, so it is given the hash that the agent is about to be told.
        let hash = Agent::start(&sandbox).call("get_symbol", json!({"path": path, "symbol": symbol}))["hash"].clone();
        let calls = [
            ("get_symbol", json!({"path": path, "symbol": symbol})),
            ("submit_symbol", json!({"path": path, "symbol": symbol, "hash": hash, "content": content})),
            ("stage_candidate_for_review", json!({"path": path})),
            ("launch_staged_diff", json!({"path": path, "wait_seconds": 120})),
            ("record_diff_decision", json!({"path": path, "decision": "accepted"})),
        ];
        script.extend(
            calls.map(|(name, input)| json!({"tool": format!("mcp__handrail-review__{name}"), "input": input})),
        );
    }
    let desktop = Desktop::start(&sandbox);
    let window = Window::open(&desktop);
    window.go("Settings");
    let script = sandbox.write("script.json", json!(script).to_string());
    let mut agent = sandbox.command(fixture("rig/run-agent.sh"));
    agent.env("AGENT_BIN_DIR", tool("agents/node_modules/.bin")).env("AGENT_TIMEOUT", "300");
    let agent = agent.arg("claude").args([&sandbox.home, &sandbox.project, &script]).start("");

    for (path, old, new) in [("Cart.cs", CART, "Math.Max"), ("lib.rs", LIB, "saturating_mul")] {
        assert_eq!(desktop.await_notification(path).buttons, ["Review"]);
        window.see(&[path, new, "Proposed", "No new syntax errors", "Claude Code"]);
        window.inspect(&format!("review-{path}"));
        assert_eq!(sandbox.read(format!("project/src/{path}")), old);
        window.click("Accept");
    }
    let results = agent.finish().succeeded().json_lines();
    assert_mentions(&results[0].to_string(), &["staged review"]);
    for vote in [&results[5], &results[10]] {
        assert_eq!(vote["output"].as_str().unwrap().parse::<serde_json::Value>().unwrap()["outcome"], "accepted");
    }
    assert_eq!(sandbox.read("project/src/Cart.cs"), CART.replace("price * count", "Math.Max(0, price * count)"));
    assert_eq!(sandbox.read("project/src/lib.rs"), format!("{double}\n\npub fn keep() {{}}\n"));
    window.see(&["Nothing to review"]);
    desktop.await_displayed(0);
}

#[test]
fn a_folder_is_watched_from_the_window_and_only_what_was_shown_can_be_accepted() {
    let sandbox = project();
    let long: String = (1..=40).map(|number| format!("<p>Line {number}</p>\n")).collect();
    sandbox.write("project/src/Page.razor", &long);
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Review");
    window.fill("Folder to watch", "~/project/missing");
    window.click("Turn on review");
    window.see(&["Cannot find"]);
    window.fill("Folder to watch", "~/project/src");
    window.click("Turn on review");
    window.see(&["Stop watching"]);
    window.script("document.querySelector('details').open = true");
    window.see(&["review mcp --root"]);
    window.inspect("review-empty");

    let mut agent = Agent::with(&sandbox, &["--check", "echo 'Page.razor(20): unknown tag'; false"]);
    agent.propose("Page.razor", &long.replace("Line 20", MARKUP));
    agent.propose("new.rs", "fn first() {}\n");
    window.see(&[MARKUP, "Not validated", "Check failed", "unknown tag", "Line 16"]);
    window.see_no("Line 15", "Line 16");
    window.inspect("review-check");
    window.click("Show 15 unchanged lines");
    window.see(&["Line 15"]);

    agent.propose("Page.razor", &long.replace("Line 20", "Swapped"));
    window.see(&["The agent has replaced its edit of Page.razor."]);
    sandbox.write("project/src/Page.razor", "by hand\n");
    window.click("Show the new one");
    window.see(&["Swapped", "has changed since this was staged"]);
    assert_eq!(window.script("return document.querySelector('footer .primary').disabled"), true);
    window.fill("Reason for rejecting", "I changed it myself.");
    window.click("Reject");
    window.see(&["fn first() {}", "No file yet"]);
    assert_eq!(agent.files()[0]["decision"]["reason"], "I changed it myself.");
    assert_eq!(agent.vote("Page.razor", "rejected"), "dirty-unexpected");
    window.see(&["Page.razor is blocked"]);
    window.inspect("review-blocked");

    window.click("Stop watching");
    window.see(&["Stop watching this folder?"]);
    window.click("Stop watching");
    window.see_no("Give another agent the tools", "Watched folders");
    assert_eq!(sandbox.check(json!({"kind": "edit", "path": "src/lib.rs"}))["verdict"], "allow");
}
