//! Settings, with a real keychain.

use super::*;
use crate::support::desktop::Desktop;
use crate::support::window::Window;

#[test]
fn a_judge_is_chosen_tested_and_removed() {
    let model =
        Scripted::start(|it| if it.key() == Some(KEY) { knows_pnpm(it) } else { Reply::status(401, "Wrong key.") });
    let sandbox = Sandbox::new();
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Settings");
    let in_keychain = || desktop.command("secret-tool").args(["lookup", "service", "handrail"]).run().stdout;
    window.see(&["rules that need a model are inactive"]);
    window.click("Choose a model…");
    window.choose("Who judges", "Anthropic’s API");
    window.fill("Address", "not an address");
    window.fill("Model", "scripted");
    window.fill("Key", "mistyped");
    window.choose("Wait for a verdict", "20 s");
    window.click("Save");
    window.see(&["is not a web address"]);
    window.inspect("judge-form");
    window.fill("Address", &model.url);
    window.click("Save");
    window.click("Test the judge");
    window.see(&["Not working", "HTTP 401: Wrong key"]);
    window.inspect("judge-failing");

    window.click("Change the judge");
    window.fill("Key", KEY);
    window.click("Save");
    window.click("Test the judge");
    window.see(&["Working", model.url.trim_end_matches("/v1"), "secrets taken out", "in your keychain"]);
    window.inspect("judge");
    assert_eq!(in_keychain(), KEY);
    assert_eq!(
        sandbox.command("grep").args(["-rlF", "-D", "skip", KEY]).arg(sandbox.home.join(".handrail")).run().stdout,
        ""
    );

    window.click("Remove the judge");
    window.click("Remove");
    window.see(&["rules that need a model are inactive"]);
    assert_eq!((in_keychain(), sandbox.read(CONFIG).trim()), (String::new(), ""));
}
