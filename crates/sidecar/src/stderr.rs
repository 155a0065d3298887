//! Errors and warnings, as both programs print them.

use std::io::Write;

use anstyle::{AnsiColor, Style};
use handrail_base::{Ignore, text};

pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();

/// Styles are dropped unless the stream is a terminal, or `FORCE_COLOR` is set. `NO_COLOR` always drops them.
pub fn colour_choice() -> anstream::ColorChoice {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty() && value != "0");
    if is_set("FORCE_COLOR") && !is_set("NO_COLOR") {
        anstream::ColorChoice::Always
    } else {
        anstream::ColorChoice::Auto
    }
}

pub fn error(message: &str) {
    complain(RED, "error", message);
}

pub fn warning(message: &str) {
    complain(YELLOW, "warning", message);
}

fn complain(style: Style, label: &str, message: &str) {
    let mut stderr = anstream::AutoStream::new(std::io::stderr(), colour_choice());
    writeln!(stderr, "{style}{label}{style:#}: {}", text::visible(message)).ignore("there is nowhere else to say it");
}
