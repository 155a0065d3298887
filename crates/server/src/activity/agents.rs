//! Heartbeats: which machines are there, and how much their agents do.

use std::collections::HashSet;

use handrail_team_wire::{Heartbeat, TeamAgent, TeamAgents};

use crate::db::{Sql, params};
use crate::error::{Error, Result};
use crate::http::{Authorized, Empty, Json};
use crate::{time, typed};

const MOST_AGENTS: usize = 100;

pub async fn heartbeat(call: Authorized, Json(beat): Json<Heartbeat>) -> Result<Empty> {
    if beat.agents.len() > MOST_AGENTS {
        return Err(Error::invalid(format!("A heartbeat names at most {MOST_AGENTS} agents.")));
    }
    let (caller, machine, version) = (&call.caller, typed::label(&beat.machine), typed::label(&beat.version));
    let about = || params![call.workspace(), &caller.actor, &machine, &caller.name, &version, time::now()];
    let counts = beat.agents.iter().map(|it| (typed::label(&it.agent), u32::try_from(it.actions).unwrap_or(u32::MAX)));
    let tx = call.app.db.begin(&format!("heartbeat {}", caller.actor)).await?;
    for (agent, actions) in counts.chain([(String::new(), 0)]).collect::<Vec<_>>() {
        let sql = "INSERT INTO agents (workspace, actor, machine, sender, version, last_seen, agent, actions)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
                   ON CONFLICT (workspace, actor, machine, agent) DO UPDATE SET actions = agents.actions + $8";
        tx.run(sql, about().into_iter().chain(params![agent, actions]).collect()).await?;
    }
    let sql = "UPDATE agents SET sender = $4, version = $5, last_seen = $6, key_id = $7
               WHERE workspace = $1 AND actor = $2 AND machine = $3";
    tx.run(sql, about().into_iter().chain(params![caller.key_id()]).collect()).await?;
    tx.commit().await?;
    call.app.recorder.announce_soon(call.workspace());
    Ok(Empty)
}

pub async fn list(call: Authorized, (): ()) -> Result<Json<TeamAgents>> {
    // A row that names no key goes by whether its sender has any left.
    let sql = "SELECT actor, machine, agent, sender, version, actions, last_seen,
                      (SELECT COUNT(*) FROM api_keys k
                       WHERE k.id = a.key_id OR (a.key_id IS NULL AND a.actor IN (k.id, k.member))) AS keys
               FROM agents a WHERE workspace = $1
               ORDER BY last_seen DESC, CASE WHEN agent = '' THEN 1 ELSE 0 END, actions DESC";
    let (mut agents, mut machines) = (Vec::new(), HashSet::new());
    for row in call.app.db.rows(sql, params![call.workspace()]).await? {
        let (machine, agent) = (row.text("machine")?, Some(row.text("agent")?).filter(|agent| !agent.is_empty()));
        // The machine's own row comes last, and is shown only if it has no other.
        if machines.insert((row.text("actor")?, machine.clone())) || agent.is_some() {
            let (from, version, last_seen) = (row.text("sender")?, row.text("version")?, row.time("last_seen")?);
            let (actions, is_revoked) = (row.number("actions")?, row.number::<i64>("keys")? == 0);
            agents.push(TeamAgent { from, machine, agent, version, actions, last_seen, is_revoked });
        }
    }
    Ok(Json(TeamAgents { agents }))
}
