//! A path as it is stored.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fmt;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use bstr::{ByteSlice, ByteVec};
use handrail_home::places;
use serde::{Deserialize, Serialize};

/// Absolute, with `/` between its names, and with no link on the way to its last name. It need not be UTF-8.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Location(Vec<u8>);

/// Resolves each `..`. A path that kept one would lead nowhere once the folder before it is deleted.
fn without_steps_up(path: &Path) -> PathBuf {
    let mut whole = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            whole = places::real_path(&whole);
            whole.pop();
        } else {
            whole.push(part);
        }
    }
    whole
}

impl Location {
    /// Where `path` leads.
    pub fn behind(path: &Path) -> Self {
        let real = places::real_path(&without_steps_up(path));
        Self::as_written(&places::listed_name(&real).map(|name| real.with_file_name(name)).unwrap_or(real))
    }

    /// Where `path` itself is, also if it is a link.
    pub fn of(path: &Path) -> Self {
        match path.parent().zip(path.file_name()) {
            Some((folder, name)) => Self::behind(folder).child(places::listed_name(path).as_deref().unwrap_or(name)),
            None => Self::as_written(path),
        }
    }

    /// For a path that a person gives, which may start from the current folder.
    pub fn typed(path: &Path) -> Self {
        Self::of(&without_steps_up(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned())))
    }

    fn as_written(path: &Path) -> Self {
        let mut bytes = if cfg!(unix) { bytes_of(path.as_os_str()).into_owned() } else { places::text(path).into() };
        while bytes.len() > 1 && bytes.ends_with(b"/") && !bytes.ends_with(b":/") {
            bytes.pop();
        }
        Self(bytes)
    }

    /// What is at it, without following a link. A file whose name differs in letter case is another file.
    pub(crate) fn found(&self) -> std::io::Result<std::fs::Metadata> {
        let path = self.path();
        if places::listed_name(&path).is_some_and(|listed| path.file_name().is_some_and(|name| name != listed)) {
            return Err(std::io::ErrorKind::NotFound.into());
        }
        path.symlink_metadata()
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn path(&self) -> Cow<'_, Path> {
        self.0.to_path_lossy()
    }

    pub fn child(&self, name: &OsStr) -> Self {
        self.join(&bytes_of(name))
    }

    pub fn join(&self, rest: &[u8]) -> Self {
        let separator: &[u8] = if rest.is_empty() || self.0.ends_with(b"/") { b"" } else { b"/" };
        Self([&self.0, separator, rest].concat())
    }

    pub fn name(&self) -> Cow<'_, str> {
        self.0.rsplit_str("/").next().unwrap_or_default().to_str_lossy()
    }

    /// The folders above it, the nearest first, without the top of the file system.
    pub fn ancestors(&self) -> impl Iterator<Item = Self> {
        let above = self.0.rfind_iter("/").filter_map(|end| self.0.get(..end));
        above.filter(|path| path.contains(&b'/')).map(|path| Self(path.to_vec()))
    }

    /// The rest of it, if it is `folder` or lies below that.
    pub fn below(&self, folder: &Self) -> Option<&[u8]> {
        let rest = self.0.strip_prefix(folder.0.as_slice())?;
        if rest.is_empty() || folder.0.ends_with(b"/") { Some(rest) } else { rest.strip_prefix(b"/") }
    }

    /// Contains all that lies below it, and nothing else.
    pub fn inside(&self) -> Range<Self> {
        let ending_in = |last: u8| Self([self.0.strip_suffix(b"/").unwrap_or(&self.0), &[last]].concat());
        ending_in(b'/')..ending_in(b'/' + 1)
    }

    /// Relative to `folder` if it lies in that.
    pub fn shown_in(&self, folder: &Self) -> String {
        self.below(folder).filter(|rest| !rest.is_empty()).unwrap_or(&self.0).to_str_lossy().into_owned()
    }
}

pub(crate) fn bytes_of(name: &OsStr) -> Cow<'_, [u8]> {
    Vec::from_os_str_lossy(name)
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.as_bstr().fmt(formatter)
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.as_bstr().fmt(formatter)
    }
}
