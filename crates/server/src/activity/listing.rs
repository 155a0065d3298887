//! Reading checks.

use handrail_analysis::Operation;
use handrail_base::text;
use handrail_engine::Verdict;
use handrail_journal::Event;
use handrail_team_wire::{Role, TeamCheck, TeamChecks, TeamOverride};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::db::{Param, Row, Sql, params};
use crate::error::{Error, Result};
use crate::http::{Authorized, Json, Query};
use crate::typed;

const PAGE: usize = 50;
const LONGEST_SEARCH: usize = 500;

#[derive(Deserialize, JsonSchema)]
pub struct Filter {
    /// allow, nudge, ask or stop.
    verdict: Option<String>,
    agent: Option<String>,
    /// MAP/RULE.
    rule: Option<String>,
    /// Text in the action, a broken rule, the project, the sender or the machine, in any letter case.
    search: Option<String>,
    /// The `next` of the page before.
    before: Option<String>,
}

/// The checks that a caller may see, narrowed step by step.
struct Selection {
    conditions: Vec<String>,
    params: Vec<Param>,
}

impl Selection {
    fn all(call: &Authorized) -> Self {
        Self { conditions: vec!["workspace = $1".into()], params: params![call.workspace()] }
    }

    fn visible_to(call: &Authorized) -> Self {
        let mut selection = Self::all(call);
        if !call.caller.is(Role::Editor) {
            let mut ways = vec![format!("actor = {}", selection.mark(&call.caller.actor))];
            let names = call.caller.owner_names();
            ways.extend(names.iter().map(|name| selection.holds("owners", &format!("\n{name}\n"))));
            selection.conditions.push(format!("({})", ways.join(" OR ")));
        }
        selection
    }

    fn mark(&mut self, value: impl Into<Param>) -> String {
        self.params.push(value.into());
        format!("${}", self.params.len())
    }

    fn holds(&mut self, column: &str, text: &str) -> String {
        let literal = text.replace('!', "!!").replace('%', "!%").replace('_', "!_");
        format!("{column} LIKE {} ESCAPE '!'", self.mark(format!("%{literal}%")))
    }

    fn equal(&mut self, column: &str, value: &str) {
        let condition = format!("{column} = {}", self.mark(value));
        self.conditions.push(condition);
    }

    fn narrow(&mut self, filter: Filter) -> Result<()> {
        let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        if let Some(verdict) = given(filter.verdict) {
            let verdict = serde_json::from_value::<Verdict>(typed::folded(&verdict).into());
            self.equal(
                "verdict",
                verdict.map_err(|_| Error::invalid("A verdict is allow, nudge, ask or stop."))?.name(),
            );
        }
        if let Some(agent) = given(filter.agent) {
            self.equal("agent", &agent);
        }
        let rule = given(filter.rule).map(|rule| ("rules", format!("\n{}\n", typed::folded(&rule))));
        for (column, text) in rule.into_iter().chain(given(filter.search).map(|it| ("words", typed::folded(&it)))) {
            if text.chars().count() > LONGEST_SEARCH {
                return Err(Error::invalid(format!("Search for at most {LONGEST_SEARCH} characters.")));
            }
            let condition = self.holds(column, &text);
            self.conditions.push(condition);
        }
        if let Some(before) = given(filter.before) {
            let place = before.split_once('.').and_then(|(made, id)| Some((made.parse::<i64>().ok()?, id)));
            let (made, id) = place.ok_or_else(|| Error::invalid("`before` must be the `next` of a page."))?;
            let condition = format!("(made, id) < ({}, {})", self.mark(made), self.mark(id));
            self.conditions.push(condition);
        }
        Ok(())
    }

    async fn rows(self, call: &Authorized, most: usize) -> Result<Vec<Row>> {
        let sql = format!(
            "SELECT id, made, actor, sender, machine, record, summary FROM checks WHERE {} ORDER BY made DESC, id DESC LIMIT {most}",
            self.conditions.join(" AND ")
        );
        call.app.db.rows(&sql, self.params).await
    }
}

async fn with_notes(call: &Authorized, rows: Vec<Row>) -> Result<Vec<TeamCheck>> {
    let mut wanted = params![call.workspace()];
    for row in &rows {
        wanted.push(row.text("id")?.into());
    }
    // Always a whole page of marks, so that there is one statement to prepare.
    wanted.resize_with(PAGE + 1, || "".into());
    let marks: Vec<_> = (2..=PAGE + 1).map(|position| format!("${position}")).collect();
    let sql = format!(
        "SELECT check_id, actor, sender, record, result FROM check_notes WHERE workspace = $1 AND check_id IN ({})
         ORDER BY made, seq",
        marks.join(",")
    );
    let notes = call.app.db.rows(&sql, wanted).await?;
    call.app.light.run(move || rows.iter().map(|row| read(row, &notes)).collect()).await
}

pub fn read(row: &Row, notes: &[Row]) -> Result<TeamCheck> {
    let Event::Check { agent, project, action, mut decision, .. } = row.json("record")? else {
        return Err(Error::internal("a stored check is not one"));
    };
    let (id, actor) = (row.text("id")?, row.text("actor")?);
    let (mut outcomes, mut overrides) = (Vec::new(), Vec::new());
    for note in notes {
        if note.text("check_id")? != id || note.text("actor")? != actor {
            continue;
        }
        match note.json("record")? {
            Event::Outcome { outcome, .. } => outcomes.push(outcome),
            Event::Override { rule, reason, verdict, .. } => {
                let (by, result) = (note.text("sender")?, note.maybe_text("result")?);
                // A machine may both send a report and upload its record.
                let is_same =
                    |it: &TeamOverride| it.by == by && it.rule == rule && it.reason == reason && it.verdict == verdict;
                if !overrides.iter().any(is_same) {
                    overrides.push(TeamOverride { by, rule, reason, verdict, result });
                }
            }
            Event::Judged { heard, .. } => heard.into_iter().for_each(|heard| decision.add_heard(heard)),
            _ => {}
        }
    }
    let (time, from, machine) = (row.time("made")?, row.text("sender")?, row.maybe_text("machine")?);
    let (action, decision, is_summary) = (*action, *decision, row.number::<i64>("summary")? == 1);
    let headline = match &action.operation {
        // A summary has no paths, addresses or amounts.
        Operation::Edit(_) if is_summary => "edit a file".into(),
        Operation::Patch { .. } if is_summary => "edit files".into(),
        Operation::Read { .. } if is_summary => "read a file".into(),
        Operation::Fetch { .. } if is_summary => "fetch an address".into(),
        Operation::Payment { .. } if is_summary => "make a payment".into(),
        Operation::Shell { command } if is_summary && command.is_empty() => "run a command".into(),
        operation => text::one_line(&operation.headline(), 200),
    };
    Ok(TeamCheck {
        id,
        time,
        from,
        machine,
        agent,
        project,
        action,
        headline,
        decision,
        is_summary,
        outcomes,
        overrides,
    })
}

pub async fn list(call: Authorized, Query(filter): Query<Filter>) -> Result<Json<TeamChecks>> {
    let mut selection = Selection::visible_to(&call);
    selection.narrow(filter)?;
    let mut rows = selection.rows(&call, PAGE + 1).await?;
    let has_more = rows.len() > PAGE;
    rows.truncate(PAGE);
    let checks = with_notes(&call, rows).await?;
    let next = checks.last().filter(|_| has_more).map(|last| format!("{}.{}", last.time.as_microsecond(), last.id));
    Ok(Json(TeamChecks { checks, next }))
}

/// The rows of the newest checks that the caller may see.
pub async fn newest(call: &Authorized, most: usize) -> Result<Vec<Row>> {
    Selection::visible_to(call).rows(call, most).await
}

/// With whose check it is.
async fn one_of(call: &Authorized, mut selection: Selection, id: &str) -> Result<(TeamCheck, String)> {
    selection.equal("id", id);
    let row = selection.rows(call, 1).await?.pop().ok_or_else(|| Error::not_found("check"))?;
    let actor = row.text("actor")?;
    Ok((with_notes(call, vec![row]).await?.pop().ok_or_else(|| Error::not_found("check"))?, actor))
}

pub async fn named(call: &Authorized, id: &str) -> Result<(TeamCheck, String)> {
    one_of(call, Selection::visible_to(call), id).await
}

/// Whether or not the caller may see it.
pub async fn any_check(call: &Authorized, id: &str) -> Result<TeamCheck> {
    one_of(call, Selection::all(call), id).await.map(|(check, _)| check)
}

pub async fn one(call: Authorized, (): ()) -> Result<Json<TeamCheck>> {
    named(&call, call.part("id")).await.map(|(check, _)| Json(check))
}
