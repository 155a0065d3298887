//! A rule as the form shows it.

mod condition;

use handrail_analysis::Kind;
use handrail_engine::map::{Access, Change, Response, Rule, Selectors};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub(crate) use self::condition::read as comparisons_in;
pub use self::condition::{Compared, Comparison, Operator};
use crate::{Result, refuse};

/// An empty text or list is one that is left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RuleForm {
    pub text: String,
    pub response: Response,
    pub learning: bool,
    pub owner: String,
    pub quote_by: String,
    pub quote_words: String,
    pub fix: String,
    #[cfg_attr(feature = "ts", ts(type = r#"Array<"shell" | "edit" | "read" | "fetch" | "tool" | "payment">"#))]
    #[cfg_attr(feature = "schema", schemars(with = "Vec<String>"))]
    pub on: Vec<Kind>,
    #[cfg_attr(feature = "ts", ts(type = r#""write" | "read" | "any""#))]
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub access: Access,
    pub effects: Vec<String>,
    pub programs: Vec<String>,
    pub tools: Vec<String>,
    pub paths: Vec<String>,
    pub hosts: Vec<String>,
    #[serde(default)]
    pub branches: Vec<String>,
    #[serde(default)]
    pub adds: Vec<String>,
    #[serde(default)]
    pub messages: Vec<String>,
    #[serde(default)]
    #[cfg_attr(feature = "ts", ts(type = r#"Array<"create" | "modify" | "delete">"#))]
    #[cfg_attr(feature = "schema", schemars(with = "Vec<String>"))]
    pub changes: Vec<Change>,
    #[serde(default)]
    pub projects: Vec<String>,
    #[serde(default)]
    pub direct: bool,
    pub each: String,
    pub comparisons: Vec<Comparison>,
    /// One comparison that is true is enough.
    pub any: bool,
    /// The person has said that it is meant for every action of its kinds.
    pub everything: bool,
    /// A model decides about the actions that match.
    #[serde(default)]
    pub judge: bool,
    /// The two halves of a judged rule's instant check, in CEL.
    #[serde(default)]
    pub violates: String,
    #[serde(default)]
    pub complies: String,
}

impl Default for RuleForm {
    fn default() -> Self {
        Self::selecting(Selectors::default())
    }
}

impl RuleForm {
    /// A form that asks, and is otherwise blank.
    pub fn selecting(selectors: Selectors) -> Self {
        let Selectors {
            on,
            tools,
            programs,
            paths,
            hosts,
            effects,
            access,
            branches,
            adds,
            messages,
            changes,
            projects,
            direct,
        } = selectors;
        let [text, owner, quote_by, quote_words, fix, each, violates, complies] = Default::default();
        Self {
            text,
            response: Response::Ask,
            learning: false,
            owner,
            quote_by,
            quote_words,
            fix,
            on,
            access,
            effects,
            programs,
            tools,
            paths,
            hosts,
            branches,
            adds,
            messages,
            changes,
            projects,
            direct,
            each,
            comparisons: Vec::new(),
            any: false,
            everything: false,
            judge: false,
            violates,
            complies,
        }
    }

    pub fn selectors(&self) -> Selectors {
        let Self {
            on,
            tools,
            programs,
            paths,
            hosts,
            effects,
            access,
            branches,
            adds,
            messages,
            changes,
            projects,
            direct,
            ..
        } = self.clone();
        Selectors {
            on,
            tools,
            programs,
            paths,
            hosts,
            effects,
            access,
            branches,
            adds,
            messages,
            changes,
            projects,
            direct,
        }
    }

    /// The comparisons as CEL. Empty if there are none.
    pub fn when(&self) -> Result<String> {
        condition::write(&self.comparisons, self.any)
    }

    /// `None` if the form cannot say all that the rule does.
    pub fn of(rule: &Rule) -> Option<Self> {
        let (comparisons, any) = rule.when.as_deref().map_or(Some((Vec::new(), false)), condition::read)?;
        let Rule { text, response, learning, owner, quote, fix, selectors, each, judge, instant, .. } = rule.clone();
        let (quote, instant) = (quote.unwrap_or_default(), instant.unwrap_or_default());
        let mut form = Self {
            text,
            response,
            learning,
            owner: owner.unwrap_or_default(),
            quote_by: quote.by.unwrap_or_default(),
            quote_words: quote.words.unwrap_or_default(),
            fix: fix.unwrap_or_default(),
            each: each.unwrap_or_default(),
            comparisons,
            any,
            judge,
            violates: instant.violates.unwrap_or_default(),
            complies: instant.complies.unwrap_or_default(),
            ..Self::selecting(selectors)
        };
        form.everything = !form.is_narrow();
        // The form has a place for the list only beside a condition on its rows.
        (form.each.is_empty() || form.compares_rows()).then_some(form)
    }

    fn compares_rows(&self) -> bool {
        self.comparisons.iter().any(|comparison| comparison.subject == Compared::Row)
    }

    fn is_narrow(&self) -> bool {
        let is_wild = |pattern: &String| pattern.contains('*') && pattern.trim().chars().all(|it| "*/".contains(it));
        let lists = [&self.effects, &self.programs, &self.tools, &self.paths, &self.hosts, &self.branches];
        let narrows = |list: &Vec<String>| {
            let excludes = list.iter().any(|pattern| pattern.trim().starts_with('!'));
            excludes || (list.iter().any(|pattern| !pattern.trim().is_empty()) && !list.iter().any(is_wild))
        };
        let names_a_text = self.adds.iter().chain(&self.messages).any(|text| !text.trim().is_empty());
        !self.comparisons.is_empty() || names_a_text || !self.changes.is_empty() || lists.into_iter().any(narrows)
    }

    pub fn check(&self) -> Result<()> {
        if self.text.trim().is_empty() {
            return refuse("Say what the rule is, in one sentence.");
        }
        if !self.is_narrow() && !self.everything {
            return refuse(
                "This rule would match every action. Narrow it with a command, a file, a tool, a comparison or an effect.",
            );
        }
        if self.compares_rows() && self.each.trim().is_empty() {
            return refuse("Name the list whose rows are compared.");
        }
        Ok(())
    }

    /// Each key of the rule but its id, quote and instant check, in the order in which they are written.
    pub fn keys(&self) -> Result<Vec<(&'static str, Option<Value>)>> {
        let list = |items: &[String]| {
            let items: Vec<_> = items.iter().map(|item| item.trim()).filter(|item| !item.is_empty()).collect();
            (!items.is_empty()).then(|| json!(items))
        };
        // A space may be part of what is looked for.
        let texts = |items: &[String]| {
            let items: Vec<_> = items.iter().filter(|item| !item.trim().is_empty()).collect();
            (!items.is_empty()).then(|| json!(items))
        };
        Ok(vec![
            ("text", text(&self.text)),
            ("response", text(self.response.name())),
            ("learning", self.learning.then_some(json!(true))),
            ("owner", text(&self.owner)),
            ("fix", text(&self.fix)),
            ("on", (!self.on.is_empty()).then(|| json!(self.on))),
            ("access", (self.access != Access::Write).then(|| json!(self.access))),
            ("effects", list(&self.effects)),
            ("programs", list(&self.programs)),
            ("direct", (self.direct && list(&self.programs).is_some()).then_some(json!(true))),
            ("tools", list(&self.tools)),
            ("paths", list(&self.paths)),
            ("hosts", list(&self.hosts)),
            ("changes", (!self.changes.is_empty()).then(|| json!(self.changes))),
            ("adds", texts(&self.adds)),
            ("messages", texts(&self.messages)),
            ("branches", list(&self.branches)),
            ("projects", list(&self.projects)),
            ("each", text(&self.each).filter(|_| self.compares_rows())),
            ("when", text(&self.when()?)),
            ("judge", self.judge.then_some(json!(true))),
        ])
    }

    pub fn instant(&self) -> [(&'static str, Option<Value>); 2] {
        [("violates", &self.violates), ("complies", &self.complies)]
            .map(|(key, cel)| (key, text(cel).filter(|_| self.judge)))
    }

    pub fn quote(&self) -> [(&'static str, Option<Value>); 2] {
        [("by", text(&self.quote_by)), ("words", text(&self.quote_words))]
    }
}

fn text(text: &str) -> Option<Value> {
    Some(text.trim()).filter(|text| !text.is_empty()).map(Value::from)
}
