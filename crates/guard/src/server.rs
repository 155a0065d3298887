//! The real server's process, and the promise that nothing it starts outlives the guard.

use std::ffi::OsString;
use std::io;
use std::io::{PipeReader, PipeWriter, Read, Write};
use std::process::{ChildStdin, ChildStdout, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use handrail_os::programs::Tree;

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

struct Process(Tree);

impl Process {
    fn spawn(program: &OsString, arguments: &[OsString]) -> Result<(Self, ChildStdin, ChildStdout), SpawnError> {
        let name = || program.to_string_lossy().into_owned();
        let other = |cause| SpawnError::Other { program: name(), cause };
        let mut command = handrail_os::programs::command(program);
        // The team's key and the judge's are Handrail's own.
        command.env_remove("HANDRAIL_KEY").env_remove("HANDRAIL_JUDGE_KEY");
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut tree = Tree::spawn(command).map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => {
                SpawnError::NotFound { program: name(), path: std::env::var("PATH").unwrap_or_default() }
            }
            _ => other(cause),
        })?;
        let (stdin, stdout) = tree.take_pipes().ok_or_else(|| other(io::Error::other("it has no pipes")))?;
        Ok((Self(tree), stdin, stdout))
    }

    fn exit_status(&mut self) -> Option<ExitStatus> {
        self.0.try_wait().ok().flatten()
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
        self.0.ask_to_end();
        self.wait_for_exit(Duration::from_secs(1));
        self.0.kill();
    }
}
