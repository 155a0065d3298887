//! A workspace's maps and tools, and the rules that are live.

pub mod editor;
pub mod kinds;
pub mod maps;
pub mod tools;
pub mod versions;
mod warnings;

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use handrail_analysis::tool;
use handrail_base::digest;
use handrail_base::sync::lock;
use handrail_engine::map::{Map, Source};
use handrail_engine::{builtin, map};
use handrail_team_wire::{KindSetting, LiveMap, RuleSet, TeamJudge, Topic};
use serde_json::json;
use tokio::sync::OnceCell;

use crate::app::App;
use crate::db::{Row, Sql, Tx, params};
use crate::error::{Error, Result};
use crate::http::{Authorized, Written};
use crate::people::Caller;

/// What is enforced in one workspace.
pub struct Rules {
    pub set: RuleSet,
    json: Bytes,
    /// The built-in map, then the team's.
    pub maps: Vec<Map>,
    pub kinds: tool::Settings,
    /// Whom the team's rules name.
    pub owners: BTreeSet<String>,
}

type Loading = Arc<OnceCell<Arc<Rules>>>;

/// Each request brings its workspace's revision from the database, so nothing here can be stale.
#[derive(Default)]
pub struct LiveRules(Mutex<HashMap<String, (i64, Loading)>>);

impl Caller {
    pub async fn rules(&self, app: &App) -> Result<Arc<Rules>> {
        let loading = {
            let mut workspaces = lock(&app.rules.0);
            let (revision, loading) = workspaces.entry(self.workspace.id.clone()).or_default();
            // Any difference counts: a database that is restored from a backup goes back.
            if std::mem::replace(revision, self.revision) != self.revision {
                *loading = Loading::default();
            }
            loading.clone()
        };
        loading.get_or_try_init(|| Box::pin(load(app, &self.workspace.id))).await.cloned()
    }
}

async fn load(app: &App, workspace: &str) -> Result<Arc<Rules>> {
    let sql = "SELECT map, version, source FROM map_versions WHERE workspace = $1 AND state = 'live'";
    let maps = app.db.rows(sql, params![workspace]).await?;
    let sql = "SELECT app, name, kind FROM tools WHERE workspace = $1 AND kind IS NOT NULL";
    let kinds = app.db.rows(sql, params![workspace]).await?;
    let judge = app.judge.as_ref().map(|judge| judge.describe());
    let sql = "SELECT id, detailed_projects, restored,
                      (SELECT COUNT(*) FROM lost_rules WHERE workspace = $1 AND enforced IS NULL) AS decided
               FROM workspaces WHERE id = $1";
    let workspace = app.db.row(sql, params![workspace]).await?.ok_or_else(|| Error::not_found("workspace"))?;
    app.light.run(move || compile(&workspace, &maps, &kinds, judge).map(Arc::new)).await
}

fn compile(workspace: &Row, maps: &[Row], kinds: &[Row], judge: Option<TeamJudge>) -> Result<Rules> {
    let map =
        |row: &Row| Ok(LiveMap { id: row.text("map")?, version: row.number("version")?, text: row.text("source")? });
    let kind = |row: &Row| Ok(KindSetting { app: row.text("app")?, tool: row.text("name")?, kind: row.word("kind")? });
    let mut live = maps.iter().map(map).collect::<Result<Vec<_>>>()?;
    let mut kinds = kinds.iter().map(kind).collect::<Result<Vec<_>>>()?;
    live.sort_by_key(|map| map.id.clone());
    kinds.sort_by_key(|kind| (kind.app.clone(), kind.tool.clone()));

    let team = live.iter().map(|it| map::read(&it.id, &it.text, Source::Team).map_err(Error::internal));
    let team = team.collect::<Result<Vec<_>>>()?;
    let owners = team.iter().flat_map(|map| map.rules.iter()).filter_map(|rule| rule.owner).collect();
    let mut maps = builtin::Settings::default().maps().map_err(Error::internal)?;
    maps.extend(team);
    let settings = kinds.iter().cloned().map(|KindSetting { app, tool, kind }| tool::Setting { app, tool, kind });
    let settings = tool::Settings { team: settings.collect(), ..tool::Settings::default() };
    let detailed_projects: Vec<String> = workspace.json("detailed_projects")?;
    let restored = workspace.maybe_number("restored")?.map(crate::time::stamp);
    // A decision about a lost rule counts, so that the machines which still enforce it ask again.
    let decided: i64 = workspace.number("decided")?;
    let revision = digest::of_json(json!([live, kinds, judge, detailed_projects, restored, decided]));
    let workspace = workspace.text("id")?;
    let set = RuleSet { revision, maps: live, kinds, judge, workspace, detailed_projects, restored };
    Ok(Rules { json: serde_json::to_vec(&set)?.into(), set, maps, kinds: settings, owners })
}

pub async fn begin(call: &Authorized) -> Result<Tx> {
    call.app.db.begin(&format!("rules {}", call.workspace())).await
}

/// For a change to what is live.
pub async fn raise_revision(tx: &mut Tx, workspace: &str) -> Result<()> {
    // The lists of tools, of unclaimed owners and of offers follow the maps.
    [Topic::Rules, Topic::Tools, Topic::People, Topic::Offers]
        .into_iter()
        .for_each(|topic| tx.announce(workspace, topic));
    tx.run("UPDATE workspaces SET revision = revision + 1 WHERE id = $1", params![workspace]).await
}

pub async fn fast(call: Authorized, (): ()) -> Result<Written<RuleSet>> {
    let rules = call.caller.rules(&call.app).await?;
    Ok(Written::new(&call.headers, &rules.set.revision, &rules.json))
}
