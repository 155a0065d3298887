//! Every page, with no pointer.

use super::{Team, shell};

#[test]
fn tab_reaches_every_control_of_every_page_and_shows_where_it_is() {
    let team = Team::start();
    team.ask(shell("npm publish"), 600);
    let browser = team.browse(&team.server.admin, "/");
    browser.see(&["Approve once"]);
    for page in ["Asks", "Offers", "Activity", "Tools", "Agents", "Members", "Keys", "Settings", "Rules"] {
        browser.go(page);
        browser.assert_tab_reaches_every_control(page);
    }
    browser.click_row("Releases");
    browser.assert_tab_reaches_every_control("Versions");
    browser.click("Edit");
    browser.assert_tab_reaches_every_control("What it would do");
}
