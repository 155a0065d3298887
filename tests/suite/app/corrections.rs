use super::{MARKUP, install_claude_code};
use crate::corrections::{Session, kept};
use crate::support::desktop::Desktop;
use crate::support::window::Window;
use crate::support::{Run, Sandbox, assert_mentions};

#[test]
fn learning_is_chosen_in_setup_and_what_it_keeps_is_shown_offered_and_forgotten() {
    let sandbox = Sandbox::new();
    install_claude_code(&sandbox);
    let desktop = Desktop::start(&sandbox);
    let window = Window::open(&desktop);
    window.toggle("Your corrections");
    window.inspect("corrections-setup");
    window.click("Set up Handrail");
    window.toggle("Learn from my corrections");
    window.see(&["each new correction goes to its server"]);
    window.toggle("Share with my team");
    window.inspect("corrections-consent");
    window.click("Start learning");
    window.see(&["What is kept"]);
    window.click("Finish");
    window.go("Inbox");
    assert_mentions(&sandbox.handrail(&["status"]).run().stdout, &["Learning from your corrections to Claude Code"]);
    assert_eq!(sandbox.handrail(&["corrections", "--json"]).run().json()["learning"]["share"], false);

    let session = Session(&sandbox, "a");
    session.write("index.html", "<p>Hello</p>");
    session.correct(&format!("No, not {MARKUP}"));
    session.shell("npm install");
    session.correct("Never use npm, we are on pnpm.");
    window.see(&["Never use npm"]);
    window.inspect("corrections-offer");
    window.go("Settings");
    window.click("Show corrections");
    window.see(&[MARKUP, "Precedent for the judge", "Offered as a rule"]);
    window.inspect("corrections-kept");
    window.click_in("Never use npm", "Forget");
    window.see_no("Never use npm", "Precedent for the judge");
    window.click("Done");
    window.inspect("corrections-settings");
    window.toggle("Learn from my corrections");
    window.see_no("Share with my team", "Learn from my corrections");
    assert_eq!(kept(&sandbox).len(), 1);

    window.go("Agents");
    window.toggle("Commands and files");
    window.click("Apply");
    window.see(&["Done."]);
    assert!(!sandbox.read(".claude/settings.json").contains("hooks"), "the prompt hook goes with the other");
}
