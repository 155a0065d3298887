//! A text to attach to a bug report. It has nothing from the journal, the grants or the keychain.

use std::env::consts::{ARCH, OS};

use handrail_base::redact;
use handrail_engine::map;
use handrail_home::{Home, Timestamp, files};
use handrail_os::logging;

use super::shareable;
use crate::Diagnosis;

const LOG_LINES: usize = 200;

pub fn report(home: &Home, diagnoses: &[Diagnosis]) -> String {
    let release = std::fs::read_to_string("/etc/os-release").unwrap_or_default();
    let release = release.lines().find_map(|line| line.strip_prefix("PRETTY_NAME=")).unwrap_or_default();
    let desktop = ["XDG_CURRENT_DESKTOP", "XDG_SESSION_TYPE"].map(|name| std::env::var(name).unwrap_or_default());
    let about = vec![
        format!("Handrail {}", env!("CARGO_PKG_VERSION")),
        format!("Written at {}", Timestamp::now()),
        format!("System: {OS} {ARCH} {release} {}", desktop.join(" ")),
        format!("Home folder: {}", home.root().display()),
    ];
    let result = |it: &Diagnosis| format!("{} ({:?}): {}", it.level.name(), it.area, it.message);
    let settings = match files::if_present(files::read_typed(&home.config(), map::MAX_BYTES)) {
        // As a whole, since a secret can span lines.
        Ok(text) => redact::typed(&text.unwrap_or_default()),
        Err(error) => format!("It cannot be read: {error}"),
    };
    let sections = [
        ("About", about),
        ("Results", diagnoses.iter().map(result).collect()),
        ("config.toml", settings.lines().map(String::from).collect()),
        ("The end of the app's log", logging::app_log_tail(home, LOG_LINES)),
    ];
    let section = |(title, lines): (&str, Vec<String>)| {
        let lines: String = lines
            .iter()
            .map(|line| format!("    {}\n", shareable(home, &without_url_paths(line.trim_end()))))
            .collect();
        format!("## {title}\n\n{}", if lines.is_empty() { "    (nothing)\n" } else { &lines })
    };
    sections.map(section).join("\n")
}

/// A URL's path or query can be a key that looks like nothing, and a report needs only the host.
fn without_url_paths(line: &str) -> String {
    let shorten = |word: &str| {
        let (scheme, rest) = word.split_once("://")?;
        let (host, path) = rest.split_once(['/', '?'])?;
        let after = path.trim_start_matches(|letter: char| !letter.is_whitespace() && !"\"'".contains(letter));
        Some(format!("{scheme}://{host}/…{after}"))
    };
    line.split_inclusive([' ', '"', '\'']).map(|word| shorten(word).unwrap_or_else(|| word.to_owned())).collect()
}
