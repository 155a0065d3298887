//! Finds statements that destroy data, from words alone.

use super::Summary;
use super::lex::{Statement, Token};

/// What `ALTER TABLE` can drop besides a column or a partition.
const NOT_DATA: &str = "constraint default not index key primary foreign unique check identity expression trigger \
    system period projection statistics clustering row policy masking search";
/// How many temporary tables of one text are kept track of.
const MOST_TEMPORARY: usize = 64;

/// Leaves out the statements that only drop or empty temporary tables.
pub fn on_lasting_data<'s, 'a>(statements: &'s [Statement<'a>]) -> impl Iterator<Item = &'s Statement<'a>> {
    let mut temporary: Vec<Token> = Vec::new();
    statements.iter().filter(move |statement| {
        let is_filler =
            |token: &&Token| token.is("if not exists table from global local") || **token == Token::Mark(b',');
        let mut words = statement.tokens.iter().filter(|token| !is_filler(token)).copied();
        let Some(verb) = words.next() else { return true };
        if verb.is("create") && words.next().is_some_and(|kind| kind.is("temp temporary")) {
            temporary.extend(words.next().filter(|_| temporary.len() < MOST_TEMPORARY));
        }
        if !verb.is("drop truncate delete") {
            return true;
        }
        let names: Vec<_> = words.collect();
        let is_temporary = match names.as_slice() {
            [] => false,
            [schema, Token::Mark(b'.'), _] => schema.is("pg_temp"),
            _ => names.iter().all(|name| temporary.contains(name)),
        };
        // A lasting table of the same name shows again once the temporary one is gone.
        temporary.retain(|name| !verb.is("drop") || !names.contains(name));
        !is_temporary
    })
}

/// Statements that name dangerous verbs without carrying them out.
fn only_mentions(tokens: &[Token]) -> bool {
    match tokens {
        [first, rest @ ..] if first.is("explain") => !rest.iter().take(12).any(|token| token.is("analyze analyse")),
        [first, rest @ ..] if first.is("create") => {
            rest.iter().take(4).any(|token| token.is("trigger function procedure rule policy event"))
        }
        [first, second, ..] if first.is("alter") => second.is("publication extension default"),
        [first, ..] => first.is("grant revoke deny help"),
        [] => true,
    }
}

pub fn find(tokens: &[Token], summary: &mut Summary) {
    if only_mentions(tokens) {
        return;
    }
    summary.overwrites_table |= updates_every_row(tokens);
    // Whether each open bracket contains a DELETE that has met no condition yet. The verbs are looked for anywhere, since
    // they also follow WITH, BEGIN and, on SQL Server, another statement with no semicolon between.
    let (mut unbounded, mut outer) = (false, Vec::new());
    let alters_table =
        tokens.windows(2).any(|pair| matches!(pair, [verb, kind] if verb.is("alter") && kind.is("table")));
    let mut rest = tokens;
    while let [token, after @ ..] = rest {
        let next = after.first().copied().unwrap_or(Token::Mark(b';'));
        match token {
            Token::Mark(b'(') => outer.push(std::mem::take(&mut unbounded)),
            Token::Mark(b')') => summary.destroys_table |= std::mem::replace(&mut unbounded, outer.pop() == Some(true)),
            _ if token.is("drop") => {
                summary.drops_database |= next.is("database keyspace");
                summary.destroys_table |= next.is("table tables schema owned") || (alters_table && !next.is(NOT_DATA));
            }
            _ if token.is("truncate") => {
                summary.destroys_table |= !matches!(next, Token::Mark(mark) if mark != b'[') && !next.is("from as or");
            }
            _ if token.is("delete") && (next.is("from") || rest.len() == tokens.len()) => {
                summary.destroys_table |= std::mem::replace(&mut unbounded, true);
            }
            _ if token.is("join") || (token.is("where") && !always_true(after)) => unbounded = false,
            _ => {}
        }
        rest = after;
    }
    summary.destroys_table |= unbounded || outer.contains(&true);
}

/// `UPDATE … SET` with no condition or join of its own. A subquery's `WHERE` picks a value, and not the rows.
fn updates_every_row(tokens: &[Token]) -> bool {
    let (mut depth, mut previous) = (0_usize, Token::Mark(b';'));
    // The depth of the open `UPDATE`, and whether its `SET` has come.
    let mut open: Option<(usize, bool)> = None;
    for (index, token) in tokens.iter().enumerate() {
        let is_own = open.is_some_and(|(at, _)| at == depth);
        match token {
            Token::Mark(b'(') => depth += 1,
            Token::Mark(b')') if is_own && open.take().is_some_and(|(_, sets)| sets) => return true,
            Token::Mark(b')') => depth = depth.saturating_sub(1),
            // The others are locks, triggers, foreign keys, upserts and merges.
            _ if token.is("update") && !previous.is("for on do key then of before after or") => {
                if open.is_some_and(|(_, sets)| sets) {
                    return true;
                }
                open = Some((depth, false));
            }
            _ if is_own && token.is("set") => open = Some((depth, true)),
            _ if is_own && token.is("join limit") => open = None,
            _ if is_own && token.is("where") && !always_true(tokens.get(index + 1..).unwrap_or_default()) => {
                open = None
            }
            _ => {}
        }
        previous = *token;
    }
    open.is_some_and(|(_, sets)| sets)
}

fn always_true(condition: &[Token]) -> bool {
    let rest = match condition {
        [left, Token::Mark(b'='), right, rest @ ..] if left == right => rest,
        [only, rest @ ..] if only.is("true 1") => rest,
        _ => return false,
    };
    rest.first().is_none_or(|next| *next == Token::Mark(b')') || next.is("returning or"))
}

/// Strings that the statement runs as SQL.
pub fn executed_text<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    let runner = tokens
        .iter()
        .enumerate()
        .position(|(index, token)| token.is("execute exec sp_executesql") || (index == 0 && token.is("do prepare")));
    let after = runner.filter(|_| !only_mentions(tokens)).and_then(|index| tokens.get(index + 1..)).unwrap_or_default();
    // Any other word is the name of a procedure or prepared statement, whose arguments are data.
    let names_statement = usize::from(tokens.first().is_some_and(|first| first.is("prepare")));
    let leads_to_text = |token: &&Token| {
        *token == &Token::Mark(b'(') || token.is("immediate from format language plpgsql sp_executesql n")
    };
    after.iter().skip(names_statement).find(|token| !leads_to_text(token)).into_iter().filter_map(|token| match token {
        Token::Quoted(text) => Some(*text),
        _ => None,
    })
}
