//! A copy of the project with the waiting snapshots laid over it.
//!
//! It is kept between checks and only what differs is copied, so that a build in it stays warm.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use handrail_home::{AtPath, Result, files};

use crate::tools::finding::walk;

const MOST_FILES: usize = 100_000;
const MOST_BYTES: u64 = 2 << 30;
/// Ignored folders that a check needs and does not make. They are linked, being too large to copy.
const DEPENDENCIES: [&str; 4] = ["node_modules", ".venv", "venv", "vendor"];

/// `snapshots` are by their path from `project`.
pub fn update(project: &Path, overlay: &Path, snapshots: &BTreeMap<PathBuf, Vec<u8>>) -> Result<()> {
    files::create_private_dir(overlay)?;
    let (mut wanted, mut folders, mut bytes) = (BTreeSet::new(), Vec::new(), 0);
    for entry in walk(project).build().flatten() {
        let (from, Some(kind)) = (entry.path(), entry.file_type()) else { continue };
        let path = from.strip_prefix(project).unwrap_or(from);
        let to = overlay.join(path);
        bytes += entry.metadata().map_or(0, |metadata| metadata.len());
        if wanted.len() > MOST_FILES || bytes > MOST_BYTES {
            return Err(io::Error::other("it has over 100,000 files or 2 GiB that are not ignored"))
                .at("copy", project);
        }
        if kind.is_dir() {
            folders.push(path.to_owned());
            make_folder(&to)
        } else if kind.is_symlink() {
            copy_link(project, overlay, path)
        } else if kind.is_file() && !snapshots.contains_key(path) {
            fs::read(from).and_then(|content| put(&to, &content, Some(from)))
        } else {
            Ok(())
        }
        .at("copy", from)?;
        wanted.insert(path.to_owned());
    }
    for (path, content) in snapshots {
        let above: Vec<_> = path.ancestors().skip(1).collect();
        above.iter().rev().try_for_each(|folder| make_folder(&overlay.join(folder))).at("copy", path)?;
        put(&overlay.join(path), content, Some(&*project.join(path)).filter(|source| source.exists()))
            .at("copy", path)?;
        wanted.extend(path.ancestors().map(Path::to_owned));
    }
    let mut linked = Vec::new();
    for path in folders.iter().flat_map(|folder| DEPENDENCIES.map(|name| folder.join(name))) {
        if project.join(&path).is_dir() && wanted.insert(path.clone()) {
            link_packages(project, overlay, &path).at("link", &path)?;
            linked.push(overlay.join(path));
        }
    }
    // The project's ignore files have been copied, so what a build has left is passed over here too.
    let present = walk(overlay).parents(false).build().flatten().map(ignore::DirEntry::into_path);
    let present = present.filter(|path| !linked.iter().any(|folder| path.starts_with(folder)));
    let stale: Vec<_> =
        present.filter(|it| it.strip_prefix(overlay).is_ok_and(|path| !wanted.contains(path))).collect();
    stale.iter().try_for_each(|path| remove(path).at("remove", path))
}

/// One that leads back into the project must lead into the overlay, or the check would read and write the source.
fn copy_link(project: &Path, overlay: &Path, path: &Path) -> io::Result<()> {
    let from = project.join(path);
    let Ok(real) = from.canonicalize() else { return remove(&overlay.join(path)) };
    link(&real, &real.strip_prefix(project).map_or(real.clone(), |inside| overlay.join(inside)), &overlay.join(path))
}

/// Each package by itself, since a workspace links its own among them.
fn link_packages(project: &Path, overlay: &Path, folder: &Path) -> io::Result<()> {
    make_folder(&overlay.join(folder))?;
    for entry in fs::read_dir(overlay.join(folder))?.flatten().filter(|entry| entry.path().is_symlink()) {
        remove(&entry.path())?;
    }
    fs::read_dir(project.join(folder))?.flatten().try_for_each(|entry| {
        let (name, kind) = (entry.file_name().to_string_lossy().into_owned(), entry.file_type()?);
        match name.as_str() {
            ".cache" | ".vite" | ".tmp" => Ok(()),
            _ if kind.is_symlink() => copy_link(project, overlay, &folder.join(name)),
            _ if kind.is_dir() && name.starts_with('@') => link_packages(project, overlay, &folder.join(name)),
            _ => link(&entry.path(), &entry.path(), &overlay.join(folder).join(name)),
        }
    })
}

fn remove(path: &Path) -> io::Result<()> {
    match files::if_present(path.symlink_metadata())? {
        Some(found) if found.is_dir() => fs::remove_dir_all(path),
        Some(_) => fs::remove_file(path).or_else(|_| fs::remove_dir(path)),
        None => Ok(()),
    }
}

/// Whatever is in the way goes first, so that no link in the overlay is ever written through.
fn make_folder(path: &Path) -> io::Result<()> {
    if path.symlink_metadata().is_ok_and(|found| found.is_dir()) {
        Ok(())
    } else {
        remove(path).and_then(|()| fs::create_dir(path))
    }
}

fn put(path: &Path, content: &[u8], mode_of: Option<&Path>) -> io::Result<()> {
    let is_there = path.symlink_metadata().is_ok_and(|found| found.is_file() && found.len() == content.len() as u64);
    if !is_there || fs::read(path)? != content {
        remove(path).and_then(|()| fs::write(path, content))?;
    }
    mode_of.map_or(Ok(()), |model| fs::set_permissions(path, fs::metadata(model)?.permissions()))
}

/// `original` is what `target` is, or will be a copy of.
#[cfg_attr(unix, expect(unused_variables))]
fn link(original: &Path, target: &Path, path: &Path) -> io::Result<()> {
    if fs::read_link(path).is_ok_and(|present| present == target) {
        return Ok(());
    }
    remove(path)?;
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, path);
    // Symbolic links need a privilege there. A junction does not, but leads only to a folder.
    #[cfg(windows)]
    return if original.is_dir() { junction::create(target, path) } else { fs::copy(original, path).map(drop) };
}
