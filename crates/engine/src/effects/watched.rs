//! Changes to a folder that is under staged review.

use super::Effect;
use super::target::Target;
use crate::shell::listed;
use crate::{Analysis, Command, Facts, Manner, Place, Site, Use, paths};

/// The tools of `handrail review mcp`. They name the files of a watched folder, and write none.
const REVIEW_TOOLS: &str = "get_monitor_status get_tool_manifest find_file get_source_map get_symbol submit_file \
    submit_symbol add_symbol remove_symbol add_import remove_import stage_candidate_for_review launch_staged_diff \
    record_diff_decision refresh_file compare_file";

pub fn is_review_tool(name: &str) -> bool {
    listed(REVIEW_TOOLS, name)
}

/// Programs that rewrite files which they need not name: the words of which one makes them do so, and those that keep
/// them from it.
#[rustfmt::skip]
const REWRITERS: &[(&str, &str, &str)] = &[
    ("git", "am apply merge pull rebase revert cherry-pick clean bisect", "--check --cached"),
    ("git", "checkout switch", "-b -B -c -C --orphan"),
    ("git", "stash", "list show drop create"),
    ("git", "reset", "--soft --mixed HEAD --"),
    ("git", "--hard --keep --merge", ""),
    ("cargo", "fmt fix --fix add remove", "--check"),
    ("go", "fmt fix generate tidy get", ""),
    ("dotnet", "format add remove", "--verify-no-changes"),
    ("ruff deno biome", "format fmt --fix --write", "--check --diff"),
    ("npm pnpm yarn bun make just", "format fmt fix lint:fix --fix --write", ""),
    ("prettier eslint stylelint gofmt goimports clang-format autopep8 yapf", "--write -w --fix -i --in-place", ""),
    ("rustfmt black isort patch csharpier", "", "--check --check-only --diff --dry-run check"),
];

pub fn written(target: &Target, facts: &Facts) -> Option<Effect> {
    let touch = target.touch;
    let takes_contents = (touch.recursive || target.is_contents) && touch.manner != Manner::Permissions;
    let is_reached = |root: &String| {
        let root = root.to_ascii_lowercase();
        target.is_within(&root) || (takes_contents && target.holds(&root))
    };
    (touch.usage != Use::Read && touch.site == Site::Here && facts.watched.iter().any(is_reached))
        .then_some(Effect::WriteWatched)
}

pub fn rewritten(analysis: &Analysis, place: &Place, facts: &Facts) -> Option<Effect> {
    if facts.watched.is_empty() || !analysis.commands.iter().any(rewrites) {
        return None;
    }
    // Such a program works on its whole project, wherever in it it is started.
    let folders = std::iter::once(&place.cwd).chain(&analysis.folders);
    let mut reaches = folders.flat_map(|folder| {
        let project = paths::below(folder, &place.project).map(|_| &place.project);
        let projects = project.into_iter().chain(project.and_then(|project| facts.real_places.get(project)));
        facts.spellings(folder).chain(facts.repository(folder)).chain(projects.map(String::as_str))
    });
    let overlaps = |reach: &str, root: &str| paths::below(reach, root).or(paths::below(root, reach)).is_some();
    reaches.any(|reach| facts.watched.iter().any(|root| overlaps(reach, root))).then_some(Effect::RewriteWatched)
}

fn rewrites(command: &Command) -> bool {
    // What follows `-m` is a message.
    let words = || command.args.iter().take_while(|word| *word != "-m" || command.program != "git");
    let has = |list| words().any(|word| listed(list, word));
    let fits = |(programs, does, unless): &(&str, &'static str, &'static str)| {
        listed(programs, &command.program) && (does.is_empty() || has(does)) && !has(unless)
    };
    !command.read_only && REWRITERS.iter().any(fits)
}
