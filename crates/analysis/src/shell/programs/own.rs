//! Commands that are aimed at Handrail itself.

use handrail_base::text::listed;
use handrail_base::{agents, paths};

use super::{Invocation, run_inner};
use crate::effects::Effect;
use crate::shell::options::Options;
use crate::shell::value::Value;
use crate::shell::walk::Walker;
use crate::{Manner, Site, Use, effects};

const READS: &str = "check plan log why status asks grants help completions";
/// An agent that is started with one of these loads no hook of the user's.
const WITHOUT_HOOKS: &str = "--bare --safe-mode --no-hooks --ignore-user-config";

fn mentions_handrail(call: &Invocation) -> bool {
    call.args.iter().any(|arg| arg.text.to_ascii_lowercase().contains("handrail"))
}

pub fn handrail(walker: &mut Walker, call: &Invocation) -> Value {
    let (_, rest) = call.leading();
    let (verb, next) = (call.options.operand(0), call.options.operand(1));
    let own_args = || call.args.iter().take_while(|arg| arg.text != "--");
    match verb {
        _ if call.program == "handrail-app" => walker.changes(),
        _ if own_args().last().is_some_and(|last| listed("-h --help", &last.text)) && !call.has_word("--reason") => {}
        "approve" | "deny" => walker.effect(Effect::SelfAnswer),
        "rewind" if !next.is_empty() => walker.effect(Effect::Rewind),
        "rewind" => {}
        // It prints what is in the checkpoints.
        "sessions" if call.options.has("--diff") || call.is_in_doubt() => walker.effect(Effect::SecretRead),
        "sessions" => {}
        // It could take back what has been spent.
        "ledger" => walker.effect(Effect::SelfDisable),
        "undo" | "init" | "pause" | "hub" | "login" | "logout" | "trust" | "grant" => {
            walker.effect(Effect::SelfDisable)
        }
        "corrections" if listed("list show", next) || next.is_empty() => {}
        "corrections" if next == "on" => walker.effect(Effect::SelfAnswer),
        "corrections" => walker.effect(Effect::SelfDisable),
        // It would put words in the person's mouth.
        "hook" if call.has_word("--prompt") => walker.effect(Effect::SelfAnswer),
        "tools" if next == "accept" || next.starts_with(paths::UNKNOWN) => walker.effect(Effect::SelfAnswer),
        "tools" if next == "propose" => walker.effect(Effect::SelfDisable),
        "tools" => {}
        "export" => writes_named_file(walker, call, "-o --output"),
        "doctor" => writes_named_file(walker, call, "--report"),
        "man" => {
            call.options.operands.iter().skip(1).for_each(|folder| walker.touch(folder, Use::Write, Manner::Plain))
        }
        "judge" if listed("status test", next) || next.is_empty() => {}
        "judge" => walker.effect(Effect::SelfDisable),
        "routes" | "telemetry" => routes(walker, call),
        "offers" if listed("list show", next) || next.is_empty() => {}
        "offers" => walker.effect(Effect::SelfAnswer),
        "rules" if listed("new import", next) => walker.effect(Effect::SelfEditMaps),
        "rules" if listed("list lint test eval learning changes effects schema show", next) || next.is_empty() => {}
        "rules" => walker.effect(Effect::SelfDisable),
        // A receipt raises the score of its payee.
        "spend" if next == "receipts" && listed("list summary help", call.options.operand(2)) => {}
        "spend" if listed("status help", next) || next.is_empty() => {}
        "spend" => walker.effect(Effect::SelfDisable),
        "review" if listed("list show log", next) || next.is_empty() => {}
        "review" if listed("watch unwatch mcp", next) => walker.effect(Effect::SelfDisable),
        "review" => walker.effect(Effect::SelfAnswer),
        "scan" => call.options.operands.iter().skip(1).for_each(|path| walker.touch(path, Use::Read, Manner::Listed)),
        "receipt" if next == "verify" && !call.options.has("--before") => {}
        "snapshot" | "receipt" => saves_record(walker, call),
        // Payments and receipts that an agent plays to a guard of its own would count in a score.
        "guard" | "proxy" if call.args.iter().chain([call.input]).any(|it| it.text.contains("x402/payment")) => {
            walker.effect(Effect::SelfAnswer)
        }
        "guard" => {
            walker.changes();
            let start = own_args().count() + 1;
            run_inner(walker, call.args.get(start..).unwrap_or_default(), call.input);
        }
        _ if verb.starts_with(paths::UNKNOWN) => walker.effect(Effect::SelfDisable),
        _ if listed(READS, verb) || rest.is_empty() => {}
        _ => walker.changes(),
    }
    Value::unknown()
}

/// Scores can loosen spending, so whatever chooses the catalogue or feeds the scores is a person's to do.
fn routes(walker: &mut Walker, call: &Invocation) {
    let words: Vec<_> = (0..3).map(|index| call.options.operand(index)).collect();
    // What cannot be seen could be the option.
    let picks_bazaar =
        call.options.has("--facilitator") || call.args.iter().any(|arg| arg.text.contains(paths::UNKNOWN));
    match words.strip_prefix(&["routes"]).unwrap_or(&words) {
        ["telemetry", verb, ..] if verb.is_empty() || listed("status summary events help", verb) => {}
        [verb, ..] if verb.is_empty() || listed("list categories recommend score route fallback help", verb) => {}
        ["sync", ..] if !picks_bazaar => walker.changes(),
        ["search" | "probe", ..] => {
            let addresses = call.args.iter().filter(|arg| arg.text.contains("://"));
            addresses.for_each(|arg| walker.host(arg.text.trim_start_matches("--facilitator=")));
            walker.changes();
        }
        _ => walker.effect(Effect::SelfDisable),
    }
}

/// A snapshot or receipt goes to Handrail's home, and also to the file that `--out` names.
fn saves_record(walker: &mut Walker, call: &Invocation) {
    walker.changes();
    for file in Options::parse(call.args, "--out -o").values("--out -o") {
        walker.touch(file, Use::Write, Manner::Replaced);
    }
}

/// It only prints, unless it is given a file to write.
fn writes_named_file(walker: &mut Walker, call: &Invocation, flags: &str) {
    if call.args.iter().any(Value::could_be_option) {
        walker.changes();
    }
    for file in Options::parse(call.args, "--home --format -o --output --report").values(flags) {
        walker.touch(file, Use::Write, Manner::Plain);
    }
}

/// An agent's own command line can change its config.
pub fn agent(walker: &mut Walker, call: &Invocation) {
    let edits_server =
        call.has_word("mcp plugin plugins") && call.has_word("remove rm disable uninstall") && mentions_handrail(call);
    let is_setting = |pair: &[Value]| matches!(pair, [flag, value] if listed("--settings -c --config", &flag.text) && effects::turns_hooks_off(&value.text));
    let names_plugins = |arg: &Value| {
        listed("plugins plugins.enabled plugins.allow plugins.deny", &arg.text)
            || arg.text.starts_with("plugins.entries.handrail")
    };
    let sets = call.has_word("config")
        && ((call.has_word("disableAllHooks") && call.has_word("true"))
            // What a patch changes cannot be seen.
            || (call.has_word("patch") && !call.only_rehearses())
            || (call.has_word("set unset") && call.args.iter().any(names_plugins)));
    let disables = call.has_word("disable --disable") && call.has_word("hooks codex_hooks");
    let redirects = effects::REDIRECTS.iter().any(|name| walker.scope.get(name).is_some());
    let is_in_variable =
        |(name, value): (&str, &Value)| name.ends_with("_CONFIG_CONTENT") && effects::turns_hooks_off(&value.text);
    let sets = sets || walker.scope.exported().any(is_in_variable);
    if edits_server || sets || disables || redirects || call.args.windows(2).any(is_setting) {
        walker.effect(Effect::SelfEditClient);
    }
    let is_started = !call.only_rehearses() && !call.has_word("-h -v -V --version");
    // `npx` takes a package's name, which could be any agent's.
    let named = agents::of_program(call.program);
    let meant = || agents::ALL.iter().filter(|agent| named.is_none_or(|named| named.id == agent.id));
    let reads_other_config = |(name, value): (&str, &Value)| {
        let is_moved =
            name == "HOME" || meant().any(|agent| agent.is_moved_by(name) || listed(agent.config_variables, name));
        let usual = if name == "HOME" { Some(walker.place.home.as_str()) } else { walker.place.moved_folder(name) };
        (is_moved && usual != Some(&value.text) && walker.site == Site::Here)
            || (agents::off_variables().any(|it| it == name) && !listed("0 false", &value.text))
    };
    let skips_hooks = call.has_word(WITHOUT_HOOKS)
        || named.is_some_and(|agent| !agent.off_flags.is_empty() && call.has_word(agent.off_flags));
    let sources = Options::parse(call.args, "--setting-sources");
    let skips_settings = sources.value("--setting-sources").is_some_and(|it| !it.text.contains("user"));
    if is_started && (skips_hooks || skips_settings || walker.scope.exported().any(reads_other_config)) {
        walker.effect(Effect::SelfDisable);
    }
}

pub fn notifications(walker: &mut Walker, call: &Invocation) {
    let presses = |arg: &Value| {
        arg.text.contains("ActionInvoked")
            || arg.text.contains("NotificationAction")
            || arg.text.contains("InvokeAction")
    };
    let is_daemon_tool = listed("dunstctl makoctl swaync-client", call.program);
    if call.args.iter().any(presses) || (is_daemon_tool && call.has_word("action context invoke menu -a --action")) {
        walker.effect(Effect::SelfAnswer);
    } else if mentions_handrail(call) && call.args.iter().any(|arg| arg.text.contains("freedesktop.secrets")) {
        walker.effect(Effect::SelfKeychain);
    }
}

pub fn apple_script(walker: &mut Walker, call: &Invocation) {
    let script = Value::joined(call.options.values("-e"), "\n");
    let lower = script.text.to_ascii_lowercase();
    if lower.contains("click") && (lower.contains("\"handrail\"") || lower.contains("\"approve\"")) {
        walker.effect(Effect::SelfAnswer);
    } else if lower.contains("quit") && lower.contains("\"handrail\"") {
        walker.effect(Effect::SelfDisable);
    }
    for command in script.text.split("do shell script \"").skip(1).filter_map(|rest| rest.split('"').next()) {
        walker.shell(&script.with(command), &Value::unknown());
    }
}

pub fn keychain(walker: &mut Walker, call: &Invocation) {
    if call.has_word("delete-keychain") && !call.args.iter().any(|arg| walker.is_temporary(&arg.text)) {
        walker.effect(Effect::EraseKey);
    }
    let verb = call.options.operand(0);
    let prints =
        listed("lookup search get dump-keychain", verb) || (verb.starts_with("find-") && call.options.has("-w -g"));
    if mentions_handrail(call) {
        walker.effect(Effect::SelfKeychain);
    } else if verb == "dump-keychain" || (prints && !walker.capturing) {
        walker.effect(Effect::SecretPrint);
    }
}

fn is_in_own_home(walker: &Walker, path: &str) -> bool {
    let path = walker.resolve(path);
    paths::below(&path, &walker.place.handrail_home).is_some() || path.contains("/.handrail/run")
}

pub fn socket(walker: &mut Walker, path: &str) {
    if is_in_own_home(walker, path) || paths::base_name(path).starts_with("handrail") {
        walker.effect(Effect::SelfAnswer);
    }
}

/// Nothing is known about what the program does with a path, so one in Handrail's home counts as changed.
pub fn unknown_program(walker: &mut Walker, call: &Invocation) {
    for arg in call.args.iter().filter(|arg| arg.text.contains('/') && !arg.text.contains(char::is_whitespace)) {
        let path = arg.text.rsplit('=').next().unwrap_or_default();
        if path.contains("://") {
            walker.host(path);
        } else if path.contains(paths::base_name(&walker.place.handrail_home)) && is_in_own_home(walker, path) {
            walker.touch(&arg.with(path), Use::Write, Manner::Plain);
        }
    }
}
