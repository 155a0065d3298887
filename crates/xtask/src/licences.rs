//! `cargo xtask lint licences`: the crates through cargo-deny, and the UI's packages against the same list.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::workspace::{Run, Workspace};
use crate::{system, third_party, tools};

const CARGO_DENY: &str = "0.19.0";
/// Fonts may have this one too.
const OPEN_FONT_LICENCE: &str = "OFL-1.1";

pub fn check(workspace: &Workspace) -> Result<()> {
    let mut deny = Command::new(cargo_deny(workspace)?);
    deny.args(["--locked", "--workspace", "check", "licenses", "sources"]).current_dir(&workspace.root).run()?;

    let settings = fs::read_to_string(workspace.root.join("deny.toml"))?;
    let list = settings.split_once("\nallow = [").and_then(|(_, rest)| rest.split_once(']'));
    let quoted = list.context("deny.toml has no `allow` list")?.0.split('"').skip(1).step_by(2);
    let allowed: Vec<_> = quoted.chain([OPEN_FONT_LICENCE]).collect();
    let parts = third_party::of_ui(workspace)?;
    let refused = parts.iter().filter(|part| !is_allowed(&part.licence, &allowed));
    let refused: Vec<_> = refused.map(|part| format!("{} ({})", part.name, part.licence)).collect();
    ensure!(
        refused.is_empty(),
        "the UI bundles packages whose licence deny.toml does not allow: {}",
        refused.join(", ")
    );
    println!("licences of the UI's {} bundled packages ok", parts.len());
    Ok(())
}

/// Of a plain choice, one will do. In anything more intricate, every licence must be allowed.
fn is_allowed(expression: &str, allowed: &[&str]) -> bool {
    let bare = expression.replace(['(', ')'], "");
    let mut names = bare.split(" OR ").flat_map(|choice| choice.split(" AND "));
    let is_listed = |name| allowed.contains(&name);
    if bare.contains(" AND ") { names.all(is_listed) } else { names.any(is_listed) }
}

fn cargo_deny(workspace: &Workspace) -> Result<PathBuf> {
    let name = format!("cargo-deny{}", std::env::consts::EXE_SUFFIX);
    if let Some(found) = system::find(&name) {
        return Ok(found);
    }
    let dir = tools::folder(workspace)?.join(format!("cargo-deny-{CARGO_DENY}"));
    let program = dir.join("bin").join(name);
    if !program.exists() && system::find("micromamba").is_some() {
        let mut create = system::command("micromamba", &["create", "--yes", "--quiet", "--channel", "conda-forge"]);
        create.arg(format!("cargo-deny>={CARGO_DENY}")).arg("--prefix").arg(&dir).run()?;
    } else if !program.exists() {
        let mut install = workspace.cargo(&["install", "--locked", "cargo-deny", "--version", CARGO_DENY, "--root"]);
        install.arg(&dir).env_remove("RUSTFLAGS").run()?;
    }
    Ok(program)
}
