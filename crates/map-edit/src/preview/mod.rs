//! What the rule editor shows of a rule that is being written. The window and the team's pages both ask for it here.

pub mod reach;
mod replay;
pub(crate) mod samples;
mod sentence;
mod skipped;
#[cfg(test)]
mod tests;

use handrail_analysis::{Action, names};
use handrail_engine::map::Response;
pub use replay::{Replay, ReplayRow};
pub use sentence::{Sentence, SentenceRead};
pub use skipped::{Skipped, SkippedRules, skipped};

use crate::edit::MapEdit;
use crate::form::RuleForm;
use crate::{MapText, Result, refuse};

const MOST_OTHERS: usize = 16;

handrail_base::wire! {
    /// A tool that has been seen, to pick from.
    pub struct ToolChoice {
        pub app: String,
        pub tool: String,
        /// Paths such as `amount` and `lines[].amount`.
        pub arguments: Vec<String>,
    }

    pub struct ToolChoices {
        pub tools: Vec<ToolChoice>,
    }

    /// One rule of a map that is being edited.
    pub struct RuleWork {
        /// The whole map.
        pub text: String,
        /// With none, the form is a new rule.
        #[serde(default)]
        pub id: Option<String>,
        /// With none, the rule is taken as the text has it.
        #[serde(default)]
        pub form: Option<RuleForm>,
        /// More new rules, which the same sentence states.
        #[serde(default)]
        pub others: Vec<RuleForm>,
        /// Those that examples may use.
        #[serde(default)]
        pub tools: Vec<ToolChoice>,
    }

    pub struct RulePreview {
        /// The whole map, with the form written into it.
        pub text: String,
        /// The names in its `[fields]`.
        pub fields: Vec<String>,
        /// `None` if the map has no such rule.
        pub rule: Option<PreviewedRule>,
        /// What each of the other new rules applies to, in words.
        pub others: Vec<String>,
    }

    pub struct PreviewedRule {
        pub id: String,
        pub response: Response,
        pub judge: bool,
        /// `None` if the form cannot say all that the rule does.
        pub form: Option<RuleForm>,
        /// What it applies to, in words.
        pub reach: String,
        /// An action that was tested, and breaks the rule or goes to its judge.
        pub catches: Option<Action>,
        /// A similar one that was tested, and does not.
        pub passes: Option<Action>,
        /// The given tools that its map and its `tools` cover.
        pub tools: Vec<ToolChoice>,
    }
}

impl ToolChoice {
    pub const MOST: usize = 500;
    pub const MOST_ARGUMENTS: usize = 100;
}

impl RuleWork {
    pub fn preview(self) -> Result<RulePreview> {
        let Self { text, mut id, form, others, mut tools } = self;
        let mut draft = MapText { file: "map.toml".to_owned(), text, version: None };
        let mut map = draft.read()?;
        if let Some(form) = form.map(Box::new) {
            let saved = map.rules.iter().find(|rule| Some(&rule.id) == id.as_ref());
            let edit = match saved.and_then(|rule| Some((Box::new(RuleForm::of(&rule)?), rule.id))) {
                Some((was, id)) => MapEdit::ChangeRule { id, was, form },
                None => MapEdit::AddRule { form },
            };
            draft = edit.apply(draft)?;
            map = draft.read()?;
            if matches!(edit, MapEdit::AddRule { .. }) {
                id = map.rules.iter().last().map(|rule| rule.id);
            }
        }
        if others.len() > MOST_OTHERS {
            return refuse("This sentence makes too many rules. Split it.");
        }
        let before = map.rules.len();
        for form in others.into_iter().map(Box::new) {
            draft = MapEdit::AddRule { form }.apply(draft)?;
            map = draft.read()?;
        }
        let others = map.rules.iter().skip(before).map(|rule| reach::of(&map, &rule)).collect();
        let rule = map.rules.iter().find(|rule| Some(&rule.id) == id.as_ref()).map(|rule| {
            let named = &rule.selectors.tools;
            tools.truncate(ToolChoice::MOST);
            tools.retain(|it| {
                names::lists_server(&map.apps, &it.app)
                    && (named.is_empty() || names::lists_tool(named, &it.app, &it.tool))
            });
            PreviewedRule {
                form: RuleForm::of(&rule),
                reach: reach::of(&map, &rule),
                catches: samples::caught(&map, &rule, &tools),
                passes: samples::passed(&map, &rule, &tools),
                response: rule.response,
                judge: rule.judge,
                id: rule.id,
                tools,
            }
        });
        Ok(RulePreview {
            text: draft.text,
            fields: map.fields.iter().map(|it| it.name.clone()).collect(),
            rule,
            others,
        })
    }
}
