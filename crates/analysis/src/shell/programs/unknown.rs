//! A program that has no row in the tables, and that is probably a wrapper because a command line follows it.

use std::borrow::Cow;

use handrail_base::paths;
use handrail_base::text::listed;

use super::{Does, Invocation, PROGRAM_FOLDERS, look_up, program_name, run_inner};
use crate::effects::Effect;
use crate::shell::value::Value;
use crate::shell::walk::Walker;
use crate::{Analysis, Facts, Operation, Part, effects};

/// Programs whose arguments are prose, a question or a pattern.
pub const TAKES_TEXT: &str = "tldr tlrc cheat cht.sh eg navi explainshell howdoi say espeak espeak-ng spd-say cowsay cowthink \
    figlet toilet banner boxes lolcat notify-send terminal-notifier zenity kdialog dialog whiptail gum logger wall write \
    mail mailx mutt print println log info warn error debug die fail llm aichat sgpt ollama mods chatgpt jrnl task todo \
    todo.sh ugrep ug sift pt pcregrep pcre2grep bzgrep xzgrep ast-grep semgrep fzf whence get-help";
/// After one of these words, the rest of any program's arguments is text.
const STARTS_TEXT: &str = "echo printf print man help explain describe search grep rg query ask say note comment \
    which whatis why --help --message --title --body --description --query --grep --prompt --text --reason";
/// What commonly stands between a wrapper's own words and its command.
const STARTS_COMMAND: &str = "-- run exec execute proxy";
/// What stands before a command line that is given as one word.
const STARTS_LINE: &str = "-- run exec execute shell -c -e -x --command --cmd --exec --execute --run --shell";
/// Programs whose name, as a subcommand of another program, nearly always means something else.
const OTHER_MEANING: &str = ". source install init telinit kill pass op k console security at batch view ex ed su sg \
    true false : test [ type hash exit return break continue let getopts";
/// Programs whose name is also an ordinary subcommand. They count only where they would do harm.
const ORDINARY_WORDS: &str = "set unset export eval exec env time timeout watch script read declare local alias trap \
    command shift edit patch diff sort cut tree file trash wipe truncate service code just make go ip port mount host \
    ping http https parallel date history list find cd sync compose snap bundle node shell";
/// The same, but they also count where they are given a path: `hg rm src/a.c`, and not `acme rm tag`.
const FILE_COMMANDS: &str = "rm cp mv ln cat head tail touch mkdir rmdir unlink ls zip unzip";
const STOPS_MACHINE: &str = "shutdown reboot halt poweroff";
/// Effects of everyday work, which are too common to show that some words are a command.
const ROUTINE: [Effect; 8] = [
    Effect::Delete,
    Effect::WriteOutsideProject,
    Effect::Install,
    Effect::AddDependency,
    Effect::Upload,
    Effect::SecretLoad,
    Effect::Elevate,
    Effect::EditWorkflow,
];
const MOST_WORDS: usize = 96;
const MOST_TRIALS: usize = 8;

/// Follows the command among `args`, if there seems to be one, and gives what the program prints.
pub fn wrapped(walker: &mut Walker, call: &Invocation, args: &[Value]) -> Value {
    let mut output = call.derived();
    if listed(TAKES_TEXT, call.program) {
        return output;
    }
    // A trial inside a trial adds nothing: the outer one comes to the same words.
    let mut trials_left = if walker.is_trying { 0 } else { MOST_TRIALS };
    let mut previous = None;
    for (index, arg) in args.iter().enumerate().take(MOST_WORDS) {
        let before = previous.replace(arg.text.as_str());
        let command = args.get(index..).unwrap_or_default();
        let is_line = arg.text.contains(' ') && before.is_some_and(|word| listed(STARTS_LINE, word));
        match if is_line { Likelihood::IfHarmful } else { likelihood(walker, before, command) } {
            Likelihood::Probable => return walker.subshell(|walker| run_inner(walker, command, call.input)),
            _ if listed(STARTS_TEXT, &arg.text) => break,
            Likelihood::IfHarmful if trials_left > 0 => {
                trials_left -= 1;
                let walk = |walker: &mut Walker| match command {
                    _ if is_line => walker.evaluate(arg, call.input),
                    // As a subcommand it shows a file, and is not the shell's `read`.
                    [verb, files @ ..] if verb.text == "read" => {
                        run_inner(walker, &[&[Value::of("cat")], files].concat(), call.input)
                    }
                    _ => run_inner(walker, command, call.input),
                };
                let (printed, is_harmful) = walker.trial(walk, does_harm);
                // A download may do its harm further down the pipe.
                output.marks.origin = output.marks.origin.or(printed.marks.origin);
                if is_harmful {
                    break;
                }
            }
            Likelihood::IfHarmful | Likelihood::NoCommand => {}
        }
    }
    output
}

enum Likelihood {
    NoCommand,
    /// It may as well be a subcommand or an option's value.
    IfHarmful,
    Probable,
}

/// Whether `command` is one. `before` is the argument in front of it.
fn likelihood(walker: &mut Walker, before: Option<&str>, command: &[Value]) -> Likelihood {
    let Some((first, rest)) = command.split_first() else { return Likelihood::NoCommand };
    let is_elsewhere = first.text.contains('/') && !listed(PROGRAM_FOLDERS, paths::parent(&first.text));
    if first.text.starts_with('-') || first.text.len() > 64 || is_elsewhere || !walker.spend(32) {
        return Likelihood::NoCommand;
    }
    let name = program_name(&first.text);
    let only_reads = match look_up(&name).map(|program| &program.does) {
        None | Some(Does::Prints) => return Likelihood::NoCommand,
        Some(does) => matches!(does, Does::Reads(_) | Does::MostlyPrints),
    };
    let follows_dashes = before == Some("--");
    let next = rest.first().map_or("", |next| next.text.as_str());
    let has_own_words = match name.as_str() {
        name if listed(STOPS_MACHINE, name) => listed("now -h -r -p -P -H", next),
        "kill" => rest.len() > 1 && rest.last().is_some_and(|process| process.text == "-1"),
        name => !listed(OTHER_MEANING, name) && (!rest.is_empty() || listed("sh bash zsh", name)),
    };
    if !has_own_words && !follows_dashes {
        return Likelihood::NoCommand;
    }
    let names_path = || rest.iter().any(|arg| arg.text.contains(['/', '.']) && !arg.text.contains(':'));
    let is_ordinary = only_reads || listed(ORDINARY_WORDS, &name) || (listed(FILE_COMMANDS, &name) && !names_path());
    match before.is_none_or(|word| listed(STARTS_COMMAND, word)) && (follows_dashes || !is_ordinary) {
        true => Likelihood::Probable,
        false => Likelihood::IfHarmful,
    }
}

fn does_harm(walker: &Walker, found: &Analysis) -> bool {
    let part = Part { operation: Cow::Owned(Operation::Shell { command: String::new() }), analysis: found.clone() };
    effects::of(&part, walker.place, &Facts::default()).iter().any(|effect| !ROUTINE.contains(effect))
}
