//! Pages, counts and charts.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use handrail_base::text;
use handrail_engine::{Finding, Outcome, Verdict};
use handrail_home::Home;
use rusqlite::{Connection, OptionalExtension, Row, named_params, params};
use serde::{Deserialize, Serialize};

use crate::index::{Activity, Result, filter_word};
use crate::{Check, Record};

const MOST_SEARCH_WORDS: usize = 12;

/// All that is given must match.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ActivityFilter {
    /// The starts of words in the action or its rules, or a check's whole id.
    pub search: String,
    pub agent: Option<String>,
    pub project: Option<String>,
    /// As `map/rule`.
    pub rule: Option<String>,
    pub verdict: Option<Verdict>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ActivityPage {
    /// Newest first.
    pub rows: Vec<ActivityRow>,
    /// Pass it as `before` to get the next page.
    pub next: Option<i64>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ActivityRow {
    pub id: String,
    pub time: String,
    pub agent: String,
    pub project: String,
    pub verdict: Verdict,
    pub headline: String,
    pub rules: Vec<String>,
    pub outcome: Option<Outcome>,
    /// What it would have got, had monitor mode been off.
    pub monitored: Option<Verdict>,
    pub dry_run: bool,
}

/// The values that there are to filter by.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Facets {
    pub agents: Vec<String>,
    pub projects: Vec<String>,
    pub rules: Vec<RuleCount>,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct RuleCount {
    pub rule: String,
    pub hits: i64,
    /// Since it was last denied.
    pub approvals: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Bar {
    pub allow: i64,
    pub nudge: i64,
    pub ask: i64,
    pub stop: i64,
}

/// Where a record lies in the journal.
type Location = (i64, i64, i64);

pub(crate) fn location(row: &Row) -> rusqlite::Result<Location> {
    Ok((row.get("file")?, row.get("offset")?, row.get("length")?))
}

pub(crate) fn assemble(db: &Connection, home: &Home, at: Location) -> Result<Option<Check>> {
    let Some(first) = record(home, at) else { return Ok(None) };
    let mut sequels = db.prepare_cached("SELECT * FROM sequels WHERE id = ? ORDER BY rowid")?;
    let sequels = sequels.query_map([first.event.check_id()], location)?.collect::<rusqlite::Result<Vec<_>>>()?;
    Ok(Check::assemble(first, sequels.into_iter().filter_map(|at| record(home, at))))
}

/// `None` if the journal no longer has it.
fn record(home: &Home, (file, offset, length): Location) -> Option<Record> {
    let mut file = File::open(crate::numbered_file(home, file.unsigned_abs())).ok()?;
    // A length from a damaged index must not be taken for the memory to ask for.
    let mut line = Vec::with_capacity(usize::try_from(length).ok()?.min(1 << 16));
    file.seek(SeekFrom::Start(offset.unsigned_abs())).ok()?;
    file.take(length.unsigned_abs()).read_to_end(&mut line).ok()?;
    serde_json::from_slice(&line).ok()
}

impl ActivityFilter {
    /// Every word is quoted, so nothing that is typed can act as query syntax.
    fn text_query(&self, db: &Connection) -> Result<String> {
        let verdict = self.verdict.map(Verdict::name);
        let facets =
            [("agent", self.agent.as_deref()), ("project", self.project.as_deref()), ("rule", self.rule.as_deref())];
        let filters = facets.into_iter().chain([("verdict", verdict)]);
        let filters = filters.filter_map(|(facet, value)| Some(format!("\"{}\"", filter_word(facet, value?))));
        // The index also ends a word at a vowel mark, as in Hindi and Thai, and refuses one that it splits as a phrase.
        let mut tokens = db.prepare_cached("SELECT token FROM tokens WHERE input = ?")?;
        let typed = self.search.replace(|letter: char| !letter.is_alphanumeric(), " ");
        let words = tokens.query_map([typed], |row| Ok(format!("\"{}\"*", row.get::<_, String>(0)?)))?;
        Ok(filters.map(Ok).chain(words.take(MOST_SEARCH_WORDS)).collect::<rusqlite::Result<Vec<_>>>()?.join(" "))
    }
}

impl Activity {
    pub fn page(&self, filter: &ActivityFilter, before: Option<i64>, size: u32) -> Result<ActivityPage> {
        let (checks, next) = self.checks(filter, before, size)?;
        let rows = checks.into_iter().map(|mut check| ActivityRow {
            time: check.time.to_string(),
            verdict: check.decision.verdict,
            headline: text::one_line(&check.action.operation.headline(), 300),
            rules: check.decision.findings.iter().map(Finding::key).collect(),
            outcome: check.outcomes.pop().map(|last| last.outcome),
            monitored: check.decision.monitored.first().map(|finding| finding.response.into()),
            dry_run: check.decision.dry_run,
            id: check.id,
            agent: check.agent,
            project: check.project,
        });
        Ok(ActivityPage { rows: rows.collect(), next })
    }

    pub(crate) fn checks(
        &self,
        filter: &ActivityFilter,
        before: Option<i64>,
        size: u32,
    ) -> Result<(Vec<Check>, Option<i64>)> {
        if let Some(check) = self.check(filter.search.trim())? {
            return Ok((vec![check], None));
        }
        let query = filter.text_query(&self.db)?;
        let select = if query.is_empty() {
            "SELECT * FROM checks WHERE ?1 = '' AND number < ?2 ORDER BY number DESC LIMIT ?3"
        } else {
            "SELECT checks.* FROM words CROSS JOIN checks ON number = words.rowid
             WHERE words MATCH ?1 AND words.rowid < ?2 ORDER BY words.rowid DESC LIMIT ?3"
        };
        let mut statement = self.db.prepare_cached(select)?;
        let read = |row: &Row| Ok((row.get::<_, i64>("number")?, location(row)?));
        let found = statement.query_map(params![query, before.unwrap_or(i64::MAX), size + 1], read)?;
        let mut found = found.collect::<rusqlite::Result<Vec<_>>>()?;
        let has_more = found.len() > size as usize;
        found.truncate(size as usize);
        let next = found.last().filter(|_| has_more).map(|(number, _)| *number);
        let checks = found.into_iter().filter_map(|(_, at)| assemble(&self.db, &self.home, at).transpose());
        Ok((checks.collect::<Result<_>>()?, next))
    }

    pub fn check(&self, id: &str) -> Result<Option<Check>> {
        let at = self.db.prepare_cached("SELECT * FROM checks WHERE id = ?")?.query_row([id], location).optional()?;
        Ok(at.map_or(Ok(None), |at| assemble(&self.db, &self.home, at))?.filter(|check| check.id == id))
    }

    pub fn facets(&self) -> Result<Facets> {
        let list =
            |select: &str| self.db.prepare(select)?.query_map([], |row| row.get(0))?.collect::<rusqlite::Result<_>>();
        let mut rules = self.db.prepare(
            "SELECT hit.value, sum(total), coalesce(approvals, 0)
             FROM kinds, json_each(rules) AS hit LEFT JOIN streaks ON rule = hit.value GROUP BY 1 ORDER BY 1",
        )?;
        let rules = rules
            .query_map([], |row| Ok(RuleCount { rule: row.get(0)?, hits: row.get(1)?, approvals: row.get(2)? }))?;
        Ok(Facets {
            agents: list("SELECT DISTINCT agent FROM kinds ORDER BY 1")?,
            projects: list("SELECT DISTINCT project FROM kinds ORDER BY 1")?,
            rules: rules.collect::<rusqlite::Result<_>>()?,
        })
    }

    /// `count` bars of `hours` each, from the hour `first` since the Unix epoch. The search words are not applied.
    pub fn chart(&self, filter: &ActivityFilter, first: i64, hours: u16, count: u16) -> Result<Vec<Bar>> {
        let mut kinds = self.db.prepare_cached(
            "SELECT kind, verdict FROM kinds
             WHERE agent = coalesce(:agent, agent) AND project = coalesce(:project, project)
               AND verdict = coalesce(:verdict, verdict) AND (:rule IS NULL OR :rule IN (SELECT value FROM json_each(rules)))",
        )?;
        let verdict = filter.verdict.map(Verdict::name);
        let wanted = named_params! {":agent": filter.agent, ":project": filter.project, ":verdict": verdict, ":rule": filter.rule};
        let kinds = kinds.query_map(wanted, |row| Ok((row.get::<_, i64>(0)?, row.get::<_, String>(1)?)))?;
        let kinds: std::collections::HashMap<_, _> = kinds.collect::<rusqlite::Result<_>>()?;

        let mut bars = vec![Bar::default(); count.into()];
        let mut counts = self.db.prepare_cached("SELECT hour, kind, count FROM hours WHERE hour >= ?")?;
        let mut rows = counts.query([first])?;
        while let Some(row) = rows.next()? {
            let index = (row.get::<_, i64>(0)? - first) / i64::from(hours.max(1));
            let Some((bar, verdict)) = bars.get_mut(index as usize).zip(kinds.get(&row.get(1)?)) else { continue };
            *match verdict.as_str() {
                "stop" => &mut bar.stop,
                "ask" => &mut bar.ask,
                "nudge" => &mut bar.nudge,
                _ => &mut bar.allow,
            } += row.get::<_, i64>(2)?;
        }
        Ok(bars)
    }
}
