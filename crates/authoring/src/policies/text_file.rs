//! A person's text file, which is backed up before it changes and keeps its encoding and line ends.

use std::path::{Path, PathBuf};

use handrail_engine::map;
use handrail_home::{AtPath, Home, files};
use handrail_user_files::{user_file, user_text};

use crate::{Result, refuse};

pub struct TextFile {
    pub path: PathBuf,
    /// With no BOM, and with lines that end in LF. Empty if there is no file.
    pub text: String,
    bytes: Option<Vec<u8>>,
}

pub fn plain(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

impl TextFile {
    pub fn open(path: &Path) -> Result<Self> {
        let Some(metadata) = files::if_present(std::fs::metadata(path)).at("read", path)? else {
            return Ok(Self { path: path.to_owned(), text: String::new(), bytes: None });
        };
        // Opening a pipe would wait for ever.
        if !metadata.is_file() || metadata.len() > map::MAX_BYTES as u64 {
            return refuse(format!("{} is not a file of at most 4 MiB", path.display()));
        }
        let bytes = std::fs::read(path).at("read", path)?;
        let text = files::decode_typed(bytes.as_slice(), map::MAX_BYTES).at("read", path)?;
        Ok(Self { path: path.to_owned(), text: plain(&text), bytes: Some(bytes) })
    }

    pub fn exists(&self) -> bool {
        self.bytes.is_some()
    }

    /// Returns the backup, which lies in the folder `kind` of the backups.
    pub fn save(&self, home: &Home, kind: &str, text: &str) -> Result<Option<PathBuf>> {
        let real = user_file::resolve(&self.path);
        if user_file::is_read_only(&real) {
            return refuse(format!("{} is read-only", self.path.display()));
        }
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let backup = self.bytes.as_ref().map(|old| user_text::back_up(home, kind, &name, old)).transpose()?;
        let new = user_text::encode(self.bytes.as_deref().unwrap_or_default(), text);
        if !user_file::replace(&real, self.bytes.as_deref(), Some(&new)).at("write", &self.path)? {
            return refuse(format!("{} changed meanwhile, so it was left as it is", self.path.display()));
        }
        Ok(backup)
    }
}
