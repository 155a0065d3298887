//! One rule of a draft, and how it is written into a map.

use handrail_analysis::Action;
use handrail_base::{digest, text};
use handrail_engine::map::{Access, Response, Selectors};
use handrail_map_edit::form::RuleForm;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::setting::Setting;
use crate::policies::export::narrowed_reach;
use crate::policies::reading::{Passage, Reach, gist, may_mean_the_opposite, without_keys};

const LONGEST_TEXT: usize = 1500;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct DraftRule {
    /// Stands for the sentence and the files that its document is for.
    pub key: String,
    pub text: String,
    pub file: String,
    pub origin: Option<String>,
    pub section: Option<String>,
    pub fix: Option<String>,
    pub response: Response,
    /// The files that its document is for.
    pub scope: Vec<String>,
    #[cfg_attr(feature = "ts", ts(type = "unknown"))]
    pub selectors: Selectors,
    /// The selectors in words.
    pub reach: String,
    pub each: Option<String>,
    pub when: Option<String>,
    pub judge: bool,
    /// It applies from the next action. Otherwise it starts on trial.
    pub is_active: bool,
    pub breaks: Vec<Action>,
    pub holds: Vec<Action>,
    pub instant: Option<ProposedCheck>,
    /// A person has read `instant`, and wants it to count.
    pub accepts_instant: bool,
    /// What a model said of it, and which of its proposals were dropped.
    pub notes: Vec<String>,
    pub is_chosen: bool,
    /// A person left it out of an earlier import, or has deleted it since.
    pub was_left_out: bool,
}

/// A model's proposal for a rule's `instant`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ProposedCheck {
    pub violates: Option<String>,
    pub complies: Option<String>,
}

impl ProposedCheck {
    pub fn parts(&self) -> impl Iterator<Item = (&'static str, &str)> {
        [("violates", &self.violates), ("complies", &self.complies)]
            .into_iter()
            .filter_map(|(key, cel)| Some((key, cel.as_deref()?)))
    }

    pub(crate) fn value(&self) -> Value {
        self.parts().collect()
    }
}

impl DraftRule {
    /// The precise rules that a sentence states, or else one for a judge.
    pub(super) fn all_of(passage: &Passage, setting: &Setting) -> Vec<Self> {
        let shown = |words: &str| text::one_line(&without_keys(words), LONGEST_TEXT);
        let (document, scope) = (setting.document, setting.scope);
        let key = |of: Value| digest::of_json(of).chars().take(24).collect();
        let Reach { selectors, response } = Reach::of(&without_keys(&passage.text), passage.section.as_deref(), scope);
        let judged = Self {
            key: key(json!([gist(&passage.text), scope])),
            text: shown(&passage.text),
            file: text::one_line(&document.name, LONGEST_TEXT),
            origin: document.origin(),
            section: passage.section.as_deref().map(|section| text::one_line(section, 200)),
            fix: passage.fix.as_deref().map(shown),
            response,
            scope: scope.to_vec(),
            reach: String::new(),
            selectors: Selectors { projects: setting.projects(None), ..selectors },
            each: None,
            when: None,
            judge: true,
            is_active: false,
            breaks: Vec::new(),
            holds: Vec::new(),
            instant: None,
            accepts_instant: false,
            notes: Vec::new(),
            is_chosen: true,
            was_left_out: false,
        };
        let whole =
            [Some(judged.text.as_str()), judged.fix.as_deref()].into_iter().flatten().collect::<Vec<_>>().join(" ");
        let is_unclear = passage.section.as_deref().is_some_and(|heading| may_mean_the_opposite(&whole, heading));
        let forms = if is_unclear { Vec::new() } else { setting.understand(&whole) };
        // What is left of a sentence that was understood in part still needs a judge.
        let is_whole = !forms.is_empty() && forms.iter().all(|form| form.text == whole);
        let precise = |(number, form): (usize, RuleForm)| {
            let (selectors, doubt) = setting.fit(form.selectors(), passage.section.as_deref());
            let given = |text: String| Some(text).filter(|text| !text.is_empty());
            Self {
                text: if is_whole { judged.text.clone() } else { form.text.clone() },
                key: if number == 0 && is_whole { judged.key.clone() } else { key(json!([judged.key, number])) },
                when: form.when().ok().and_then(given),
                fix: judged.fix.clone().or(given(form.fix)),
                each: given(form.each),
                response: form.response,
                selectors,
                judge: false,
                is_active: doubt.is_none(),
                notes: doubt.map(|why| format!("It starts on trial, because {why}.")).into_iter().collect(),
                ..judged.clone()
            }
        };
        let mut rules: Vec<_> = forms.into_iter().enumerate().map(precise).collect();
        rules.extend((!is_whole).then_some(judged));
        rules.iter_mut().for_each(Self::describe);
        rules
    }

    /// Brings `reach` up to date.
    pub fn describe(&mut self) {
        self.reach = narrowed_reach(&self.selectors, self.when.as_deref());
    }

    /// The lines that follow its `[[rule]]`.
    pub(crate) fn lines(&self, id: &str) -> String {
        let by = &self.selectors;
        let keys = [
            ("id", json!(id)),
            ("text", json!(self.text)),
            ("response", json!(self.response)),
            ("learning", json!((!self.is_active).then_some(true))),
            ("quote", json!({"file": self.file, "section": self.section})),
            ("fix", json!(self.fix)),
            ("on", json!(by.on)),
            ("access", json!(Some(by.access).filter(|access| *access != Access::Write))),
            ("effects", json!(by.effects)),
            ("programs", json!(by.programs)),
            ("direct", json!(by.direct.then_some(true))),
            ("tools", json!(by.tools)),
            ("paths", json!(by.paths)),
            ("hosts", json!(by.hosts)),
            ("changes", json!(by.changes)),
            ("adds", json!(by.adds)),
            ("messages", json!(by.messages)),
            ("branches", json!(by.branches)),
            ("projects", json!(by.projects)),
            ("each", json!(self.each)),
            ("when", json!(self.when)),
            ("judge", json!(self.judge.then_some(true))),
            ("instant", json!(self.instant.as_ref().filter(|_| self.accepts_instant).map(ProposedCheck::value))),
            ("breaks", json!(self.breaks)),
            ("holds", json!(self.holds)),
        ];
        let line = |(key, value): &(&str, Value)| match value.as_array().map(Vec::as_slice) {
            Some([]) => None,
            Some(examples @ [Value::Object(_), ..]) => {
                let rows: String = examples.iter().filter_map(toml).map(|row| format!("  {row},\n")).collect();
                Some(format!("{key} = [\n{rows}]\n"))
            }
            _ => Some(format!("{key} = {}\n", toml(value)?)),
        };
        keys.iter().filter_map(line).collect()
    }
}

/// TOML has no null, so such a member is left out.
fn toml(value: &Value) -> Option<toml_edit::Value> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => number.as_i64().map(Into::into).or_else(|| number.as_f64().map(Into::into))?,
        // Escaped, so that an example stays on its line.
        Value::String(text) if text.contains('\n') => value.to_string().parse().unwrap_or_else(|_| text.into()),
        Value::String(text) => text.into(),
        Value::Array(items) => items.iter().filter_map(toml).collect(),
        Value::Object(members) => {
            members.iter().filter_map(|(key, value)| Some((key.as_str(), toml(value)?))).collect()
        }
    })
}
