//! `handrail completions` and `handrail man`, from the definitions that also parse the command line.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::Exit;
use crate::Cli;

/// In roff.
const ENDING: &str = "Exit codes: 0 yes; 1 no (blocked, not found, or findings); 2 bad usage, or not signed in; 3 \
    the hub, a server or the keychain cannot be reached, or the key is rejected. The hook always exits 0.\n.PP\n\
    Settings, rules and the journal are in ~/.handrail. The Debian package has the manual in /usr/share/doc/handrail/manual. \
    See also handrail-app(1).";

pub fn completions(shell: Shell) -> Result<Exit> {
    // The generator panics when it cannot write, as into a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "handrail", &mut script);
    std::io::stdout().write_all(&script)?;
    Ok(Exit::Yes)
}

pub fn pages(dir: &Path) -> Result<Exit> {
    let mut all = Cli::command().disable_help_subcommand(true);
    all.build();
    let written = std::fs::create_dir_all(dir).and_then(|()| write_pages(all, dir));
    written.with_context(|| format!("cannot write man pages in {}", dir.display()))?;
    Ok(Exit::Yes)
}

fn write_pages(command: clap::Command, dir: &Path) -> std::io::Result<()> {
    for inner in command.get_subcommands().filter(|inner| !inner.is_hide_set()) {
        write_pages(inner.clone(), dir)?;
    }
    let is_main = command.get_name() == "handrail";
    let page = Man::new(command).source(concat!("Handrail ", env!("CARGO_PKG_VERSION"))).manual("Handrail manual");
    let (file, mut text) = (dir.join(page.get_filename()), Vec::new());
    // With no date, the fields after it would each move up one.
    page.date("\"\"").render(&mut text)?;
    if is_main {
        write!(text, ".SH NOTES\n{ENDING}\n")?;
    }
    std::fs::write(file, text)
}
