//! The shells in which agents start their hooks.

use std::path::PathBuf;
use std::process::Command;

use crate::agents::claude_code::GIT_BASH;
use crate::launch::Shell;
use crate::{Machine, Os};

/// It takes a command line as its last argument. It has next to nothing in its environment, as a desktop app would start it.
pub fn command(machine: &Machine, shell: Shell) -> Command {
    let system = machine.variable("SystemRoot").unwrap_or(r"C:\Windows".into());
    let (program, flags): (PathBuf, &[&str]) = match (shell, machine.os) {
        (Shell::PowerShell, _) => {
            let built_in = || system.join(r"System32\WindowsPowerShell\v1.0\powershell.exe");
            let newer = on_path(machine, "pwsh.exe").next().map(|folder| folder.join("pwsh.exe"));
            (newer.unwrap_or_else(built_in), &["-NoProfile", "-NonInteractive", "-Command"])
        }
        (_, Os::Windows) => (git_bash(machine).unwrap_or_default(), &["-c"]),
        _ => ("/bin/sh".into(), &["-c"]),
    };
    let mut command = handrail_os::programs::command(program);
    command.args(flags).env_clear().env("HOME", machine.home.user());
    if machine.os == Os::Windows {
        command.env("USERPROFILE", machine.home.user()).env("PATH", system.join("System32")).env("SystemRoot", system);
        command.env("PATHEXT", ".EXE");
    } else {
        command.env("PATH", "/usr/bin:/bin");
    }
    command
}

/// The `bash` on the PATH of Windows is WSL's. Git's lies beside the folder that Git puts there.
pub fn git_bash(machine: &Machine) -> Option<PathBuf> {
    let beside_git = on_path(machine, "git.exe").map(|folder| folder.with_file_name("bin").join("bash.exe"));
    let usual = PathBuf::from(r"C:\Program Files\Git\bin\bash.exe");
    machine.variable(GIT_BASH).into_iter().chain(beside_git).chain([usual]).find(|bash| bash.is_file())
}

/// The folders of PATH that have this file.
fn on_path(machine: &Machine, file: &'static str) -> impl Iterator<Item = PathBuf> {
    let folders = machine.variables.get("PATH").into_iter().flat_map(std::env::split_paths);
    folders.filter(move |folder| folder.is_absolute() && folder.join(file).is_file())
}
