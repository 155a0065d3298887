//! Makes a stranger's text fit to show to an agent, which might otherwise do as it says.

use handrail_base::text;

use crate::checks::planted;
use crate::{Category, Finding};

const WITHHELD: &str = "[withheld, as it may be aimed at an agent]";

/// What a finding quotes. Planted or hidden text is left out, and other words are chained so that they read as data.
pub fn excerpt(finding: &Finding) -> Option<String> {
    if finding.category == Category::PlantedInstructions || finding.decoded.is_some() {
        return Some(WITHHELD.to_owned());
    }
    let words = finding.excerpt.as_deref()?;
    Some(if planted::is_planted(words) { WITHHELD.to_owned() } else { chained(words, 100) })
}

/// An ordinary path stays as it is, so that the agent can name the file.
pub fn path(path: &str) -> String {
    if planted::is_planted(&path.replace(['-', '_', '/'], " ")) {
        WITHHELD.to_owned()
    } else if path.split_whitespace().count() > 3 {
        chained(path, 200)
    } else {
        text::one_line(path, 200)
    }
}

fn chained(words: &str, limit: usize) -> String {
    text::one_line(&words.split_whitespace().collect::<Vec<_>>().join("·"), limit)
}
