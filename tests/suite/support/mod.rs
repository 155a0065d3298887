//! What the tests share: a throwaway home, and ways to drive the real programs in it.

mod api;
pub mod browser;
pub mod desktop;
mod git;
pub mod http_servers;
mod keyboard;
pub mod mcp;
pub mod model;
pub mod namespace;
pub mod page;
pub mod past_limits;
pub mod postgres;
mod process;
mod sandbox;
pub mod server;
pub mod sessions;
pub mod tray;
pub mod window;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use process::{Output, Run, Running};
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
    let path = std::env::current_exe().unwrap().parent().unwrap().with_file_name(name);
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
    let node = std::env::split_paths(&path).find(|dir| dir.join("node").exists()).expect("node is not on PATH");
    format!("{}:/usr/sbin:/usr/bin:/sbin:/bin", node.display())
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

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

/// The `anchor` shows that this is the text in which the `parts` would be, so that the check cannot pass on nothing.
#[track_caller]
pub fn assert_lacks(text: &str, anchor: &str, parts: &[&str]) {
    assert_mentions(text, &[anchor]);
    for part in parts {
        assert!(!text.contains(part), "{part:?} is in:\n{text}");
    }
}
