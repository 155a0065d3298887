//! The entry that shows Handrail the person's prompts. Only `--learn-corrections` adds it, and never to a project.

use std::collections::HashMap;

use handrail_base::document::{Document, Fault, Syntax, steps};
use handrail_user_files::user_file;

use super::hooks::{Found, prune};
use super::inventory::ConfigFile;
use super::{HookState, HookSurvey};
use crate::Machine;
use crate::client::{Hooks, Installed};
use crate::launch::{IfAbsent, PROMPT_FLAG, Shell};

impl Hooks {
    pub(super) fn prompt_entry(&self, document: &Document) -> Option<Found> {
        let found = self.found_under(document, self.prompt?.event);
        found.into_iter().find(|found| found.line.flags().iter().any(|flag| flag == PROMPT_FLAG))
    }

    /// Adds the entry, or fixes it where it stands.
    pub(super) fn install_prompt(
        &self,
        machine: &Machine,
        document: &mut Document,
        tracked: bool,
    ) -> Result<(), Fault> {
        let Some(prompt) = self.prompt else { return Ok(()) };
        let is_shared = tracked || self.main_entry(document).is_some_and(|main| main.line.program.is_none());
        let line = self.line(machine, vec![PROMPT_FLAG.to_owned()], is_shared);
        // Where Handrail is missing, nothing goes unchecked for want of this hook, so there is nothing to tell.
        let spelled = |shell| line.spell(shell, &IfAbsent::Print(prompt.go_on.unwrap_or("{}").to_owned()));
        let mut entry = (self.entry)(spelled(self.shell(machine.os)), &line);
        if let Some(fields) = entry.as_object_mut() {
            fields.insert("timeout".to_owned(), prompt.timeout.into());
            fields.shift_remove("statusMessage");
            let for_windows = fields.iter_mut().filter(|(key, _)| matches!(key.as_str(), "powershell" | "windows"));
            for_windows.for_each(|(_, command)| *command = spelled(Shell::PowerShell).into());
        }
        if self.versioned && document.get(&["version"]).is_none() {
            document.set(&steps(&["version"]), &1.into())?;
        }
        self.put(document, prompt.event, None, &entry)
    }

    pub(super) fn remove_prompt(&self, document: &mut Document) -> Result<(), Fault> {
        let Some(prompt) = self.prompt else { return Ok(()) };
        for found in self.found_under(document, prompt.event).iter().rev() {
            found.take_out(document)?;
            prune(document, &self.list_for(prompt.event), &Document::empty(Syntax::Json))?;
        }
        Ok(())
    }
}

/// `main` is the hook in the same file that sees the actions. `wanted` is what the setups so far have asked for.
pub fn survey(
    machine: &Machine,
    file: &ConfigFile,
    document: &Document,
    main: &HookSurvey,
    wanted: &HashMap<String, bool>,
) -> Option<HookSurvey> {
    let hooks = file.client.hooks.filter(|hooks| hooks.prompt.is_some())?;
    let id = file.prompt_hook_id(hooks);
    let drifted = |why: &str| HookState::Drifted { why: why.to_owned() };
    let mut repaired = document.clone();
    let state = match (hooks.install_prompt(machine, &mut repaired, main.tracked), hooks.prompt_entry(document)) {
        (Err(fault), _) => HookState::CannotAdd { why: fault.0 },
        (_, None) if user_file::is_read_only(&file.real) => {
            HookState::CannotAdd { why: "its file is read-only".into() }
        }
        (_, None) if wanted.get(&id) == Some(&true) && main.state != HookState::Absent => {
            drifted("its entry has been removed from the file")
        }
        (_, None) => HookState::Absent,
        _ if repaired.bytes() != document.bytes() => drifted("its entry is not as Handrail writes it"),
        (_, Some(found)) => {
            let why = hooks.why_off(machine, &Installed { path: &file.path, document, entries: &[found.at] });
            let sees_no_actions = || (!main.state.runs()).then(|| "the hook that sees actions is not on".into());
            why.or_else(sees_no_actions).map_or(HookState::On, |why| HookState::SwitchedOff { why })
        }
    };
    Some(HookSurvey::new(id, file, main.tracked, state))
}
