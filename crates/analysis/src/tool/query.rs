//! Queries in a call's arguments: SQL, GraphQL, Cypher and MongoDB pipelines.

use handrail_base::text;
use serde_json::Value;

use super::arguments::{Argument, Signs, is_true};
use super::name::Says;
use super::words::{Words, is_in};
use super::{ToolCall, words};
use crate::sql;

const DATABASES: &str = "sql sqlite postgres postgresql pg psql mysql mariadb mssql sqlserver oracle db database \
    duckdb motherduck clickhouse bigquery snowflake redshift athena trino databricks supabase neon planetscale \
    turso cockroach cockroachdb dbhub statement";
/// A tool with one of these in its name takes words to look for.
const SEARCHES: &str = "search find lookup grep docs doc documentation documents knowledge kb rag research ask \
    web memory memories recall semantic vector suggest recommend";
/// A tool with one of these in its name keeps or studies a query, and does not run it.
const NOT_RUN: &str = "save saved validate format lint parse generate translate explain analyze analyse estimate \
    card snippet note comment issue message dashboard chart";
const SQL_VERBS: &str = "select with insert update delete drop truncate alter create merge replace grant revoke call \
    exec execute do copy pragma vacuum attach set begin explain show describe upsert rename load";
const CHANGES: &str = "create merge delete detach set remove drop insert update load call foreach clear alter";

pub fn look_at(call: &ToolCall, argument: &Argument, signs: &mut Signs) {
    let key = &argument.key;
    if key.is("pipeline stages aggregation") && writes_collection(argument.value) {
        signs.writes(|| "the pipeline writes to a collection".to_owned());
    }
    let is_sql = key.ends_with("sql ddl dml")
        || (key.has("sql") && key.ends_with("query queries statement statements text command script string"));
    if !is_sql
        && !key.is("query queries q querytext querystring statement statements stmt cypher graphql gql sparql mutation")
    {
        return;
    }
    let is_for_database =
        call.name.has(DATABASES) || call.app.has(DATABASES) || key.starts_with("statement statements");
    let is_search = call.name.has(SEARCHES) || (call.says == Says::Read && call.name.has("list") && !is_for_database);
    if !is_sql && is_search && !call.name.has("sql") {
        return;
    }
    for query in argument.texts() {
        let opening = Words::of(query);
        let is_graphql =
            opening.starts_with("query mutation subscription fragment") || query.trim_start().starts_with('{');
        let is_cypher = opening.starts_with("match optional unwind return prefix") || call.name.has("cypher sparql");
        let reads = if !is_sql && (is_graphql || key.is("graphql gql mutation")) {
            !has_word(query, "mutation") && !key.is("mutation")
        } else if !is_sql && is_cypher {
            !has_word(query, CHANGES)
        } else if is_sql || is_for_database || looks_like_sql(query, &opening) {
            read_sql(call, argument, query, signs)
        } else if opening.starts_with(CHANGES)
            || opening.starts_with(words::WRITES)
            || query.trim_start().starts_with('.')
            || chains_a_change(query)
        {
            false
        } else {
            continue;
        };
        if reads {
            signs.read |= call.is_only_a_verb() || call.name.has(DATABASES) || call.name.has("query graphql cypher");
        } else {
            signs.writes(|| format!("`{}` is not a query that only reads", text::one_line(argument.name, 40)));
            signs.statement.get_or_insert_with(|| text::one_line(query.trim(), 80));
        }
    }
}

/// Languages with no reader here chain their steps, as `db.users.deleteMany()` and `index=web | delete` do.
fn chains_a_change(query: &str) -> bool {
    query.split_inclusive(['.', '|']).zip(query.split(['.', '|']).skip(1)).any(|(before, step)| {
        let step = step.trim_start_matches(['>', ' ']);
        let name =
            step.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').next().unwrap_or_default();
        let is_step = before.ends_with('|') || step.get(name.len()..).is_some_and(|rest| rest.starts_with('('));
        let name = Words::of(name);
        is_step
            && (name.has(words::WRITES)
                || name.has("update merge bulk")
                || name.is("to property collect outputlookup outputcsv"))
    })
}

fn looks_like_sql(query: &str, opening: &Words) -> bool {
    opening.starts_with(SQL_VERBS) || query.contains(';') || query.trim_start().starts_with(['-', '/', '#'])
}

/// Whether it only reads.
fn read_sql(call: &ToolCall, argument: &Argument, query: &str, signs: &mut Signs) -> bool {
    let summary = sql::analyse(query);
    if !call.name.has(NOT_RUN) || argument.sibling("analyze").is_some_and(is_true) {
        signs.sql.add(summary);
    }
    summary.read_only
}

fn has_word(query: &str, list: &str) -> bool {
    let words = query.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    words.filter(|word| (3..=8).contains(&word.len())).any(|word| is_in(list, &word.to_ascii_lowercase()))
}

fn writes_collection(pipeline: &Value) -> bool {
    match pipeline {
        Value::Array(stages) => stages.iter().any(writes_collection),
        Value::Object(stage) => stage.contains_key("$out") || stage.contains_key("$merge"),
        Value::String(text) => text.contains("$out") || text.contains("$merge"),
        _ => false,
    }
}
