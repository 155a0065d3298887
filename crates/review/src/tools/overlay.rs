//! A copy of the project with the waiting snapshots laid over it.
//!
//! It is kept between checks and only what differs is copied, so that a build in it stays warm. Where the system can
//! tell which paths have changed, on either side, only those are looked at.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use handrail_home::{AtPath, Canonical, Result, files};
use handrail_os::changes::Changes;

use crate::tools::finding::walk;

const MOST_FILES: usize = 100_000;
const MOST_BYTES: u64 = 2 << 30;
/// Ignored folders that a check needs and does not make. They are linked, being too large to copy.
const DEPENDENCIES: [&str; 4] = ["node_modules", ".venv", "venv", "vendor"];
/// Where a repository keeps the ignore rules that are not committed.
const GIT_INFO: &str = ".git/info";

/// What one server knows of the copy.
#[derive(Default)]
pub struct Overlay {
    in_project: Changes,
    in_copy: Changes,
    /// The project, and the paths that may differ with no event to say so: snapshots, and links, whose targets come and
    /// go. `None` unless the last update was complete.
    last: Option<(PathBuf, Vec<PathBuf>)>,
}

/// The paths that may differ between the project and the copy, each with all that lies below it.
struct Scope(BTreeSet<PathBuf>);

impl Scope {
    /// Whether the path is one of them, lies below one, or leads to one.
    fn reaches(&self, path: &Path) -> bool {
        let next = self.0.range::<Path, _>((Bound::Included(path), Bound::Unbounded)).next();
        next.is_some_and(|next| next.starts_with(path)) || path.ancestors().any(|above| self.0.contains(above))
    }

    /// The walk starts at the root, so that each ignore file on the way applies.
    fn walk(self: &Arc<Self>, root: &Path) -> ignore::WalkBuilder {
        let (scope, start, mut walk) = (Arc::clone(self), root.to_owned(), walk(root));
        walk.filter_entry(move |entry| {
            entry.file_name() != ".git" && entry.path().strip_prefix(&start).is_ok_and(|path| scope.reaches(path))
        });
        walk
    }
}

impl Overlay {
    /// `snapshots` are by their path from `project`.
    pub fn update(&mut self, project: &Path, overlay: &Path, snapshots: &BTreeMap<PathBuf, Vec<u8>>) -> Result<()> {
        files::create_private_dir(overlay)?;
        let changed = self.changed(project).map(|changed| changed.chain(snapshots.keys().cloned()).collect());
        let is_whole = changed.is_none();
        if is_whole {
            self.in_project.restart(project);
            if project.join(GIT_INFO).is_dir() {
                self.in_project.follow(Path::new(GIT_INFO));
            }
        }
        let scope = Arc::new(Scope(changed.unwrap_or_else(|| BTreeSet::from([PathBuf::new()]))));
        let mut copied = self.copy(project, overlay, &scope, snapshots)?;
        for (path, content) in snapshots {
            let above: Vec<_> = path.ancestors().skip(1).collect();
            above.iter().rev().try_for_each(|folder| make_folder(&overlay.join(folder))).at("copy", path)?;
            put(&overlay.join(path), content, Some(&*project.join(path)).filter(|source| source.exists()))
                .at("copy", path)?;
            copied.paths.extend(path.ancestors().map(Path::to_owned));
        }
        let mut linked = Vec::new();
        for path in copied.folders.iter().flat_map(|folder| DEPENDENCIES.map(|name| folder.join(name))) {
            if scope.reaches(&path) && project.join(&path).is_dir() && copied.paths.insert(path.clone()) {
                self.link_packages(project, overlay, &path, &mut linked).at("link", &path)?;
            }
        }
        remove_stale(overlay, &scope, &copied.paths, &linked)?;
        // The changes to the copy so far are our own.
        if is_whole {
            self.in_copy.restart(overlay);
        }
        self.in_copy.take();
        let of_snapshots = snapshots.keys().flat_map(|path| path.ancestors().skip(1));
        for folder in copied.folders.iter().chain(&linked).map(PathBuf::as_path).chain(of_snapshots) {
            self.in_copy.follow(folder);
        }
        self.last = Some((project.to_owned(), snapshots.keys().cloned().chain(copied.links).collect()));
        Ok(())
    }

    /// `None` if everything has to be compared.
    fn changed(&mut self, project: &Path) -> Option<impl Iterator<Item = PathBuf> + use<>> {
        let (_, unsure) = self.last.take().filter(|(last, _)| last == project)?;
        let changed = self.in_project.take()?.into_iter().chain(self.in_copy.take()?).chain(unsure);
        // A change to what is ignored concerns all that lies beside it.
        Some(changed.map(|path| match path.parent() {
            _ if path.starts_with(GIT_INFO) => PathBuf::new(),
            Some(folder) if path.ends_with(".gitignore") || path.ends_with(".ignore") => folder.to_owned(),
            _ => path,
        }))
    }

    fn copy(
        &mut self,
        project: &Path,
        overlay: &Path,
        scope: &Arc<Scope>,
        snapshots: &BTreeMap<PathBuf, Vec<u8>>,
    ) -> Result<Copied> {
        let (mut copied, mut bytes) = (Copied::default(), 0);
        for entry in scope.walk(project).build().flatten() {
            let (from, Some(kind)) = (entry.path(), entry.file_type()) else { continue };
            let path = from.strip_prefix(project).unwrap_or(from);
            let to = overlay.join(path);
            bytes += entry.metadata().map_or(0, |metadata| metadata.len());
            if copied.paths.len() - copied.folders.len() > MOST_FILES || bytes > MOST_BYTES {
                return Err(io::Error::other("it has over 100,000 files or 2 GiB that are not ignored"))
                    .at("copy", project);
            }
            if kind.is_dir() {
                self.in_project.follow(path);
                copied.folders.push(path.to_owned());
                make_folder(&to)
            } else if kind.is_symlink() {
                copied.links.push(path.to_owned());
                copy_link(project, overlay, path)
            } else if kind.is_file() && !snapshots.contains_key(path) {
                fs::read(from).and_then(|content| put(&to, &content, Some(from)))
            } else {
                Ok(())
            }
            .at("copy", from)?;
            copied.paths.insert(path.to_owned());
        }
        Ok(copied)
    }

    /// Each package by itself, since a workspace links its own among them.
    fn link_packages(
        &mut self,
        project: &Path,
        overlay: &Path,
        folder: &Path,
        linked: &mut Vec<PathBuf>,
    ) -> io::Result<()> {
        self.in_project.follow(folder);
        linked.push(folder.to_owned());
        make_folder(&overlay.join(folder))?;
        for entry in fs::read_dir(overlay.join(folder))?.flatten().filter(|entry| entry.path().is_symlink()) {
            remove(&entry.path())?;
        }
        fs::read_dir(project.join(folder))?.flatten().try_for_each(|entry| {
            let (name, kind) = (entry.file_name().to_string_lossy().into_owned(), entry.file_type()?);
            match name.as_str() {
                ".cache" | ".vite" | ".tmp" => Ok(()),
                _ if kind.is_symlink() => copy_link(project, overlay, &folder.join(name)),
                _ if kind.is_dir() && name.starts_with('@') => {
                    self.link_packages(project, overlay, &folder.join(name), linked)
                }
                _ => link(&entry.path(), &entry.path(), &overlay.join(folder).join(name)),
            }
        })
    }
}

/// What an update has put in the copy, by the path from its root.
#[derive(Default)]
struct Copied {
    paths: BTreeSet<PathBuf>,
    /// Those of them that are folders of the project.
    folders: Vec<PathBuf>,
    links: Vec<PathBuf>,
}

/// The project's ignore files have been copied, so what a build has left is passed over here too.
fn remove_stale(overlay: &Path, scope: &Arc<Scope>, wanted: &BTreeSet<PathBuf>, linked: &[PathBuf]) -> Result<()> {
    let is_stale = |path: &Path| !wanted.contains(path) && !linked.iter().any(|folder| path.starts_with(folder));
    let present = scope.walk(overlay).parents(false).build().flatten().map(ignore::DirEntry::into_path);
    let stale: Vec<_> = present.filter(|path| path.strip_prefix(overlay).is_ok_and(is_stale)).collect();
    stale.iter().try_for_each(|path| remove(path).at("remove", path))
}

/// One that leads back into the project must lead into the overlay, or the check would read and write the source.
fn copy_link(project: &Path, overlay: &Path, path: &Path) -> io::Result<()> {
    let from = project.join(path);
    let Ok(real) = from.canonical() else { return remove(&overlay.join(path)) };
    link(&real, &real.strip_prefix(project).map_or(real.clone(), |inside| overlay.join(inside)), &overlay.join(path))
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
