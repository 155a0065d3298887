//! Pipelines that do what `git clean` or `git restore` does. They are judged as that command.

use super::{change, losses, top_level, valued};
use crate::Presence;
use crate::effects::Effect;
use crate::shell::options::Options;
use crate::shell::value::Value;
use crate::shell::walk::Walker;
use crate::stakes::Ignored;

fn judge_as(walker: &mut Walker, verb: &str, args: &[Value]) {
    let options = Options::parse(args, valued(verb));
    losses::at_stake(walker, verb, &options, false);
    change(walker, verb, &options, args);
}

/// `git ls-files -o | xargs rm`
pub fn remove_untracked(walker: &mut Walker, ignored: Ignored) {
    let flags = match ignored {
        Ignored::Kept => "-fd",
        Ignored::AlsoRemoved => "-fdx",
        Ignored::OnlyRemoved => "-fdX",
    };
    walker.effect(Effect::Delete);
    judge_as(walker, "clean", &[Value::of(flags)]);
}

/// `git diff | git apply -R`, for a program that applies a patch. A diff that is saved on the way is not lost.
pub fn undo_diff(walker: &mut Walker, reverses: bool) {
    let feeding = walker.analysis.commands.get(walker.pipeline_start.commands..).unwrap_or_default();
    let [diff, _] = feeding else { return };
    let Some(at) = diff.args.iter().take(2).position(|arg| arg == "diff").filter(|_| diff.program == "git") else {
        return;
    };
    let args: Vec<_> = diff.args.iter().skip(at + 1).map(Value::of).collect();
    let options = Options::parse(&args, "-U");
    if reverses == options.has("-R") || options.has("--cached --staged --no-index") {
        return;
    }
    let is_path = |walker: &mut Walker, word: &Value| {
        word.text.contains('*') || walker.presence(word).is_some_and(|found| found != Presence::Missing)
    };
    let first_path =
        options.separator.unwrap_or_else(|| options.operands.iter().take_while(|it| !is_path(walker, it)).count());
    let mut restored = match options.operands.get(..first_path).unwrap_or_default() {
        [] => Vec::new(),
        [commit] if !commit.text.contains("..") => vec![Value::of(format!("--source={}", commit.text))],
        // A diff between commits has no uncommitted work in it.
        _ => return,
    };
    restored.extend(options.operands.iter().skip(first_path).copied().cloned());
    restored.extend((first_path == options.operands.len()).then(|| Value::of(format!("{}/", top_level(walker)))));
    judge_as(walker, "restore", &restored);
}
