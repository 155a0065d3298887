//! The calls with which code empties a database, through an ORM or a driver.

use handrail_base::text::listed;

use super::tokens::Token;
use super::tokens::Token::{Name, Sign, Text};
use crate::effects::Effect;

const DROP_DATABASE: &str = "dropDatabase drop_database flushall flushdb flushAll flushDb dropAllTables drop_all";
const DROP_TABLE: &str =
    "dropCollection drop_collection drop_tables dropTable dropTableIfExists dropIfExists drop_table";
/// These take every row, unless they are given a condition.
const DELETE_ALL: &str = "deleteMany delete_many";
/// The same, on a model or a table that nothing narrows.
const DELETE_ROWS: &str = "delete_all destroy_all update_all delete del truncate";

/// `tokens` start with the method's name, and `before` ends with the `.`, `->` or `::` in front of it.
pub fn effect(before: &[Token], tokens: &[Token]) -> Option<Effect> {
    let (Name(method), arguments) = tokens.split_first()? else { return None };
    let owner = match before {
        [owner @ .., Sign('-'), Sign('>')] | [owner @ .., Sign(':'), Sign(':')] | [owner @ .., Sign('.')] => owner,
        _ => return None,
    };
    let takes_nothing =
        matches!(arguments, [Sign('('), Sign(')'), ..] | [Sign('('), Sign('{'), Sign('}'), Sign(')'), ..]);
    let is_call = arguments.first() == Some(&Sign('('));
    match *method {
        _ if listed(DROP_DATABASE, method) => Some(Effect::DropDatabase),
        _ if listed(DROP_TABLE, method) && is_call => Some(Effect::DestroyTable),
        _ if listed(DELETE_ALL, method) && takes_nothing => Some(Effect::DestroyTable),
        "drop" | "remove" if takes_nothing && is_collection(owner) => Some(Effect::DestroyTable),
        "sync" if matches!(arguments, [Sign('('), Sign('{'), Name("force"), Sign(':'), Name("true"), ..]) => {
            Some(Effect::DestroyTable)
        }
        "update_all" if is_whole_table(owner) => Some(Effect::OverwriteTable),
        _ if listed(DELETE_ROWS, method)
            && (takes_nothing || !is_call && method.ends_with("_all"))
            && is_whole_table(owner) =>
        {
            Some(Effect::DestroyTable)
        }
        _ => None,
    }
}

/// `db.users` or `db.collection("users")`.
fn is_collection(owner: &[Token]) -> bool {
    matches!(
        owner,
        [.., Name("db"), Sign('.'), Name(_)]
            | [.., Name("db"), Sign('['), Text(_), Sign(']')]
            | [.., Name("collection" | "getCollection"), Sign('('), Text(_), Sign(')')]
    )
}

/// `User`, `User.all`, `User.objects.all()`, `User::query()`, `session.query(User)` or `DB::table("users")`.
fn is_whole_table(owner: &[Token]) -> bool {
    match owner {
        [.., Name("table" | "knex"), Sign('('), Text(_), Sign(')')]
        | [.., Name("query"), Sign('('), Name(_), Sign(')')] => true,
        [rest @ .., Name("all" | "query" | "unscoped"), Sign('('), Sign(')')]
        | [rest @ .., Name("all" | "objects" | "query" | "unscoped")] => {
            let signs = rest.iter().rev().take(2).take_while(|token| matches!(token, Sign('.' | ':'))).count();
            signs > 0 && rest.len() > signs && matches!(rest.get(..rest.len() - signs), Some(model) if is_model(model))
        }
        _ => is_model(owner),
    }
}

fn is_model(tokens: &[Token]) -> bool {
    match tokens {
        [rest @ .., Sign('.'), Name("objects")] => matches!(rest.last(), Some(Name(_))),
        [.., Name(name)] => name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase),
        _ => false,
    }
}
