//! The branches and the message that a git command names, which rules can select.

use crate::CommitMessage;
use crate::shell::options::Options;
use crate::shell::value::Value;
use crate::shell::walk::Walker;

/// Empty for a command that changes the branch that is checked out.
pub fn branches(verb: &str, options: &Options) -> Vec<String> {
    let operands = || options.operands.iter().map(|operand| operand.text.as_str());
    let named: Vec<&str> = match verb {
        "push" if options.has("--all --branches --mi|rror") => vec!["*"],
        "push" if options.has("--tags") && options.operands.len() < 2 => vec!["refs/tags/"],
        "push" => operands().skip(1).filter_map(|refspec| refspec.trim_start_matches('+').rsplit(':').next()).collect(),
        "branch" if options.has("-d -D --delete") => operands().collect(),
        "branch" if options.has("-m -M --move") && options.operands.len() < 2 => operands().chain(["HEAD"]).collect(),
        "branch" => operands().take(1).collect(),
        "checkout" | "switch" => options.values("-b -B -c -C --orphan").map(|name| name.text.as_str()).collect(),
        "rebase" => operands().skip(1).collect(),
        _ => Vec::new(),
    };
    let plain = |name: &str| if name == "@" { "HEAD" } else { name.trim_start_matches("refs/heads/") }.to_owned();
    named.into_iter().map(plain).collect()
}

pub fn message(walker: &Walker, verb: &str, options: &Options, input: &Value) -> Option<CommitMessage> {
    if !matches!(verb, "commit" | "merge") {
        return None;
    }
    let file = options.value("-F --file").map(|file| file.text.as_str());
    let is_piped = matches!(file, Some("-" | "/dev/stdin"));
    let mut parts: Vec<_> = options.values("-m --message --trailer").map(|part| part.text.as_str()).collect();
    parts.extend(is_piped.then_some(input.text.as_str()));
    parts.extend((verb == "commit" && options.has("-s --signoff")).then_some("Signed-off-by:"));
    Some(CommitMessage { text: parts.join("\n"), file: file.filter(|_| !is_piped).map(|file| walker.resolve(file)) })
}
