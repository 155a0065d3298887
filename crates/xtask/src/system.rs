//! System packages: installed on Debian and Ubuntu, and named elsewhere.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use Proof::{Library, Package, Program, Python};
use anyhow::{Context, Result, bail};

use crate::workspace::Run;

/// How to tell that something is there, however it was installed.
pub enum Proof {
    Program(&'static str),
    /// As pkg-config names it.
    Library(&'static str),
    Python(&'static str),
    /// Only Debian's package list can tell.
    Package,
}

/// A Debian package and its proof.
pub type Need = (&'static str, Proof);

pub const TO_BUILD: &[Need] = &[
    ("build-essential", Program("cc")),
    ("pkg-config", Program("pkg-config")),
    ("nodejs", Program("node")),
    ("npm", Program("npm")),
    ("libwebkit2gtk-4.1-dev", Library("webkit2gtk-4.1")),
    ("libayatana-appindicator3-dev", Library("ayatana-appindicator3-0.1")),
    ("librsvg2-dev", Library("librsvg-2.0")),
    ("libxdo-dev", Package),
];

pub const TO_TEST: &[Need] = &[
    ("git", Program("git")),
    ("python3-venv", Python("ensurepip")),
    ("iproute2", Program("ip")),
    ("procps", Program("kill")),
    ("bsdutils", Program("script")),
    ("util-linux", Program("prlimit")),
    ("time", Program("time")),
    ("strace", Program("strace")),
    ("mount", Program("mount")),
    ("libfaketime", Package),
    ("xvfb", Program("Xvfb")),
    ("dbus", Program("dbus-daemon")),
    ("systemd", Program("busctl")),
    ("x11-utils", Program("xprop")),
    ("xdotool", Program("xdotool")),
    ("openbox", Program("openbox")),
    ("dunst", Program("dunst")),
    ("gnome-keyring", Program("gnome-keyring-daemon")),
    ("libsecret-tools", Program("secret-tool")),
    ("xfce4-panel", Program("xfce4-panel")),
    ("gnome-shell", Program("gnome-shell")),
    ("gnome-shell-extension-appindicator", Package),
    ("gjs", Program("gjs")),
    ("fonts-cantarell", Package),
    ("webkit2gtk-driver", Program("WebKitWebDriver")),
    ("imagemagick", Program("import")),
    ("chromium", Program("chromium")),
    ("chromium-driver", Program("chromedriver")),
    ("fonts-dejavu-core", Package),
    ("postgresql", Package),
    ("openssl", Program("openssl")),
];

pub const TO_PACKAGE: &[Need] = &[
    ("dpkg-dev", Program("dpkg-shlibdeps")),
    ("desktop-file-utils", Program("desktop-file-validate")),
    ("musl-tools", Program("musl-gcc")),
    ("mount", Program("mount")),
];

const OLDEST_NODE: u32 = 18;

pub fn provide(needs: &[&[Need]]) -> Result<()> {
    let is_debian = on_path("apt-get") && on_path("dpkg-query");
    let missing = needs.iter().copied().flatten().filter(|(package, proof)| !is_there(package, proof, is_debian));
    let missing: Vec<_> = missing.map(|(package, _)| *package).collect();
    match missing.join(" ") {
        none if none.is_empty() => {}
        _ if is_debian => install(&missing)?,
        names => bail!("install these first (as Debian names them), then run this again: {names}"),
    }
    require_node(OLDEST_NODE, "Building the window")
}

fn is_there(package: &str, proof: &Proof, is_debian: bool) -> bool {
    match proof {
        Program("node" | "npm") if !cfg!(target_os = "linux") => output(npm(Path::new("."), &["--version"])).is_some(),
        // macOS and Windows bring their own web view and tray.
        _ if !cfg!(target_os = "linux") => true,
        Program(name) => on_path(name),
        Library(name) => output(command("pkg-config", &["--exists", name])).is_some(),
        Python(module) => output(command("python3", &["-c", &format!("import {module}")])).is_some(),
        Package if is_debian => {
            output(command("dpkg-query", &["-W", "-f=${db:Status-Status}", package])).as_deref() == Some("installed")
        }
        Package => true,
    }
}

pub fn is_root() -> bool {
    output(command("id", &["-u"])).as_deref() == Some("0")
}

pub fn is_ci() -> bool {
    std::env::var_os("CI").is_some_and(|value| !value.is_empty() && value != "false")
}

fn install(packages: &[&str]) -> Result<()> {
    let is_root = is_root();
    if !is_root && !is_ci() && !agrees(&format!("Install these with sudo apt-get?\n  {}\n[Y/n] ", packages.join(" ")))?
    {
        bail!("install these, then run this again:\n  sudo apt-get install {}", packages.join(" "));
    }
    let apt = |arguments: &[&str]| {
        let mut apt = if is_root { command("env", &[]) } else { command("sudo", &["env"]) };
        apt.args(["DEBIAN_FRONTEND=noninteractive", "apt-get"]).args(arguments);
        apt
    };
    // One broken third-party source fails the update, while the install may still work.
    if let Err(error) = apt(&["update"]).run() {
        eprintln!("warning: {error}");
    }
    apt(&["install", "--yes", "--no-install-recommends"]).args(packages).run()
}

fn agrees(question: &str) -> Result<bool> {
    if !std::io::stdin().is_terminal() {
        return Ok(false);
    }
    print!("{question}");
    std::io::stdout().flush()?;
    let mut answer = String::new();
    Ok(std::io::stdin().read_line(&mut answer)? > 0 && matches!(&*answer.trim().to_lowercase(), "" | "y" | "yes"))
}

pub fn require_node(oldest: u32, purpose: &str) -> Result<()> {
    let version = output(command("node", &["--version"])).unwrap_or_default();
    let major = version.trim_start_matches('v').split('.').next().and_then(|major| major.parse::<u32>().ok());
    if major.is_none_or(|major| major < oldest) {
        bail!("{purpose} needs Node.js {oldest} or later, and this is {version}. Put a newer one on PATH");
    }
    Ok(())
}

/// Rust's standard library for another system.
pub fn provide_target(target: &str) -> Result<()> {
    let library = output(command("rustc", &["--print", "target-libdir", "--target", target]));
    if library.is_some_and(|folder| Path::new(&folder).is_dir()) {
        return Ok(());
    }
    let added = command("rustup", &["target", "add", target]).run();
    added.with_context(|| format!("this needs Rust's standard library for {target}"))
}

pub fn npm(dir: &Path, arguments: &[&str]) -> Command {
    let mut npm = command(if cfg!(windows) { "npm.cmd" } else { "npm" }, arguments);
    npm.current_dir(dir);
    npm
}

pub fn command(program: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(arguments);
    command
}

fn output(mut command: Command) -> Option<String> {
    let output = command.stdin(Stdio::null()).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn on_path(program: &str) -> bool {
    find(program).is_some()
}

pub fn find(program: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).map(|dir| dir.join(program)).find(|file| file.is_file())
}
