use super::{assert_passed, shell};
use crate::judged::{FIX, REASON, by_the_action};
use crate::support::desktop::Desktop;
use crate::support::model::Scripted;
use crate::support::window::Window;
use crate::support::{Sandbox, assert_mentions};

#[test]
fn a_rule_is_made_judged_tried_and_its_late_verdict_shows_in_activity() {
    let (sandbox, model) = (Sandbox::new(), Scripted::start(by_the_action));
    assert_passed(shell(&sandbox, "ls"));
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Rules");
    window.click("New rule");
    window.fill("What the rule says", "Files are not named after colours.");
    window.toggle("Nudge");
    window.click("Add: Command");
    window.fill("Command", "touch");
    window.unfold("More options");
    window.toggle("Have a model judge");
    window.fill("Clearly broken when", "command.contains('#')");
    window.fill("Command to try", "touch crimson");
    window.click("Check");
    window.see(&["only the instant check applies", "It would run.", "Not judged: no judge is set up."]);
    window.inspect("judged-form");
    window.click("Save");
    window.see(&["Instant check only", "Only its instant check applies"]);
    window.inspect("judged-rules");
    assert_mentions(&sandbox.read(".handrail/maps/my-rules.toml"), &["judge = true", "instant = { violates ="]);

    model.set_up(&sandbox);
    window.toggle("Try it");
    window.fill("Command to try", "touch crimson");
    window.click("Check");
    window.see(&["It would run, with a nudge.", REASON, FIX]);
    assert_passed(shell(&sandbox, "touch crimson"));
    window.go("Activity");
    window.click_row("touch crimson");
    window.see(&["Files are not named after colours.", REASON]);
    window.inspect("judged-activity");
}
