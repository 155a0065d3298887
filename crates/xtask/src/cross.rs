//! `cargo xtask cross`: type-checks the product for Windows and macOS. Nothing is linked or run, and no C is compiled.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::system;
use crate::workspace::{Run, Workspace};

const SYSTEMS: [(&str, &str); 2] = [("windows", "x86_64-pc-windows-msvc"), ("macos", "aarch64-apple-darwin")];
/// A release for which conda-forge has the library of both targets.
const CONDA_RUST: &str = "1.96.0";

/// Takes the place of the C compiler, the archiver and the resource compiler, whose output only a linker would read.
const STAND_IN: &str = r#"#!/bin/sh
for word; do
  case $word in
    '/?') echo 'Resource Converter' ;;
    -Fo*) : >"${word#-Fo}" ;;
    -out:*) : >"${word#-out:}" ;;
    "$OUT_DIR"/*.o | "$OUT_DIR"/*.a | "$OUT_DIR"/*.lib) : >"$word" ;;
  esac
done
"#;

pub fn check(workspace: &Workspace, names: &[String]) -> Result<()> {
    if !cfg!(target_os = "linux") {
        bail!("this checks the other systems from Linux. Here, run `cargo check --workspace`");
    }
    if let Some(unknown) = names.iter().find(|name| SYSTEMS.iter().all(|(system, _)| system != name)) {
        bail!("there is no system `{unknown}`. Name windows or macos, or neither for both");
    }
    system::provide(&[system::TO_BUILD])?;
    // A folder of its own, so that no real build ever meets the empty objects.
    let dir = workspace.target.join("cross");
    let stand_in = write_stand_in(&dir)?;
    for (_, target) in SYSTEMS.iter().filter(|(system, _)| names.is_empty() || names.iter().any(|it| it == system)) {
        let mut cargo = workspace.cargo(&["check", "--locked", "--keep-going", "--workspace"]);
        cargo
            .args(["--lib", "--bins", "--test", "suite", "--example", "rig", "--target", target, "--target-dir"])
            .arg(&dir);
        cargo.env("RUSTFLAGS", "-D warnings");
        cargo.envs(["CC", "CXX", "AR", "RC"].map(|tool| (format!("{tool}_{}", target.replace('-', "_")), &stand_in)));
        if let Some(rustc) = other_compiler(&dir, target)? {
            // A wrapper such as clippy belongs to the usual compiler.
            cargo.env("RUSTC", rustc).env_remove("RUSTC_WORKSPACE_WRAPPER");
        }
        cargo.run()?;
    }
    Ok(())
}

fn write_stand_in(dir: &Path) -> Result<PathBuf> {
    let path = dir.join("stand-in");
    let written = fs::create_dir_all(dir).and_then(|()| fs::write(&path, STAND_IN));
    #[cfg(unix)]
    let written =
        written.and_then(|()| fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o755)));
    written.with_context(|| format!("cannot write {}", path.display()))?;
    Ok(path)
}

/// `None` if the usual compiler has the target's library, or rustup can give it that.
fn other_compiler(dir: &Path, target: &str) -> Result<Option<PathBuf>> {
    let prefix = dir.join(format!("rust-{CONDA_RUST}"));
    let rustc = prefix.join("bin/rustc");
    if rustc.exists() {
        return Ok(Some(rustc));
    }
    if system::provide_target(target).is_ok() {
        return Ok(None);
    }
    if system::find("micromamba").is_none() {
        bail!("rustup could not add {target}. Put micromamba on PATH, which then installs Rust from conda-forge");
    }
    let host = format!("{}-unknown-linux-gnu", std::env::consts::ARCH);
    let libraries = SYSTEMS.iter().map(|(_, target)| *target).chain([host.as_str()]);
    // Its dependencies are a C toolchain, and the system's own serves.
    system::command("micromamba", &["create", "--yes", "--channel", "conda-forge", "--no-deps", "--prefix"])
        .arg(&prefix)
        .arg(format!("rust={CONDA_RUST}"))
        .args(libraries.map(|target| format!("rust-std-{target}={CONDA_RUST}")))
        .run()?;
    Ok(Some(rustc))
}
