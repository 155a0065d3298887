//! Linux has `/proc`, and macOS has `ps`.

pub use std::os::unix::process::parent_id as parent;
use std::process::{Command, Stdio};

use super::Start;

pub fn parent_and_name(process: u32) -> Option<(u32, String)> {
    if cfg!(target_os = "macos") { from_ps(process) } else { from_proc(process) }
}

fn from_proc(process: u32) -> Option<(u32, String)> {
    // The program's name comes first, and may contain anything.
    let status = std::fs::read(format!("/proc/{process}/stat")).ok()?;
    let status = String::from_utf8_lossy(&status);
    let (program, fields) = status.split_once(" (")?.1.rsplit_once(") ")?;
    Some((fields.split(' ').nth(1)?.parse().ok()?, program.to_owned()))
}

/// The same where there is no /proc. macOS gives the program's whole path, or `-zsh` for a login shell.
fn from_ps(process: u32) -> Option<(u32, String)> {
    let (parent, program) = ps(process, ["ppid=", "comm="])?;
    Some((parent.parse().ok()?, program.rsplit('/').next()?.trim_start_matches('-').to_owned()))
}

pub fn start_of(process: u32) -> Option<Start> {
    if cfg!(target_os = "macos") { start_from_ps(process) } else { start_from_proc(process) }
}

fn start_from_proc(process: u32) -> Option<Start> {
    let line = std::fs::read(format!("/proc/{process}/cmdline")).ok()?;
    let input = std::fs::read_link(format!("/proc/{process}/fd/0")).unwrap_or_default();
    Some(Start {
        words: String::from_utf8_lossy(&line).split_terminator('\0').map(str::to_owned).collect(),
        has_terminal: input.starts_with("/dev/pts") || input.to_string_lossy().starts_with("/dev/tty"),
    })
}

/// `ps` does not show where an argument with spaces ends, or whether the input is redirected.
fn start_from_ps(process: u32) -> Option<Start> {
    let (terminal, line) = ps(process, ["tty=", "args="])?;
    Some(Start { words: line.split(' ').map(str::to_owned).collect(), has_terminal: !terminal.starts_with('?') })
}

/// Only the second column may contain spaces.
fn ps(process: u32, [first, second]: [&str; 2]) -> Option<(String, String)> {
    let mut ps = Command::new("/bin/ps");
    ps.args(["-ww", "-o", first, "-o", second, "-p", &process.to_string()]).stdin(Stdio::null());
    let said = ps.output().ok()?.stdout;
    let said = String::from_utf8_lossy(&said);
    said.trim().split_once(' ').map(|(first, second)| (first.to_owned(), second.trim().to_owned()))
}

#[cfg(test)]
#[cfg(target_os = "linux")]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn ps_and_proc_tell_the_same() {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "echo; read x", "--prompt=hi"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut shell = shell.spawn().unwrap();
        shell.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let id = shell.id();
        for found in [from_proc(id), from_ps(id)] {
            assert_eq!(found, Some((std::process::id(), "sh".to_owned())));
        }
        for words in [start_from_proc(id), start_from_ps(id)].map(|start| start.unwrap().words) {
            assert_eq!([&words[0], words.last().unwrap()], ["/bin/sh", "--prompt=hi"]);
        }
        shell.wait().unwrap();
        assert_eq!((from_proc(id), from_ps(id)), (None, None));
    }
}
