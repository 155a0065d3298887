//! The hook of an agent that takes JavaScript plugins: one file that is Handrail's alone, and what announces it.

use std::path::PathBuf;

use handrail_base::agents::Scope;
use handrail_base::document::{Document, Fault, Syntax, steps};
use handrail_engine::message;
use handrail_user_files::user_file;
use serde_json::{Value, json};

use crate::Machine;
use crate::client::{Hooks, Layout, Setting};
use crate::hook::{Reply, neutral};
use crate::launch::HookLine;

const BRIDGE: &str = include_str!("../bridge.js");
/// The rest of this line is all that differs from one copy of the bridge to the next.
const SETUP: &str = "const setup = ";
const UNCHECKED: &str = "Handrail is missing or gave no answer, so calls run unchecked.";

/// By its first sentence, which a formatter leaves alone.
pub fn is_bridge(document: &Document) -> bool {
    BRIDGE.split_inclusive('.').next().is_some_and(|opening| document.text().starts_with(opening))
}

/// The command that a copy of the bridge runs. `None` for any other code.
pub fn line_in(document: &Document) -> Option<HookLine> {
    let setup = document.text().lines().find_map(|line| line.strip_prefix(SETUP))?;
    let setup: Value = serde_json::from_str(setup.trim_end().strip_suffix(';')?).ok()?;
    let arguments = serde_json::from_value(setup.get("arguments")?.clone()).ok()?;
    Some(HookLine { program: setup.get("program")?.as_str().map(String::from), arguments })
}

/// A value that the agent needs in another of its files before it loads the plugin.
pub struct Announcement {
    pub file: PathBuf,
    pub at: Vec<String>,
    pub value: Value,
}

impl Announcement {
    pub fn is_made(&self) -> bool {
        user_file::peek(&self.file).is_some_and(|it| it.get(&self.at).is_some_and(|node| node.value() == self.value))
    }
}

impl Hooks {
    pub(super) fn plugin(&self) -> Option<&'static str> {
        if let Layout::Plugin(adapter) = self.layout { Some(adapter) } else { None }
    }

    pub(super) fn announcements(&self, machine: &Machine) -> Vec<Announcement> {
        let located = |(role, at, value): Setting| Announcement {
            file: machine.file(self.owner, Scope::User, role),
            at: steps(at),
            value,
        };
        (self.announcements)().into_iter().map(located).collect()
    }

    /// The bridge decides nothing, so it is given its answer for each way in which the hook can give none.
    pub(super) fn bridge(
        &self,
        machine: &Machine,
        adapter: &str,
        line: &HookLine,
        fails_closed: bool,
    ) -> Result<Document, Fault> {
        let answer = |refuses: bool, why: String| {
            let (reply, warning) =
                if refuses { (Reply::Deny(why), None) } else { (Reply::Pass { nudge: None }, Some(UNCHECKED)) };
            neutral::write(&Value::Null, reply, warning.map(String::from))
        };
        let crashed = "Handrail's hook gave no answer. `handrail doctor` looks for the cause".to_owned();
        let setup = json!({
            "adapter": adapter,
            "program": line.program,
            "arguments": line.arguments,
            "deadline": self.patience.deadline.map(|deadline| deadline.as_millis() as u64),
            "ifLate": answer(true, message::too_slow()),
            "ifFailed": answer(fails_closed, message::unchecked(&[crashed])),
            // A shared file is also read on machines that never had Handrail.
            "ifMissing": answer(fails_closed && line.program.is_some(), self.how_to_recover(machine, line)),
        });
        let text = BRIDGE.replacen(&format!("{SETUP}{{}};"), &format!("{SETUP}{setup};"), 1);
        Document::parse(text.as_bytes(), Syntax::Script)
    }
}
