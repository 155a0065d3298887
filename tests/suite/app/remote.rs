//! Signing in to a remote server from the window, with the real keychain.

use serde_json::json;

use crate::support::desktop::Desktop;
use crate::support::http_servers::{RealServer, browse, guard};
use crate::support::mcp::{call, text};
use crate::support::window::Window;
use crate::support::{Run, Sandbox, assert_mentions, eventually};

#[test]
fn a_sign_in_is_asked_for_kept_in_the_keychain_and_ended() {
    let sandbox = Sandbox::new();
    super::install_claude_code(&sandbox);
    let server = RealServer::rig(&sandbox, "rig/oauth-server.mjs");
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Agents");
    let mut guard = guard(&sandbox, &server.url(), &[]);
    guard.client.initialize();
    let mut said = || text(&guard.client.request(call(1, "get_rows", json!({}))));
    assert_mentions(&said(), &["Sign in on the Agents screen", "did not run"]);
    desktop.await_notification("demo needs a sign-in");
    window.see(&["Needs a sign-in", "you will have to sign in again"]);
    window.inspect("sign-ins-needed");

    let page = Desktop::page_opened_by(&sandbox, || window.click("Sign in"));
    window.see(&["Waiting for your browser", "Copy the link"]);
    window.inspect("sign-ins-waiting");
    assert_mentions(&browse(&page), &["signed in to demo"]);
    window.see(&["Signed in"]);
    window.inspect("sign-ins-done");
    desktop.await_displayed(0);
    assert_eq!(said(), "0 rows");

    drop(window);
    eventually("the app to end", || (sandbox.handrail(&["asks"]).run().code != 0).then_some(()));
    assert_eq!(said(), "0 rows", "the token serves while it lasts");
    server.control("expire");
    let window = Window::open(&desktop);
    window.go("Agents");
    assert_eq!((said(), &server.control("")["refreshes"]), ("0 rows".into(), &json!(1)));

    window.click("Sign out");
    window.see_no("Signed in", "Commands and files");
    eventually("the token to be revoked", || (server.control("")["revocations"] == 1).then_some(()));
    assert_mentions(&said(), &["needs a sign-in"]);
}
