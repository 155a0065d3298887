//! On Unix a tree is a process group, led by a shell that ends the group if we are killed before we can.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};

use handrail_base::Ignore;
use rustix::process::{Pid, Signal, kill_process_group};

/// The `read` returns when our end of the pipe closes, however we end.
const WATCH: &str = "trap '' TERM; read -r _; kill -s TERM 0; sleep 1; kill -s KILL 0";
const HAS_ENDED: &str = "the process has ended already";

/// A program and all that it starts. None of it outlives this value, or this process.
pub struct Tree {
    child: Child,
    leader: Leader,
}

struct Leader(Child);

impl Tree {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let mut watch = Command::new("/bin/sh");
        watch.args(["-c", WATCH, "handrail-guard-watch"]).env_clear().env("PATH", "/usr/bin:/bin");
        watch.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // Of another kind, so that a missing shell is not taken for a missing program.
        let leader = Leader(watch.spawn().map_err(|cause| io::Error::other(format!("cannot start /bin/sh: {cause}")))?);
        let child = command.process_group(Pid::from_child(&leader.0).as_raw_pid()).spawn()?;
        Ok(Self { child, leader })
    }

    pub fn take_pipes(&mut self) -> Option<(ChildStdin, ChildStdout)> {
        self.child.stdin.take().zip(self.child.stdout.take())
    }

    /// Of the program itself, whatever it has left running.
    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.child.try_wait()
    }

    /// As [`crate::ending::on_exit`], for the program itself.
    pub fn on_exit(&self, tell: impl FnOnce() + Send + 'static) -> io::Result<()> {
        crate::ending::on_exit(&self.child, tell)
    }

    pub fn ask_to_end(&mut self) {
        self.leader.signal(Signal::TERM);
    }

    pub fn kill(&mut self) {
        self.leader.signal(Signal::KILL);
        // It may have left the group.
        self.child.kill().ignore(HAS_ENDED);
        self.child.wait().ignore(HAS_ENDED);
    }
}

impl Leader {
    fn signal(&self, signal: Signal) {
        kill_process_group(Pid::from_child(&self.0), signal).ignore(HAS_ENDED);
    }
}

impl Drop for Leader {
    fn drop(&mut self) {
        self.signal(Signal::KILL);
        self.0.wait().ignore(HAS_ENDED);
    }
}
