use serde_json::json;

use super::MARKUP;
use crate::routes::{item, origin, terms};
use crate::support::desktop::Desktop;
use crate::support::http_servers::PlayedServer;
use crate::support::window::Window;
use crate::support::{Run, Sandbox, assert_mentions, eventually};

#[test]
fn services_are_imported_synced_filtered_and_probed() {
    let (sandbox, server) = (Sandbox::new(), PlayedServer::new());
    sandbox.write(".handrail/config.toml", format!("[routes]\nfacilitator = '{}/old'\n", origin(&server)));
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Spend");
    window.toggle("Services");
    window.see(&["Exa search", "Untried"]);

    window.click("Import…");
    window.fill("Or paste", "[{\"url\": \"nowhere\"}]");
    window.click("Import");
    window.see(&["The text:1:3: url is not a web address"]);
    window.inspect("services-import");
    let entry = json!([{"name": "Tides", "description": MARKUP, "url": server.url, "category": "forecast"}]);
    window.fill("Or paste", &entry.to_string());
    window.click("Import");
    window.see(&["1 service added"]);

    window.click("Sync…");
    window.fill("Facilitator", &format!("{}/new", origin(&server)));
    window.inspect("services-sync");
    window.click("Sync");
    let mut listed = item("rain");
    listed["serviceName"] = json!(MARKUP);
    server.next().reply("200 OK", &json!({"items": [listed], "pagination": {"total": 1}}).to_string());
    window.see(&["8 of 8 services", MARKUP]);
    assert_mentions(&sandbox.read(".handrail/config.toml"), &["/new"]);
    window.inspect("services");

    window.choose("Category", "weather (2)");
    window.see_no("Exa search", "Tides");
    window.click_row("Tides");
    window.click_in("Tides", "Probe");
    server.next().reply("402 Pay", &json!({"x402Version": 1, "accepts": [terms("30000")]}).to_string());
    window.see(&["It quotes 0.03 USDC", "Paid to", "25 / 35"]);
    window.toggle("Telemetry");
    eventually("telemetry", || {
        (sandbox.handrail(&["telemetry", "status", "--json"]).run().json()["enabled"] == true).then_some(())
    });
    window.inspect("services-probed");
    assert_eq!(window.script("return document.querySelectorAll('main img, main b').length"), 0);
}
