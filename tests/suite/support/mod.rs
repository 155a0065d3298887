//! What the tests share: a throwaway home, and ways to drive the real programs in it.

#[cfg(target_os = "linux")]
mod api;
#[cfg(target_os = "linux")]
pub mod browser;
#[cfg(target_os = "linux")]
pub mod desktop;
mod git;
#[cfg(target_os = "linux")]
pub mod http_servers;
#[cfg(target_os = "linux")]
mod keyboard;
pub mod mcp;
pub mod model;
#[cfg(target_os = "linux")]
pub mod namespace;
#[cfg(target_os = "linux")]
pub mod page;
pub mod past_limits;
#[cfg(target_os = "linux")]
pub mod postgres;
mod privacy;
mod process;
mod sandbox;
#[cfg(target_os = "linux")]
pub mod server;
pub mod sessions;
#[cfg(target_os = "linux")]
pub mod tray;
#[cfg(target_os = "linux")]
pub mod window;

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use privacy::is_private;
pub use process::{Output, Run, Running, suspend};
pub use sandbox::Sandbox;

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Rules that are harmless to break, for files named after the response.
pub const HOUSE_RULES: &str = include_str!("../../cases/house-rules.toml");

/// A path under `tests/`.
pub fn fixture(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("CARGO_MANIFEST_DIR").expect("run the tests through cargo")).join(path)
}

/// One of our binaries, from the same build as this test.
pub fn binary(name: &str) -> PathBuf {
    let path = std::env::current_exe().unwrap().parent().unwrap().with_file_name(format!("{name}{EXE_SUFFIX}"));
    assert!(path.exists(), "{} is not built: run `cargo xtask test`", path.display());
    path
}

/// A path in the folder where `cargo xtask test` installs the agents and servers.
pub fn tool(path: &str) -> PathBuf {
    let tools =
        std::env::var_os("HANDRAIL_TEST_TOOLS").expect("HANDRAIL_TEST_TOOLS is not set: run `cargo xtask test`");
    let path = Path::new(&tools).join(path);
    assert!(path.exists(), "{} is not installed: run `cargo xtask test`", path.display());
    path
}

/// The system's programs, and Node wherever it is installed.
pub fn minimal_path() -> String {
    let path = std::env::var_os("PATH").unwrap();
    let folder_of = |name: &str| {
        let found = std::env::split_paths(&path).find(|dir| dir.join(format!("{name}{EXE_SUFFIX}")).exists());
        found.unwrap_or_else(|| panic!("{name} is not on PATH")).display().to_string()
    };
    if cfg!(windows) {
        ["node", "sh", "git", "python3", "pwsh", "cmd"].map(folder_of).join(";")
    } else {
        format!("{}:/usr/sbin:/usr/bin:/sbin:/bin", folder_of("node"))
    }
}

/// A path as it stands inside a string of JSON or TOML.
pub fn in_json(path: &Path) -> String {
    serde_json::json!(path).to_string().trim_matches('"').to_owned()
}

#[track_caller]
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// On Windows a slash in `part` also stands for the backslash of a path.
fn mentions(text: &str, part: &str) -> bool {
    text.contains(part)
        || (cfg!(windows) && text.replace(r"\\", "/").replace('\\', "/").contains(&part.replace('\\', "/")))
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(mentions(text, part), "{part:?} is not in:\n{text}");
    }
}

/// The `anchor` shows that this is the text in which the `parts` would be, so that the check cannot pass on nothing.
#[track_caller]
pub fn assert_lacks(text: &str, anchor: &str, parts: &[&str]) {
    assert_mentions(text, &[anchor]);
    for part in parts {
        assert!(!mentions(text, part), "{part:?} is in:\n{text}");
    }
}
