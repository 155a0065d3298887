//! A disk and a clock for one sandbox alone, in a user and mount namespace that all its commands enter.

use std::fs;
use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use handrail_home::Timestamp;

use super::{Run, Sandbox};

pub const DAY: i64 = 24 * 60 * 60;

/// It lasts until its holder's input is closed.
pub struct Namespace(Child);

impl Namespace {
    /// `kinds` is `-m`, and more of the flags that `unshare` and `nsenter` share. `setup` runs in the home folder.
    pub fn around(sandbox: &mut Sandbox, kinds: &[&str], setup: &str) -> Self {
        // libfaketime leaves a semaphore behind for each process that is killed.
        let script = format!("{setup} && mount -t tmpfs none /dev/shm && echo ready && exec cat");
        let mut holder = sandbox.command("unshare");
        holder.arg("-r").args(kinds).args(["sh", "-c", &script]).current_dir(&sandbox.home);
        let mut holder = holder.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let said = BufReader::new(holder.stdout.take().unwrap()).lines().next();
        assert!(said.is_some(), "cannot mount in a user namespace");
        let (pid, project) = (holder.id().to_string(), sandbox.project.display().to_string());
        let enter =
            [&["nsenter", "-U", "--preserve-credentials", "-t", &pid], kinds, &["env", "-C", &project]].concat();
        sandbox.wrapper = enter.into_iter().map(String::from).collect();
        Self(holder)
    }
}

impl Drop for Namespace {
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}

/// Handrail's home on a small disk of its own.
pub struct Disk {
    /// The way to it from outside the namespace.
    pub root: PathBuf,
    _namespace: Namespace,
}

impl Disk {
    /// Keeps the maps that the home has.
    pub fn under(sandbox: &mut Sandbox) -> Self {
        let mounts = "mkdir -p .handrail/maps read-only && cp -r .handrail/maps . \
            && mount -t tmpfs -o size=4m,mode=700 none .handrail && mv maps .handrail \
            && mount --bind .handrail read-only && mount -o remount,bind,ro read-only";
        let namespace = Namespace::around(sandbox, &["-m"], mounts);
        let root = format!("/proc/{}/root{}/.handrail", namespace.0.id(), sandbox.home.display());
        Self { root: root.into(), _namespace: namespace }
    }

    /// Leaves so many pages of 4 KiB free.
    pub fn fill(&self, pages_left: u64) {
        let mut filler = File::options().create(true).append(true).open(self.root.join("filler")).unwrap();
        let error = std::iter::repeat_with(|| filler.write_all(&[0; 1 << 16])).find_map(Result::err).unwrap();
        assert_eq!(error.kind(), ErrorKind::StorageFull);
        filler.set_len(filler.metadata().unwrap().len() - pages_left * 4096).unwrap();
    }

    pub fn make_room(&self) {
        fs::remove_file(self.root.join("filler")).unwrap();
    }

    /// By a mount, because a file's mode does not bind root.
    pub fn set_read_only(&self, sandbox: &Sandbox, is_read_only: bool) {
        let line = if is_read_only { "mount --bind ~/read-only ~/.handrail" } else { "umount --lazy ~/.handrail" };
        sandbox.command("sh").args(["-c", line]).run().succeeded();
    }
}

/// The wall clock of running programs, through libfaketime. Timers and the dates of files stay true.
pub struct Clock {
    file: PathBuf,
    /// How far it is from the true time before any jump.
    lead: i64,
    _namespace: Namespace,
}

impl Clock {
    /// It starts at today's noon, so that no test meets midnight.
    pub fn of(sandbox: &mut Sandbox) -> Self {
        let namespace = Namespace::around(sandbox, &["-m"], "true");
        Self::starting_at(Timestamp::now().as_second() / DAY * DAY + DAY / 2, sandbox, namespace)
    }

    pub fn starting_at(second: i64, sandbox: &mut Sandbox, namespace: Namespace) -> Self {
        let lead = second - Timestamp::now().as_second();
        let clock = Self { file: sandbox.home.join("clock"), lead, _namespace: namespace };
        clock.set(0);
        sandbox.wrapper.extend([
            format!("LD_PRELOAD={}", libfaketime().display()),
            format!("FAKETIME_TIMESTAMP_FILE={}", clock.file.display()),
            "FAKETIME_NO_CACHE=1".into(),
            "FAKETIME_DONT_FAKE_MONOTONIC=1".into(),
        ]);
        clock
    }

    /// Puts it so many seconds ahead of where it would be without any jump.
    pub fn set(&self, seconds: i64) {
        let draft = self.file.with_extension("new");
        fs::write(&draft, format!("{:+}\n", self.lead + seconds)).unwrap();
        fs::rename(draft, &self.file).unwrap();
    }

    /// What it shows when it is set to `seconds`.
    pub fn time(&self, seconds: i64) -> Timestamp {
        Timestamp::from_second(Timestamp::now().as_second() + self.lead + seconds).unwrap()
    }
}

pub fn libfaketime() -> PathBuf {
    let folders = Path::new("/usr/lib").read_dir().unwrap().flatten().map(|entry| entry.path());
    let mut places = folders.chain(["/usr/lib".into()]).map(|folder| folder.join("faketime/libfaketimeMT.so.1"));
    places.find(|library| library.exists()).expect("libfaketime is not installed: run `cargo xtask test`")
}
