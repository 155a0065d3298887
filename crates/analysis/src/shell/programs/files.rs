//! Programs that copy, move, delete and compress files.

use handrail_base::secret_files::{is_env_file, is_sample};
use handrail_base::text::listed;
use handrail_base::{agents, paths};

use super::{Invocation, git, text};
use crate::shell::value::{Origin, Value};
use crate::shell::walk::Walker;
use crate::{Manner, Use, patch};

pub fn remove(walker: &mut Walker, call: &Invocation) {
    // PowerShell's `rm` takes these.
    walker.saw_windows |= call.args.iter().any(|arg| listed("-recurse -force -path", &arg.text.to_ascii_lowercase()));
    let recursive = !call.program.ends_with("rm") || call.options.has("-r -R --r|ecursive") || call.is_in_doubt();
    for file in &call.options.operands {
        // A search hands over every file below, one by one.
        walker.touch_tree(file, Use::Delete, Manner::Plain, recursive || file.text.contains("**/"));
    }
}

pub fn shred(walker: &mut Walker, call: &Invocation) {
    for file in &call.options.operands {
        walker.touch(file, Use::Write, Manner::Replaced);
        if listed("shred wipe", call.program) || file.text.ends_with("**/*") {
            walker.touch_tree(file, Use::Delete, Manner::Plain, call.options.has("-r") || file.text.contains("**/"));
        }
    }
}

/// An editor shows a file as well as changing it.
pub fn edit(walker: &mut Walker, call: &Invocation) {
    for file in &call.options.operands {
        walker.touch(file, Use::Read, Manner::Plain);
        walker.touch(file, Use::Write, Manner::Plain);
    }
}

/// The files that a patch names, as a unified diff or in the form that Codex writes.
pub fn patch(walker: &mut Walker, call: &Invocation) {
    if !call.only_rehearses() {
        git::undo_diff(walker, call.options.has("-R --reverse"));
    }
    walker.subshell(|walker| {
        call.options.value("-d --directory").inspect(|folder| walker.enter(folder));
        call.options.value("-o --output").inspect(|file| walker.touch(file, Use::Write, Manner::Replaced));
        patched_files(walker, call);
        Value::default()
    });
}

fn patched_files(walker: &mut Walker, call: &Invocation) {
    walker.spend(call.input.text.len());
    for Value { text, .. } in call.args.iter().chain([call.input]) {
        let edits = patch::files(text).unwrap_or_default();
        let named = edits.iter().map(|edit| (edit.path.as_str(), edit.delete));
        for (file, is_deleted) in named.chain(patch::unified_files(text)) {
            walker.touch(&Value::of(file), if is_deleted { Use::Delete } else { Use::Write }, Manner::Plain);
        }
    }
    call.options
        .operands
        .first()
        .filter(|_| call.program == "patch")
        .inspect(|file| walker.touch(file, Use::Write, Manner::Plain));
}

pub fn tee(walker: &mut Walker, call: &Invocation) -> Value {
    let append = call.options.has("-a --a|ppend");
    for file in &call.options.operands {
        walker.touch(file, Use::Write, if append { Manner::Plain } else { Manner::Replaced });
        walker.remember(&walker.resolve(&file.text), call.input, append);
    }
    walker.spend(call.input.text.len());
    call.input.clone()
}

/// Where `source` ends up, as far as the names tell whether `destination` is a folder.
pub fn landing(source: &Value, destination: &Value, is_one_of_many: bool) -> Value {
    let (name, target) = (paths::base_name(&source.text), paths::base_name(&destination.text));
    let has_ending = |name: &str| name.trim_start_matches('.').contains('.');
    let is_folder = is_one_of_many
        || matches!(target, "" | "." | "..")
        || (has_ending(name)
            && !has_ending(target)
            && destination.is_known()
            && !destination.text.starts_with("/dev/")
            && (!target.starts_with('.') || target == ".ssh" || agents::is_hidden_folder(target)));
    if !is_folder {
        return destination.clone();
    }
    let mut inside = source.with(format!("{}/{name}", destination.text));
    inside.marks.add(destination.marks);
    inside
}

pub fn copy(walker: &mut Walker, call: &Invocation) {
    let options = &call.options;
    let here = Value::of(".");
    let folder = options.value("-t --t|arget-directory");
    let (destination, sources) = match (folder, options.operands.split_last()) {
        _ if call.program == "install" && options.has("-d") => {
            return options.operands.iter().for_each(|folder| walker.touch(folder, Use::Write, Manner::Plain));
        }
        (Some(folder), _) => (folder, options.operands.as_slice()),
        (None, Some((_, []))) => (&here, options.operands.as_slice()),
        (None, Some((last, sources))) => (*last, sources),
        (None, None) => return,
    };
    let recursive = options.has("-r -R -a --r|ecursive --archive") || call.program == "ditto";
    for source in sources {
        let target = if options.has("-T --no-target-directory") || call.program == "ditto" {
            destination.clone()
        } else if options.has("--parents") {
            Value::joined([destination, source], "/")
        } else {
            landing(source, destination, folder.is_some() || sources.len() > 1)
        };
        let (from, to) = (walker.resolve(&source.text), walker.resolve(&target.text));
        if !walker.spend(from.len() + to.len()) {
            return;
        }
        // The destination may be the copy itself, though its name looks like that of a folder.
        if target.text != destination.text && sources.len() == 1 && !destination.text.ends_with(['/', '.']) {
            let contents = walker.contents(source);
            walker.files.insert(walker.resolve(&destination.text), contents);
        }
        let keeps_kind = is_env_file(paths::base_name(&to)) || (source.marks.glob && target.marks.glob);
        let is_shown = to.starts_with("/dev/");
        match call.program {
            "ln" => {
                let leads_to =
                    if options.has("-s --symbolic") { paths::join(paths::parent(&to), &source.text) } else { from };
                walker.touch(&target, Use::Write, Manner::Replaced);
                // The destination may be a folder, though its name does not say so.
                if let Some(contents) = walker.files.get(&leads_to).cloned() {
                    walker.files.insert(format!("{to}/{}", paths::base_name(&leads_to)), contents);
                }
                walker.link(to, leads_to);
                continue;
            }
            "mv" | "gmv" => {
                walker.touch_tree(source, Use::Delete, if is_shown { Manner::Plain } else { Manner::Moved }, true)
            }
            // A copy among the project's own keys is as well guarded as they are.
            _ if !is_shown && stays_guarded(walker, &from, &to) => walker.touch(source, Use::Read, Manner::Loaded),
            _ => {
                walker.touch_tree(source, Use::Read, if keeps_kind { Manner::Copied } else { Manner::Plain }, recursive)
            }
        }
        if call.program == "mv" && !keeps_kind && is_env_file(paths::base_name(&from)) {
            // It is as secret under its new name.
            walker.link(to.clone(), from.clone());
        }
        // A copied pattern says nothing about which files it replaces.
        let target = if target.marks.glob { destination } else { &target };
        walker.touch(target, Use::Write, Manner::Replaced);
        let contents = walker.contents(source);
        walker.remember(&to, &contents, false);
        // The destination may be a folder, though its name does not say so.
        if target.text == destination.text {
            walker.files.insert(format!("{to}/{}", paths::base_name(&from)), contents);
        }
        let replaces = !options.has("-n -i -u --no-clobber --interactive --update");
        if replaces && is_sample(paths::base_name(&from)) && walker.flow.is_sure() {
            walker.dummies.insert(to);
        }
    }
}

fn stays_guarded(walker: &Walker, from: &str, to: &str) -> bool {
    let ending = |path| paths::base_name(path).rsplit_once('.').map(|(_, ending)| ending);
    paths::below(from, &walker.place.project).is_some()
        && matches!(ending(from), Some("pem" | "key"))
        && ending(from) == ending(to)
}

pub fn permissions(walker: &mut Walker, call: &Invocation) {
    let recursive = call.options.has("-R --rec|ursive");
    // In `chmod -x file` the mode looks like an option.
    let mode_is_option = call.options.has("--reference")
        || (call.program.starts_with("cha") || call.program == "chmod") && call.options.has("-x -w -r -i");
    for file in call.options.operands.iter().skip(usize::from(!mode_is_option)) {
        walker.touch_tree(file, Use::Write, Manner::Permissions, recursive || file.text.ends_with("**/*"));
    }
}

pub fn dd(walker: &mut Walker, call: &Invocation) -> Value {
    let setting = |name| call.args.iter().rev().find_map(|arg| Some(arg.with(arg.text.strip_prefix(name)?)));
    setting("of=").inspect(|file| walker.touch(file, Use::Write, Manner::Replaced));
    if call.is_in_doubt() {
        walker.changes();
    }
    setting("if=").map_or_else(|| call.derived(), |file| walker.read(&file))
}

pub fn compress(walker: &mut Walker, call: &Invocation) -> Value {
    let files = &call.options.operands;
    if !files.is_empty() && !call.options.has("-c -l -t --stdout --list --test") {
        files.iter().for_each(|file| walker.touch(file, Use::Write, Manner::Plain));
        return Value::default();
    }
    let mut output = text::transform(walker, call);
    if call.program.contains("un") || call.options.has("-d") {
        output.marks.origin.get_or_insert(Origin::Decoding);
    }
    output
}
