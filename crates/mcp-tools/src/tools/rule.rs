//! Maps and rules as an agent reads them.

use handrail_engine::map::{Map, Rule, Source};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
pub struct Workflow {
    id: String,
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    /// Whose it is: builtin, user, project or team.
    source: &'static str,
    /// The MCP servers that it governs, if not all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    apps: Vec<String>,
    rule_count: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct ShownRule {
    /// The id of its workflow.
    map: String,
    id: String,
    text: String,
    /// What happens when it is broken: stop, ask or nudge.
    response: &'static str,
    /// Who to ask.
    #[serde(skip_serializing_if = "Option::is_none")]
    owner: Option<String>,
    /// The expert's words, or the policy that it comes from.
    #[serde(skip_serializing_if = "Option::is_none")]
    quote: Option<String>,
    /// What to do instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<String>,
    /// The actions that it applies to. Each line must match.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub applies_to: Vec<String>,
    /// A model decides from its text whether it is broken.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    judged: bool,
    /// The condition that breaks it, in CEL. For a judged rule, the condition under which it is judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    when: Option<String>,
}

/// A rule that is still learning binds nobody.
pub fn in_force(map: &Map) -> impl Iterator<Item = Rule> {
    map.rules.iter().filter(|rule| !rule.learning)
}

impl Workflow {
    pub fn of(map: &Map) -> Self {
        let source = match map.source {
            Source::Builtin => "builtin",
            Source::User => "user",
            Source::Project => "project",
            Source::Team => "team",
        };
        let Map { id, name, description, apps, .. } = map;
        let (id, name, description, apps) = (id.clone(), name.clone(), description.clone(), apps.clone());
        Self { id, name, description, source, apps, rule_count: in_force(map).count() }
    }
}

impl ShownRule {
    pub fn of(map: &Map, rule: Rule) -> Self {
        let by = rule.selectors;
        let kinds = by.on.iter().map(|kind| kind.name().to_owned()).collect();
        let lists = [
            ("kinds", kinds),
            ("tools", by.tools),
            ("programs", by.programs),
            ("paths", by.paths),
            ("hosts", by.hosts),
            ("effects", by.effects),
            ("changes", by.changes.iter().map(|change| change.name().to_owned()).collect()),
            ("added text", by.adds),
            ("commit messages with", by.messages),
            ("branches", by.branches),
            ("projects", by.projects),
            ("each row of", Vec::from_iter(rule.each)),
        ];
        let given = lists.into_iter().filter(|(_, list)| !list.is_empty());
        Self {
            map: map.id.clone(),
            id: rule.id,
            text: rule.text,
            response: rule.response.name(),
            owner: rule.owner,
            quote: rule.quote.map(|quote| quote.to_string()),
            fix: rule.fix,
            applies_to: given.map(|(name, list)| format!("{name}: {}", list.join(", "))).collect(),
            judged: rule.judge,
            when: rule.when,
        }
    }
}
