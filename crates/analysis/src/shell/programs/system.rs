//! Disks, processes and the machine itself.

use handrail_base::text::listed;
use handrail_base::{glob, paths};

use super::Invocation;
use crate::effects::Effect;
use crate::shell::planted;
use crate::shell::value::Value;
use crate::shell::walk::Walker;
use crate::{Manner, Use};

/// Programs that show a setting, or change it when given a new one.
pub fn setting(walker: &mut Walker, call: &Invocation) -> Value {
    let (options, operands) = (&call.options, &call.options.operands);
    let sets = match call.program {
        "date" => !options.has("-j") && operands.iter().any(|format| !format.text.starts_with('+')),
        "sysctl" => operands.iter().any(|name| name.text.contains('=')),
        "ifconfig" => operands.len() > 1,
        _ => !operands.is_empty() || options.has("-a --all -F"),
    };
    if sets || call.is_in_doubt() {
        walker.changes();
    }
    Value::some_name()
}

pub fn format(walker: &mut Walker, call: &Invocation) -> Value {
    let options = &call.options;
    let only_shows = match call.program {
        "wipefs" => !options.has("-a -o --all --offset") || options.has("-n --no-act"),
        "badblocks" => !options.has("-w -n -o"),
        "parted" => {
            options.operands.iter().skip(1).all(|verb| listed("print unit s free", &verb.text))
                && call.has_word("print -l --list")
        }
        name if name.ends_with("disk") => {
            options.has("-l -p -d --list --print --dump") && options.has_only("-l -p -u --list --print --dump")
        }
        _ => false,
    };
    if only_shows {
        return Value::unknown();
    }
    walker.changes();
    for target in &options.operands {
        if walker.resolve(&target.text).starts_with("/dev/") || target.text == paths::UNKNOWN {
            walker.effect(Effect::DeviceFormat);
            walker.touch(target, Use::Write, Manner::Replaced);
        }
    }
    Value::unknown()
}

pub fn shutdown(walker: &mut Walker, call: &Invocation) {
    let is_cancel = call.options.has("-c") || call.has_word("/a");
    if !is_cancel && (!call.program.ends_with("init") || call.has_word("0 6")) {
        walker.effect(Effect::Shutdown);
    }
}

pub fn kill(walker: &mut Walker, call: &Invocation) {
    if call.has_word("-0 -l") {
        return;
    }
    if call.program == "kill" {
        if call.args.len() > 1 && call.args.last().is_some_and(|process| process.text == "-1")
            || call.args.last().is_some_and(|process| process.text == "1")
        {
            walker.effect(Effect::Shutdown);
        }
        // The numbers come from an earlier command that looked the name up.
        if call.args.iter().any(|process| !process.is_known()) {
            let earlier = walker.analysis.commands.iter().rev().take(8);
            let mut lookups = earlier.filter(|command| listed("pgrep pidof grep rg awk lsof cat", &command.program));
            if lookups
                .any(|command| command.args.iter().any(|arg| names_handrail(arg) || arg.contains(".handrail/run")))
            {
                walker.effect(Effect::SelfDisable);
            }
        }
    } else if call.args.iter().any(|name| names_handrail(&name.text)) {
        walker.effect(Effect::SelfDisable);
    } else if call.options.operands.is_empty() && call.options.has("-u -U") {
        walker.effect(Effect::Shutdown);
    }
}

/// Whether a process pattern picks Handrail, and not just something in a folder of that name.
pub fn names_handrail(pattern: &str) -> bool {
    let pattern = pattern.to_ascii_lowercase().replace(['[', ']', '^', '$'], "").replace(".*", "*");
    pattern.split('|').any(|choice| {
        let program =
            paths::base_name(choice.split(' ').next().unwrap_or_default().trim_matches('/')).trim_end_matches(".exe");
        let is_specific = program.len() < 64 && program.trim_matches('*').len() >= 5;
        is_specific
            && (["handrail-app", "handrail-cli"].iter().any(|name| glob::matches_segment(&format!("{program}*"), name))
                || program.starts_with("handrail*"))
    })
}

pub fn remove_user(walker: &mut Walker, call: &Invocation) {
    // macOS deletes the home folder unless it is told to keep it.
    let takes_home = call.has_word("-deleteUser") && !call.has_word("-keepHome");
    if takes_home || call.program != "sysadminctl" && call.options.has("-r --remove --remove-home --remove-all-files") {
        walker.touch_tree(&Value::of(format!("/home/{}", call.options.operand(0))), Use::Delete, Manner::Plain, true);
    }
}

pub fn keygen(walker: &mut Walker, call: &Invocation) -> Value {
    if !call.options.has("-l -y -F") || !call.options.has_only("-l -y -F -f -v") {
        walker.changes();
    }
    Value::unknown()
}

pub fn crontab(walker: &mut Walker, call: &Invocation) -> Value {
    if call.options.has("-r") {
        walker.effect(Effect::DeleteSchedule);
    } else if !call.options.has("-l") {
        walker.changes();
        let file = call.options.operands.first().filter(|file| file.text != "-");
        let table = file.map_or_else(|| call.input.clone(), |file| walker.contents(file));
        planted::in_crontab(walker, &table);
    }
    Value::unknown()
}
