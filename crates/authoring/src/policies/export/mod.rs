//! A map as a document that agents read up front.

mod render;
pub(crate) mod section;
mod skill;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use handrail_base::text::listed;
use handrail_engine::map::{Map, Rule};
use handrail_home::{Home, places};
use handrail_user_files::{Backups, TextFile, user_file};
pub(crate) use render::{narrowed_reach, reach_in_words};
use serde::{Deserialize, Serialize};

use crate::policies::reading;
use crate::policies::reading::{FrontMatter, gist, without_keys};
use crate::{Error, Result, refuse};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "ts", ts(rename = "DocumentFormat"))]
pub enum Format {
    Agents,
    Design,
    Skill,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "ts", ts(rename = "ExportedMap"))]
pub struct Written {
    pub path: PathBuf,
    pub changed: bool,
    pub backup: Option<PathBuf>,
    pub rules: usize,
    /// Left out, because the file says them in its own words.
    pub already_there: usize,
    pub notes: Vec<String>,
}

/// Every map that applies in a project, or in this process's folder: the user's first, and the team's last.
pub fn maps(home: &Home, project: Option<&Path>) -> Vec<Map> {
    let (mut rules, cwd) = (handrail_gate::Rules::new(home.clone()), project.map(places::text));
    let folders = rules.folders(cwd.as_deref());
    let mut maps: Vec<_> = folders.into_iter().flat_map(|folder| folder.loaded().maps.clone()).collect();
    maps.extend(rules.team().0.maps.iter().cloned());
    maps
}

impl Format {
    /// The one that a file's name asks for.
    pub fn of_file(path: &Path) -> Self {
        match path.file_name().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("design.md") => Self::Design,
            Some("skill.md") => Self::Skill,
            _ => Self::Agents,
        }
    }

    fn file_in(self, folder: &Path, map: &Map) -> PathBuf {
        match self {
            Self::Agents => folder.join("AGENTS.md"),
            Self::Design => folder.join("DESIGN.md"),
            Self::Skill if folder.ends_with(skill::name(map)) => folder.join("SKILL.md"),
            Self::Skill => folder.join(skill::name(map)).join("SKILL.md"),
        }
    }
}

/// A whole document.
pub fn text(map: &Map, format: Format) -> String {
    let section = render::section(map, &map.rules.iter().collect::<Vec<_>>(), format);
    opening(map, format, &skill::name(map)) + &section
}

/// What stands above the section in a new file.
fn opening(map: &Map, format: Format, skill_name: &str) -> String {
    match format {
        Format::Agents => String::new(),
        Format::Design => "# Design\n\n".to_owned(),
        Format::Skill => skill::front_matter(map, skill_name),
    }
}

/// `.cursorrules` and its like have no ending.
fn is_document(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let ending = name.rsplit('.').next().unwrap_or_default();
    listed("md markdown mdc mdx txt", ending) || (path.extension().is_none() && ending.ends_with("rules"))
}

/// Puts the map's section into a file, in place of an earlier one. A folder stands for the format's usual file in it.
pub fn write(home: &Home, map: &Map, format: Format, path: &Path) -> Result<Written> {
    let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
    let path = if is_folder { format.file_in(path, map) } else { path.to_owned() };
    let path = std::path::absolute(&path).unwrap_or(path);
    let file = TextFile::open(&path)?;
    let real = user_file::resolve(&path);
    // A slip, or a link in a cloned repository, must not put Markdown into a script or a config file.
    if path.symlink_metadata().is_ok() && !is_document(&real) && !section::is_in(&file.text, &map.id) {
        return refuse(format!("{} was left as it is: it is not named as Markdown or plain text", real.display()));
    }
    let body = FrontMatter::read(&file.text).body;
    let said: HashSet<_> =
        reading::passages(&section::apart(body).0).iter().map(|it| gist(&without_keys(&it.text))).collect();
    let (there, rules): (Vec<Rule>, Vec<Rule>) =
        map.rules.iter().partition(|rule| said.contains(&gist(&without_keys(&rule.text))));

    let (mut notes, mut old) = (Vec::new(), file.text.clone());
    if old.trim().is_empty() || (format == Format::Skill && body.len() == old.len()) {
        let (name, note) = skill::name_for(map, &path);
        notes.extend(note.filter(|_| format == Format::Skill));
        old = opening(map, format, &name) + if old.trim().is_empty() { "" } else { &old };
    }
    let new = section::put(&old, &map.id, &render::section(map, &rules, format))
        .map_err(|fault| Error::Refused(format!("{} was left as it is: {fault}", path.display())))?;
    let adds_nothing = rules.is_empty() && !there.is_empty() && !section::is_in(&file.text, &map.id);
    let changed = new != file.text && !adds_nothing;
    let backup = if changed { file.save(home, Backups::Documents, &new)? } else { None };
    Ok(Written { path, changed, backup, rules: rules.len(), already_there: there.len(), notes })
}
