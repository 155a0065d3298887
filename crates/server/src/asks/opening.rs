//! `POST /v1/asks`

use handrail_base::{redact, text};
use handrail_engine::Finding;
use handrail_engine::map::Response;
use handrail_team_wire::{OpenAsk, TeamAsk, TeamAskState, Topic};

use super::ask::{Ask, COLUMNS, Consent, Question, SHELF_LIFE};
use super::{begin, find, show};
use crate::db::{Sql, Tx, params};
use crate::error::{Error, Result};
use crate::http::{Authorized, Json};
use crate::people::attempts::Limit;
use crate::rules::Rules;
use crate::time::{DAY, SECOND};
use crate::{time, typed};

const MOST_RULES: usize = 200;
const ASKED_AGAIN: &str = "The agent has tried again, and the newer ask has taken the place of this one.";

pub async fn open(call: Authorized, Json(given): Json<OpenAsk>) -> Result<Json<TeamAsk>> {
    let (db, caller) = (&call.app.db, &call.caller);
    let (id, digest) = (typed::check_id(&given.id)?.to_owned(), given.digest.clone());
    if !(1..=128).contains(&digest.len()) {
        return Err(Error::invalid("Give the action's digest."));
    }
    if find(db, &call, &id).await?.is_none() {
        // An agent in a loop must not bury the owners in notifications.
        Limit::new(300, "ask", &caller.actor).spend(db).await?;
        add(&call, given).await?;
    }
    let is_same = |ask: &Ask| ask.actor == caller.actor && ask.digest == digest;
    let ask = find(db, &call, &id).await?.filter(is_same);
    show(&call, ask.ok_or_else(|| Error::conflict("Another ask has this id."))?).await
}

async fn add(call: &Authorized, given: OpenAsk) -> Result<()> {
    let (caller, rules, now) = (&call.caller, call.caller.rules(&call.app).await?, time::now());
    let expires = now + (i64::from(given.wait_seconds) * SECOND).min(DAY);
    let mut row =
        params![call.workspace(), &given.id, &caller.actor, &caller.name, &given.digest, "open", now, expires];
    let (id, digest, machine) = (given.id.clone(), given.digest.clone(), typed::label(&given.machine));
    let texts = call.app.lane_for(call.body_bytes).run(move || {
        let question = question(given, &rules)?;
        let consents = question.findings.iter().map(|it| Consent { owner: it.owner.clone(), is_given: false });
        Ok(params![serde_json::to_string(&consents.collect::<Vec<_>>())?, "[]", serde_json::to_string(&question)?])
    });
    row.extend(texts.await?);
    row.push(caller.key_id().into());
    let mut tx = begin(call, &id).await?;
    close_earlier(call, &tx, &id, &digest, &machine).await?;
    let table =
        "asks (workspace, id, actor, sender, digest, state, opened, expires, consents, answers, question, key_id)";
    tx.add_new(table, vec![row]).await?;
    tx.announce(call.workspace(), Topic::Asks);
    tx.commit().await
}

/// A machine that asks about an action again no longer takes an answer to its missed asks about it.
async fn close_earlier(call: &Authorized, tx: &Tx, id: &str, digest: &str, machine: &str) -> Result<()> {
    let sql = format!(
        "SELECT {COLUMNS}, question FROM asks
         WHERE workspace = $1 AND id <> $2 AND opened > $3 AND actor = $4 AND digest = $5 AND settled IS NULL"
    );
    let now = time::now();
    for row in tx.rows(&sql, params![call.workspace(), id, now - SHELF_LIFE, &call.caller.actor, digest]).await? {
        let earlier = Ask::read(&row)?;
        if earlier.state_for_owners() == TeamAskState::Missed && row.json::<Question>("question")?.machine == machine {
            let sql = "UPDATE asks SET closed = $3, settled = $4 WHERE workspace = $1 AND id = $2";
            tx.run(sql, params![call.workspace(), earlier.id, ASKED_AGAIN, now]).await?;
        }
    }
    Ok(())
}

fn question(given: OpenAsk, rules: &Rules) -> Result<Question> {
    if !(1..=MOST_RULES).contains(&given.findings.len()) {
        return Err(Error::invalid(format!("An ask names 1 to {MOST_RULES} rules.")));
    }
    let (machine, agent) = (typed::label(&given.machine), typed::label(&given.agent));
    let names: Vec<_> = given.findings.iter().map(|finding| (finding.map.clone(), finding.rule.clone())).collect();
    let (project, action, findings) = (text::clip(&given.project, 4096), given.action, given.findings);
    let mut sent = serde_json::to_value(Question { machine, agent, project, action, findings })?;
    if !typed::is_shallow(&sent) {
        return Err(Error::invalid("The action is nested too deep to show to anyone."));
    }
    redact::json(&mut sent);
    let mut question: Question = serde_json::from_value(sent)?;
    let findings = question.findings.into_iter().zip(names).map(|(finding, name)| in_our_words(finding, name, rules));
    question.findings = findings.collect::<Result<_>>()?;
    Ok(question)
}

/// Whoever asks must not choose who answers, or what they are told the rule says.
fn in_our_words(sent: Finding, (map, rule): (String, String), rules: &Rules) -> Result<Finding> {
    let name = text::one_line(&format!("{map}/{rule}"), 200);
    let map = rules.maps.iter().find(|live| live.id == map);
    let Some((map, rule)) = map.and_then(|map| Some((map, map.rules.iter().find(|live| live.id == rule)?))) else {
        return Err(Error::conflict(format!("The rule {name} is not live in this workspace.")).called("unknown_rule"));
    };
    if rule.response == Response::Stop && sent.cannot_tell.is_none() {
        return Err(Error::conflict(format!("The rule {name} stops, so nobody can approve it.")));
    }
    Ok(Finding {
        map: map.id.clone(),
        map_name: map.name.clone(),
        source: map.source,
        rule: rule.id,
        response: Response::Ask,
        text: rule.text,
        owner: rule.owner,
        quote: rule.quote,
        grantable: rule.grantable,
        // A template has no case to be filled from here.
        fix: rule.fix.filter(|fix| !fix.contains('{')),
        ..sent
    })
}
