//! What a shell command would do.

use crate::effects::Effect;
use crate::{Analysis, Command, PathTouch, Place, Use, paths};

const READERS: [&str; 10] = ["cat", "cd", "echo", "grep", "head", "ls", "pwd", "tail", "true", "wc"];

pub fn analyse(command: &str, place: &Place) -> Analysis {
    let mut parser = tree_sitter::Parser::new();
    let tree = parser.set_language(&tree_sitter_bash::LANGUAGE.into()).ok().and_then(|()| parser.parse(command, None));
    let Some(tree) = tree.filter(|_| command.len() <= 1 << 20) else {
        return Analysis { unreadable: Some("the command is over 1 MiB".into()), ..Analysis::default() };
    };
    let mut analysis = Analysis { read_only: !tree.root_node().has_error(), ..Analysis::default() };
    let mut pending = vec![tree.root_node()];
    while let Some(node) = pending.pop() {
        let children: Vec<_> = node.named_children(&mut node.walk()).collect();
        if node.kind() == "command" {
            let words = children.iter().filter(|child| child.kind() != "variable_assignment");
            let mut words = words.filter_map(|word| command.get(word.byte_range())).map(|word| unquote(word, place));
            let program = paths::base_name(&words.next().unwrap_or_default()).to_owned();
            judge(Command { program, args: words.collect() }, place, &mut analysis);
        }
        analysis.read_only &= node.kind() != "file_redirect";
        pending.extend(children.into_iter().rev());
    }
    analysis
}

fn unquote(word: &str, place: &Place) -> String {
    word.replace(['"', '\''], "").replace("$HOME", &place.home)
}

fn judge(command: Command, place: &Place, analysis: &mut Analysis) {
    let has = |word: &str| command.args.iter().any(|arg| arg == word);
    let short =
        |flag| command.args.iter().any(|arg| arg.starts_with('-') && !arg.starts_with("--") && arg.contains(flag));
    match command.program.as_str() {
        "rm" => analysis.paths.extend(command.args.iter().filter(|arg| !arg.starts_with('-')).map(|arg| PathTouch {
            path: paths::resolve(arg.trim_end_matches('*'), place),
            usage: Use::Delete,
            recursive: short('r') || short('R'),
        })),
        "git" if has("push") && (has("--force") || short('f')) => analysis.effects.push(Effect::ForcePush),
        "git" if has("reset") && has("--hard") => analysis.effects.push(Effect::ResetHard),
        _ => {}
    }
    let git_read = command.program == "git" && command.args.first().is_some_and(|arg| arg == "status");
    analysis.read_only &= git_read || READERS.contains(&command.program.as_str());
    analysis.commands.push(command);
}
