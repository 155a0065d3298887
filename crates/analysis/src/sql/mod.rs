//! What a piece of SQL does, without knowing which database will receive it.

mod dangers;
mod lex;
mod reads;
#[cfg(test)]
mod tests;

use lex::Quoting;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// True only when there is a statement and every statement is certain to change nothing.
    pub read_only: bool,
    pub drops_database: bool,
    /// Drops a table or schema, truncates, or deletes with no condition.
    pub destroys_table: bool,
}

/// How many times SQL may be found inside a string that other SQL executes.
const NESTING: usize = 3;

pub fn analyse(text: &str) -> Summary {
    analyse_nested(text, 0)
}

fn analyse_nested(text: &str, depth: usize) -> Summary {
    // Databases disagree on where a string or comment ends, so every reading that closes them all counts.
    let mut readings = vec![lex::statements(text, Quoting::Standard), lex::statements(text, Quoting::MySql)];
    readings.dedup();
    let any_closed = readings.iter().any(|reading| reading.closed);
    readings.retain(|reading| reading.closed || !any_closed);
    let statements = || readings.iter().flat_map(|reading| &reading.statements);

    let mut summary = Summary::default();
    for statement in statements() {
        dangers::find(&statement.tokens, &mut summary);
        for inner in dangers::executed_text(&statement.tokens).filter(|_| depth < NESTING) {
            let inner = analyse_nested(&inner.replace("''", "'"), depth + 1);
            summary.drops_database |= inner.drops_database;
            summary.destroys_table |= inner.destroys_table;
        }
    }
    summary.read_only = any_closed
        && summary == Summary::default()
        && text.len() <= reads::LONGEST
        && statements().next().is_some()
        && statements().all(reads::only_reads);
    summary
}
