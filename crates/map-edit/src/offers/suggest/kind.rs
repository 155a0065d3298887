//! The kind of command that a case is one of: `npm view`, `npm run test`, or `npm install -g`.

use handrail_analysis::{Action, Command, parse};
use handrail_base::paths::Place;
use handrail_base::{paths, text};

use crate::quote;

/// After these comes the name of what is really run.
const RUNNERS: &str = "run run-script exec x dlx compose";
const MOST_COMMANDS: usize = 16;

/// Two lists of `programs` patterns, with one pattern for each command: up to its subcommand, and one word further.
pub fn spellings(action: &Action, place: &Place) -> [Vec<String>; 2] {
    let parsed = parse(action, place);
    let is_file = |word: &str| parsed.paths().any(|touch| paths::base_name(&touch.path) == word);
    let commands = || parsed.parts.iter().flat_map(|part| &part.analysis.commands).take(MOST_COMMANDS);
    [0, 1].map(|further| commands().filter_map(|command| pattern(command, further, &is_file)).collect())
}

fn pattern(command: &Command, further: usize, is_file: &dyn Fn(&str) -> bool) -> Option<String> {
    let subcommand = command.args.first().filter(|word| word.starts_with(|first: char| first.is_ascii_alphabetic()))?;
    let words = command.args.get(..1 + usize::from(text::listed(RUNNERS, subcommand)) + further)?;
    let is_word = |word: &String| {
        !word.is_empty()
            && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_:".contains(&byte))
            && !is_file(word)
    };
    let program = quote::pattern(&command.program).filter(|program| !program.contains(' '))?;
    words.iter().all(is_word).then(|| format!("{program} {}", words.join(" ")))
}
