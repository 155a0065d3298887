//! The team server's pages, in headless Chromium.

use std::os::unix::fs::MetadataExt;

use serde_json::{Value, json};

use super::Sandbox;
use super::page::Page;

const FLAGS: &[&str] = &[
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--no-proxy-server",
    // Whatever Chromium still wants from its maker, it does not even look up.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    // These make a start cheaper: above all, the address bar's menus are web pages that load ahead of time.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton,\
     PreloadTopChromeWebUI,SpareRendererForSitePerProcess,OptimizationHints,MediaRouter,Translate,SegmentationPlatform",
    "--disable-extensions",
    "--disable-software-rasterizer",
    "--force-prefers-reduced-motion",
    "--password-store=basic",
    "--window-size=1180,900",
];

pub struct Browser {
    page: Page,
    /// Its own home, so that nothing of the browser's lands among a test's files.
    pub sandbox: Sandbox,
}

impl std::ops::Deref for Browser {
    type Target = Page;

    fn deref(&self) -> &Page {
        &self.page
    }
}

impl Browser {
    pub fn open() -> Self {
        let sandbox = Sandbox::new();
        let mut flags: Vec<String> = FLAGS.iter().map(ToString::to_string).collect();
        flags.push(format!("--user-data-dir={}", sandbox.home.join("profile").display()));
        // As root it does not start otherwise.
        if sandbox.home.metadata().unwrap().uid() == 0 {
            flags.push("--no-sandbox".into());
        }
        let preferences =
            json!({"download.default_directory": sandbox.home.join("Downloads"), "credentials_enable_service": false});
        let capabilities = json!({
            "goog:chromeOptions": {"args": flags, "prefs": preferences},
            "goog:loggingPrefs": {"browser": "WARNING"},
        });
        Self { page: Page::start(sandbox.command("chromedriver").env("TMPDIR", &sandbox.home), capabilities), sandbox }
    }

    /// A command of Chromium's own DevTools protocol.
    #[track_caller]
    pub fn devtools(&self, command: &str, parameters: Value) -> Value {
        self.post("goog/cdp/execute", json!({"cmd": command, "params": parameters})).unwrap()
    }

    #[track_caller]
    pub fn visit(&self, url: &str) {
        self.post("url", json!({"url": url})).unwrap();
    }

    /// On the sign-in page, which any address shows to someone who is signed out.
    #[track_caller]
    pub fn sign_in(&self, email: &str, password: &str) {
        self.fill("Email", email);
        self.fill("Password", password);
        self.click("Sign in");
        // A machine's link leads to a page of its own, without the navigation.
        let is_for_a_machine = self.script("return location.pathname") == "/device";
        self.see_no("Sign in to Handrail", if is_for_a_machine { "Signed in as" } else { "Asks" });
    }

    /// Opens the link that a machine gave, signs in afresh, compares the code and approves.
    #[track_caller]
    pub fn approve_device(&self, link: &str, email: &str, password: &str) {
        self.devtools("Network.clearBrowserCookies", json!({}));
        self.visit(link);
        self.sign_in(email, password);
        self.see(&["Connect this machine?", link.rsplit('=').next().unwrap()]);
        self.click("Approve");
        self.see(&["Machine connected"]);
    }
}
