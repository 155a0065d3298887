//! Reads one `[[rule]]`.

use handrail_analysis::{Kind, names};
use handrail_base::suggest;

use super::read::Reader;
use super::table::Result;
use super::{InstantCheck, Quote, Response, Rule, Table, examples, path, selectors};
use crate::when;

pub const KEYS: &[&str] = &[
    "id",
    "text",
    "response",
    "owner",
    "quote",
    "fix",
    "on",
    "tools",
    "programs",
    "paths",
    "hosts",
    "effects",
    "access",
    "branches",
    "adds",
    "messages",
    "changes",
    "projects",
    "direct",
    "each",
    "when",
    "judge",
    "instant",
    "learning",
    "grantable",
    "breaks",
    "holds",
];
pub const QUOTE_KEYS: &[&str] = &["by", "words", "file", "section"];
pub const INSTANT_KEYS: &[&str] = &["violates", "complies"];

/// Notes each fault and goes on without that key, so that one reading finds them all.
pub fn read(table: &Table, reader: &mut Reader) -> Rule {
    reader.faults.extend(table.unknown_keys(KEYS));
    let response = table.required_text("response", "\"ask\"");
    let response = response.and_then(|word| table.choose("response", &word, &Response::CHOICES));
    let mut rule = Rule {
        id: reader.note(table.required_text("id", "\"no-force-push\"").and_then(|id| table.short("id", id))),
        text: reader.note(table.required_text("text", "\"What the rule is, in one sentence.\"")),
        response: reader.note(response.map(Some)).unwrap_or(Response::Ask),
        owner: reader.note(table.text("owner")),
        quote: reader.note(read_quote(table)),
        fix: reader.note(table.text("fix")),
        selectors: selectors::read(table, reader),
        each: reader.note(table.text("each")),
        when: reader.note(table.text("when")),
        judge: reader.note(table.flag("judge")).unwrap_or(false),
        instant: reader.note(read_instant(table)),
        learning: reader.note(table.flag("learning")).unwrap_or(false),
        grantable: reader.note(table.flag("grantable")).unwrap_or(false),
        breaks: reader.note(examples::read(table, "breaks")),
        holds: reader.note(examples::read(table, "holds")),
        fault: None,
    };
    let checked = check_each(table, &rule, reader)
        .and_then(|()| check_condition(table, "when", &rule, reader))
        .and_then(|()| check_variables(table, &rule, reader))
        .and_then(|()| check_comparisons(table, &rule, reader));
    let has_sound_condition = reader.note(checked.map(|()| true));
    if let Some(instant) = table.table("instant").ok().flatten().filter(|_| rule.instant.is_some()) {
        for key in INSTANT_KEYS {
            reader.note(check_condition(&instant, key, &rule, reader));
        }
        if !rule.judge {
            let advice = "Add judge = true, or write the condition as `when`.";
            reader.faults.push(*table.error("instant", "only a judged rule can have an `instant` check", advice));
        }
    }
    if rule.grantable && rule.response != Response::Ask {
        let advice = "Remove it, or set response = \"ask\".";
        reader.faults.push(*table.error("grantable", "only a rule that asks can be `grantable`", advice));
    }
    if !has_sound_condition {
        (rule.when, rule.each) = (None, None);
    }
    rule
}

/// A condition about something that the selected actions do not have would never be true.
fn check_variables(table: &Table, rule: &Rule, reader: &Reader) -> Result<()> {
    let own_tool = rule.selectors.only_own_tool().filter(|_| !reader.names_apps);
    let on = &rule.selectors.on;
    if own_tool.is_none() && (on.is_empty() || on.contains(&Kind::Tool)) {
        return Ok(());
    }
    // With a choice in it, the other side may still be true.
    let source =
        rule.when.as_deref().filter(|source| !source.contains("||") && !source.contains('?')).unwrap_or_default();
    let uses = |variable: &&str| source.contains(variable) && when::uses(source, variable);
    for (variables, kind) in [(["command", "commands"], Kind::Shell), (["added", "removed"], Kind::Edit)] {
        if let Some(variable) = variables.into_iter().find(uses).filter(|_| !on.is_empty() && !on.contains(&kind)) {
            let message = format!("the rule can never apply: no action that `on` names has `{variable}`");
            return Err(table.error("when", message, format!("Add \"{}\" to `on`.", kind.name())));
        }
    }
    // An agent's own tool is matched as the command, edit or read that it makes.
    let uses_call = rule.each.is_some() || ["app", "tool", "args", "record", "stored"].iter().any(uses);
    let Some((tool, kind)) = own_tool.filter(|_| uses_call) else { return Ok(()) };
    let variables = match kind {
        Kind::Shell => "`command` or `commands`",
        Kind::Fetch => "`url` or `host`",
        _ => "`path`, `added` or `removed`",
    };
    let advice = format!("Use {variables}. For an MCP tool of that name, name its server in the map's `apps`.");
    Err(table.error("when", format!("`{tool}` is an agent's own tool, which has no `args`"), advice))
}

/// `kind` and `tool` never have the name of an agent's own tool.
fn check_comparisons(table: &Table, rule: &Rule, reader: &Reader) -> Result<()> {
    let pieces: Vec<_> = rule.when.iter().flat_map(|source| source.split(['"', '\''])).collect();
    for [code, text] in pieces.as_chunks().0 {
        let Some(left) = code.trim_end().strip_suffix("==") else { continue };
        let variable = left.trim_end().rsplit([' ', '(', '&', '|', '\n']).next().unwrap_or_default();
        let kinds = Kind::ALL.map(Kind::name);
        if variable == "kind" && !kinds.contains(text) {
            return Err(table.error(
                "when",
                format!("`{text}` is not a kind of action"),
                suggest::one_of(text, &kinds),
            ));
        }
        let is_own = variable == "tool" && !reader.names_apps && text.starts_with(char::is_uppercase);
        if let Some(kind) = names::kind_of_own_tool(text).filter(|_| is_own) {
            let message = format!("`{text}` is an agent's own tool, so `tool` never has that value");
            return Err(table.error("when", message, format!("Write kind == \"{}\".", kind.name())));
        }
    }
    Ok(())
}

fn check_each(table: &Table, rule: &Rule, reader: &Reader) -> Result<()> {
    let Some(list) = &rule.each else { return Ok(()) };
    if !path::is_valid(list) {
        return Err(table.error(
            "each",
            format!("`{list}` is not a path"),
            "Name a list, such as lines or order.items.",
        ));
    }
    let name = list.split(['.', '[']).next().unwrap_or(list);
    known_field(table, "each", name, &reader.field_names(None))
}

fn check_condition(table: &Table, key: &str, rule: &Rule, reader: &Reader) -> Result<()> {
    // One that is no text was reported when it was read.
    let Ok(Some(source)) = table.text(key) else { return Ok(()) };
    let needs = when::check_condition(&source, &reader.budget)
        .map_err(|fault| table.error(key, format!("`{key}` {}", fault.message), fault.advice))?;
    if needs.row && rule.each.is_none() {
        let message = format!("`{key}` uses `row`, but the rule has no `each`");
        return Err(table.error(key, message, "Add each = \"the list\"."));
    }
    let (of_record, of_row) = (reader.field_names(None), reader.field_names(rule.each.as_deref().or(Some(""))));
    needs.fields.iter().try_for_each(|(variable, name)| match *variable {
        "record" | "stored" => known_field(table, key, name, &of_record),
        "row" => known_field(table, key, name, &of_row),
        _ => Ok(()),
    })
}

/// A mistyped field would make the rule apply to nothing, in silence.
fn known_field(table: &Table, key: &str, name: &str, declared: &[&str]) -> Result<()> {
    if declared.is_empty() || declared.contains(&name) {
        return Ok(());
    }
    let advice = suggest::closest(name, declared.iter().copied())
        .map_or_else(|| "Add it to [fields].".to_owned(), |name| format!("Did you mean `{name}`?"));
    Err(table.error(key, format!("`{key}` uses `{name}`, which is not one of the map's fields"), advice))
}

fn read_instant(rule: &Table) -> Result<Option<InstantCheck>> {
    let advice = "Write it as instant = { violates = '…', complies = '…' }, with either or both.";
    let table = rule.table("instant").map_err(|_| rule.error("instant", "`instant` must be a table", advice))?;
    let Some(table) = table else { return Ok(None) };
    table.allow_only(INSTANT_KEYS)?;
    let instant = InstantCheck { violates: table.text("violates")?, complies: table.text("complies")? };
    if instant == InstantCheck::default() {
        return Err(rule.error("instant", "`instant` is empty", advice));
    }
    Ok(Some(instant))
}

fn read_quote(rule: &Table) -> Result<Option<Quote>> {
    if rule.item("quote").is_some_and(|item| item.is_str()) {
        return Ok(Some(Quote { words: rule.text("quote")?, ..Quote::default() }));
    }
    let Some(table) = rule.table("quote")? else { return Ok(None) };
    table.allow_only(QUOTE_KEYS)?;
    let (by, words) = (table.text("by")?, table.text("words")?);
    let quote = Quote { by, words, file: table.text("file")?, section: table.text("section")? };
    Ok(Some(quote).filter(|quote| *quote != Quote::default()))
}
