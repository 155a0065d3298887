use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;

use serde_json::Value;

use super::eventually;

pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {:?}\n{}", self.stdout, self.stderr))
    }

    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.code, 0, "{}\n{}", self.stdout, self.stderr);
        self
    }
}

pub trait Run {
    /// Starts it with this input, and goes on.
    fn start(&mut self, input: impl AsRef<[u8]>) -> Running;

    fn run_with(&mut self, input: impl AsRef<[u8]>) -> Output {
        self.start(input).finish()
    }

    fn run(&mut self) -> Output {
        self.run_with("")
    }
}

impl Run for Command {
    fn start(&mut self, input: impl AsRef<[u8]>) -> Running {
        let spawned = self.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = spawned.unwrap_or_else(|error| panic!("cannot start {:?}: {error}", self.get_program()));
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
        std::thread::spawn(move || stdin.write_all(&input));
        let readers = vec![collect(child.stdout.take().unwrap()), collect(child.stderr.take().unwrap())];
        Running { child, readers }
    }
}

fn collect(mut pipe: impl Read + Send + 'static) -> JoinHandle<String> {
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        pipe.read_to_end(&mut bytes).unwrap();
        String::from_utf8_lossy(&bytes).into_owned()
    })
}

/// Killed when dropped, so that a failing test leaves nothing behind.
pub struct Running {
    pub child: Child,
    readers: Vec<JoinHandle<String>>,
}

impl Running {
    #[track_caller]
    pub fn finish(mut self) -> Output {
        let status = eventually("a program to end", || self.child.try_wait().unwrap());
        let [stdout, stderr] = [0, 0].map(|first| self.readers.remove(first).join().unwrap());
        Output { code: status.code().unwrap_or(-1), stdout, stderr }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Stops all of a process's threads, until the result is dropped.
pub fn suspend(child: &Child) -> impl Drop + use<> {
    struct Suspended(u32);
    impl Drop for Suspended {
        fn drop(&mut self) {
            set_running(self.0, true);
        }
    }
    assert!(set_running(child.id(), false));
    Suspended(child.id())
}

#[cfg(unix)]
fn set_running(id: u32, runs: bool) -> bool {
    Command::new("kill").args([if runs { "-CONT" } else { "-STOP" }, &id.to_string()]).run().code == 0
}

#[cfg(windows)]
fn set_running(id: u32, runs: bool) -> bool {
    use windows_sys::Win32::Foundation::HANDLE;
    use windows_sys::Win32::System::Threading::{OpenProcess, PROCESS_SUSPEND_RESUME};
    #[link(name = "ntdll")]
    unsafe extern "system" {
        fn NtSuspendProcess(process: HANDLE) -> i32;
        fn NtResumeProcess(process: HANDLE) -> i32;
    }
    // SAFETY: both calls refuse a handle that is null.
    unsafe { (if runs { NtResumeProcess } else { NtSuspendProcess })(OpenProcess(PROCESS_SUSPEND_RESUME, 0, id)) >= 0 }
}
