//! The real server's process, and the promise that nothing it starts outlives the guard.

use std::ffi::OsString;
use std::io;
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

pub struct Server {
    child: Child,
    group: Group,
}

impl Server {
    pub fn spawn(program: &OsString, arguments: &[OsString]) -> Result<(Self, ChildStdin, ChildStdout), SpawnError> {
        let name = || program.to_string_lossy().into_owned();
        let other = |cause| SpawnError::Other { program: name(), cause };
        let mut command = Command::new(program);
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

    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    pub fn wait_for_exit(&mut self, patience: Duration) -> Option<ExitStatus> {
        let started = Instant::now();
        while self.exit_status().is_none() && started.elapsed() < patience {
            std::thread::sleep(Duration::from_millis(5));
        }
        self.exit_status()
    }

    /// Asks the server and all its children to end, and then makes them.
    pub fn end(&mut self) {
        self.group.terminate();
        self.wait_for_exit(Duration::from_secs(1));
        self.group.kill();
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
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
