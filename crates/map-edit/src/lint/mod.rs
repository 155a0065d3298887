//! The errors and warnings that are shown beside a map's text while it is edited.

mod arguments;

pub use arguments::{KnownTool, WriteRules, unknown_arguments};
use handrail_base::text;
use handrail_engine::map;
use handrail_engine::map::examples::Seen;
use handrail_engine::map::{Source, examples};
use serde::Serialize;

use crate::{MapText, edit};

const MOST_FAULTS: usize = 100;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct TextFault {
    /// Counted from 1.
    pub line: usize,
    pub column: usize,
    pub message: String,
    /// The map loads all the same: an example of one of its rules fails.
    pub is_warning: bool,
}

impl TextFault {
    /// On the first line of one `[[table]]`.
    fn warning(text: &str, table: &str, index: usize, message: String) -> Self {
        let start = edit::block(text, table, index).unwrap_or_default().start;
        let line = text.bytes().take(start).filter(|byte| *byte == b'\n').count() + 1;
        Self { line, column: 1, message, is_warning: true }
    }
}

/// Why the map does not load. If it loads: the examples that fail, and the arguments that `tools` do not have.
pub fn lint(draft: &MapText, tools: &[KnownTool]) -> Vec<TextFault> {
    let Ok(map) = draft.read() else {
        let faults = map::lint(&draft.file, &draft.text, Source::User).into_iter().map(|fault| {
            let message = format!("{}. {}", fault.message, fault.suggestion);
            TextFault { line: fault.line, column: fault.column, message, is_warning: false }
        });
        return faults.collect();
    };
    let failed = examples::run(&map).into_iter().filter(examples::Trial::failed).take(MOST_FAULTS).map(|trial| {
        let index = map.rules.iter().position(|rule| rule.id == trial.rule).unwrap_or_default();
        let fault = match trial.seen {
            Seen::Breaks => "should pass, but breaks the rule",
            Seen::Passes => "should break the rule, but passes",
            Seen::CannotTell | Seen::NotRun => "cannot be decided",
        };
        let message = format!("An example {fault}: {}", text::one_line(&trial.action.operation.headline(), 120));
        TextFault::warning(&draft.text, "rule", index, message)
    });
    failed.chain(unknown_arguments(&map, &draft.text, tools)).collect()
}
