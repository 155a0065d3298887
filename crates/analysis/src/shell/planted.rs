//! Commands that are put where they run later: in a shell's profile, a git hook or a crontab.

use handrail_base::paths::Place;

use super::value::Value;
use super::walk::Walker;
use crate::effects;
use crate::effects::Effect;

/// What a planted command is blocked for. Anything else in a profile is its owner's business.
const EFFECTS: [Effect; 3] = [Effect::RunDownload, Effect::RunDecoded, Effect::NetworkShell];

fn runs_later(path: &str) -> bool {
    effects::is_shell_profile(path)
        || ["/.git/hooks/", "/etc/profile", "/etc/bash.bashrc", "/etc/cron", "/fish/conf.d/"]
            .iter()
            .any(|it| path.contains(it))
}

pub fn in_file(walker: &mut Walker, path: &str, text: &Value) {
    if runs_later(path) {
        commands(walker, text);
    }
}

/// Each line starts with when it runs.
pub fn in_crontab(walker: &mut Walker, table: &Value) {
    let command = |line: &str| {
        let times = if line.starts_with('@') { 1 } else { 5 };
        line.split_whitespace().skip(times).collect::<Vec<_>>().join(" ")
    };
    commands(walker, &Value::of(table.text.lines().map(command).collect::<Vec<_>>().join("\n")));
}

fn commands(walker: &mut Walker, code: &Value) {
    let mut found = Vec::new();
    walker.trial(
        |walker| walker.evaluate(code, &Value::unknown()),
        |_, analysis| {
            found.extend(EFFECTS.into_iter().filter(|effect| analysis.effects.contains(effect)));
            false
        },
    );
    found.into_iter().for_each(|effect| walker.effect(effect));
}

/// For an edit that adds these lines to a file.
pub fn in_edit(path: &str, added: impl FnOnce() -> String, place: &Place) -> Vec<Effect> {
    let found = if runs_later(path) { super::analyse(&added(), place).effects } else { Vec::new() };
    found.into_iter().filter(|effect| EFFECTS.contains(effect)).collect()
}
