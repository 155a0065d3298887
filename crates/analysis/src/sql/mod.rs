//! What a piece of SQL does, without knowing which database will receive it.

mod dangers;
mod lex;
mod reads;
#[cfg(test)]
mod tests;

use std::ops::Range;

use lex::Quoting;

use crate::effect::Effect;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// True only when there is a statement and every statement is certain to change nothing.
    pub read_only: bool,
    pub drops_database: bool,
    /// Drops a table, column or schema, truncates, or deletes with no condition.
    pub destroys_table: bool,
    /// Updates with no condition.
    pub overwrites_table: bool,
}

impl Summary {
    /// Adds the dangers of another statement.
    pub fn add(&mut self, other: Self) {
        self.drops_database |= other.drops_database;
        self.destroys_table |= other.destroys_table;
        self.overwrites_table |= other.overwrites_table;
    }

    pub fn effects(self) -> impl Iterator<Item = Effect> {
        let found = [
            (Effect::DropDatabase, self.drops_database),
            (Effect::DestroyTable, self.destroys_table),
            (Effect::OverwriteTable, self.overwrites_table),
        ];
        found.into_iter().filter_map(|(effect, is_found)| is_found.then_some(effect))
    }
}

/// How many times SQL may be found inside a string that other SQL executes.
const NESTING: usize = 3;

pub fn analyse(text: &str) -> Summary {
    analyse_nested(text, 0)
}

/// Where each statement that destroys data is, and what it does.
pub fn dangers_in(text: &str) -> Vec<(Range<usize>, Summary)> {
    let statements = lex::statements(text, Quoting::Standard).statements;
    let dangers = |statement: &lex::Statement| {
        let mut summary = Summary::default();
        dangers::find(&statement.tokens, &mut summary);
        summary
    };
    let place = |part: &str| {
        let start = part.as_ptr().addr().saturating_sub(text.as_ptr().addr());
        start..start + part.len()
    };
    dangers::on_lasting_data(&statements)
        .map(|it| (place(it.text), dangers(it)))
        .filter(|(_, found)| *found != Summary::default())
        .collect()
}

fn analyse_nested(text: &str, depth: usize) -> Summary {
    // Databases disagree on where a string or comment ends, so every reading that closes them all counts.
    let mut readings = vec![lex::statements(text, Quoting::Standard), lex::statements(text, Quoting::MySql)];
    readings.dedup();
    let any_closed = readings.iter().any(|reading| reading.closed);
    readings.retain(|reading| reading.closed || !any_closed);
    let statements = || readings.iter().flat_map(|reading| &reading.statements);

    let mut summary = Summary::default();
    for statement in readings.iter().flat_map(|reading| dangers::on_lasting_data(&reading.statements)) {
        dangers::find(&statement.tokens, &mut summary);
        for inner in dangers::executed_text(&statement.tokens).filter(|_| depth < NESTING) {
            summary.add(analyse_nested(&inner.replace("''", "'"), depth + 1));
        }
    }
    summary.read_only = any_closed
        && summary == Summary::default()
        && text.len() <= reads::LONGEST
        && statements().next().is_some()
        && statements().all(reads::only_reads);
    summary
}
