//! Reads the selectors that narrow a rule further: to a branch, a text, a kind of change or a project.

use handrail_base::paths;

use super::read::Reader;
use super::selectors::{check_paths, selector};
use super::table::Result;
use super::{Change, Selectors, Table};

const LONGEST_TEXT: usize = 1024;

/// One with a fault is left out, so that the rule asks wherever its other selectors match.
pub fn read(table: &Table, reader: &mut Reader, selectors: &mut Selectors) {
    selectors.branches = reader.note(selector(table, "branches"));
    selectors.adds = reader.note(texts(table, "adds"));
    selectors.messages = reader.note(texts(table, "messages"));
    selectors.changes = reader.note(changes(table));
    selectors.projects = reader.note(projects(table));
    selectors.direct = reader.note(direct(table));
}

fn texts(table: &Table, key: &str) -> Result<Vec<String>> {
    let texts = table.texts(key)?;
    if table.item(key).is_some() && (texts.is_empty() || texts.iter().any(|text| text.trim().is_empty())) {
        return Err(table.error(key, format!("`{key}` is empty, or has an empty text"), "List what to look for."));
    }
    if texts.iter().any(|text| text.len() > LONGEST_TEXT || text.contains('\n')) {
        let message = format!("a text in `{key}` is not one line of at most 1,024 bytes");
        return Err(table.error(key, message, "Shorten it, or use `when`."));
    }
    Ok(texts)
}

fn changes(table: &Table) -> Result<Vec<Change>> {
    let choices = Change::ALL.map(|change| (change.name(), change));
    selector(table, "changes")?.iter().map(|word| table.choose("changes", word, &choices)).collect()
}

fn projects(table: &Table) -> Result<Vec<String>> {
    let folders = check_paths(table, "projects", &selector(table, "projects")?)?;
    let is_whole = |folder: &str| paths::is_absolute(folder) || folder.starts_with("~/") || folder.starts_with("**/");
    match folders.iter().find(|folder| !is_whole(folder.trim_start_matches('!'))) {
        Some(folder) => Err(table.error(
            "projects",
            format!("`{folder}` does not say where the project is"),
            "Write its whole path, as in \"~/code/shop\". For a folder of that name anywhere, write \"**/shop\".",
        )),
        None => Ok(folders),
    }
}

fn direct(table: &Table) -> Result<bool> {
    let is_direct = table.flag("direct")?.unwrap_or(false);
    if is_direct && table.item("programs").is_none() {
        return Err(table.error(
            "direct",
            "`direct` is about `programs`, which the rule lacks",
            "Remove it, or name the programs.",
        ));
    }
    Ok(is_direct)
}
