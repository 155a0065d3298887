//! The front matter of a SKILL.md, by the Agent Skills specification.

use std::path::Path;

use handrail_base::text;
use handrail_engine::map::Map;
use serde_json::json;

use super::render::{line, reach_in_words};

const LONGEST_NAME: usize = 64;
/// The two parts of a description together stay below the 1,024 characters that it may have.
const LONGEST_PART: usize = 440;

/// Lower-case letters, digits and single hyphens.
fn valid(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name: String = words.collect::<Vec<_>>().join("-").chars().take(LONGEST_NAME).collect();
    if name.is_empty() { "rules".to_owned() } else { name.trim_end_matches('-').to_owned() }
}

pub fn name(map: &Map) -> String {
    valid(&map.id)
}

/// A skill has the name of its folder. Where the folder's cannot be one, a note says so.
pub fn name_for(map: &Map, file: &Path) -> (String, Option<String>) {
    let folder = file.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
    if valid(&folder) == folder {
        return (folder.into_owned(), None);
    }
    (name(map), Some(format!("A skill's folder must have its name: move the file into one called `{}`.", name(map))))
}

pub fn front_matter(map: &Map, name: &str) -> String {
    let mut reaches = Vec::new();
    for reach in map.rules.iter().map(|rule| reach_in_words(&rule.selectors)) {
        if reaches.len() < 6 && !reaches.contains(&reach) {
            reaches.push(reach);
        }
    }
    let what = format!("The rules of “{}”. {}", map.name, map.description.as_deref().unwrap_or_default());
    let when = if reaches.is_empty() { "such work".to_owned() } else { reaches.join("; ") };
    // Some readers refuse angle brackets, and take the next three dashes for the end of the front matter.
    let part = |words: &str| text::clip(&line(words).replace(['<', '>', '`'], "").replace("---", "-"), LONGEST_PART);
    // A JSON string is a YAML string too.
    let description = json!(format!("{} Use before {}.", part(&what), part(&when)));
    let is_word = name.starts_with(char::is_alphabetic)
        && !["true", "false", "null", "yes", "no", "on", "off", "y", "n"].contains(&name);
    format!(
        "---\nname: {}\ndescription: {description}\n---\n\n",
        if is_word { name.to_owned() } else { json!(name).to_string() }
    )
}
