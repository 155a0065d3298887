use handrail_engine::map;
use handrail_engine::map::{Map, Source};
use serde::{Deserialize, Serialize};

use crate::Result;

/// A map as it is edited: with no BOM, and with lines that end in LF.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct MapText {
    /// A name in the user's folder of maps.
    pub file: String,
    pub text: String,
    /// The digest of the file when it was opened. `None` if there was no file.
    pub version: Option<String>,
}

impl MapText {
    pub fn read(&self) -> Result<Map> {
        Ok(map::read(&self.file, &self.text, Source::User)?)
    }

    pub fn empty(file: &str, name: &str) -> Self {
        let text = format!("format = 1\nname = {}\n", toml_edit::Value::from(name));
        Self { file: file.to_owned(), text, version: None }
    }
}
