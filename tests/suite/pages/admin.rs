//! From the server's first link to a team that is at work.

use serde_json::{Value, json};

use super::shell;
use crate::support::browser::Browser;
use crate::support::server::{Api, Database, PASSWORD, Replica, Server};

fn device_code(server: &Replica, machine: &str) -> Value {
    server.anonymous().post("/v1/device/code", json!({"machine": machine})).ok()
}

fn poll(server: &Replica, code: &Value) -> Value {
    server.anonymous().post("/v1/device/token", json!({"device_code": code["device_code"]})).json()
}

#[test]
fn a_new_admin_sets_up_a_team() {
    let server = Server::empty(Database::Sqlite, &[]);
    let browser = Browser::open();
    browser.visit(&server.first_link);
    browser.fill("Workspace name", "Example Shop");
    browser.fill("Your name", "The admin");
    browser.fill("Email", "admin@example.com");
    browser.fill("Password", PASSWORD);
    browser.look("first-link");
    browser.click("Create workspace");
    browser.see(&["Get your team started", &format!("handrail login --url {}", server.url)]);
    browser.expect("location.pathname + location.hash", "/asks");
    browser.look("first-steps");
    for (page, empty) in [
        ("Rules", "No team rules yet"),
        ("Activity", "No activity yet"),
        ("Tools", "No tools seen yet"),
        ("Agents", "No machine is connected"),
        ("Keys", "No keys yet"),
    ] {
        browser.go(page);
        browser.see(&[empty]);
        browser.look(&format!("empty-{page}"));
    }

    browser.go("Asks");
    browser.click("Add a map");
    browser.look("new-map");
    browser.toggle("Refund an order");
    browser.click("Continue");
    browser.see(&["No errors"]);
    browser.click("Review changes");
    browser.click("Publish");
    browser.see(&["Version 1 is live", "Published by The admin", "Owner is not a member"]);

    browser.go("Members");
    browser.see(&["No member has the title or email “Finance” or “Support lead”"]);
    browser.click("Invite");
    browser.fill("Email", "finance@example.com");
    browser.click("Finance");
    browser.look("invite");
    browser.click("Make link");
    let invitation = browser.copy();
    browser.look("invitation-link");
    browser.click("Done");
    browser.see(&["finance@example.com", "the link expires in"]);

    browser.go("Keys");
    browser.click("New key");
    browser.fill("Name", "CI");
    browser.click("Make key");
    let secret = browser.copy();
    let key = Api::with_key(&server.url, &secret);
    assert_eq!(key.get("/v1/me").ok()["key"]["kind"], "agent");
    assert_eq!(key.post("/v1/check", shell("ls")).ok()["verdict"], "allow");
    browser.look("key-made");
    browser.click("Done");
    browser.see(&[key.get("/v1/me").ok()["key"]["prefix"].as_str().unwrap()]);
    browser.see_no(&secret, "Revoke");
    browser.look("keys");
    browser.click("Revoke CI");
    browser.click("Revoke");
    browser.see(&["No keys yet"]);
    assert_eq!(key.get("/v1/me").status, 401);

    browser.click("Sign out");
    browser.see(&["Sign in to Handrail"]);
    browser.visit(&invitation);
    browser.see(&["Join Example Shop"]);
    browser.fill("Your name", "The controller");
    browser.fill("Password", PASSWORD);
    browser.look("join");
    browser.click("Join");
    browser.go("Members");
    browser.see(&["The controller (you)", "No member has the title or email “Support lead”"]);
    browser.expect("document.querySelectorAll('main button').length", 0);

    for used in [&invitation, &server.first_link] {
        browser.visit("about:blank");
        browser.visit(used);
        browser.see(&["This link does not work"]);
    }
    browser.look("used-link");
}

#[test]
fn a_machine_is_refused_or_let_into_the_chosen_workspace() {
    let server = Server::start();
    let second = server.admin.session.post("/v1/workspaces", json!({"name": "Second"})).ok();
    let browser = Browser::open();

    let stranger = device_code(&server, "unknown-machine");
    browser.visit(stranger["verification_uri"].as_str().unwrap());
    browser.fill("Email", &server.admin.email);
    browser.fill("Password", "not the password");
    browser.click("Sign in");
    browser.expect("document.querySelectorAll('[role=alert]').length", 1);
    browser.look("sign-in");
    browser.sign_in(&server.admin.email, PASSWORD);
    browser.fill("Code", "abc");
    browser.click("Continue");
    browser.see(&["A code has eight characters"]);
    browser.look("device-code");
    let code = stranger["user_code"].as_str().unwrap();
    browser.fill("Code", &code.to_lowercase().replace('-', " "));
    browser.click("Continue");
    browser.see(&[code, "unknown-machine", "If someone else sent you this code"]);
    browser.click("Refuse");
    browser.see(&["That machine got no access"]);
    assert_eq!(poll(&server, &stranger)["error"], "access_denied");

    let laptop = device_code(&server, "laptop");
    browser.visit(laptop["verification_uri_complete"].as_str().unwrap());
    browser.choose("Workspace", "Second");
    browser.look("device");
    browser.click("Approve");
    browser.see(&["laptop is signing in to Second"]);
    browser.look("device-done");
    let key = Api::with_key(&server.url, poll(&server, &laptop)["access_token"].as_str().unwrap());
    assert_eq!(key.get("/v1/me").ok()["workspace"]["id"], second["id"]);

    let desktop = device_code(&server, "desktop");
    browser.approve_device(desktop["verification_uri_complete"].as_str().unwrap(), &server.admin.email, PASSWORD);
    assert_eq!(poll(&server, &desktop)["token_type"], "Bearer");
}

#[test]
fn an_admin_manages_members_and_workspaces() {
    let team = super::Team::start();
    let browser = team.browse(&team.server.admin, "/members");
    let change = |change| team.server.admin.key.patch(&format!("/v1/members/{}", team.owner.id), change).ok();
    change(json!({"role": "admin"}));
    browser.expect("document.querySelector('main')?.innerText.match(/Admin/g)?.length", 2);
    browser.click("Edit owner");
    change(json!({"role": "member"}));
    browser.fill("Titles", "Finance");
    browser.click("Save");
    browser.see(&["No member has the title or email “Release manager” or"]);
    assert_eq!(team.owner.key.get("/v1/me").ok()["member"]["role"], "member", "the open form undid a demotion");

    browser.click("Edit owner");
    browser.toggle("Editor");
    browser.fill("Titles", "Finance, EU\nSupport lead");
    browser.look("member");
    browser.click("Save");
    browser.see(&["No member has the title or email “Finance” or “Release manager”"]);
    let member = team.owner.key.get("/v1/me").ok()["member"].clone();
    assert_eq!((&member["role"], &member["titles"]), (&json!("editor"), &json!(["Finance, EU", "Support lead"])));
    browser.look("members");
    browser.click("Edit owner");
    browser.click("Remove from workspace");
    browser.look("remove-member");
    browser.click("Remove");
    browser.see_no("owner@example.com", "admin@example.com");
    assert_eq!(team.owner.key.get("/v1/me").status, 401);

    browser.go("Settings");
    browser.click("Edit workspace");
    browser.fill("Name", "Renamed");
    browser.choose("Keep activity", "for 30 days");
    browser.click("Save");
    browser.see(&["Renamed", "Activity is kept for 30 days"]);
    browser.click("Choose projects");
    browser.fill("Projects", "shop\nsite");
    browser.click("Save");
    browser.see(&["In shop and site, every action"]);
    browser.look("settings");
    browser.click("Create");
    browser.fill("Name", "Second");
    browser.click("Create");
    browser.see(&["Get your team started"]);
    browser.go("Rules");
    browser.see(&["No team rules yet"]);
    browser.choose("Workspace", "Renamed");
    browser.see(&["Refund an order"]);

    browser.go("Settings");
    browser.click("Change password");
    browser.fill("Current password", PASSWORD);
    browser.fill("New password", "another long password");
    browser.look("password");
    browser.click("Save");
    browser.see(&["Your password is changed"]);
    browser.become_phone();
    browser.go("More");
    browser.inspect("web-more-phone");
    browser.act("//main//button[. = 'Sign out']", "click", json!({}));
    browser.sign_in(&team.server.admin.email, "another long password");
}
