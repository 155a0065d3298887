//! The notifications that GNOME, Plasma or Xfce has drawn. The desktop itself says what and where, and the pointer presses.

use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use super::shell;
use crate::faults::dice::rounds;
use crate::support::desktop::Desktop;
use crate::support::{Run, assert_mentions, eventually, fixture};

/// Null while no banner is up and open.
const BANNER: &str = "(() => {
    const banner = Main.messageTray._banner;
    const label = banner?._bodyStack.get_children()[1];
    if (!banner?.expanded || !label || Main.messageTray._notificationState !== 2) return null;
    const layout = label.clutter_text.get_layout();
    const middle = (button) => button.get_transformed_position().map((at, axis) => Math.round(at + button.get_transformed_size()[axis] / 2));
    return {
        text: `${banner.titleLabel.text}\\n${label.clutter_text.text}`,
        is_cut: layout.is_ellipsized() || layout.get_pixel_size()[1] > banner._bodyStack.height + 1 || layout.get_line_count() > 6,
        body: middle(banner._bodyStack),
        buttons: Object.fromEntries((banner._buttonBox?.get_children() ?? []).map((button) => [button.label, middle(button)])),
    };
})()";

/// `None` if one went away while it was being read.
fn look(desktop: &Desktop) -> Option<Vec<Value>> {
    if desktop.shell != "gnome" {
        let output = desktop.command(fixture("rig/drawn.py")).arg(desktop.shell).run();
        return serde_json::from_str(&output.stdout).inspect_err(|_| eprintln!("{}", output.stderr)).ok();
    }
    let mut call = desktop.command("busctl");
    call.args("--user --json=short call org.gnome.Shell /org/gnome/Shell org.gnome.Shell Eval s".split(' '));
    let reply = call.arg(BANNER).run().json()["data"].clone();
    assert_eq!(reply[0], true, "{reply}");
    Some(serde_json::from_str(reply[1].as_str().unwrap()).into_iter().filter(Value::is_object).collect())
}

/// Each has its `text`, whether it `is_cut`, and the middle of its `body` and of its `buttons`.
#[track_caller]
pub fn drawn(desktop: &Desktop) -> Vec<Value> {
    eventually("the desktop to say what it has drawn", || look(desktop))
}

/// Once it has stopped moving.
#[track_caller]
pub fn await_drawn(desktop: &Desktop, saying: &str) -> Value {
    let find = || look(desktop)?.into_iter().find(|it| it["text"].as_str().unwrap().contains(saying));
    eventually(&format!("a notification saying {saying:?}"), || {
        let first = find()?;
        sleep(Duration::from_millis(100));
        find().filter(|second| *second == first)
    })
}

#[track_caller]
pub fn await_none(desktop: &Desktop) {
    eventually("the notifications to go", || look(desktop).filter(Vec::is_empty));
}

#[track_caller]
pub fn press(desktop: &Desktop, saying: &str, button: &str) {
    press_times(desktop, saying, button, "1");
}

#[track_caller]
pub fn press_times(desktop: &Desktop, saying: &str, button: &str, times: &str) {
    await_drawn(desktop, saying);
    // An Approve that comes sooner is taken for the rest of a double click.
    sleep(Duration::from_millis(600));
    click(desktop, &await_drawn(desktop, saying)["buttons"][button], times);
}

#[track_caller]
pub fn click(desktop: &Desktop, place: &Value, times: &str) {
    let [x, y] = [0, 1].map(|axis| place[axis].as_i64().expect("no such button").to_string());
    let steps = ["mousemove", &x, &y, "sleep", "0.2", "click", "--repeat", times, "--delay", "200", "1"];
    desktop.command("xdotool").args(steps).run().succeeded();
}

/// Holds each offer of Approve against what the desktop has drawn.
pub struct Fit<'a> {
    desktop: &'a Desktop<'a>,
    count: usize,
}

impl<'a> Fit<'a> {
    pub fn on(desktop: &'a Desktop<'a>) -> Self {
        Self { desktop, count: 0 }
    }

    pub fn offers_approve(&mut self, start: &str, picture: Option<&str>) -> bool {
        self.count += 1;
        let (desktop, mark) = (self.desktop, format!("n{}n", self.count));
        let command = format!("echo {mark} {start}; git push -f");
        let _held = shell(desktop.sandbox, &command);
        let shown = await_drawn(desktop, &mark);
        picture.inspect(|name| desktop.screenshot(&format!("{}-{name}", desktop.shell)));
        let offers_approve = shown["buttons"].get("Approve").is_some();
        if offers_approve {
            assert_eq!(shown["is_cut"], json!(false), "{shown}");
            // A long random word is taken for a key.
            let text = shown["text"].as_str().unwrap().replace(" ¶", "");
            let command = command.replace('\t', "    ");
            assert_mentions(&text, &[if text.contains("[redacted]") { "; git push -f" } else { &command }]);
        } else {
            assert!(shown["buttons"].get("Review").is_some(), "{shown}");
        }
        offers_approve
    }

    pub fn try_many_texts(&mut self) {
        assert!(self.offers_approve("<in.txt >out.txt && curl 'https://a.example/?b=&lt;&c=<2'", Some("markup")));
        assert!(self.offers_approve("\n  cargo   test\necho", Some("lines")));
        assert!(!self.offers_approve(&"\necho".repeat(6), Some("cut")));
        assert!(!self.offers_approve(&"WWWWWWW ".repeat(24), None));
        assert!(!self.offers_approve(&"\u{fdfd}".repeat(20), None));

        // Each kind of text grows until Approve goes, so the fullest notification of each kind is measured.
        let pieces =
            ["W", "mw@%", "a ", " ", "/", "-", "=+", "i", "0123456789", "Щ", "é", "Ω", " /", " .", "?", ",", "\t"];
        rounds(|dice| {
            for _ in 0..5 {
                let (kinds, mut text) = ([(); 3].map(|()| dice.pick(&pieces)), String::from("x"));
                while self.offers_approve(&text, None) {
                    (0..6).for_each(|_| text += &dice.pick(&kinds).repeat(1 + dice.below(6)));
                    text += dice.pick(&["", ",", " "]);
                }
            }
        });
    }
}
