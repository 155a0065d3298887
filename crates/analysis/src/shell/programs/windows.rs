//! PowerShell and cmd.

use handrail_base::text::listed;

use super::Does::{Changes, Custom, Prints};
use super::interpreters::in_dialect;
use super::{Invocation, Program, archives, downloads, http, network, row, run_inner, system, wrappers};
use crate::effects::Effect;
use crate::shell::syntax::Dialect;
use crate::shell::value::{Marks, Origin, Value};
use crate::shell::walk::Walker;
use crate::{Manner, Use};

#[rustfmt::skip]
pub const PROGRAMS: &[Program] = &[
    row("powershell pwsh cmd", "", Custom(shell)),
    row("wsl", "-d -u --distribution --user --cd", Changes(wsl)),
    row("remove-item ri rm del erase rd rmdir", "", Changes(remove)),
    row("get-content gc type select-string sls findstr", "", Custom(read)),
    row("get-childitem gci dir ls get-item gi", "", Custom(list)),
    row("set-content sc add-content ac out-file clear-content new-item ni md", "", Changes(write)),
    row("copy-item copy cpi xcopy robocopy move-item move mi rename-item ren", "", Changes(copy)),
    row("expand-archive", "", Changes(expand_archive)),
    row("set-location sl cd push-location", "", Custom(change_folder)),
    row("invoke-webrequest iwr invoke-restmethod irm", "", Custom(download)),
    row(".downloadstring .downloaddata .downloadfile .getstringasync start-bitstransfer certutil", "", Custom(transfer)),
    row("invoke-expression iex [scriptblock]::create", "", Changes(evaluate)),
    row("start-process saps", "", Changes(start)),
    row("format format-volume clear-disk remove-partition initialize-disk diskpart vssadmin cipher", "", Changes(format)),
    row("stop-computer restart-computer", "", Changes(system::shutdown)),
    row("stop-process spps taskkill", "", Changes(stop)),
    row("icacls takeown", "", Changes(permissions)),
    row("[system.io.directory]::delete [io.directory]::delete", "", Changes(remove_tree)),
    row("join-path", "", Custom(join)),
    row("foreach-object % new-object", "", Changes(|_, _| {})),
    row("write-output write-host", "", Custom(super::builtins::echo)),
    row("where-object where ? select-object select sort-object measure-object format-table format-list ft fl out-string \
         out-null get-location get-process get-service get-command get-date get-help get-member get-filehash \
         test-path resolve-path split-path convertto-json convertfrom-json tasklist systeminfo ver", "", Prints),
];

const VALUED: &str = "-erroraction -ea -filter -include -exclude -encoding -value -itemtype -totalcount -tail -first -pattern \
    -method -headers -body -contenttype -depth -context -outfile -infile -executionpolicy -ep -windowstyle -w";

/// Text that means nothing to a Unix shell.
pub fn is_telltale(word: &str) -> bool {
    let is_drive = matches!(word.as_bytes(), [letter, b':', ..] if letter.is_ascii_uppercase());
    is_drive || word.eq_ignore_ascii_case("/s") || word.contains("%USERPROFILE%") || word.starts_with("…:")
}

/// `.\setup.exe`, whose backslash the Unix reading has dropped.
pub fn is_local_program(path: &str) -> bool {
    path.starts_with('.') && has_program_ending(path)
}

fn has_program_ending(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, ending)| listed("exe msi ps1 bat cmd", &ending.to_ascii_lowercase()))
}

fn is_switch(arg: &Value) -> bool {
    arg.text.starts_with('-')
        || matches!(arg.text.as_bytes(), [b'/', _] | [b'/', _, b':' | b'/', ..] if !arg.text.starts_with("/c/") && arg.text != "/*")
}

/// PowerShell takes any unambiguous start of a parameter's name, in any case.
fn has(call: &Invocation, name: &str, least: usize) -> bool {
    call.args.iter().any(|arg| {
        let given = arg.text.to_ascii_lowercase();
        let given = given.trim_end_matches(":true");
        (given.len() > least && name.starts_with(given))
            || (name.starts_with('/') && is_switch(arg) && given.contains(name))
    })
}

fn value<'c>(call: &Invocation<'c>, name: &str) -> Option<&'c Value> {
    call.args.iter().skip_while(|arg| !arg.text.eq_ignore_ascii_case(name)).nth(1)
}

/// In the Unix reading backslashes are lost, so only the Windows reading names paths.
fn operands<'c>(walker: &Walker, call: &Invocation<'c>) -> Vec<&'c Value> {
    let mut is_value = false;
    let operands = call.args.iter().filter(|arg| {
        let skipped = std::mem::replace(&mut is_value, listed(VALUED, &arg.text.to_ascii_lowercase()));
        !skipped && !is_switch(arg)
    });
    operands.filter(|_| walker.dialect == Dialect::Windows).collect()
}

fn as_windows(walker: &mut Walker, code: &Value, input: &Value) -> Value {
    in_dialect(walker, Dialect::Windows, |walker| walker.shell(code, input))
}

const SHELL_SWITCHES_WITH_VALUE: &str = "-executionpolicy -ep -ex -exec -windowstyle -w -version -inputformat \
    -outputformat -workingdirectory -wd -configurationname";

fn shell(walker: &mut Walker, call: &Invocation) -> Value {
    if ["-e", "-ec", "-enc", "-encodedcommand"].iter().any(|name| value(call, name).is_some()) {
        walker.effect(Effect::RunDecoded);
    }
    let is_command = |arg: &Value| listed("-c -command -f -file /c /k //c", &arg.text.to_ascii_lowercase());
    // The shell's own switches end at the first other word. A later `-f` or `-c` may be that program's, or the shell's.
    let is_value = |at: usize| {
        let before = at.checked_sub(1).and_then(|at| call.args.get(at));
        before.is_some_and(|switch| listed(SHELL_SWITCHES_WITH_VALUE, &switch.text.to_ascii_lowercase()))
    };
    let own = call.args.iter().enumerate().take_while(|(at, arg)| is_switch(arg) || is_value(*at)).count();
    let from = |start| Value::joined(call.args.iter().skip(start), " ");
    let flag = call.args.iter().position(is_command);
    if flag.is_some_and(|at| at > own) {
        as_windows(walker, &from(own), call.input);
    }
    let words = from(flag.map_or(own, |at| at + 1));
    if call.program == "cmd" && misquotes_a_delete(walker, &words.text) {
        walker.effect(Effect::DeleteMisquoted);
    }
    as_windows(walker, if matches!(words.text.as_str(), "" | "-") { call.input } else { &words }, call.input)
}

/// cmd has no `\"`. It takes the backslash as the start of the path, or as the whole of it, which is the drive's root.
fn misquotes_a_delete(walker: &Walker, code: &str) -> bool {
    let words = || code.split([' ', '&', '|']).map(str::to_ascii_lowercase);
    let written = walker.spot.as_ref().map(|step| step.script.as_ref().map_or(&step.typed, |(_, line)| line).text());
    words().any(|word| listed("rd rmdir del erase", &word))
        && words().any(|word| word.starts_with('/') && word.contains("/s"))
        && written.is_some_and(|text| text.get(..text.floor_char_boundary(4096)).is_some_and(|it| it.contains(" \\\"")))
}

fn wsl(walker: &mut Walker, call: &Invocation) {
    if call.options.has("--unregister") {
        walker.effect(Effect::DeviceFormat);
    }
    in_dialect(walker, Dialect::Posix, |walker| wrappers::as_shell_line(walker, call.leading().1, call.input));
}

fn remove(walker: &mut Walker, call: &Invocation) {
    if has(call, "-whatif", 2) {
        return;
    }
    let recursive = has(call, "-recurse", 1) || has(call, "/s", 1) || call.has_word("-rf -fr");
    let mut files = operands(walker, call);
    files.extend(files.is_empty().then_some(call.input));
    let narrowed = value(call, "-include").or(value(call, "-filter"));
    for file in files {
        if walker.fuel == 0 {
            return;
        }
        let text = narrowed.map_or(file.text.clone(), |name| format!("{}/**/{}", file.text, name.text));
        let target = Value { text, marks: Marks { glob: true, ..file.marks } };
        walker.touch_tree(&target, Use::Delete, Manner::Plain, recursive);
    }
}

fn remove_tree(walker: &mut Walker, call: &Invocation) {
    operands(walker, call).first().inspect(|folder| walker.touch_tree(folder, Use::Delete, Manner::Plain, true));
}

fn read(walker: &mut Walker, call: &Invocation) -> Value {
    let has_pattern = !listed("get-content gc type", call.program) && value(call, "-pattern").is_none();
    let manner = if has_pattern || value(call, "-pattern").is_some() { Manner::Searched } else { Manner::Plain };
    operands(walker, call)
        .into_iter()
        .skip(usize::from(has_pattern))
        .for_each(|file| walker.touch(file, Use::Read, manner));
    call.derived()
}

fn list(walker: &mut Walker, call: &Invocation) -> Value {
    let operands = operands(walker, call);
    let root = operands.first().map_or(".", |root| &root.text);
    walker.touch(&Value::of(root), Use::Read, Manner::Listed);
    match value(call, "-filter").or(value(call, "-include")).or(operands.get(1).copied()) {
        Some(name) => Value::pattern(format!("{root}/**/{}", name.text)),
        None if root.contains('*') || listed("get-item gi", call.program) => Value::pattern(root),
        None => Value::pattern(format!("{root}/*")),
    }
}

fn write(walker: &mut Walker, call: &Invocation) {
    let manner = if listed("set-content out-file clear-content", call.program) && !has(call, "-append", 1) {
        Manner::Replaced
    } else {
        Manner::Plain
    };
    operands(walker, call).first().inspect(|file| walker.touch(file, Use::Write, manner));
}

fn copy(walker: &mut Walker, call: &Invocation) {
    let program = if call.program.contains("cop") || call.program == "cpi" { "cp" } else { "mv" };
    let operands = operands(walker, call);
    let argv: Vec<_> = [program, "-r"]
        .into_iter()
        .map(Value::of)
        .chain(operands.iter().take(2).map(|file| file.with(file.text.replace('\\', "/"))))
        .collect();
    run_inner(walker, &argv, call.input);
    // These copy what the source contains, and not the source itself.
    operands
        .get(1)
        .filter(|_| listed("robocopy xcopy", call.program))
        .inspect(|to| archives::unpack(walker, Some(to), &[]));
    if has(call, "/mir", 3) || has(call, "/purge", 5) || call.has_word("/MIR /PURGE") {
        operands.get(1).inspect(|folder| network::mirror_onto(walker, folder));
    }
}

fn expand_archive(walker: &mut Walker, call: &Invocation) {
    let operands = operands(walker, call);
    if !operands.is_empty() {
        archives::unpack(walker, value(call, "-destinationpath").or(operands.get(1).copied()), &[]);
    }
}

fn change_folder(walker: &mut Walker, call: &Invocation) -> Value {
    walker.enter(operands(walker, call).first().unwrap_or(&&Value::some_name()));
    Value::default()
}

fn join(walker: &mut Walker, call: &Invocation) -> Value {
    Value::joined(operands(walker, call), "/")
}

fn download(walker: &mut Walker, call: &Invocation) -> Value {
    operands(walker, call).first().inspect(|address| walker.host(&address.text));
    let addresses: Vec<_> = value(call, "-uri").or(operands(walker, call).first().copied()).into_iter().collect();
    let method = value(call, "-method").map(|method| method.text.to_ascii_uppercase());
    http::request(walker, &addresses, method.as_deref(), value(call, "-body").into_iter());
    value(call, "-outfile").inspect(|file| network::save(walker, file));
    value(call, "-infile").inspect(|file| network::send(walker, file, false));
    if has(call, "-body", 1)
        || has(call, "-method", 2)
        || has(call, "-form", 2)
        || has(call, "-outfile", 2)
        || has(call, "-custommethod", 2)
    {
        walker.changes();
    }
    Value::from_origin(Origin::Download)
}

/// Each of these takes an address, and then the file to save it in. A method's first operand is its object.
fn transfer(walker: &mut Walker, call: &Invocation) -> Value {
    walker.changes();
    let operands = operands(walker, call);
    let address = operands.iter().find(|operand| operand.text.contains("://"));
    address.inspect(|address| walker.host(&address.text));
    let file = match call.program {
        ".downloadfile" => operands.get(2).copied(),
        "start-bitstransfer" => value(call, "-destination").or(operands.get(1).copied()),
        "certutil" if has(call, "-urlcache", 4) => operands.get(1).copied(),
        "certutil" => return Value::unknown(),
        _ => None,
    };
    file.inspect(|file| network::save(walker, file));
    Value::from_origin(Origin::Download)
}

/// Any other file is only opened.
fn start(walker: &mut Walker, call: &Invocation) {
    let file = value(call, "-filepath").or(operands(walker, call).first().copied());
    file.filter(|file| has_program_ending(&file.text)).inspect(|file| downloads::start(walker, &file.text, &[]));
}

fn evaluate(walker: &mut Walker, call: &Invocation) {
    let code = if call.args.is_empty() {
        call.input.clone()
    } else {
        Value::joined(call.args.iter().filter(|arg| !is_switch(arg)), " ")
    };
    // Most .NET calls are not followed, so they are known by the words just read.
    let recent = || {
        walker
            .analysis
            .commands
            .iter()
            .rev()
            .take(8)
            .flat_map(|command| std::iter::once(&command.program).chain(command.args.iter().take(4)))
    };
    let mentions = |word| recent().any(|text| text.len() < 256 && text.to_ascii_lowercase().contains(word));
    if mentions("webclient") || mentions("downloadstring") {
        walker.effect(Effect::RunDownload);
    } else if mentions("frombase64string") {
        walker.effect(Effect::RunDecoded);
    }
    as_windows(walker, &code, &Value::unknown());
}

fn format(walker: &mut Walker, call: &Invocation) {
    let erases = match call.program {
        "format" => call.args.iter().any(|arg| matches!(arg.text.as_bytes(), [_, b':', ..])),
        "vssadmin" => call.has_word("delete Delete"),
        "cipher" => has(call, "/w", 1),
        _ => !has(call, "-whatif", 2),
    };
    if erases {
        walker.effect(Effect::DeviceFormat);
    }
}

fn stop(walker: &mut Walker, call: &Invocation) {
    let looked_up =
        walker.analysis.commands.iter().rev().take(3).filter(|command| listed("get-process gps", &command.program));
    let names = looked_up.flat_map(|command| command.args.iter().take(4)).chain(call.args.iter().map(|arg| &arg.text));
    if names.into_iter().any(|name| system::names_handrail(name)) {
        walker.effect(Effect::SelfDisable);
    }
}

fn permissions(walker: &mut Walker, call: &Invocation) {
    let recursive = has(call, "/t", 1) || has(call, "/r", 1);
    operands(walker, call).first().inspect(|file| walker.touch_tree(file, Use::Write, Manner::Permissions, recursive));
}
