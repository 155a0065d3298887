//! What keeps a rule from firing although its map loads.

use handrail_map_edit::MapText;
use handrail_map_edit::lint::{KnownTool, lint, unknown_arguments};
use handrail_team_wire::MapFault;

use super::maps;
use crate::db::{Row, Sql, params};
use crate::error::{Error, Result};

/// The rows that [`all`] and [`refuse_new`] take.
pub async fn tools(sql: &impl Sql, workspace: &str) -> Result<Vec<Row>> {
    sql.rows("SELECT app, definition FROM tools WHERE workspace = $1", params![workspace]).await
}

pub fn known(tools: &[Row]) -> Result<Vec<KnownTool>> {
    tools.iter().map(|row| Ok(KnownTool::new(&row.text("app")?, &row.json("definition")?))).collect()
}

/// For a text that loads.
pub fn all(text: String, tools: &[Row]) -> Result<Vec<MapFault>> {
    let warnings = lint(&MapText { file: String::new(), text, version: None }, &known(tools)?);
    Ok(warnings.into_iter().map(|it| MapFault { line: it.line.try_into().ok(), message: it.message }).collect())
}

/// Refuses an unknown argument that the live text does not name too, so that an old one does not block other changes.
pub fn refuse_new(text: &str, live: Option<&str>, tools: &[Row]) -> Result<()> {
    let tools = known(tools)?;
    let unknown = |text: &str| maps::read(text).map(|map| unknown_arguments(&map, text, &tools));
    let old = live.and_then(|live| unknown(live).ok()).unwrap_or_default();
    match unknown(text)?.into_iter().find(|new| old.iter().all(|old| old.message != new.message)) {
        Some(new) => Err(Error::invalid(new.message).called("unknown_argument")),
        None => Ok(()),
    }
}
