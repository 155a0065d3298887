//! Reads and replaces a file that belongs to the user, and that its client may be writing at the same moment.

use std::fs::{File, Metadata, OpenOptions};
use std::io::{ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;
use std::{fs, io};

use handrail_base::Ignore;
use handrail_base::document::{Document, Fault, Syntax};
use handrail_home::Canonical;
use handrail_home::files;
use handrail_home::files::{if_present, rename, sync_dir};

const MAX_LINKS: usize = 40;
const PRIVATE: u32 = 0o600;
/// The umask narrows it.
const AS_ANY_NEW_FILE: u32 = 0o666;
const TORN_READ_TRIES: u32 = 5;
const TORN_READ_PAUSE: Duration = Duration::from_millis(20);

/// What a file contained when it was read.
pub struct Snapshot {
    /// `None` if there is no file.
    pub bytes: Option<Vec<u8>>,
    pub document: Result<Document, Fault>,
}

/// The real file behind every link, whether or not it exists yet.
pub fn resolve(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Some(existing) = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok()) else { break };
        let with_rest = |base: PathBuf| path.strip_prefix(existing).into_iter().flatten().fold(base, |a, b| a.join(b));
        path = match (existing.canonical(), existing.read_link(), existing.parent()) {
            (Ok(real), ..) => return with_rest(real),
            (_, Ok(target), Some(folder)) => with_rest(folder.join(target)),
            _ => break,
        };
    }
    path
}

pub(crate) fn bytes(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match if_present(fs::metadata(path))? {
        // Opening a pipe would wait for ever.
        Some(metadata) if !metadata.is_file() => Err(io::Error::other("it is not a file")),
        _ => if_present(fs::read(path)),
    }
}

/// The file as it is now, if it is there and parses.
pub fn peek(path: &Path) -> Option<Document> {
    Document::parse(&bytes(path).ok()??, Syntax::of(path)).ok()
}

/// The last `bytes` of a file.
pub fn tail(path: &Path, bytes: u64) -> Option<Vec<u8>> {
    // Opening a pipe would wait for ever.
    let length = path.metadata().ok().filter(|found| found.is_file())?.len();
    let (mut file, mut tail) = (File::open(path).ok()?, Vec::new());
    file.seek(io::SeekFrom::Start(length.saturating_sub(bytes))).ok()?;
    file.take(bytes).read_to_end(&mut tail).ok().map(|_| tail)
}

/// A file that is empty or does not parse may be half written, so it is read again before that is believed.
pub fn read(path: &Path, syntax: Syntax) -> Result<Snapshot, Fault> {
    let mut tries = 0;
    loop {
        let bytes = bytes(path).map_err(|cause| Fault(format!("it cannot be read: {cause}")))?;
        let document = Document::parse(bytes.as_deref().unwrap_or_default(), syntax);
        tries += 1;
        if tries == TORN_READ_TRIES || (document.is_ok() && !bytes.as_ref().is_some_and(Vec::is_empty)) {
            return Ok(Snapshot { bytes, document });
        }
        std::thread::sleep(TORN_READ_PAUSE);
    }
}

/// Its owner or a tool that manages it wants it left as it is, even though a rename could replace it.
pub fn is_read_only(path: &Path) -> bool {
    let Ok(metadata) = fs::metadata(path) else { return false };
    #[cfg(unix)]
    let is_refused = rustix::fs::access(path, rustix::fs::Access::WRITE_OK).is_err();
    #[cfg(not(unix))]
    let is_refused = false;
    metadata.permissions().readonly() || is_refused
}

/// Inside a repository, a file counts as tracked unless git says that it is not.
pub fn is_tracked(real: &Path) -> bool {
    let (Some(folder), Some(name)) = (real.parent(), real.file_name()) else { return false };
    if !real.exists() || !folder.ancestors().any(|dir| dir.join(".git").exists()) {
        return false;
    }
    let mut git = handrail_os::programs::command("git");
    // A repository's own settings must not get to run a program.
    git.args(["-c", "core.fsmonitor=false", "--literal-pathspecs", "-C"]).arg(folder);
    git.args(["ls-files", "--error-unmatch", "--"]).arg(name).env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE");
    let status = git.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status();
    !status.is_ok_and(|status| status.code() == Some(1))
}

/// Puts `new` in the place of `old`, where `None` is no file. `false` if the file no longer contains `old`.
pub fn replace(real: &Path, old: Option<&[u8]>, new: Option<&[u8]>) -> io::Result<bool> {
    let replaced = match (old, new) {
        (None, None) => true,
        (Some(_), None) => bytes(real)?.as_deref() == old && fs::remove_file(real).map(|()| true)?,
        (None, Some(new)) => create(real, new, PRIVATE)?,
        (Some(old), Some(new)) => match if_present(fs::metadata(real))? {
            None => false,
            // A rename would part it from its other names.
            Some(metadata) if system::has_other_names(&metadata) => overwrite(real, old, new)?,
            Some(metadata) => match swap(real, &metadata, old, new) {
                // The folder is closed, the file has another owner, or it is mounted by itself.
                Err(cause) if CANNOT_RENAME.contains(&cause.kind()) => overwrite(real, old, new)?,
                other => other?,
            },
        },
    };
    sync_folder_of(real);
    Ok(replaced)
}

/// The same for a source file, which a crash must never leave half written. What cannot be renamed over is refused.
pub fn replace_whole(real: &Path, old: Option<&[u8]>, new: &[u8]) -> io::Result<bool> {
    let replaced = match (old, if_present(fs::metadata(real))?) {
        (None, _) => create(real, new, AS_ANY_NEW_FILE)?,
        (Some(_), None) => false,
        (Some(_), Some(metadata)) if system::has_other_names(&metadata) => {
            return Err(io::Error::other(
                "it has hard links, and could not be replaced in one step without losing them",
            ));
        }
        (Some(old), Some(metadata)) => swap(real, &metadata, old, new)?,
    };
    sync_folder_of(real);
    Ok(replaced)
}

fn sync_folder_of(real: &Path) {
    real.parent().map_or(Ok(()), sync_dir).ignore("the file is replaced, and not every folder can be synced");
}

const CANNOT_RENAME: &[ErrorKind] =
    &[ErrorKind::PermissionDenied, ErrorKind::ResourceBusy, ErrorKind::CrossesDevices, ErrorKind::ReadOnlyFilesystem];

/// The new text, beside the file. Its name is fixed, so that the next run clears what a killed one left.
struct Sibling(PathBuf);

impl Sibling {
    fn of(real: &Path) -> Self {
        Self(real.with_file_name(format!(".{}.handrail-new", real.file_name().unwrap_or_default().display())))
    }

    #[cfg_attr(not(unix), expect(unused_variables))]
    fn write(&self, bytes: &[u8], mode: u32) -> io::Result<File> {
        if_present(fs::remove_file(&self.0))?;
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
        let mut file = options.write(true).create_new(true).open(&self.0)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        Ok(file)
    }
}

impl Drop for Sibling {
    fn drop(&mut self) {
        files::discard(&self.0);
    }
}

pub fn clear_leftovers(real: &Path) {
    drop(Sibling::of(real));
}

fn create(real: &Path, new: &[u8], mode: u32) -> io::Result<bool> {
    fs::create_dir_all(real.parent().unwrap_or(real))?;
    let sibling = Sibling::of(real);
    sibling.write(new, mode)?;
    // Unlike a rename, a link does not replace a file that has appeared meanwhile. Not every disk has links.
    match fs::hard_link(&sibling.0, real) {
        Ok(()) => Ok(true),
        Err(_) if real.symlink_metadata().is_ok() => Ok(false),
        Err(_) => rename(&sibling.0, real).map(|()| true),
    }
}

fn swap(real: &Path, metadata: &Metadata, old: &[u8], new: &[u8]) -> io::Result<bool> {
    let sibling = Sibling::of(real);
    let file = sibling.write(new, PRIVATE)?;
    system::copy_owner_and_attributes(real, metadata, &file)?;
    file.set_permissions(metadata.permissions())?;
    drop(file);
    if bytes(real)?.as_deref() != Some(old) {
        return Ok(false);
    }
    if !system::exchange(&sibling.0, real) {
        return rename(&sibling.0, real).map(|()| true);
    }
    // An exchange keeps what it displaced, so a write that came after the look above is seen, and is put back.
    if fs::read(&sibling.0).ok().as_deref() == Some(old) {
        return Ok(true);
    }
    system::exchange(&sibling.0, real);
    if fs::read(&sibling.0)? != new {
        rename(&sibling.0, real)?;
    }
    Ok(false)
}

fn overwrite(real: &Path, old: &[u8], new: &[u8]) -> io::Result<bool> {
    let mut file = OpenOptions::new().read(true).write(true).open(real)?;
    let mut present = Vec::new();
    file.read_to_end(&mut present)?;
    if present != old {
        return Ok(false);
    }
    // Padded, so that the file parses between the write and the cut.
    let mut padded = new.to_vec();
    padded.resize(new.len().max(old.len()), b' ');
    let mut put = |bytes: &[u8], length: usize| {
        file.rewind()?;
        file.write_all(bytes)?;
        file.set_len(length as u64)?;
        file.sync_all()
    };
    // On a full disk the old text still fits.
    put(&padded, new.len())
        .inspect_err(|_| put(old, old.len()).ignore("the first error is reported, and there is a backup"))
        .map(|()| true)
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
mod system {
    use std::os::unix::fs::{MetadataExt, fchown};

    use handrail_base::Ignore;
    use rustix::fs::{CWD, RenameFlags, XattrFlags, fsetxattr, getxattr, listxattr, renameat_with};

    use super::{File, Metadata, Path, io};

    const MAX_ATTRIBUTE_BYTES: usize = 64 << 10;

    pub fn has_other_names(metadata: &Metadata) -> bool {
        metadata.nlink() > 1
    }

    pub fn exchange(one: &Path, other: &Path) -> bool {
        renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE).is_ok()
    }

    pub fn copy_owner_and_attributes(from: &Path, metadata: &Metadata, to: &File) -> io::Result<()> {
        let made = to.metadata()?;
        if (made.uid(), made.gid()) != (metadata.uid(), metadata.gid()) {
            fchown(to, Some(metadata.uid()), Some(metadata.gid()))?;
        }
        // Access lists are among these.
        let (mut names, mut value) = (vec![0; MAX_ATTRIBUTE_BYTES], vec![0; MAX_ATTRIBUTE_BYTES]);
        let length = listxattr(from, names.as_mut_slice()).unwrap_or(0);
        for name in names.get(..length).unwrap_or_default().split(|byte| *byte == 0) {
            if let Ok(length) = getxattr(from, name, value.as_mut_slice()) {
                fsetxattr(to, name, value.get(..length).unwrap_or_default(), XattrFlags::empty())
                    .ignore("some attributes belong to the system, which sets its own");
            }
        }
        Ok(())
    }
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
mod system {
    use super::{File, Metadata, Path, io};

    pub fn has_other_names(_: &Metadata) -> bool {
        false
    }

    pub fn exchange(_: &Path, _: &Path) -> bool {
        false
    }

    pub fn copy_owner_and_attributes(_: &Path, _: &Metadata, _: &File) -> io::Result<()> {
        Ok(())
    }
}
