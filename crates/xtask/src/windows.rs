//! `cargo xtask test-windows`: builds for Windows, and runs the portable tests under Wine.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use crate::system::Proof::Program;
use crate::workspace::{Run, Workspace};
use crate::{system, tools};

const TARGET: &str = "x86_64-pc-windows-gnu";
const COMPILER: &str = "x86_64-w64-mingw32-gcc";
const PACKAGES: &[system::Need] = &[
    ("wine", Program("wine")),
    ("wine64", system::Proof::Package),
    ("gcc-mingw-w64-x86-64", Program(COMPILER)),
    ("g++-mingw-w64-x86-64", Program("x86_64-w64-mingw32-g++")),
    ("git", Program("git")),
];
/// Builds for Windows, from conda-forge.
const PROGRAMS: [&str; 2] = ["nodejs=22.22.2", "powershell=7.5.4"];
/// What the tests take from Git for Windows, which conda-forge does not have. The host's own stand in.
const FROM_HOST: [&str; 11] =
    ["sh", "git", "cat", "chmod", "cp", "find", "grep", "python3", "sed", "sha256sum", "sleep"];

/// Rust's standard library takes its random numbers from a library that Wine 8 does not have.
const RANDOM_NUMBERS: &str = "#include <windows.h>
BOOLEAN WINAPI SystemFunction036(void *buffer, ULONG length);
__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *buffer, SIZE_T length) { return SystemFunction036(buffer, length); }
";

pub fn test(workspace: &Workspace, filters: &[String]) -> Result<()> {
    if !cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        bail!("this runs Wine on Linux for x86-64. On Windows itself, run `cargo xtask test`");
    }
    system::provide(&[system::TO_BUILD, PACKAGES])?;
    system::provide_target(TARGET)?;
    let tools = tools::provide_for_node(workspace)?;
    write_launchers(&tools.join("agents/node_modules/.bin"))?;
    let programs = provide_programs(&tools)?;
    workspace.cargo_portable(&["build", "--target", TARGET, "--bins", "--tests", "--examples"]).run()?;

    let wine = Wine::start()?;
    let from_host = wine.dir.path().join("from-host");
    fs::create_dir(&from_host)?;
    let rig = workspace.target.join(TARGET).join("debug/examples/rig.exe");
    FROM_HOST.iter().try_for_each(|name| fs::copy(&rig, from_host.join(format!("{name}.exe"))).map(drop))?;
    let path = [programs.join("powershell"), programs, from_host].map(|folder| on_drive(&folder)).join(";");

    let mut tests = workspace.cargo_portable(&["test", "--target", TARGET, "--no-fail-fast"]);
    let home = wine.dir.path().display();
    tests.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", format!("env HOME={home} wine"));
    wine.around(&mut tests).env("WINEPATH", path).env("HANDRAIL_TEST_TOOLS", on_drive(&tools));
    tests.arg("--").args(filters).run()
}

fn provide_programs(tools: &Path) -> Result<PathBuf> {
    let folder = tools.join(format!("windows-{}", PROGRAMS.join("-").replace('=', "-")));
    if !folder.join("powershell/pwsh.exe").exists() {
        system::find("micromamba")
            .context("put micromamba on PATH, which installs Node.js and PowerShell for Windows")?;
        let mut create = system::command("micromamba", &["create", "--yes", "--channel", "conda-forge", "--no-deps"]);
        create.args(["--platform", "win-64", "--prefix"]).arg(&folder).args(PROGRAMS).run()?;
    }
    Ok(folder)
}

/// npm writes a batch file for each of its programs, but only on Windows.
fn write_launchers(folder: &Path) -> Result<()> {
    for link in folder.read_dir()? {
        let link = link?.path();
        if let Ok(script) = link.read_link() {
            fs::write(link.with_extension("cmd"), format!("@node \"%~dp0{}\" %*\r\n", script.display()))?;
        }
    }
    Ok(())
}

/// Wine's drive Z is the host's root.
fn on_drive(path: &Path) -> String {
    format!("Z:{}", path.display()).replace('/', r"\")
}

/// A throwaway Windows, with a registry and a keychain of its own. All that runs in it ends when this is dropped.
struct Wine {
    dir: tempfile::TempDir,
}

impl Wine {
    fn start() -> Result<Self> {
        let wine = Self { dir: tempfile::tempdir()? };
        let [prefix, temporary, source] = ["prefix", "tmp", "random.c"].map(|name| wine.dir.path().join(name));
        [&prefix, &temporary].into_iter().try_for_each(fs::create_dir)?;
        // Its services start now and stay. Started by a test, they would keep that test's pipes open.
        wine.command("wineserver", &["--persistent"]).run()?;
        wine.command("wineboot", &["--init"]).run()?;
        let temporary = on_drive(&temporary);
        for [key, name, value] in [
            [r"HKCU\Software\Wine", "Version", "win10"],
            // Windows exist, but are drawn nowhere.
            [r"HKCU\Software\Wine\Drivers", "Graphics", "null"],
            // A crash ends the program, with no dialog.
            [r"HKCU\Software\Wine\WineDbg", "ShowCrashDialog", "0"],
            [r"HKCU\Environment", "TEMP", &temporary],
            [r"HKCU\Environment", "TMP", &temporary],
        ] {
            wine.command("wine", &["reg", "add", key, "/f", "/v", name, "/d", value]).run()?;
        }
        let library = prefix.join("drive_c/windows/system32/bcryptprimitives.dll");
        if !library.exists() {
            fs::write(&source, RANDOM_NUMBERS)?;
            system::command(COMPILER, &["-shared", "-o"]).args([library, source]).arg("-ladvapi32").run()?;
        }
        // The same goes for its desktop, which stays as long as a window is open.
        wine.command("wine", &["start", "notepad"]).run()?;
        Ok(wine)
    }

    fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = system::command(program, arguments);
        self.around(&mut command).env("HOME", self.dir.path());
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    fn around<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("WINEPREFIX", self.dir.path().join("prefix")).env("WINEDEBUG", "-all").env("LC_ALL", "C.UTF-8");
        // No menu entries for the host's desktop, and no offer to download a browser.
        command
            .env("WINEDLLOVERRIDES", "winemenubuilder.exe,mshtml=")
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        if let Err(error) = self.command("wineserver", &["--kill"]).run() {
            eprintln!("warning: {error}");
        }
    }
}
