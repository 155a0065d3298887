//! Runs the tests, and gives a few that drive a screen a second try.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use crate::workspace::Run;

/// On a busy machine, a click in one of these can land just as the screen moves.
const ON_SCREEN: [&str; 6] = [
    "app::",
    "pages::",
    "team::desktops::",
    "model::window::",
    "model::team::an_admin_sees",
    "team::offers::the_window",
];
const MOST_SECOND_TRIES: usize = 3;

pub fn run(filters: &[String], cargo_test: impl Fn() -> Command) -> Result<()> {
    let mut tests = cargo_test().args(filters).stdout(Stdio::piped()).spawn().context("cannot run `cargo test`")?;
    let (mut failed, mut unfinished_binaries) = (Vec::new(), 0);
    for line in BufReader::new(tests.stdout.take().context("`cargo test` has no output")?).split(b'\n') {
        let line = String::from_utf8_lossy(&line?).into_owned();
        println!("{line}");
        unfinished_binaries += i32::from(line.starts_with("running ")) - i32::from(line.starts_with("test result: "));
        failed.extend(line.strip_prefix("test ").and_then(|rest| rest.strip_suffix(" ... FAILED")).map(String::from));
    }
    if tests.wait()?.success() {
        return Ok(());
    }
    let are_on_screen = failed.iter().all(|name| ON_SCREEN.iter().any(|module| name.starts_with(module)));
    if unfinished_binaries != 0 || !are_on_screen || !(1..=MOST_SECOND_TRIES).contains(&failed.len()) {
        bail!("the tests failed");
    }
    eprintln!("warning: these failed, and are run once more: {}", failed.join(", "));
    cargo_test().args(["--exact", "--test-threads=1"]).args(failed).run()
}
