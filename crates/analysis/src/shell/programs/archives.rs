//! Programs that pack and unpack files. What an archive contains is not known, so unpacking may write anywhere in its folder.

use handrail_base::text::listed;

use super::{Invocation, outbound, readers};
use crate::shell::options::Options;
use crate::shell::value::Value;
use crate::shell::walk::Walker;
use crate::{Manner, Use};

/// Writes `members` below `folder`. With none, or with a pattern among them, it may write any file there.
pub fn unpack(walker: &mut Walker, folder: Option<&Value>, members: &[&Value]) {
    let here = Value::of(".");
    let folder = folder.unwrap_or(&here);
    let is_named = |member: &&Value| member.is_known() && !member.text.contains(['*', '?', '[']);
    if members.is_empty() || !members.iter().all(is_named) {
        return walker.touch(folder, Use::Write, Manner::Filled);
    }
    for member in members {
        if !walker.spend(folder.text.len()) {
            return;
        }
        walker.touch(&Value::joined([folder, member], "/"), Use::Write, Manner::Filled);
    }
}

pub fn tar(walker: &mut Walker, call: &Invocation) -> Value {
    // The old form leaves the dash off the first bundle, whose values then follow in order.
    let mut args = call.args.to_vec();
    if let Some((bundle, mut rest)) = call.args.split_first().filter(|(first, _)| !first.text.starts_with('-')) {
        args.clear();
        for flag in bundle.text.chars().take(64).map(|letter| format!("-{letter}")) {
            let value = if listed(call.valued, &flag) { rest.split_off_first() } else { None };
            args.push(Value::of(flag));
            args.extend(value.cloned());
        }
        args.extend_from_slice(rest);
    }
    let options = Options::parse(&args, call.valued);
    let (archive, folder) = (options.value("-f --file"), options.value("-C --dir|ectory"));
    readers::check(walker, call.program, &args, call.valued);
    if !options.has("-t --list") {
        walker.changes();
    }
    if options.has("-c -r -u --create --append --update") {
        archive.inspect(|file| walker.touch(file, Use::Write, Manner::Replaced));
        let mut is_project = false;
        walker.subshell(|walker| {
            folder.inspect(|folder| walker.enter(folder));
            for file in &options.operands {
                is_project |= outbound::is_whole_project(walker, &file.text);
                walker.touch_tree(file, Use::Read, Manner::Plain, true);
                if options.has("--remove-files") {
                    walker.touch_tree(file, Use::Delete, Manner::Moved, true);
                }
            }
            Value::default()
        });
        return outbound::packed(walker, is_project, archive).unwrap_or_else(|| call.derived());
    } else {
        archive.inspect(|file| walker.touch(file, Use::Read, Manner::Listed));
        if options.has("-x --ext|ract --get") && !options.has("-O --to-stdout") {
            let renames = options.has("-s -T --files-from --strip|-components --transform --xform --one-top-level");
            unpack(walker, folder, if renames { &[] } else { &options.operands });
            if options.has("-P --absolute-names") {
                unpack(walker, Some(&Value::of("/")), &[]);
            }
        }
    }
    call.derived()
}

pub fn zip(walker: &mut Walker, call: &Invocation) -> Value {
    walker.changes();
    let operands = call.options.operands.iter();
    if call.program != "zip" && listed("x e", call.options.operand(0)) {
        unpack(walker, call.options.value("-o"), &[]);
        return call.derived();
    }
    let mut operands = operands
        .skip(usize::from(call.program != "zip"))
        .filter(|_| call.program == "zip" || call.options.operand(0) == "a");
    let archive = operands.next().copied().inspect(|archive| walker.touch(archive, Use::Write, Manner::Plain));
    // Everything after `-x` is left out.
    let excluded: Vec<_> = call.args.iter().skip_while(|arg| arg.text != "-x").collect();
    let packed = call.options.operands.len().saturating_sub(excluded.len().saturating_sub(2) + 1);
    let mut is_project = false;
    for file in operands.take(packed) {
        is_project |= outbound::is_whole_project(walker, &file.text);
        walker.touch_tree(file, Use::Read, Manner::Plain, true);
    }
    outbound::packed(walker, is_project, archive).unwrap_or_else(|| call.derived())
}

pub fn unzip(walker: &mut Walker, call: &Invocation) -> Value {
    let options = &call.options;
    if !options.has("-l -p -c -t -v -z -Z") {
        let members = if options.has("-j -x -C") { None } else { options.operands.get(1..) };
        unpack(walker, options.value("-d"), members.unwrap_or_default());
    }
    Value::unknown()
}

/// The less common programs, of which only unpacking is followed.
pub fn other(walker: &mut Walker, call: &Invocation) {
    let (options, verb) = (&call.options, call.options.operand(0));
    let last = options.operands.last().copied();
    let folder = match call.program {
        "cpio" if options.has("-p --pass-through") => last,
        "cpio" if options.has("-i --extract") && !options.has("-t --list --to-stdout") => {
            options.value("-D --directory")
        }
        "pax" if options.has("-r") => last.filter(|_| options.has("-w")),
        "jar" | "ar" if verb.starts_with('x') || options.has("-x --extract") => options.value("-C --dir --output"),
        "rar" | "unrar" if listed("x e", verb) => last.filter(|last| last.text.ends_with('/')),
        "dpkg-deb" if options.has("-x -X -R --extract --vextract --raw-extract") => last,
        "zipfile" | "tarfile" if options.has("-e --extract") => options.operands.get(1).copied(),
        "unar" => options.value("-o -output-directory"),
        "cabextract" if !options.has("-l -t -p --list --test --pipe") => options.value("-d --directory"),
        _ => return,
    };
    unpack(walker, folder, &[]);
}
