//! Proves that a statement only reads. Whatever is not known to be harmless counts as a write.

use std::ops::ControlFlow;

use sqlparser::ast::{Expr, ObjectName, Query, Statement as Tree, TableFactor, Visit, Visitor};
use sqlparser::dialect::{Dialect, GenericDialect, MsSqlDialect, MySqlDialect, PostgreSqlDialect};
use sqlparser::parser::Parser;

use super::lex::{Statement, Token};

// The parser backtracks in nested brackets, and dropping its tree recurses once for each operator.
pub const LONGEST: usize = 256 << 10;
const MOST_TOKENS: usize = 4000;
const DEEPEST: usize = 10;

const WRITING_WORDS: &str = "insert update delete merge into drop alter create grant revoke exec execute nextval";

const READING_PRAGMAS: &str = "table_info table_xinfo table_list index_list index_info index_xinfo foreign_key_list \
    foreign_key_check integrity_check quick_check database_list collation_list function_list compile_options";

/// Pragmas that read when given no value.
const SETTING_PRAGMAS: &str = "journal_mode user_version schema_version foreign_keys page_count page_size encoding \
    freelist_count cache_size synchronous auto_vacuum application_id busy_timeout";

const FUNCTIONS: &str = "abs acos age all any any_value approx_count_distinct argmax argmin array ascii asin atan \
    atan2 avg avgif bit_and bit_length bit_or bool_and bool_or btrim cardinality cbrt ceil ceiling char char_length \
    character_length charindex chr clock_timestamp coalesce col_description concat concat_ws convert convert_tz corr \
    cos count count_big count_if countif cume_dist curdate current_catalog current_database current_date current_role \
    current_schema current_schemas current_setting current_time current_timestamp current_user curtime database date \
    date_add date_bin date_diff date_format date_from_parts date_part date_sub date_trunc dateadd datediff datename \
    datepart datetime day dayname dayofmonth dayofweek dayofyear db_name decode degrees dense_rank div encode every \
    exp extract field find_in_set first first_value floor format format_date format_type formatdatetime \
    formatreadablesize from_unixtime generate_series generate_subscripts getdate getutcdate glob greatest \
    group_concat grouping hex hour if iff ifnull iif initcap instr isnull json julianday lag last last_day last_value \
    lcase lead least left len length listagg ln localtime localtimestamp locate log log10 log2 lower lpad ltrim \
    make_date make_interval make_timestamp max max_by md5 median min min_by minute mod mode month monthname now \
    nth_value ntile nullif nvl obj_description object_id object_name octet_length parse_date percent_rank \
    percentile_cont percentile_disc pg_backend_pid pg_blocking_pids pg_column_size pg_database_size pg_indexes_size \
    pg_is_in_recovery pg_postmaster_start_time pg_relation_size pg_size_pretty pg_table_is_visible pg_table_size \
    pg_total_relation_size pg_typeof pi plainto_tsquery pow power printf quantile quarter quote quote_ident \
    quote_literal radians rand random rank repeat replace reverse right round row row_number row_to_json rpad rtrim \
    safe_cast safe_divide schema second session_user sha1 sha2 sha256 sign similarity sin some split split_part \
    sqlite_version sqrt starts_with stddev stddev_pop stddev_samp str_to_date strftime string_agg string_to_array \
    strpos substr substring substring_index sum sumif sysdate tan time timediff timestamp timestamp_diff \
    timestamp_sub timestamp_trunc timestampdiff timezone to_char to_date to_json to_jsonb to_number to_regclass \
    to_timestamp to_tsquery to_tsvector to_varchar todate todatetime today tostartofday tostartofhour tostartofmonth \
    tostring total translate trim trunc truncate try_cast ts_rank typeof ucase uniq uniqexact unix_timestamp \
    unixepoch unnest upper user utc_timestamp var_pop var_samp variance version websearch_to_tsquery week weekday \
    width_bucket year";

const FUNCTION_FAMILIES: [&str; 9] =
    ["array_", "json_", "jsonb_", "regexp_", "pg_get_", "pragma_table_", "pragma_index_", "has_table_", "has_schema_"];

pub fn only_reads(statement: &Statement) -> bool {
    let tokens = statement.tokens.as_slice();
    match tokens {
        [first, rest @ ..] if first.is("pragma") => pragma_reads(rest),
        [first, rest @ ..] if first.is("show") => {
            let rest = if rest.first().is_some_and(|second| second.is("create")) { rest.get(1..) } else { Some(rest) };
            rest.is_some_and(|rest| !has_writing_word(rest) && !rest.contains(&Token::Mark(b'(')))
        }
        [first, Token::Word(_) | Token::Quoted(_)] | [first, _, Token::Mark(b'.'), _]
            if first.is("describe desc use") =>
        {
            true
        }
        [first, rest @ ..] if first.is("begin start commit rollback") => {
            // A lone COMMIT would make earlier writes of the same connection last.
            !first.is("commit") && rest.iter().all(|token| token.is("transaction read only"))
        }
        _ => !has_writing_word(tokens) && is_small(tokens) && parses_as_query(statement.text),
    }
}

fn has_writing_word(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| token.is(WRITING_WORDS))
}

fn pragma_reads(tokens: &[Token]) -> bool {
    match tokens {
        [_, Token::Mark(b'.'), name, rest @ ..] | [name, rest @ ..] => match rest {
            [] => name.is(READING_PRAGMAS) || name.is(SETTING_PRAGMAS),
            [Token::Mark(b'('), _, Token::Mark(b')')] => name.is(READING_PRAGMAS),
            _ => false,
        },
        [] => false,
    }
}

fn is_small(tokens: &[Token]) -> bool {
    let mut depth = 0_usize;
    tokens.len() <= MOST_TOKENS
        && tokens.iter().all(|token| {
            if matches!(token, Token::Mark(b'(' | b'[')) || token.is("case") {
                depth += 1;
            } else if matches!(token, Token::Mark(b')' | b']')) || token.is("end") {
                depth = depth.saturating_sub(1);
            }
            depth <= DEEPEST
        })
}

fn parses_as_query(text: &str) -> bool {
    let dialects: [&dyn Dialect; 4] = [&PostgreSqlDialect {}, &MySqlDialect {}, &GenericDialect {}, &MsSqlDialect {}];
    !text.contains("/*!")
        && !text.contains("/*M!")
        && (dialects.into_iter().find_map(|dialect| Parser::parse_sql(dialect, text).ok()))
            .is_some_and(|trees| !trees.is_empty() && trees.visit(&mut FindWrite).is_continue())
}

struct FindWrite;

fn allow(harmless: bool) -> ControlFlow<()> {
    if harmless { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

fn is_pure(function: &ObjectName) -> bool {
    let name = function.to_string().to_ascii_lowercase();
    let name = name.strip_prefix("pg_catalog.").unwrap_or(&name);
    FUNCTIONS.split(' ').any(|known| known == name)
        || (!name.contains('.') && FUNCTION_FAMILIES.iter().any(|family| name.starts_with(family)))
}

impl Visitor for FindWrite {
    type Break = ();

    fn pre_visit_statement(&mut self, tree: &Tree) -> ControlFlow<()> {
        allow(matches!(tree, Tree::Query(_) | Tree::Explain { .. } | Tree::ExplainTable { .. }))
    }

    fn pre_visit_query(&mut self, query: &Query) -> ControlFlow<()> {
        allow(query.locks.is_empty())
    }

    fn pre_visit_table_factor(&mut self, table: &TableFactor) -> ControlFlow<()> {
        match table {
            TableFactor::Table { name, args: Some(_), .. } | TableFactor::Function { name, .. } => allow(is_pure(name)),
            _ => allow(true),
        }
    }

    fn pre_visit_expr(&mut self, expression: &Expr) -> ControlFlow<()> {
        allow(!matches!(expression, Expr::Function(function) if !is_pure(&function.name)))
    }
}
