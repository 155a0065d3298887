//! Follows folders with inotify. It needs no thread: the events wait in the kernel until they are asked for.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsStr;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::Errno;

/// The file systems that only this kernel writes to: ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS, F2FS and bcachefs. A share
/// or a virtual machine's mount can change with no event.
const LOCAL_FILE_SYSTEMS: [u32; 8] =
    [0xef53, 0x5846_5342, 0x9123_683e, 0x0102_1994, 0x794c_7630, 0x2fc1_2fc1, 0xf2f5_2010, 0xca45_1a4e];
/// Editors and other tools draw on the same allowance of watches, so a larger tree is not followed.
const MOST_FOLDERS: usize = 30_000;

pub struct Following {
    inotify: OwnedFd,
    root: PathBuf,
    /// The root's device and inode. No event tells that a folder above it has moved.
    identity: (u64, u64),
    folders: HashMap<i32, PathBuf>,
}

fn identity(folder: &Path) -> io::Result<(u64, u64)> {
    folder.metadata().map(|found| (found.dev(), found.ino()))
}

impl Following {
    pub fn start(root: &Path) -> io::Result<Self> {
        let inotify = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?;
        Ok(Self { inotify, root: root.to_owned(), identity: identity(root)?, folders: HashMap::new() })
    }

    pub fn add(&mut self, folder: &Path) -> io::Result<()> {
        let path = self.root.join(folder);
        let is_local = LOCAL_FILE_SYSTEMS.contains(&(rustix::fs::statfs(&path)?.f_type as u32));
        if !is_local || self.folders.len() >= MOST_FOLDERS {
            return Err(io::ErrorKind::Unsupported.into());
        }
        let written = WatchFlags::MODIFY | WatchFlags::CLOSE_WRITE | WatchFlags::ATTRIB;
        let named = WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MOVE;
        let watch = inotify::add_watch(&self.inotify, path, written | named | WatchFlags::ONLYDIR)?;
        // A folder that has moved keeps its watch, and gets its new path here.
        self.folders.insert(watch, folder.to_owned());
        Ok(())
    }

    pub fn take(&mut self) -> Option<BTreeSet<PathBuf>> {
        let (mut changed, mut buffer) = (BTreeSet::new(), [MaybeUninit::uninit(); 8192]);
        let mut events = inotify::Reader::new(&self.inotify, &mut buffer);
        loop {
            let event = match events.next() {
                Err(Errno::AGAIN) => break,
                Ok(event) if !event.events().intersects(ReadFlags::QUEUE_OVERFLOW | ReadFlags::UNMOUNT) => event,
                _ => return None,
            };
            if event.events().contains(ReadFlags::IGNORED) {
                // A root that was removed and made again can have the same inode.
                if self.folders.remove(&event.wd()).is_some_and(|folder| folder.as_os_str().is_empty()) {
                    return None;
                }
            } else if let Some((folder, name)) = self.folders.get(&event.wd()).zip(event.file_name()) {
                changed.insert(folder.join(OsStr::from_bytes(name.to_bytes())));
            }
        }
        identity(&self.root).is_ok_and(|now| now == self.identity).then_some(changed)
    }
}
