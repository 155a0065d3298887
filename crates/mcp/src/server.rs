//! The real server's process, and the promise that nothing it starts outlives the guard.

use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

#[derive(Debug, thiserror::Error)]
pub enum SpawnError {
    #[error(
        "cannot start the server: `{program}` was not found. Give its full path, or add its folder to PATH ({path})"
    )]
    NotFound { program: String, path: String },
    #[error("cannot start the server `{program}`: {cause}")]
    Other { program: String, cause: io::Error },
}

/// What the guard stands in front of.
pub enum Upstream {
    Program {
        program: OsString,
        arguments: Vec<OsString>,
    },
    /// A server within this process. It closes its output once its input is closed, or soon after `end` is called.
    Pipes {
        input: PipeWriter,
        output: PipeReader,
        end: Box<dyn FnOnce()>,
    },
}

pub type Input = Box<dyn Write + Send>;

pub struct Server {
    process: Option<Process>,
    end: Option<Box<dyn FnOnce()>>,
}

impl Server {
    pub fn start(upstream: Upstream) -> Result<(Self, Input, Box<dyn Read + Send>), SpawnError> {
        Ok(match upstream {
            Upstream::Program { program, arguments } => {
                let (process, stdin, stdout) = Process::spawn(&program, &arguments)?;
                (Self { process: Some(process), end: None }, Box::new(stdin), Box::new(stdout))
            }
            Upstream::Pipes { input, output, end } => {
                (Self { process: None, end: Some(end) }, Box::new(input), Box::new(output))
            }
        })
    }

    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.process.as_mut()?.exit_status()
    }

    pub fn wait_for_exit(&mut self, patience: Duration) -> Option<ExitStatus> {
        self.process.as_mut()?.wait_for_exit(patience)
    }

    pub fn end(&mut self) {
        self.process.iter_mut().for_each(Process::end);
        self.end.take().into_iter().for_each(|end| end());
    }
}

struct Process {
    child: Child,
    group: Group,
}

impl Process {
    fn spawn(program: &OsString, arguments: &[OsString]) -> Result<(Self, ChildStdin, ChildStdout), SpawnError> {
        let name = || program.to_string_lossy().into_owned();
        let other = |cause| SpawnError::Other { program: name(), cause };
        let mut command = Command::new(found_on_path(program));
        // The team's key and the judge's are Handrail's own.
        command.env_remove("HANDRAIL_KEY").env_remove("HANDRAIL_JUDGE_KEY");
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        let group = Group::around(&mut command).map_err(other)?;
        let mut child = command.spawn().map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => {
                SpawnError::NotFound { program: name(), path: std::env::var("PATH").unwrap_or_default() }
            }
            _ => other(cause),
        })?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (stdin, stdout) = pipes.ok_or_else(|| other(io::Error::other("it has no pipes")))?;
        Ok((Self { child, group }, stdin, stdout))
    }

    fn exit_status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    fn wait_for_exit(&mut self, patience: Duration) -> Option<ExitStatus> {
        let started = Instant::now();
        while self.exit_status().is_none() && started.elapsed() < patience {
            std::thread::sleep(Duration::from_millis(5));
        }
        self.exit_status()
    }

    /// Asks the server and all its children to end, and then makes them.
    fn end(&mut self) {
        self.group.terminate();
        self.wait_for_exit(Duration::from_secs(1));
        self.group.kill();
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Windows finds `npx.cmd` under the name `npx` only through a shell.
fn found_on_path(program: &OsString) -> OsString {
    let variable = |name| std::env::var_os(name).filter(|_| cfg!(windows));
    let found = variable("PATH").and_then(|path| {
        with_ending(program, &path, &variable("PATHEXT").unwrap_or(".COM;.EXE;.BAT;.CMD".into()).to_string_lossy())
    });
    found.unwrap_or_else(|| program.clone())
}

fn with_ending(program: &OsString, path: &OsString, endings: &str) -> Option<OsString> {
    let is_bare = std::path::Path::new(program).components().count() == 1;
    let folders: Vec<_> = if is_bare { std::env::split_paths(path).collect() } else { vec!["".into()] };
    let in_folder = |folder: std::path::PathBuf| {
        endings.split(';').filter(|ending| !ending.is_empty()).map(move |ending| {
            let mut file = folder.join(program).into_os_string();
            file.push(ending);
            file
        })
    };
    folders.into_iter().flat_map(in_folder).find(|file| std::path::Path::new(file).is_file())
}

/// A process group, led by a shell that ends the group if the guard is killed before it can do so itself.
#[cfg(unix)]
struct Group {
    leader: Child,
}

#[cfg(unix)]
impl Group {
    /// The `read` returns when the guard's end of the pipe closes, however the guard ends.
    const WATCH: &str = "trap '' TERM; read -r _; kill -s TERM 0; sleep 1; kill -s KILL 0";

    fn around(server: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        let mut watch = Command::new("/bin/sh");
        watch.args(["-c", Self::WATCH, "handrail-guard-watch"]).env_clear().env("PATH", "/usr/bin:/bin");
        let leader =
            watch.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        server.process_group(rustix::process::Pid::from_child(&leader).as_raw_pid());
        Ok(Self { leader })
    }

    fn signal(&self, signal: rustix::process::Signal) {
        let _ = rustix::process::kill_process_group(rustix::process::Pid::from_child(&self.leader), signal);
    }

    fn terminate(&self) {
        self.signal(rustix::process::Signal::TERM);
    }

    fn kill(&self) {
        self.signal(rustix::process::Signal::KILL);
    }
}

#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
        let _ = self.leader.wait();
    }
}

/// Elsewhere, only the server's own process is ended.
#[cfg(not(unix))]
struct Group;

#[cfg(not(unix))]
impl Group {
    fn around(_server: &mut Command) -> io::Result<Self> {
        Ok(Self)
    }

    fn terminate(&self) {}

    fn kill(&self) {}
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_script_is_found_by_its_bare_name() {
        let folder = tempfile::tempdir().unwrap();
        // Node installs both, and Windows cannot start the first.
        ["npx", "npx.CMD"].iter().for_each(|name| std::fs::write(folder.path().join(name), "").unwrap());
        let (path, script) = (folder.path().into(), Some(folder.path().join("npx.CMD").into()));
        assert_eq!(with_ending(&"npx".into(), &path, ".EXE;;.CMD"), script);
        assert_eq!(with_ending(&folder.path().join("npx").into(), &"".into(), ".EXE;.CMD"), script);
        assert_eq!(with_ending(&"uvx".into(), &path, ".EXE;.CMD"), None);
    }
}
