//! Whether a tool reads or writes. Calling it a read takes it past the rules about writes, so each change is recorded.

use std::collections::HashMap;

use handrail_team_wire::{KindChange, KindChoice};

use super::{raise_revision, tools};
use crate::db::{Row, Sql, Tx, params, word};
use crate::error::{Error, Result};
use crate::http::Authorized;
use crate::time;

const MOST_SHOWN: usize = 10;

/// By app and tool, newest first.
pub type Changes = HashMap<(String, String), Vec<KindChange>>;

/// For a row of `tools`.
pub fn choice(row: &Row) -> Result<KindChoice> {
    row.maybe_text("kind")?.map_or(Ok(KindChoice::Guess), |_| row.word("kind"))
}

pub async fn set(call: &Authorized, tx: &mut Tx, app: &str, tool: &str, kind: KindChoice) -> Result<()> {
    let literal = handrail_map_edit::literal;
    literal(app).and(literal(tool)).map_err(|error| Error::invalid(error.to_string()))?;
    let key = || params![call.workspace(), app, tool];
    let was = match tx.row("SELECT kind FROM tools WHERE workspace = $1 AND app = $2 AND name = $3", key()).await? {
        Some(row) => choice(&row)?,
        // A restored database may lack the tool too.
        None => tools::add_by_name(tx, call.workspace(), app, tool).await.map(|()| KindChoice::Guess)?,
    };
    if was == kind {
        return Ok(());
    }
    let (mut setting, mut change) = (key(), key());
    setting.push((kind != KindChoice::Guess).then(|| word(kind)).into());
    tx.run("UPDATE tools SET kind = $4 WHERE workspace = $1 AND app = $2 AND name = $3", setting).await?;
    change.extend(params![time::now(), &call.caller.name, word(was), word(kind)]);
    tx.add_new("kind_changes (workspace, app, tool, made, author_name, was, kind)", vec![change]).await?;
    raise_revision(tx, call.workspace()).await
}

pub async fn changes(sql: &impl Sql, workspace: &str) -> Result<Changes> {
    let query =
        "SELECT app, tool, made, author_name, was, kind FROM kind_changes WHERE workspace = $1 ORDER BY made DESC";
    let mut changes = Changes::new();
    for row in sql.rows(query, params![workspace]).await? {
        let of_tool = changes.entry((row.text("app")?, row.text("tool")?)).or_default();
        if of_tool.len() < MOST_SHOWN {
            let (by, time) = (row.text("author_name")?, row.time("made")?);
            of_tool.push(KindChange { by, time, was: row.word("was")?, kind: row.word("kind")? });
        }
    }
    Ok(changes)
}

pub async fn was_ever_write(sql: &impl Sql, workspace: &str, app: &str, tool: &str) -> Result<bool> {
    let query = "SELECT kind FROM kind_changes WHERE workspace = $1 AND app = $2 AND tool = $3 AND was = 'write'
                 UNION SELECT kind FROM tools WHERE workspace = $1 AND app = $2 AND name = $3 AND kind = 'write'";
    Ok(sql.row(query, params![workspace, app, tool]).await?.is_some())
}
