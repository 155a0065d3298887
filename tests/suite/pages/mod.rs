//! The team server's pages, in real Chromium.

mod admin;
mod asks;
mod editor;
mod keyboard;
mod lists;
mod offers;
mod rules;
mod session;

use serde_json::{Value, json};

use crate::support::browser::Browser;
use crate::support::server::{Api, COOKIE, PASSWORD, Person, Server};

const RELEASES: &str = r#"id = "releases"
name = "Releases"

[[rule]]
id = "publish"
text = "A release is published only after a second look."
response = "ask"
owner = "Release manager"
quote = { by = "Engineering", words = "A published version cannot be taken back." }
programs = ["npm"]

[[rule]]
id = "prices"
text = "Prices change only with Finance."
response = "ask"
owner = "Finance"
paths = ["**/prices.json"]
"#;
const REFUNDS: &str = include_str!("../../../examples/maps/refunds.toml");

/// A server with rules, their owner, and a key for an agent.
struct Team {
    server: Server,
    owner: Person,
    agent: Api,
}

impl Team {
    fn start() -> Self {
        let server = Server::start();
        server.push_map(RELEASES);
        server.push_map(REFUNDS);
        let owner = server.invite("owner@example.com", "member", &["Release manager", "Finance"]);
        let agent = server.agent_key();
        Self { server, owner, agent }
    }

    /// Checks an action as an agent would, and opens its ask. Gives the ask's id.
    fn ask(&self, action: Value, wait_seconds: u32) -> String {
        let check = self.agent.post("/v1/check", action.clone()).ok();
        let ask = json!({
            "id": check["id"], "agent": "claude-code", "project": "/srv/shop", "machine": "build-1", "action": action,
            "findings": check["findings"], "digest": check["digest"], "wait_seconds": wait_seconds,
        });
        self.agent.post("/v1/asks", ask).ok()["id"].as_str().unwrap().to_owned()
    }

    /// As the agent sees it.
    fn asked(&self, id: &str) -> Value {
        self.agent.get(&format!("/v1/asks/{id}")).ok()
    }

    /// Signed in already, with a session of its own.
    fn browse(&self, person: &Person, path: &str) -> Browser {
        let browser = Browser::open();
        let session = Api::with_session(&self.server.url, &self.server.sign_in(&person.email, PASSWORD));
        browser.devtools("Network.setCookie", json!({"url": self.server.url, "name": COOKIE, "value": session.secret}));
        browser.visit(&format!("{}{path}", self.server.url));
        browser
    }
}

fn shell(command: &str) -> Value {
    json!({"kind": "shell", "command": command, "cwd": "/srv/shop"})
}

impl Browser {
    fn become_phone(&self) {
        let phone = json!({"width": 390, "height": 844, "deviceScaleFactor": 1, "mobile": true});
        self.devtools("Emulation.setDeviceMetricsOverride", phone);
    }

    /// Inspects the page on a phone, then wide. Fails if a script threw, or the content security policy blocked anything.
    #[track_caller]
    fn look(&self, name: &str) {
        self.become_phone();
        self.inspect(&format!("web-{name}-phone"));
        self.devtools("Emulation.clearDeviceMetricsOverride", json!({}));
        self.inspect(&format!("web-{name}-wide"));
        let log = self.post("se/log", json!({"type": "browser"})).unwrap();
        let faults: Vec<_> = log.as_array().unwrap().iter().filter(|entry| entry["source"] != "network").collect();
        assert!(faults.is_empty(), "on {name}: {faults:#?}");
    }

    #[track_caller]
    fn go(&self, page: &str) {
        self.act(&format!("//nav/a[contains(., '{page}')]"), "click", json!({}));
    }

    /// Waits until a script gives this.
    #[track_caller]
    fn expect(&self, script: &str, wanted: impl Into<Value>) {
        let wanted = wanted.into();
        self.until(&format!("get {wanted} from {script}"), || match self.script(&format!("return {script}")) {
            got if got == wanted => Ok(()),
            got => Err(format!("it is {got}")),
        });
    }

    /// Presses Copy, and gives what is then on the clipboard.
    fn copy(&self) -> String {
        self.devtools(
            "Browser.grantPermissions",
            json!({"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}),
        );
        self.click("Copy");
        self.see(&["Copied"]);
        self.script("return navigator.clipboard.readText()").as_str().unwrap().to_owned()
    }

    /// Replaces all the text in the map editor, as pasting would.
    fn write_map(&self, text: &str) {
        self.expect("document.activeElement.className.startsWith('editor') || document.querySelector('.editor')?.shadowRoot.querySelector('.cm-content').focus() || false", true);
        self.devtools(
            "Input.dispatchKeyEvent",
            json!({"type": "keyDown", "key": "a", "code": "KeyA", "windowsVirtualKeyCode": 65, "modifiers": 2}),
        );
        self.devtools("Input.insertText", json!({"text": text}));
    }
}
