//! Changes to a folder that is under staged review.

use handrail_base::paths;
use handrail_base::paths::Place;
use handrail_base::text::listed;

use super::target::{Target, segments};
use super::{Effect, is_build_output};
use crate::{Analysis, Command, Facts, Manner, Operation, Part, Site, Use};

/// The tools of `handrail review mcp`. They name the files of a watched folder, and write none.
const REVIEW_TOOLS: &str = "get_monitor_status get_tool_manifest find_file get_source_map get_symbol submit_file \
    submit_symbol add_symbol remove_symbol add_import remove_import stage_candidate_for_review launch_staged_diff \
    record_diff_decision refresh_file compare_file";

pub fn is_review_tool(name: &str) -> bool {
    listed(REVIEW_TOOLS, name)
}

/// A program that rewrites files in ways that the shell analysis does not follow. An empty list asks for nothing.
struct Rewriter {
    programs: &'static str,
    verbs: &'static str,
    /// One of these makes it write.
    with: &'static str,
    unless: &'static str,
    /// Given paths, it keeps to them.
    takes_paths: bool,
}

const fn row(programs: &'static str, [verbs, with, unless]: [&'static str; 3], takes_paths: bool) -> Rewriter {
    Rewriter { programs, verbs, with, unless, takes_paths }
}

const GIT_REWRITES: &str = "am apply merge pull rebase revert cherry-pick clean bisect checkout switch stash";
const OPTIONS_BEFORE_VERB: &str = "-C -c --git-dir --work-tree --prefix --filter";

#[rustfmt::skip]
const REWRITERS: &[Rewriter] = &[
    row("git", [GIT_REWRITES, "", "--check --cached drop create"], false),
    row("git", ["reset", "--hard --keep --merge", ""], false),
    row("git", ["checkout-index", "-a --all", ""], false),
    row("git", ["read-tree", "-u", ""], false),
    row("gh", ["pr", "checkout", ""], false),
    row("cargo", ["fmt fix add remove", "", "--check"], false),
    row("cargo", ["clippy", "--fix", ""], false),
    row("go", ["fmt fix generate get", "", ""], false),
    row("go", ["mod", "tidy", ""], false),
    row("dotnet", ["format add remove new csharpier", "", "--verify-no-changes --check check list"], false),
    row("npm pnpm yarn bun make just", ["", "format fmt fix lint:fix --fix --write", ""], false),
    row("pre-commit", ["run", "", ""], false),
    row("patch", ["", "", "--dry-run"], false),
    row("ruff deno biome csharpier", ["format fmt", "", "--check --diff"], true),
    row("ruff deno biome", ["check lint", "--fix --write", "--diff"], true),
    row("prettier eslint stylelint gofmt goimports", ["", "--write -w --fix", ""], true),
    row("clang-format autopep8 yapf comby", ["", "-i --in-place -in-place", ""], true),
    row("ast-grep", ["", "-U --update-all", ""], true),
    row("rustfmt black isort sd fastmod", ["", "", "--check --check-only --diff --preview"], true),
];

/// What follows from a path that the analysis has found.
pub fn written(target: &Target, place: &Place, facts: &Facts) -> Option<Effect> {
    let touch = target.touch;
    if facts.watched.is_empty() || touch.usage == Use::Read || touch.site != Site::Here {
        return None;
    }
    let roots = || facts.watched.iter().map(|root| root.to_ascii_lowercase());
    let is_above = |root: &str| target.holds(root) && touch.manner != Manner::Permissions;
    if roots().any(|root| target.is_within(&root) || ((touch.recursive || target.is_contents) && is_above(&root))) {
        return Some(Effect::WriteWatched);
    }
    // From here on, the path may be anywhere below the folders before it.
    let is_open = |segment: &&str| segment.starts_with(paths::UNKNOWN) || *segment == "**";
    let known: Vec<_> = segments(&target.path).take_while(|segment| !is_open(segment)).collect();
    let may_reach = match segments(&target.path).any(|segment| is_open(&segment)) {
        // `mktemp` gives a name in /tmp.
        _ if is_build_output(target.name()) || known == ["tmp"] => false,
        true if known.is_empty() => runs_near_watched(&place.cwd, place, facts),
        true => roots().any(|root| segments(&root).collect::<Vec<_>>().starts_with(&known)),
        false => matches!(touch.manner, Manner::Replaced | Manner::Filled) && roots().any(|root| is_above(&root)),
    };
    may_reach.then_some(Effect::RewriteWatched)
}

/// What follows from the programs that a part runs.
pub fn rewritten(part: &Part, place: &Place, facts: &Facts) -> Option<Effect> {
    if facts.watched.is_empty() {
        return None;
    }
    let analysis = &part.analysis;
    if let Operation::Tool { tool, .. } = &*part.operation {
        let rewrites = tool.strip_prefix("git_").is_some_and(|verb| listed(GIT_REWRITES, verb));
        let mut folders = std::iter::once(&place.cwd).chain(&analysis.folders);
        let is_near = rewrites && folders.any(|folder| runs_near_watched(folder, place, facts));
        return is_near.then_some(Effect::RewriteWatched);
    }
    let effects = analysis.commands.iter().filter_map(|command| of_command(command, analysis, place, facts));
    effects.min_by_key(|effect| *effect != Effect::WriteWatched)
}

fn of_command(command: &Command, analysis: &Analysis, place: &Place, facts: &Facts) -> Option<Effect> {
    let args = || command.args.iter().map(String::as_str);
    let after = |options: &dyn Fn(&str) -> bool| -> Vec<&str> {
        let pairs = std::iter::once("").chain(args()).zip(args());
        pairs.filter(|(before, word)| !word.starts_with('-') && !options(before)).map(|(_, word)| word).collect()
    };
    let words = after(&|option| listed(OPTIONS_BEFORE_VERB, option));
    let has = |list: &str| args().any(|word| listed(list, word));
    let fits = |it: &&Rewriter| {
        listed(it.programs, &command.program)
            && (it.verbs.is_empty() || words.first().is_some_and(|verb| listed(it.verbs, verb)))
            && (it.with.is_empty() || has(it.with))
            && !has(it.unless)
    };
    // A branch that starts from here changes no file.
    let only_branches = command.program == "git" && has("-b -c --create") && words.len() <= 1 + usize::from(!has("-c"));
    let rewriter = REWRITERS.iter().find(fits).filter(|_| !command.read_only && !only_branches)?;

    let folders = || std::iter::once(&place.cwd).chain(&analysis.folders);
    let mut named = after(&|option| option.starts_with("--") && !listed(rewriter.with, option));
    named.retain(|word| rewriter.takes_paths && !listed(rewriter.verbs, word));
    let is_plain = |word: &&str| !word.contains(['*', '?', '{']) && !word.contains(paths::UNKNOWN);
    let real = |path: String| match paths::below(&path, &place.project).zip(facts.real_places.get(&place.project)) {
        Some((rest, project)) => paths::join(project, rest),
        None => path,
    };
    let places: Vec<_> =
        folders().flat_map(|folder| named.iter().map(|word| real(paths::join(folder, word)))).collect();
    let any =
        |test: fn(&str, &str) -> bool| places.iter().any(|path| facts.watched.iter().any(|root| test(path, root)));
    if any(|path, root| paths::below(path, root).is_some()) {
        return Some(Effect::WriteWatched);
    }
    let keeps_out = named.iter().any(|word| word.contains(['.', '/'])) && named.iter().all(is_plain) && !any(overlap);
    (!keeps_out && folders().any(|folder| runs_near_watched(folder, place, facts))).then_some(Effect::RewriteWatched)
}

fn overlap(one: &str, other: &str) -> bool {
    paths::below(one, other).or(paths::below(other, one)).is_some()
}

/// A program may work on its whole project, wherever in that it is started.
fn runs_near_watched(folder: &str, place: &Place, facts: &Facts) -> bool {
    let project = paths::below(folder, &place.project).map(|_| &place.project);
    let projects = project.into_iter().chain(project.and_then(|project| facts.real_places.get(project)));
    let mut reaches = facts.spellings(folder).chain(facts.repository(folder)).chain(projects.map(String::as_str));
    reaches.any(|reach| facts.watched.iter().any(|root| overlap(reach, root)))
}
