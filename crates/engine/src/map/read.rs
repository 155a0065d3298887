//! Turns the text of a map file into a [`Map`], or says what is wrong with it.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::table::Result;
use super::{Access, Map, MapError, Quote, Response, Rule, Selectors, Source, Table, document};
use crate::{Action, Kind, effects, glob, suggest, when};

pub const MAX_BYTES: usize = 4 << 20;
const FORMAT: u64 = 1;
const MAP_KEYS: &[&str] = &["format", "id", "name", "description", "apps", "rule"];
const RULE_KEYS: &[&str] = &[
    "id", "text", "response", "owner", "quote", "fix", "on", "tools", "programs", "paths", "hosts", "effects",
    "access", "each", "when", "judge", "learning", "breaks", "holds",
];

/// `file` names the map in errors, and gives it an id if it has none.
pub fn read(file: &str, text: &str, source: Source) -> Result<Map> {
    if text.len() > MAX_BYTES {
        let (message, suggestion) = ("the map is over 4 MiB".into(), "Split it into several maps.".into());
        return Err(Box::new(MapError::at(file, "", None, message, suggestion)));
    }
    let document = document(file, text)?;
    let root = Table::root(file, &document);
    if let Some(format) = root.whole_number("format")?.filter(|format| *format != FORMAT) {
        let message = format!("this version of Handrail reads format {FORMAT}, not {format}");
        return Err(root.error("format", message, "Update Handrail."));
    }
    root.allow_only(MAP_KEYS)?;
    let id = root.text("id")?.unwrap_or_else(|| file_stem(file).to_owned());
    let mut ids = HashSet::new();
    let mut rules = Vec::new();
    for table in root.tables("rule")? {
        let rule = read_rule(&table)?;
        if !ids.insert(rule.id.clone()) {
            return Err(table.error("id", format!("two rules have the id `{}`", rule.id), "Rename one of them."));
        }
        rules.push(rule);
    }
    let name = root.text("name")?.unwrap_or_else(|| id.clone());
    Ok(Map { id, name, source, apps: patterns(&root, "apps")?, rules })
}

fn file_stem(file: &str) -> &str {
    let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn read_rule(table: &Table) -> Result<Rule> {
    table.allow_only(RULE_KEYS)?;
    let responses = [("stop", Response::Stop), ("ask", Response::Ask), ("nudge", Response::Nudge)];
    let rule = Rule {
        id: table.required_text("id", "\"no-force-push\"")?,
        text: table.required_text("text", "\"What the rule is, in one sentence.\"")?,
        response: table.choose("response", &table.required_text("response", "\"ask\"")?, &responses)?,
        owner: table.text("owner")?,
        quote: read_quote(table)?,
        fix: table.text("fix")?,
        selectors: read_selectors(table)?,
        each: table.text("each")?,
        when: table.text("when")?,
        judge: table.flag("judge")?.unwrap_or(false),
        learning: table.flag("learning")?.unwrap_or(false),
        breaks: read_examples(table, "breaks")?,
        holds: read_examples(table, "holds")?,
    };
    if let Some(source) = &rule.when {
        when::validate(source, rule.each.is_some()).map_err(|(fault, advice)| table.error("when", fault, advice))?;
    }
    Ok(rule)
}

fn read_quote(rule: &Table) -> Result<Option<Quote>> {
    if rule.item("quote").is_some_and(|item| item.is_str()) {
        return Ok(Some(Quote { words: rule.text("quote")?, ..Quote::default() }));
    }
    let Some(table) = rule.table("quote")? else { return Ok(None) };
    table.allow_only(&["by", "words", "file", "section"])?;
    let (by, words) = (table.text("by")?, table.text("words")?);
    let quote = Quote { by, words, file: table.text("file")?, section: table.text("section")? };
    Ok(Some(quote).filter(|quote| *quote != Quote::default()))
}

fn read_selectors(table: &Table) -> Result<Selectors> {
    let kinds = Kind::ALL.map(|kind| (kind.name(), kind));
    let accesses = [("write", Access::Write), ("read", Access::Read), ("any", Access::Any)];
    Ok(Selectors {
        on: table.texts("on")?.iter().map(|word| table.choose("on", word, &kinds)).collect::<Result<_>>()?,
        tools: patterns(table, "tools")?,
        programs: patterns(table, "programs")?,
        paths: patterns(table, "paths")?,
        hosts: patterns(table, "hosts")?,
        effects: read_effects(table)?,
        access: table.keyword("access", &accesses)?.unwrap_or_default(),
    })
}

fn patterns(table: &Table, key: &str) -> Result<Vec<String>> {
    let patterns = table.texts(key)?;
    match patterns.iter().find_map(|pattern| Some((pattern, glob::fault(pattern)?))) {
        Some((pattern, fault)) => Err(table.error(
            key,
            format!("`{pattern}` is not a pattern: {fault}"),
            "A pattern may use *, **, ?, [a-z] and {a,b}.",
        )),
        None => Ok(patterns),
    }
}

fn read_effects(table: &Table) -> Result<Vec<String>> {
    let patterns: Vec<_> = patterns(table, "effects")?.iter().map(|name| name.to_ascii_lowercase()).collect();
    let names = || effects::ALL.iter().map(|effect| effect.name());
    let is_known = |pattern: &&String| names().any(|name| glob::matches(pattern.trim_start_matches('!'), name));
    if let Some(unknown) = patterns.iter().find(|pattern| !is_known(pattern)) {
        let advice = suggest::closest(unknown, names()).map_or_else(
            || "`handrail rules effects` lists them.".to_owned(),
            |name| format!("Did you mean `{name}`?"),
        );
        return Err(table.error("effects", format!("unknown effect `{unknown}`"), advice));
    }
    Ok(patterns)
}

/// An example is an action as a table, or a shell command as text.
fn read_examples(table: &Table, key: &str) -> Result<Vec<String>> {
    let examples = match table.item(key).map(item_to_json) {
        None => Vec::new(),
        Some(Value::Array(examples)) => examples,
        Some(example) => vec![example],
    };
    let read = |example: Value| {
        let action = if example.is_string() { json!({"kind": "shell", "command": example}) } else { example };
        let text = action.to_string();
        serde_json::from_value::<Action>(action).map(|_| text).map_err(|fault| {
            let advice = "Write a shell command as text, or an action such as { kind = \"read\", path = \".env\" }.";
            table.error(key, format!("an example in `{key}` is not an action: {fault}"), advice)
        })
    };
    examples.into_iter().map(read).collect()
}

fn item_to_json(item: &toml_edit::Item) -> Value {
    item.clone().into_value().map_or(Value::Null, |value| to_json(&value))
}

fn to_json(value: &toml_edit::Value) -> Value {
    use toml_edit::Value as Toml;
    match value {
        Toml::String(text) => json!(text.value()),
        Toml::Integer(number) => json!(number.value()),
        Toml::Float(number) => json!(number.value()),
        Toml::Boolean(flag) => json!(flag.value()),
        Toml::Datetime(time) => json!(time.value().to_string()),
        Toml::Array(values) => values.iter().map(to_json).collect(),
        Toml::InlineTable(table) => table.iter().map(|(key, value)| (key, to_json(value))).collect(),
    }
}
