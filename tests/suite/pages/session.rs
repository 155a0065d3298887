//! When the server or the session goes away.

use serde_json::json;

use super::{RELEASES, Team, shell};
use crate::support::server::PASSWORD;

#[test]
fn the_pages_outlast_a_restart_and_an_ended_session() {
    let mut team = Team::start();
    let id = team.ask(shell("npm publish --tag before"), 600);
    let browser = team.browse(&team.owner, "/asks");
    browser.see(&["--tag before"]);
    team.server.stop();
    // The notice moves the button, which then takes no click for a moment.
    browser.see(&["Reconnecting"]);
    browser.click("Approve once");
    browser.see(&["The server cannot be reached"]);
    browser.look("reconnecting");
    team.server.restart();
    team.ask(shell("npm publish --tag after"), 600);
    browser.see_no("Reconnecting", "--tag after");
    assert_eq!(team.asked(&id)["state"], "open");

    browser.go("Rules");
    browser.click_row("Releases");
    browser.click("Edit as text");
    browser.write_map(&RELEASES.replace("second look", "long look"));
    let change = json!({"current": PASSWORD, "new": "another long password"});
    assert_eq!(team.owner.session.post("/v1/session/password", change).status, 204);
    browser.see(&["Your session has ended"]);
    browser.expect("document.title", "Sign in to Handrail · Handrail");
    browser.sign_in(&team.owner.email, "another long password");
    browser.click("Review changes");
    browser.see(&["long look"]);
}
