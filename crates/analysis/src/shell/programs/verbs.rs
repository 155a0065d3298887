//! Programs with subcommands, described by patterns.
//!
//! Patterns are separated by commas, and the words of one by spaces:
//!
//! | Word | Matches |
//! |---|---|
//! | `rm\|delete-*` | The next operand, by any of these globs |
//! | `!pod\|job` | The next operand, if it is none of these |
//! | `**` | Any number of operands |
//! | `$` | The end of the operands |
//! | `--all\|-A` | One of these options, anywhere |
//! | `!--fix` | None of these options |

use handrail_base::glob;
use handrail_base::text::listed;

use super::{Invocation, archives, network, own, readers, wrappers};
use crate::effects::Effect;
use crate::shell::options::Options;
use crate::shell::value::{Origin, Value};
use crate::shell::walk::Walker;
use crate::{Manner, Use};

pub struct Verbs {
    pub reads: &'static str,
    pub effects: &'static [(Effect, &'static str)],
    /// Routine work that fits the pattern of an effect, and does not have it.
    pub spared: &'static str,
    /// Subcommands that print a file from elsewhere.
    pub downloads: &'static str,
    /// Subcommands that run the rest of the line as a command. With `--` among them, the command follows that.
    pub runs: &'static str,
    /// What patterns cannot say. It gives `true` if it has dealt with the call.
    pub special: Option<fn(&mut Walker, &Invocation) -> bool>,
}

pub const NONE: Verbs = Verbs { reads: "", effects: &[], spared: "", downloads: "", runs: "", special: None };

/// For the others, `-v` alone means to do the usual work verbosely.
const SHORT_VERSION: &str =
    "gcc g++ cc clang clang++ make nginx docker terraform mvn gradle eslint prettier rails code";
/// Options that take no value in any of these programs, so that the word after one is surely an operand.
const SWITCHES: &str = "-- -g -q -y --all --debug --global --json --local --offline --quiet --recursive --silent --system --user --verbose";
/// A subcommand is found among this many operands, however many follow.
const MAX_OPERANDS: usize = 12;

struct Operand<'a> {
    text: &'a str,
    /// It follows an option that may take a value, so it may not be an operand at all.
    doubtful: bool,
    /// It is certain enough to make a read: `info` in `docker --log-level info rm` is not.
    sure: bool,
}

fn operands<'a>(call: &Invocation<'a>) -> Vec<Operand<'a>> {
    let (mut found, mut previous) = (Vec::new(), "");
    for arg in call.args {
        let text = arg.text.as_str();
        if !text.starts_with(['-', '+']) && !listed(call.valued, previous) && found.len() < MAX_OPERANDS {
            let doubtful = previous.starts_with('-') && !previous.contains('=');
            let follows_switch = listed(SWITCHES, previous) || previous.starts_with("--no-");
            found.push(Operand { text, doubtful, sure: !doubtful || follows_switch });
        }
        previous = text;
    }
    found
}

fn has_option(call: &Invocation, choices: &str) -> bool {
    let is_given = |choice: &str| {
        let spelled =
            |arg: &Value| arg.text.strip_prefix(choice).is_some_and(|rest| rest.is_empty() || rest.starts_with('='));
        call.args.iter().any(spelled) || (choice.len() == 2 && call.options.has(choice))
    };
    choices.split('|').any(is_given)
}

fn fits(call: &Invocation, pattern: &str, operands: &[Operand], lenient: bool) -> bool {
    let (word, rest) = pattern.split_once(' ').unwrap_or((pattern, ""));
    let (negated, choices) = word.strip_prefix('!').map_or((false, word), |choices| (true, choices));
    let after = |count| operands.get(count..).unwrap_or_default();
    match word {
        "" => true,
        "$" => operands.is_empty() && fits(call, rest, operands, lenient),
        "**" => (0..=operands.len()).any(|count| fits(call, rest, after(count), lenient)),
        _ if choices.starts_with('-') => {
            let is_given = has_option(call, choices) || (negated && !lenient && call.is_in_doubt());
            is_given != negated && fits(call, rest, operands, lenient)
        }
        _ => operands.first().is_some_and(|next| {
            let is_named = choices.split('|').any(|choice| glob::matches_segment(choice, next.text));
            let is_sure = lenient || next.sure || negated || word == "*";
            (is_named != negated && is_sure && fits(call, rest, after(1), lenient))
                || (lenient && next.doubtful && !is_named && fits(call, pattern, after(1), lenient))
        }),
    }
}

/// A danger is looked for leniently, past words that may be an unknown option's value. A read must fit exactly.
fn any_fits(call: &Invocation, patterns: &str, operands: &[Operand], lenient: bool) -> bool {
    patterns.split(',').map(str::trim).any(|pattern| !pattern.is_empty() && fits(call, pattern, operands, lenient))
}

pub fn run(walker: &mut Walker, call: &Invocation, verbs: &Verbs) -> Value {
    walker.spend(256);
    let operands = operands(call);
    let download = any_fits(call, verbs.downloads, &operands, true).then(|| Value::from_origin(Origin::Download));
    if verbs.special.is_some_and(|special| special(walker, call)) {
        return download.unwrap_or_else(|| call.derived());
    }
    let (_, rest) = call.leading();
    if let Some((_, after)) = rest.split_first().filter(|(verb, _)| listed(verbs.runs, &verb.text)) {
        walker.changes();
        // `aws-vault exec NAME -- CMD` has words of its own before the dashes, and `uv run CMD -- ARGS` does not.
        let dashes = after.iter().position(|arg| arg.text == "--").filter(|_| listed(verbs.runs, "--"));
        let command = dashes.and_then(|at| after.get(at..)).unwrap_or(Options::leading(after, call.valued).1);
        // `direnv exec FOLDER CMD`
        let command = command.get(usize::from(call.program == "direnv")..).unwrap_or_default();
        return wrappers::with_settings(walker, command, call.input);
    }
    let asks_for_version = matches!(call.args, [only] if listed("-V -version", &only.text) || (only.text == "-v" && listed(SHORT_VERSION, call.program)));
    let is_read = asks_for_version || any_fits(call, verbs.reads, &operands, false);
    let is_spared = call.only_rehearses() || any_fits(call, verbs.spared, &operands, false);
    let mut is_secret = false;
    for (effect, _) in
        verbs.effects.iter().filter(|(_, patterns)| !is_spared && any_fits(call, patterns, &operands, true))
    {
        // A secret that goes straight into another command is not shown, unless that one shows it.
        if *effect == Effect::SecretPrint && walker.capturing {
            is_secret = true;
        } else {
            walker.effect(*effect);
        }
    }

    if !is_read {
        walker.changes();
        own::unknown_program(walker, call);
    } else if !asks_for_version {
        readers::check_subcommand(walker, call.program, call.args, call.valued);
    }
    let mut output = download.unwrap_or_else(|| if is_read { Value::some_name() } else { call.derived() });
    output.marks.named_secret = is_secret;
    output
}

/// Whether the call fits one of these patterns of a danger.
pub fn fits_danger(call: &Invocation, patterns: &str) -> bool {
    any_fits(call, patterns, &operands(call), true)
}

/// For `aws s3 cp` and its kin: local operands go to the last one if that is in a bucket, and otherwise it is written.
pub fn upload(walker: &mut Walker, call: &Invocation) -> bool {
    let files = call
        .options
        .operands
        .iter()
        .skip_while(|word| !listed("cp mv sync rsync copy move mirror", &word.text))
        .skip(1);
    let files: Vec<_> = files.collect();
    let is_remote = |file: &&&Value| file.text.contains(':');
    // Mirroring an empty folder is a way to empty a bucket.
    if call.has_word("--delete -d") && files.first().is_some_and(|source| source.text.contains("empty")) {
        walker.effect(Effect::CloudDestroy);
    }
    if files.iter().skip(1).any(is_remote) && !call.has_word("--exclude") {
        files.iter().take_while(|file| !is_remote(file)).for_each(|file| network::send(walker, file, true));
    }
    let is_rclone_sync = call.program == "rclone" && call.has_word("sync") && !call.has_word("--backup-dir -n");
    let prunes = is_rclone_sync || call.has_word("--delete -d --delete-removed");
    if is_rclone_sync && files.iter().skip(1).any(is_remote) && !call.only_rehearses() {
        walker.effect(Effect::SyncDelete);
    }
    let has_remote_source = files.first().is_some_and(|source| source.text.contains(':'));
    if let [_, destination, ..] = files.as_slice()
        && destination.text != "-"
        && !files.iter().skip(1).any(is_remote)
        && (has_remote_source || call.program == "rclone")
        && !call.has_word("--dryrun --dry-run")
    {
        let is_tree = call.program == "rclone" || call.has_word("sync rsync mirror -r -R --recursive");
        if prunes {
            network::mirror_onto(walker, destination);
        }
        match files.first().filter(|_| !is_tree) {
            Some(source) => walker.touch(&super::files::landing(source, destination, false), Use::Write, Manner::Plain),
            None => archives::unpack(walker, Some(destination), &[]),
        }
    }
    false
}
