use std::io;
use std::path::{Path, PathBuf};

use handrail_engine::map::MapError;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot {doing} {}: {cause}", path.display())]
    File { doing: &'static str, path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Invalid(#[from] Box<MapError>),
    #[error("cannot find your home folder: set HOME, or pass --home")]
    NoHome,
}

/// Names the file in an I/O error.
pub trait AtPath<T> {
    fn at(self, doing: &'static str, path: &Path) -> Result<T>;
}

impl<T> AtPath<T> for io::Result<T> {
    fn at(self, doing: &'static str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::File { doing, path: path.to_owned(), cause })
    }
}
