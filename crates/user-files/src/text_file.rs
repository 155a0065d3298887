//! A text file of the user's: opened, changed as plain text, and saved the way that their editor saved it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use handrail_base::{digest, encoding};
use handrail_home::{AtPath, Home, files};

use crate::{Error, Result, backups, user_file};

const MOST_BYTES: u64 = 4 << 20;

/// The folder of the backups that gets a file's old text.
#[derive(Clone, Copy)]
pub enum Backups {
    Maps,
    Documents,
    Settings,
}

pub struct TextFile {
    pub path: PathBuf,
    /// With no BOM, and with lines that end in LF. Empty if there is no file.
    pub text: String,
    bytes: Option<Vec<u8>>,
}

impl TextFile {
    /// Refuses bytes that are not text, since a change would not keep them. The file need not exist.
    pub fn open(path: &Path) -> Result<Self> {
        if fs::metadata(path).is_ok_and(|file| file.len() > MOST_BYTES) {
            return Err(Error::TooLarge(path.to_owned()));
        }
        let file = Self::open_as_it_is(path)?;
        file.decoded().intact().map_err(io::Error::other).at("read", path)?;
        Ok(file)
    }

    /// For a file that a person is to fix, or that is replaced whole. Bytes that are not text become U+FFFD.
    pub fn open_as_it_is(path: &Path) -> Result<Self> {
        let file = Self { path: path.to_owned(), text: String::new(), bytes: user_file::bytes(path).at("read", path)? };
        Ok(Self { text: encoding::plain(&file.decoded().text), ..file })
    }

    fn decoded(&self) -> encoding::Decoded {
        encoding::decode(self.bytes.as_deref().unwrap_or_default())
    }

    pub fn exists(&self) -> bool {
        self.bytes.is_some()
    }

    /// Stands for the file's bytes when it was opened. `None` if there was no file.
    pub fn version(&self) -> Option<String> {
        self.bytes.as_deref().map(digest::of_bytes)
    }

    /// Backs the file up and replaces it, unless it has changed since it was opened. Returns the backup.
    pub fn save(&self, home: &Home, backups: Backups, text: &str) -> Result<Option<PathBuf>> {
        let real = user_file::resolve(&self.path);
        if user_file::is_read_only(&real) {
            return Err(Error::ReadOnly(self.path.clone()));
        }
        if let Some(folder) = self.path.parent().filter(|folder| folder.starts_with(home.root())) {
            files::create_private_dir(folder)?;
        }
        let (backup, old) = (self.back_up(home, backups)?, self.decoded());
        let new = old.encode_alike(&encoding::in_style_of(&old.text, text));
        let is_replaced = user_file::replace(&real, self.bytes.as_deref(), Some(&new)).at("write", &self.path)?;
        if is_replaced { Ok(backup) } else { Err(Error::Changed(self.path.clone())) }
    }

    /// Backs the file up and deletes it. Of a link, only the link goes.
    pub fn delete(&self, home: &Home, backups: Backups) -> Result<()> {
        self.back_up(home, backups)?;
        Ok(fs::remove_file(&self.path).at("delete", &self.path)?)
    }

    fn back_up(&self, home: &Home, backups: Backups) -> Result<Option<PathBuf>> {
        let folder = match backups {
            Backups::Maps => "maps",
            Backups::Documents => "documents",
            Backups::Settings => "settings",
        };
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        Ok(self.bytes.as_ref().map(|old| backups::back_up(home, folder, &name, old)).transpose()?)
    }
}
