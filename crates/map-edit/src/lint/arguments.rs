//! Compares a map with the tools whose arguments are known. A rule or a mapping that names an argument which its tools
//! do not have loads like any other, and never finds it.

use std::collections::VecDeque;

use handrail_analysis::Kind;
use handrail_analysis::names::{lists_server, lists_tool};
use handrail_base::{suggest, text};
use handrail_engine::map::path::Step;
use handrail_engine::map::{Access, Map, Mapping, Origin, Rule, path};
use handrail_engine::{paths_taken, same_letters};
use serde_json::Value;

use super::{MOST_FAULTS, TextFault};
use crate::edit::mapping_for;
use crate::preview::ToolChoice;

const MOST_LISTED: usize = 12;
/// Of the parts of one schema that describe one value. A schema can refer to itself.
const MOST_ALTERNATIVES: usize = 256;
const PAYMENT_ARGUMENTS: [&str; 3] = ["host", "payee", "amount"];

pub struct KnownTool {
    app: String,
    name: String,
    schema: Value,
}

#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    /// As in CEL.
    Exact,
    /// As in a path, where `order_id` also finds `orderId`.
    AnyStyle,
}

/// The key at which a path leaves a schema, and the keys that are there instead.
struct Miss<'s> {
    key: String,
    others: Vec<&'s str>,
}

impl KnownTool {
    /// `definition` is as `tools/list` gives it.
    pub fn new(app: &str, definition: &Value) -> Self {
        let name = definition.get("name").and_then(Value::as_str).unwrap_or_default().to_owned();
        Self { app: app.to_owned(), name, schema: definition.get("inputSchema").cloned().unwrap_or_default() }
    }

    /// With the paths of its arguments, such as `lines[].amount`.
    pub fn choice(&self) -> ToolChoice {
        let (mut arguments, mut waiting) = (Vec::new(), VecDeque::from([(String::new(), &self.schema)]));
        // A schema can refer to itself, so the walk is bounded.
        for _ in 0..ToolChoice::MOST_ARGUMENTS {
            let Some((path, schema)) = waiting.pop_front() else { break };
            for part in self.alternatives(vec![schema]).unwrap_or_default() {
                waiting.extend(part.get("items").map(|items| (format!("{path}[]"), items)));
                for (name, inner) in part.get("properties").and_then(Value::as_object).into_iter().flatten() {
                    let path = if path.is_empty() { name.clone() } else { format!("{path}.{name}") };
                    if arguments.len() < ToolChoice::MOST_ARGUMENTS && !arguments.contains(&path) {
                        arguments.push(path.clone());
                        waiting.push_back((path, inner));
                    }
                }
            }
        }
        ToolChoice { app: self.app.clone(), tool: self.name.clone(), arguments }
    }

    /// True only if the schema shows that the map can find none of its fields in a call.
    pub fn lacks_fields_of(&self, map: &Map) -> bool {
        let lacks = |path: &str, spelling| self.miss(path, spelling).is_some();
        let mapping = mapping_for(map, &self.app, &self.name).map(|(_, mapping)| mapping);
        let is_lost = |(_, origin): &(String, Origin)| paths_of(origin).iter().any(|(path, how)| lacks(path, *how));
        let spellings = map.fields.iter().flat_map(|field| match path::row_field(&field.name) {
            Some((list, _)) => vec![list],
            None => std::iter::once(&field.name).chain(&field.aliases).map(String::as_str).collect(),
        });
        mapping.is_none_or(|mapping| mapping.readings().next().is_none() && mapping.fields.iter().all(is_lost))
            && spellings.into_iter().all(|path| lacks(path, Spelling::AnyStyle))
    }

    /// `None` if the tool has the path, or if its schema does not say.
    fn miss(&self, path: &str, spelling: Spelling) -> Option<Miss<'_>> {
        let mut schemas = vec![&self.schema];
        for step in path::steps(path) {
            let parts = self.alternatives(schemas)?;
            let Step::Key(key) = step else {
                schemas = parts.iter().filter_map(|part| part.get("items")).collect();
                continue;
            };
            let tables: Vec<_> = parts.iter().filter_map(|part| part.get("properties")?.as_object()).collect();
            let fits = |name: &str| name == key || (spelling == Spelling::AnyStyle && same_letters(name, key));
            schemas = tables.iter().copied().flatten().filter(|(name, _)| fits(name)).map(|(_, inner)| inner).collect();
            if schemas.is_empty() {
                let others: Vec<_> = tables.into_iter().flat_map(|table| table.keys()).map(String::as_str).collect();
                let is_closed = !others.is_empty() && !parts.into_iter().any(takes_any_key);
                return is_closed.then(|| Miss { key: key.to_owned(), others });
            }
        }
        None
    }

    /// The schemas, with all that they refer to or combine. `None` if those cannot all be followed.
    fn alternatives<'s>(&'s self, mut schemas: Vec<&'s Value>) -> Option<Vec<&'s Value>> {
        let mut parts = Vec::new();
        while let Some(schema) = schemas.pop() {
            if parts.len() == MOST_ALTERNATIVES {
                return None;
            }
            if let Some(reference) = schema.get("$ref") {
                schemas.push(self.schema.pointer(reference.as_str()?.strip_prefix('#')?)?);
            }
            schemas.extend(["anyOf", "oneOf", "allOf"].iter().filter_map(|key| schema.get(key)?.as_array()).flatten());
            schemas.extend(["then", "else"].iter().filter_map(|key| schema.get(key)));
            parts.push(schema);
        }
        Some(parts)
    }
}

/// JSON Schema allows other keys unless it says otherwise, but an agent sends those that are listed.
fn takes_any_key(schema: &Value) -> bool {
    schema.get("patternProperties").is_some()
        || schema.get("additionalProperties").is_some_and(|others| *others != false)
}

fn exact(source: &str, variable: &str) -> impl Iterator<Item = (String, Spelling)> + use<> {
    paths_taken(source, variable).into_iter().map(|path| (path, Spelling::Exact))
}

fn paths_of(origin: &Origin) -> Vec<(String, Spelling)> {
    match origin {
        Origin::Path(path) => vec![(path.clone(), Spelling::AnyStyle)],
        Origin::Expression(source) => exact(source, "args").collect(),
    }
}

fn paths_of_rule(map: &Map, rule: &Rule) -> Vec<(String, Spelling)> {
    let mut paths: Vec<_> = rule.conditions().flat_map(|source| exact(source, "args")).collect();
    // With no fields or mappings, the record is the arguments.
    if !map.has_fields() {
        paths.extend(rule.conditions().flat_map(|source| exact(source, "record")));
        if let Some(list) = &rule.each {
            paths.push((list.clone(), Spelling::AnyStyle));
            let columns = rule.conditions().flat_map(|source| exact(source, "row"));
            paths.extend(columns.map(|(column, _)| (format!("{list}[].{column}"), Spelling::AnyStyle)));
        }
    }
    paths
}

fn paths_of_mapping(mapping: &Mapping) -> Vec<(String, Spelling)> {
    // Where the record is looked up, a path starts from the answer.
    let reads_arguments = |origin: &&Origin| mapping.record.is_none() || matches!(origin, Origin::Expression(_));
    mapping.fields.iter().map(|(_, origin)| origin).filter(reads_arguments).flat_map(paths_of).collect()
}

/// What to say of a path that none of these tools has. Where they are only a sample of those that are meant, only a
/// likely slip is named.
fn complaint(tools: &[&KnownTool], path: &str, spelling: Spelling, is_sample: bool) -> Option<String> {
    let misses = tools.iter().map(|tool| tool.miss(path, spelling)).collect::<Option<Vec<_>>>()?;
    let closest = misses.iter().find_map(|miss| suggest::closest(&miss.key, miss.others.iter().copied()));
    let advice = match (closest, misses.as_slice()) {
        (Some(name), _) => format!(" Did you mean `{name}`?"),
        (None, []) => return None,
        (None, _) if is_sample => return None,
        (None, [only]) if only.others.len() <= MOST_LISTED => format!(" It has {}.", only.others.join(", ")),
        (None, _) => String::new(),
    };
    let lack = match tools {
        [only] => format!("{} has no such argument", only.name),
        _ => "none of its known tools has that argument".to_owned(),
    };
    Some(text::one_line(&format!("uses `{path}`, but {lack}.{advice}"), 600))
}

/// `text` is the one that `map` was read from.
pub fn unknown_arguments(map: &Map, text: &str, tools: &[KnownTool]) -> Vec<TextFault> {
    let governed = || tools.iter().filter(|tool| lists_server(&map.apps, &tool.app));
    let mut faults = Vec::new();
    let mut note = |table: &str, index: usize, message: String| {
        if faults.len() < MOST_FAULTS && faults.iter().all(|fault: &TextFault| fault.message != message) {
            faults.push(TextFault::warning(text, table, index, message));
        }
    };
    for (index, mapping) in map.mappings.iter().enumerate() {
        let is_used =
            |tool: &&KnownTool| mapping_for(map, &tool.app, &tool.name).is_some_and(|(used, _)| used == index);
        let tools: Vec<_> = governed().filter(is_used).collect();
        for (path, spelling) in paths_of_mapping(mapping) {
            if let Some(complaint) = complaint(&tools, &path, spelling, false) {
                note("mapping", index, format!("The mapping {complaint}"));
            }
        }
    }
    for (index, rule) in map.rules.iter().enumerate().filter(|(_, rule)| may_meet_tools(rule)) {
        let tools: Vec<_> =
            governed().filter(|tool| lists_tool(&rule.selectors.tools, &tool.app, &tool.name)).collect();
        let names_no_tool = rule.selectors.tools.is_empty();
        for (path, spelling) in paths_of_rule(map, &rule) {
            let is_of_payment = names_no_tool && PAYMENT_ARGUMENTS.contains(&path.as_str());
            let complaint = complaint(&tools, &path, spelling, names_no_tool && map.apps.is_empty());
            if let Some(complaint) = complaint.filter(|_| !is_of_payment) {
                note("rule", index, format!("The rule `{}` {complaint}", rule.id));
            }
        }
    }
    faults
}

fn may_meet_tools(rule: &Rule) -> bool {
    rule.selectors.on.is_empty() || rule.selectors.on.contains(&Kind::Tool)
}

/// The rules that single out a server or a tool, and that a call which only reads does not meet.
pub struct WriteRules<'m>(Vec<(&'m Map, Rule)>);

impl<'m> WriteRules<'m> {
    pub fn new(maps: impl IntoIterator<Item = &'m Map>) -> Self {
        let rules = maps.into_iter().flat_map(|map| map.rules.iter().map(move |rule| (map, rule)));
        let counts = |(map, rule): &(&Map, Rule)| {
            let is_about_tools = map.apps.len() + rule.selectors.tools.len() > 0 || rule.selectors.on == [Kind::Tool];
            is_about_tools && may_meet_tools(rule) && rule.selectors.access == Access::Write
        };
        Self(rules.filter(counts).collect())
    }

    /// The texts of those that name this tool.
    pub fn of(&self, app: &str, tool: &str) -> Vec<String> {
        let named = self
            .0
            .iter()
            .filter(|(map, rule)| lists_server(&map.apps, app) && lists_tool(&rule.selectors.tools, app, tool));
        named.map(|(_, rule)| rule.text.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::MapText;

    fn tools() -> Vec<KnownTool> {
        let refund = json!({
            "properties": {
                "amount": {"type": "number"},
                "orderId": {"type": "string"},
                "credit": {"anyOf": [{"$ref": "#/$defs/credit"}, {"type": "null"}]},
                "lines": {"items": {"properties": {"price": {}}}},
                "labels": {"properties": {"colour": {}}, "additionalProperties": {"type": "string"}},
                "again": {"$ref": "#/properties/again"},
            },
            "$defs": {"credit": {"properties": {"value": {}}}},
        });
        let void = json!({"name": "void", "inputSchema": {"properties": {"why": {}}}});
        let definitions = [json!({"name": "refund", "inputSchema": refund}), void];
        definitions
            .iter()
            .map(|it| KnownTool::new("shop", it))
            .chain([KnownTool::new("erp", &json!({"name": "post"}))])
            .collect()
    }

    fn said(text: &str) -> String {
        let draft = MapText { file: "a.toml".into(), text: text.into(), version: None };
        let faults = unknown_arguments(&draft.read().unwrap(), text, &tools());
        faults.into_iter().map(|fault| fault.message).collect()
    }

    fn rule(tool: &str, when: &str) -> String {
        said(&format!("[[rule]]\nid = 'r'\ntext = 'R'\nresponse = 'stop'\ntools = ['{tool}']\nwhen = \"{when}\""))
    }

    #[test]
    fn a_rule_on_an_argument_that_its_tool_lacks_gets_a_suggestion() {
        for (when, meant) in [
            ("args.amout > 1", "amount"),
            ("args['amout'] > 1", "amount"),
            ("args.?amout.orValue(0) > 1", "amount"),
            ("record.amout > 1", "amount"),
            ("!has(args.order_id)", "orderId"),
            ("args.credit.valeu > 1", "value"),
            ("args.lines.exists(line, line.prise > 1)", "price"),
            ("args.lines[0].prise > 1", "price"),
        ] {
            assert!(rule("refund", when).ends_with(&format!("Did you mean `{meant}`?")), "{when}");
        }
        assert!(rule("void", "args.amount > 1").ends_with("void has no such argument. It has why."));
    }

    #[test]
    fn what_some_tool_has_or_might_have_is_left_alone() {
        for (tool, when) in [
            ("refund", "args.credit.value > sum(args.lines.map(line, line.price))"),
            ("refund", "args.labels.size_class == 'big'"),
            ("refund", "args.again.anything == 1"),
            ("refund", "args.exists(key, key == 'force')"),
            ("{refund,void}", "args.amount > 1 || args.why == ''"),
            ("post", "args.amout > 1"),
            ("unseen", "args.amout > 1"),
        ] {
            assert_eq!(rule(tool, when), "", "{when}");
        }
    }

    #[test]
    fn a_mapping_s_path_is_found_in_any_style() {
        let text =
            |to: &str| format!("[fields]\ntotal = []\n[[mapping]]\ntools = ['refund']\nfields = {{ total = {to} }}");
        assert!(said(&text("'credit.valeu'")).ends_with("Did you mean `value`?"));
        assert!(said(&text("{ expr = 'args.amout * 2' }")).ends_with("Did you mean `amount`?"));
        assert_eq!([said(&text("'order_id'")), said(&text("'lines[].price'"))], ["", ""]);

        let lacking = |to: &str| {
            let map = MapText { file: "a.toml".into(), text: text(to), version: None }.read().unwrap();
            tools().iter().map(|tool| tool.lacks_fields_of(&map)).collect::<Vec<_>>()
        };
        assert_eq!([lacking("'credit.value'"), lacking("'credit.valeu'")], [[false, true, false], [true, true, false]]);
    }
}
