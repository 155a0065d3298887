//! A watched folder, and the paths that stay inside it.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use handrail_base::{digest, paths};
use handrail_engine::message;
use handrail_home::{AtPath, Canonical, Home, files, places};
use handrail_user_files::user_file;

use crate::text::Fault;
use crate::{Error, MAX_FILE_BYTES, Result};

#[derive(Clone, Debug)]
pub struct Root {
    pub home: Home,
    /// Where it really is.
    pub path: PathBuf,
}

/// A file of a root, whether or not it exists, with every link followed.
#[derive(Clone, Debug)]
pub struct Target {
    pub root: Root,
    /// From the root, with `/`.
    pub path: String,
}

impl Root {
    pub fn open(home: &Home, folder: &Path) -> Result<Self> {
        let path = folder.canonical().at("find", folder)?;
        let [own, user] = [home.root(), home.user()].map(user_file::resolve);
        let why = match () {
            () if !path.is_dir() => "it is not a folder",
            () if user.starts_with(&path) => "it contains your whole home folder. Name a project, or a folder in one",
            () if own.starts_with(&path) || path.starts_with(&own) => "Handrail keeps its own files there",
            () if path.to_str().is_none() => "its name is not Unicode",
            () => return Ok(Self { home: home.clone(), path }),
        };
        Err(Error::BadRoot { root: places::text(&path), why })
    }

    /// The command line that serves it, to be pasted into an agent's settings.
    pub fn server_line(&self) -> String {
        let sidecar = self.home.sidecar();
        let program = if sidecar.exists() { sidecar.to_string_lossy().into_owned() } else { "handrail".to_owned() };
        let own = ["review", "mcp", "--root", &places::text(&self.path)].map(str::to_owned);
        let words = [program].into_iter().chain(handrail_agents::home_flag(&self.home)).chain(own);
        words.map(|word| message::shell_word(&word)).collect::<Vec<_>>().join(" ")
    }

    /// The path from this root of a file that is recorded under `root`. One watched folder may lie inside another.
    pub fn own_path(&self, root: &Path, path: &str) -> Option<String> {
        paths::below(&places::text(&root.join(path)), &places::text(&self.path)).map(str::to_owned)
    }

    /// `given` is absolute, or starts from the root.
    pub fn locate(&self, given: &str) -> Result<Target> {
        let refused = |why| Error::BadPath { path: given.to_owned(), why };
        let root = places::text(&self.path);
        let written = paths::join(&root, given);
        let real = user_file::resolve(Path::new(&written));
        let real_text = places::text(&real);
        match paths::below(&real_text, &root) {
            None if paths::below(&written, &root).is_some() => Err(refused("a link leads out of the watched folder")),
            None => Err(refused("it lies outside the watched folder")),
            Some(_) if real.is_symlink() => Err(refused("its links form a loop")),
            Some(_) if real.to_str().is_none() || real_text.contains(char::is_control) => {
                Err(refused("its name contains a character that cannot be shown"))
            }
            Some(path) if path.split('/').any(|name| name.eq_ignore_ascii_case(".git")) => {
                Err(refused("git's own files are not source"))
            }
            Some(path) => Ok(Target { root: self.clone(), path: path.to_owned() }),
        }
    }
}

impl Target {
    pub fn real(&self) -> PathBuf {
        self.root.path.join(&self.path)
    }

    pub fn name(&self) -> &str {
        paths::base_name(&self.path)
    }

    pub(crate) fn key(&self) -> String {
        short_digest(&places::text(&self.real()))
    }

    pub(crate) fn fault(&self, fault: Fault) -> Error {
        Error::BadText { path: self.path.clone(), fault }
    }

    /// `None` if there is no such file. The path is followed anew, since a link may have taken a folder's place.
    pub fn source(&self) -> Result<Option<Vec<u8>>> {
        if self.root.locate(&self.path)?.path != self.path {
            return Err(Error::BadPath { path: self.path.clone(), why: "it has become a link" });
        }
        if self.real().is_dir() {
            return Err(Error::BadPath {
                path: self.path.clone(),
                why: "it is a folder. List its files with find_file",
            });
        }
        self.read(&self.real())
    }

    pub(crate) fn read(&self, file: &Path) -> Result<Option<Vec<u8>>> {
        let Some(metadata) = files::if_present(fs::metadata(file)).at("read", file)? else { return Ok(None) };
        // Opening a pipe would wait for ever.
        if !metadata.is_file() {
            return Err(self.fault(Fault::NotText));
        }
        let mut bytes = Vec::new();
        fs::File::open(file)
            .and_then(|open| open.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
            .at("read", file)?;
        if bytes.len() > MAX_FILE_BYTES { Err(self.fault(Fault::TooLarge)) } else { Ok(Some(bytes)) }
    }
}

pub(crate) fn short_digest(text: &str) -> String {
    digest::of_bytes(text.as_bytes()).chars().take(24).collect()
}
