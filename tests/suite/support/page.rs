//! Drives a page through WebDriver, in the app's window or in a browser. Things are found by the words that a person reads.

use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use base64::Engine;
use serde_json::{Value, json};

use super::desktop::{Group, screenshot_file};
use super::{PATIENCE, eventually, fixture};

/// While a dialog is open, nothing behind it can be used.
const SCOPE: &str = "(//dialog[@open] | //body[not(//dialog[@open])])";
const PRESSED: &str = "*[self::button or self::a]";
/// The page's requests that have no reply yet. A sign-in and a scan go on until a person ends them, so they do not count.
const PENDING: &str = "const pending = () => (document.documentElement.dataset.pending ?? '').split(' ')
    .filter((name) => !['', 'team_finish', 'scan_path'].includes(name));";
/// WebDriver gives these errors before it has touched the page.
const UNTOUCHED: [&str; 3] = ["stale element reference", "element click intercepted", "element not interactable"];

pub struct Page {
    session: String,
    /// What `inspect` has found. The test goes on, so that one run names the faults of all its screens.
    faults: Mutex<Vec<String>>,
    _driver: Group,
}

impl Drop for Page {
    fn drop(&mut self) {
        let faults = self.faults.lock().unwrap().join("\n");
        if std::thread::panicking() {
            eprintln!("{faults}");
        } else {
            assert!(faults.is_empty(), "screens have faults:\n{faults}");
        }
    }
}

impl Page {
    /// Starts a driver on a free port, and a session in it.
    pub fn start(driver: &mut Command, capabilities: Value) -> Self {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let driver = Group::start(driver.arg(format!("--port={port}")).stdout(Stdio::null()).stderr(Stdio::null()));
        let url = format!("http://127.0.0.1:{port}");
        eventually("WebDriver", || send(&format!("{url}/status"), None).ok());
        let session = send(&format!("{url}/session"), Some(json!({"capabilities": {"alwaysMatch": capabilities}})));
        let session = format!("{url}/session/{}", session.unwrap()["sessionId"].as_str().unwrap());
        Self { session, faults: Mutex::default(), _driver: driver }
    }

    pub fn post(&self, path: &str, body: Value) -> Result<Value, String> {
        send(&format!("{}/{path}", self.session), Some(body))
    }

    pub fn script(&self, script: &str) -> Value {
        self.post("execute/sync", json!({"script": script, "args": []})).unwrap()
    }

    pub fn text(&self) -> String {
        self.script("return document.body?.innerText ?? ''").as_str().unwrap().to_owned()
    }

    /// Tries until it works, since the page may still be catching up.
    #[track_caller]
    pub fn until<T>(&self, what: &str, attempt: impl Fn() -> Result<T, String>) -> T {
        let started = Instant::now();
        loop {
            match attempt() {
                Ok(done) => return done,
                Err(why) => {
                    assert!(started.elapsed() < PATIENCE, "cannot {what}: {why}\nThe page says:\n{}", self.text())
                }
            }
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    #[track_caller]
    pub fn see(&self, parts: &[&str]) {
        self.until("see all", || {
            let text = self.text();
            parts.iter().find(|part| !text.contains(**part)).map_or(Ok(()), |part| Err(format!("{part:?} is missing")))
        });
    }

    /// Waits until the page has loaded, shows `anchor`, and at the same moment does not show `absent`.
    #[track_caller]
    pub fn see_no(&self, absent: &str, anchor: &str) {
        self.until(&format!("see {anchor:?} without {absent:?}"), || {
            match self.script(&format!("{PENDING} return pending().length ? null : document.body?.innerText")).as_str()
            {
                None => Err("the page is loading".into()),
                Some(text) if !text.contains(anchor) => Err(format!("{anchor:?} is missing")),
                Some(text) if text.contains(absent) => Err(format!("{absent:?} stays")),
                Some(_) => Ok(()),
            }
        });
    }

    /// Sends a command to the first element that an XPath, relative to the page or the open dialog, finds, once that has
    /// settled. A command that has reached the element is never sent again.
    #[track_caller]
    pub fn act(&self, xpath: &str, command: &str, body: Value) {
        let settle = format!("{PENDING}{}", include_str!("settle.js"));
        self.until(&format!("{command} {xpath}"), || {
            let found = self.post("element", json!({"using": "xpath", "value": format!("{SCOPE}{xpath}")}))?;
            let obstacle =
                self.post("execute/async", json!({"script": settle, "args": [found, command == "click"]}))?;
            obstacle.as_str().map_or(Ok(()), Err)?;
            let element = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
            let sent = self.post(&format!("element/{element}/{command}"), body.clone());
            // This fails if the click has led to another page.
            let click = self.post("execute/sync", json!({"script": "return window.endClick?.() ?? null", "args": []}));
            match (click.unwrap_or_default().as_str(), sent) {
                (Some("missed"), _) => Err("the page changed under the click".into()),
                (Some(_), _) | (None, Ok(_)) => Ok(()),
                (None, Err(error)) if UNTOUCHED.iter().any(|it| error.contains(it)) => Err(error),
                (None, Err(error)) => panic!("cannot {command} {xpath}: {error}"),
            }
        });
    }

    /// Clicks the first enabled button or link with this text or label.
    #[track_caller]
    pub fn click(&self, name: &str) {
        self.click_in("", name);
    }

    /// The same, in the innermost part of the page that has both the button and this text.
    #[track_caller]
    pub fn click_in(&self, text: &str, name: &str) {
        let button = format!("//{PRESSED}[normalize-space() = \"{name}\" or @aria-label = \"{name}\"]");
        let around = format!("*[contains(., \"{text}\")][.{button}]");
        // The part is chosen first. Otherwise, while its own button is still disabled, a neighbour's would be clicked.
        self.act(&format!("//{around}[not({around})]{button}[not(@disabled)]"), "click", json!({}));
    }

    /// Clicks the row of a list that has this text.
    #[track_caller]
    pub fn click_row(&self, text: &str) {
        self.act(&format!("//{PRESSED}[contains(., \"{text}\")]"), "click", json!({}));
    }

    /// Clicks a checkbox, switch or radio button.
    #[track_caller]
    pub fn toggle(&self, label: &str) {
        self.act(&control("input", label), "click", json!({}));
    }

    #[track_caller]
    pub fn fill(&self, label: &str, text: &str) {
        let field = control("*[self::input or self::textarea]", label);
        self.act(&field, "clear", json!({}));
        self.act(&field, "value", json!({"text": text}));
    }

    #[track_caller]
    pub fn choose(&self, label: &str, option: &str) {
        self.act(
            &format!("{}//option[normalize-space() = \"{option}\"]", control("select", label)),
            "click",
            json!({}),
        );
    }

    /// Types into whatever has the focus.
    pub fn keys(&self, keys: &str) {
        let strokes = keys.chars().flat_map(|key| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key})));
        let keyboard = json!({"type": "key", "id": "keyboard", "actions": strokes.collect::<Vec<_>>()});
        self.post("actions", json!({"actions": [keyboard]})).unwrap();
    }

    /// Opens or closes the part of the page that this summary stands for.
    #[track_caller]
    pub fn unfold(&self, summary: &str) {
        self.act(&format!("//summary[contains(., \"{summary}\")]"), "click", json!({}));
    }

    /// Fails the test if axe-core finds a fault in light or in dark, prose has raw backticks, or the page is too wide.
    /// Takes a screenshot of each.
    #[track_caller]
    pub fn inspect(&self, name: &str) {
        if self.script("return 'axe' in window") == false {
            let axe = fixture("../ui/node_modules/axe-core/axe.min.js");
            self.script(&std::fs::read_to_string(axe).expect("axe-core is installed when the UI is built"));
        }
        for theme in ["dark", "light"] {
            let found = self.post("execute/async", json!({"script": include_str!("inspect.js"), "args": [theme]}));
            let found: Vec<String> = serde_json::from_value(found.unwrap()).unwrap();
            self.faults.lock().unwrap().extend(found.iter().map(|fault| format!("{name}, {theme}: {fault}")));
            let Some(file) = screenshot_file(&format!("{name}-{theme}")) else { continue };
            let painted = "const done = arguments[0]; requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done, 600)))";
            self.post("execute/async", json!({"script": painted, "args": []})).unwrap();
            let encoded = send(&format!("{}/screenshot", self.session), None).unwrap();
            std::fs::write(file, base64::engine::general_purpose::STANDARD.decode(encoded.as_str().unwrap()).unwrap())
                .unwrap();
        }
    }
}

fn control(element: &str, label: &str) -> String {
    format!(
        "//{element}[not(@disabled)][@aria-label = \"{label}\" or ancestor::label[starts-with(normalize-space(), \"{label}\")]]"
    )
}

fn send(url: &str, body: Option<Value>) -> Result<Value, String> {
    let config = ureq::config::Config::builder().http_status_as_error(false).proxy(None).timeout_global(Some(PATIENCE));
    let agent = config.build().new_agent();
    let response = match body {
        Some(body) => agent.post(url).content_type("application/json").send(body.to_string()),
        None => agent.get(url).call(),
    };
    let mut response = response.map_err(|error| error.to_string())?;
    let reply: Value = serde_json::from_str(&response.body_mut().read_to_string().unwrap()).unwrap();
    if response.status().is_success() { Ok(reply["value"].clone()) } else { Err(reply["value"]["error"].to_string()) }
}
