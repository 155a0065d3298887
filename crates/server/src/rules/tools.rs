//! The tools that agents have met, and what the team says about them.

use std::collections::BTreeMap;

use handrail_analysis::tool::ToolKind;
use handrail_analysis::{Action, Operation, names};
use handrail_base::{digest, redact};
use handrail_engine::map::{Map, Origin, Source, examples};
use handrail_map_edit::edit::{FieldSource, mapping_for};
use handrail_map_edit::lint::{KnownTool, WriteRules};
use handrail_team_wire::{Kinds, RegisterTools, SaveMap, TeamMapping, TeamTool, TeamTools, ToolChange, Topic};
use serde_json::{Value, json};

use super::{Rules, begin, kinds, maps, versions, warnings};
use crate::db::{Param, Row, Sql, Tx, params, word};
use crate::error::{Error, Result};
use crate::http::{Authorized, Json};
use crate::{time, typed};

const COLUMNS: &str = "id, app, name, changed, guess, kind, definition";
const MOST_AT_ONCE: usize = 2000;
const MOST_IN_WORKSPACE: usize = 20_000;
const LONGEST_NAME: usize = 512;
const LONGEST_DEFINITION: usize = 256 << 10;

fn mapped_fields(map: &Map, app: &str, tool: &str) -> BTreeMap<String, Value> {
    let mapped = mapping_for(map, app, tool).into_iter().flat_map(|(_, mapping)| &mapping.fields);
    let fields = mapped.map(|(field, origin)| match origin {
        Origin::Path(path) => (field.clone(), json!(path)),
        Origin::Expression(cel) => (field.clone(), json!({"expr": cel})),
    });
    fields.collect()
}

fn read(row: &Row, rules: &Rules, write_rules: &WriteRules, changes: &kinds::Changes) -> Result<TeamTool> {
    let (app, name, definition) = (row.text("app")?, row.text("name")?, row.json("definition")?);
    let (guess, kind) = (row.word("guess")?, row.maybe_text("kind")?.map(|_| row.word("kind")).transpose()?);
    let (known, writes) = (KnownTool::new(&app, &definition), kind.unwrap_or(guess) == ToolKind::Write);
    let governs = |map: &&Map| map.source == Source::Team && map.has_fields() && names::lists_server(&map.apps, &app);
    let mappings = rules.maps.iter().filter(governs).map(|map| TeamMapping {
        map: map.id.clone(),
        fields: mapped_fields(map, &app, &name),
        is_unmapped: writes && known.lacks_fields_of(map),
    });
    Ok(TeamTool {
        id: row.text("id")?,
        definition,
        changed: row.time("changed")?,
        guess,
        kind,
        mappings: mappings.collect(),
        write_rules: write_rules.of(&app, &name),
        kind_changes: changes.get(&(app.clone(), name.clone())).cloned().unwrap_or_default(),
        app,
        name,
    })
}

async fn listed(call: &Authorized, rows: Vec<Row>) -> Result<Json<TeamTools>> {
    let rules = call.caller.rules(&call.app).await?;
    // An agent key is not told the members' names.
    let is_member = call.caller.member.is_some();
    let changes = if is_member { kinds::changes(&call.app.db, call.workspace()).await? } else { Default::default() };
    let tools = call.app.heavy.run(move || {
        let write_rules = WriteRules::new(rules.maps.iter().filter(|map| map.source == Source::Team));
        rows.iter().map(|row| read(row, &rules, &write_rules, &changes)).collect::<Result<Vec<_>>>()
    });
    let mut tools = tools.await?;
    tools.sort_by(|one, other| (&one.app, &one.name).cmp(&(&other.app, &other.name)));
    Ok(Json(TeamTools { tools }))
}

pub async fn list(call: Authorized, (): ()) -> Result<Json<TeamTools>> {
    let sql = format!("SELECT {COLUMNS} FROM tools WHERE workspace = $1");
    listed(&call, call.app.db.rows(&sql, params![call.workspace()]).await?).await
}

pub async fn kinds(call: Authorized, (): ()) -> Result<Json<Kinds>> {
    Ok(Json(Kinds { kinds: call.caller.rules(&call.app).await?.set.kinds.clone() }))
}

/// Only its texts: in a schema, a key such as `password` has a description and not a secret.
fn redact_texts(value: &mut Value) {
    match value {
        Value::String(text) => *text = redact::text(text).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(redact_texts),
        Value::Object(fields) => fields.values_mut().for_each(redact_texts),
        _ => {}
    }
}

/// The tool's id, and its row. One with no usable name is left out, and does not delay the rest.
fn prepare(workspace: &str, app: &str, mut definition: Value) -> Option<(String, Vec<Param>)> {
    let name = definition.get("name")?.as_str().filter(|name| (1..=LONGEST_NAME).contains(&name.len()))?.to_owned();
    let annotations = definition.get("annotations").and_then(|hints| serde_json::from_value(hints.clone()).ok());
    let operation = Operation::Tool {
        app: app.to_owned(),
        tool: name.clone(),
        arguments: json!({}),
        annotations,
        folders: Vec::new(),
    };
    let reads = handrail_analysis::parse(&Action { operation, cwd: None }, &examples::place(None)).read_only();
    redact_texts(&mut definition);
    definition.sort_all_objects();
    if !typed::is_shallow(&definition) || definition.to_string().len() > LONGEST_DEFINITION {
        definition = json!({"name": name, "description": "… [too large to keep]"});
    }
    let id: String = digest::of_json(json!([workspace, app, name])).chars().take(24).collect();
    let guess = word(if reads { ToolKind::Read } else { ToolKind::Write });
    let row = params![workspace, &id, app, name, time::now(), guess, definition.to_string()];
    Some((id, row))
}

/// It never touches what an editor has set, since an agent key may call it.
pub async fn register(
    call: Authorized,
    Json(RegisterTools { app, tools }): Json<RegisterTools>,
) -> Result<Json<TeamTools>> {
    if tools.len() > MOST_AT_ONCE || !(1..=LONGEST_NAME).contains(&app.len()) {
        return Err(Error::invalid(format!("Name the app, and give at most {MOST_AT_ONCE} tools at once.")));
    }
    let workspace = call.workspace().to_owned();
    let prepare_all = move || Ok(tools.into_iter().filter_map(|tool| prepare(&workspace, &app, tool)).collect());
    let prepared: BTreeMap<_, _> = call.app.heavy.run(prepare_all).await?;

    let (mut tx, mut changed) = (begin(&call).await?, Vec::new());
    let sql = format!(
        "INSERT INTO tools (workspace, id, app, name, changed, guess, definition) VALUES ($1, $2, $3, $4, $5, $6, $7)
         ON CONFLICT (workspace, id) DO UPDATE SET changed = $5, guess = $6, definition = $7
         WHERE tools.definition <> $7 RETURNING {COLUMNS}"
    );
    for row in prepared.into_values() {
        changed.extend(tx.row(&sql, row).await?);
    }
    if !changed.is_empty() {
        let count = tx.row("SELECT COUNT(*) AS tools FROM tools WHERE workspace = $1", params![call.workspace()]);
        if count.await?.map(|row| row.number("tools")).transpose()? > Some(MOST_IN_WORKSPACE) {
            return Err(Error::conflict(format!("A workspace keeps at most {MOST_IN_WORKSPACE} tools.")));
        }
        tx.announce(call.workspace(), Topic::Tools);
    }
    tx.commit().await?;
    listed(&call, changed).await
}

pub async fn add_by_name(tx: &Tx, workspace: &str, app: &str, tool: &str) -> Result<()> {
    let (_, row) = prepare(workspace, app, json!({"name": tool})).ok_or_else(|| Error::not_found("tool"))?;
    tx.add_new("tools (workspace, id, app, name, changed, guess, definition)", vec![row]).await.map(drop)
}

async fn named(sql: &impl Sql, call: &Authorized) -> Result<Row> {
    let query = format!("SELECT {COLUMNS} FROM tools WHERE workspace = $1 AND id = $2");
    sql.row(&query, params![call.workspace(), call.part("id")]).await?.ok_or_else(|| Error::not_found("tool"))
}

pub async fn change(mut call: Authorized, Json(mut change): Json<ToolChange>) -> Result<Json<TeamTool>> {
    let mut tx = begin(&call).await?;
    let row = named(&tx, &call).await?;
    let (app, name) = (row.text("app")?, row.text("name")?);
    if let Some(kind) = change.kind {
        typed::still_as_seen(&change.was, &json!({"kind": kinds::choice(&row)?}))?;
        kinds::set(&call, &mut tx, &app, &name, kind).await?;
    }
    match (change.map.take(), change.fields.take()) {
        (Some(map), Some(fields)) => remap(&call, &mut tx, &map, (app, name), fields, change).await?,
        (None, None) => {}
        _ => return Err(Error::invalid("Give `map` and `fields` together.")),
    }
    tx.commit().await?;
    call.caller = call.caller.again(&call.app).await?;
    let Json(TeamTools { mut tools }) = listed(&call, vec![named(&call.app.db, &call).await?]).await?;
    tools.pop().map(Json).ok_or_else(|| Error::not_found("tool"))
}

async fn remap(
    call: &Authorized,
    tx: &mut Tx,
    map: &str,
    (app, tool): (String, String),
    fields: BTreeMap<String, Value>,
    ToolChange { was, force, .. }: ToolChange,
) -> Result<()> {
    let source = |(field, origin): (String, Value)| match origin.get("expr").unwrap_or(&origin).as_str() {
        Some(from) => Ok(FieldSource { field, from: from.to_owned(), is_expression: origin.is_object() }),
        None => Err(Error::invalid("Map each field to a path, or to {\"expr\": CEL}.")),
    };
    let fields = fields.into_iter().map(source).collect::<Result<Vec<_>>>()?;
    let live = versions::live(tx, call.workspace(), map).await?.ok_or_else(|| Error::not_found("live map"))?;
    let note = Some(format!("Set the mapping of {app}: {tool}"));
    let tools = warnings::tools(tx, call.workspace()).await?;
    let edited = call.app.light.run(move || {
        typed::still_as_seen(&was, &json!({"fields": mapped_fields(&maps::read(&live.text)?, &app, &tool)}))?;
        let text = handrail_map_edit::edit::remap(&live.text, &app, &tool, &fields)
            .map_err(|error| Error::invalid(error.to_string()))?;
        if !force {
            warnings::refuse_new(&text, Some(&live.text), &tools)?;
        }
        Ok((maps::outline(&maps::read(&text)?), text))
    });
    let (outline, text) = edited.await?;
    versions::add(call, tx, &outline, SaveMap { text, note, approve: true, ..SaveMap::default() }).await.map(drop)
}
