//! Learning that this process should end, or that a child has ended, without polling.

use std::io;
use std::process::Child;

/// Calls `tell`, on another thread, for each SIGHUP, SIGINT and SIGTERM. They then no longer kill this process.
#[cfg(unix)]
pub fn on_interrupt(tell: impl Fn() + Send + 'static) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGTERM])?;
    std::thread::Builder::new().spawn(move || signals.forever().for_each(|_| tell())).map(drop)
}

/// Windows has no such signals.
#[cfg(windows)]
pub fn on_interrupt(_tell: impl Fn() + Send + 'static) -> io::Result<()> {
    Ok(())
}

/// Calls `tell`, on another thread, once the child has exited. Its status is left for [`Child::try_wait`].
#[cfg(unix)]
pub fn on_exit(child: &Child, tell: impl FnOnce() + Send + 'static) -> io::Result<()> {
    use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
    let pid = Pid::from_child(child);
    let wait = move || waitid(WaitId::Pid(pid), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT);
    let waiting = std::thread::Builder::new().spawn(move || {
        // Any other error means that the status has already been taken.
        while matches!(wait(), Err(rustix::io::Errno::INTR)) {}
        tell();
    });
    waiting.map(drop)
}

/// Calls `tell`, on another thread, once the child has exited. Its status is left for [`Child::try_wait`].
#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library waits only for a child that nobody else can end meanwhile")]
pub fn on_exit(child: &Child, tell: impl FnOnce() + Send + 'static) -> io::Result<()> {
    use std::os::windows::io::{AsHandle, AsRawHandle};

    use windows::Win32::Foundation::HANDLE;
    use windows::Win32::System::Threading::{INFINITE, WaitForSingleObject};
    let process = child.as_handle().try_clone_to_owned()?;
    let waiting = std::thread::Builder::new().spawn(move || {
        // SAFETY: this thread owns the handle.
        unsafe { WaitForSingleObject(HANDLE(process.as_raw_handle()), INFINITE) };
        tell();
    });
    waiting.map(drop)
}

/// Sends SIGTERM to a child that still runs. Windows has no signal to ask with, so there it is killed.
pub fn ask_to_end(child: &mut Child) -> io::Result<()> {
    #[cfg(unix)]
    if child.try_wait()?.is_none() {
        rustix::process::kill_process(rustix::process::Pid::from_child(child), rustix::process::Signal::TERM)?;
    }
    #[cfg(windows)]
    child.kill()?;
    Ok(())
}

/// Makes the child end when this process does, however that ends. What the child starts, such as a browser, lives on.
#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library has no job objects")]
pub fn end_with_us(child: &Child) -> io::Result<()> {
    use std::os::windows::io::AsRawHandle;

    use windows::Win32::Foundation::HANDLE;
    use windows::Win32::System::JobObjects::{
        AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
        JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK, JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
        SetInformationJobObject,
    };
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
    let size = size_of_val(&limits) as u32;
    // SAFETY: the size is that of `limits`, and the child's handle is open. The job's stays open until this process ends.
    unsafe {
        let job = CreateJobObjectW(None, None)?;
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, (&raw const limits).cast(), size)?;
        Ok(AssignProcessToJobObject(job, HANDLE(child.as_raw_handle()))?)
    }
}
