use handrail_engine::map;
use handrail_engine::map::{Map, Source};
use serde::{Deserialize, Serialize};
use similar::{ChangeTag, TextDiff};

use crate::Result;

const BOM: char = '\u{feff}';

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

/// With no BOM, and with lines that end in LF.
pub fn plain(text: &str) -> String {
    text.trim_start_matches(BOM).replace("\r\n", "\n")
}

/// `new` with the BOM and line ends of `old`. A line that stays keeps its own end, and a new one takes the first line's.
pub fn in_style_of(old: &str, new: &str) -> String {
    let old_lines: Vec<_> = old.trim_start_matches(BOM).split_inclusive('\n').collect();
    let newline = if old_lines.first().is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" };
    let (before, after) = (plain(old), plain(new));
    let [before, after] = [&before, &after].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let mut styled: String = old.chars().take(1).filter(|first| *first == BOM).collect();
    for change in TextDiff::from_slices(&before, &after).iter_all_changes() {
        match change.tag() {
            ChangeTag::Equal => styled.extend(change.old_index().and_then(|index| old_lines.get(index).copied())),
            ChangeTag::Insert => styled.push_str(&change.value().replace('\n', newline)),
            ChangeTag::Delete => {}
        }
    }
    styled
}
