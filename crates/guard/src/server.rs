//! The real server's process, and the promise that nothing it starts outlives the guard.

use std::ffi::OsString;
use std::io;
use std::io::{PipeReader, PipeWriter};
use std::process::{ExitStatus, Stdio};

use handrail_os::programs::Tree;

use crate::events::{Event, Events};
use crate::pipes::{Input, Output, Poller};

#[derive(Debug, thiserror::Error)]
pub enum SpawnError {
    #[error(
        "cannot start the server: `{program}` was not found. Give its full path, or add its folder to PATH ({path})"
    )]
    NotFound { program: String, path: String },
    #[error("cannot start the server `{program}`: {cause}")]
    Other { program: String, cause: io::Error },
    #[error("cannot set up the guard's pipes: {0}")]
    Pipes(#[from] io::Error),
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

#[derive(Default)]
pub struct Server {
    process: Option<Tree>,
    /// `Some` once the process has exited.
    status: Option<ExitStatus>,
    end_in_process: Option<Box<dyn FnOnce()>>,
}

impl Server {
    /// Also gives the streams from it and to it.
    pub fn start(upstream: Upstream, poller: &Poller, events: Events) -> Result<(Self, Input, Output), SpawnError> {
        match upstream {
            Upstream::Program { program, arguments } => {
                let mut process = spawn(&program, &arguments)?;
                process.on_exit(move || events.send(Event::ServerExited))?;
                let (stdin, stdout) = process.take_pipes().ok_or_else(|| io::Error::other("the server has none"))?;
                Ok((Self { process: Some(process), ..Self::default() }, poller.input(stdout)?, poller.output(stdin)?))
            }
            Upstream::Pipes { input, output, end } => Ok((
                Self { end_in_process: Some(end), ..Self::default() },
                poller.input(output)?,
                poller.output(input)?,
            )),
        }
    }

    pub fn note_exit(&mut self) {
        self.status = self.process.as_mut().and_then(|process| process.try_wait().ok()?);
    }

    pub fn status(&self) -> Option<ExitStatus> {
        self.status
    }

    /// Whether there is a process to wait for.
    pub fn is_running(&self) -> bool {
        self.process.is_some() && self.status.is_none()
    }

    /// Asks the server and all its children to end.
    pub fn ask_to_end(&mut self) {
        self.process.iter_mut().for_each(Tree::ask_to_end);
        self.end_in_process.take().into_iter().for_each(|end| end());
    }

    pub fn kill(&mut self) {
        self.process.iter_mut().for_each(Tree::kill);
    }
}

fn spawn(program: &OsString, arguments: &[OsString]) -> Result<Tree, SpawnError> {
    let mut command = handrail_os::programs::command(program);
    // The team's key and the judge's are Handrail's own.
    command.env_remove("HANDRAIL_KEY").env_remove("HANDRAIL_JUDGE_KEY");
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
    let program = program.to_string_lossy().into_owned();
    Tree::spawn(command).map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => SpawnError::NotFound { program, path: std::env::var("PATH").unwrap_or_default() },
        _ => SpawnError::Other { program, cause },
    })
}
