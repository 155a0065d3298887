//! The app's real window, through WebKit's WebDriver.

use serde_json::json;

use super::binary;
use super::desktop::Desktop;
use super::page::Page;

pub const ENTER: &str = "\u{e007}";
pub const TAB: &str = "\u{e004}";
pub const ESCAPE: &str = "\u{e00c}";

pub struct Window(Page);

impl std::ops::Deref for Window {
    type Target = Page;

    fn deref(&self) -> &Page {
        &self.0
    }
}

impl Window {
    /// Starts the app.
    pub fn open(desktop: &Desktop) -> Self {
        Self::of(desktop, &binary("handrail-app"))
    }

    /// Starts this copy of the app.
    pub fn of(desktop: &Desktop, app: &std::path::Path) -> Self {
        let mut driver = desktop.command("WebKitWebDriver");
        driver.env("TAURI_WEBVIEW_AUTOMATION", "true").arg("--host=127.0.0.1");
        let options = json!({"webkitgtk:browserOptions": {"binary": app, "args": []}});
        Self(Page::start(&mut driver, options))
    }

    /// Starts the app, and leaves its first-run setup.
    pub fn open_at(desktop: &Desktop, screen: &str) -> Self {
        let window = Self::open(desktop);
        window.click("Not now");
        window.go(screen);
        window
    }

    /// Reaches a button with Tab alone, and presses it with Enter.
    #[track_caller]
    pub fn press(&self, name: &str) {
        let focused =
            "const it = document.activeElement; return it.matches('button') && (it.ariaLabel ?? it.innerText.trim())";
        self.until(&format!("reach {name} with Tab"), || {
            self.keys(TAB);
            let found = self.script(focused);
            if found == name { Ok(()) } else { Err(format!("the focus is on {found}")) }
        });
        self.keys(ENTER);
    }

    /// A screen that is not in use yet is reached through More.
    #[track_caller]
    pub fn go(&self, screen: &str) {
        self.see_no("Welcome to Handrail", "Settings");
        let places = self.script("return document.querySelector('nav').innerText");
        let is_listed = places.as_str().unwrap().contains(screen);
        let place = if is_listed { screen } else { "More" };
        self.act(&format!("//nav/button[contains(., '{place}')]"), "click", json!({}));
        if !is_listed {
            self.click(&format!("Open {screen}"));
        }
    }
}
