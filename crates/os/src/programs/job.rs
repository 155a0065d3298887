//! On Windows a tree is a job object, which the system ends when our handle to it closes, however we end.

use std::io;
use std::io::IsTerminal;
use std::process::{ChildStdin, ChildStdout, Command, ExitStatus};

use handrail_base::Ignore;
use process_wrap::std::{ChildWrapper, CommandWrap, CreationFlags, JobObject, KillOnDrop};

const CREATE_NO_WINDOW: u32 = 0x0800_0000;

/// In a terminal a child shares our console. Anywhere else it would open one of its own.
pub(crate) fn console_flags() -> u32 {
    if io::stderr().is_terminal() { 0 } else { CREATE_NO_WINDOW }
}

/// A program and all that it starts. None of it outlives this value, or this process.
pub struct Tree(Box<dyn ChildWrapper>);

impl Tree {
    /// The program starts suspended and joins the job before it runs, so none of its children is missed.
    pub fn spawn(command: Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        command.wrap(CreationFlags(console_flags())).wrap(JobObject).wrap(KillOnDrop).spawn().map(Self)
    }

    pub fn take_pipes(&mut self) -> Option<(ChildStdin, ChildStdout)> {
        self.0.stdin().take().zip(self.0.stdout().take())
    }

    /// Of the program itself, whatever it has left running.
    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        // Below both wrappers, because the job counts as running until it is empty.
        self.0.inner_mut().inner_mut().try_wait()
    }

    /// As [`crate::ending::on_exit`], for the program itself.
    pub fn on_exit(&self, tell: impl FnOnce() + Send + 'static) -> io::Result<()> {
        crate::ending::on_exit(self.0.try_inner_child().ok_or(io::ErrorKind::Unsupported)?, tell)
    }

    /// Windows has no signal to ask with.
    pub fn ask_to_end(&mut self) {
        self.kill();
    }

    pub fn kill(&mut self) {
        self.0.kill().ignore("the job has ended already");
    }
}
