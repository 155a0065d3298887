//! The files on this machine that an action could destroy, for the checkpoint that is made before it runs.

use handrail_base::paths;
use handrail_base::text::listed;

use crate::words::Words;
use crate::{Analysis, Command, Facts, Manner, Operation, Parsed, Part, PathTouch, Site, Use, effects};

/// Programs that change only the files which the analysis finds in their arguments and redirections. What a wrapper
/// runs is judged by itself.
const NAMING: &str = "rm grm unlink rmdir shred touch mkdir cp mv ln install gcp gmv chmod chown chgrp tee truncate dd \
    sed gsed echo printf cat head tail grep rg sort uniq cut tr wc jq ls find xargs cd pushd popd true : test [ sleep \
    date pwd export set sudo env command time timeout nice curl";
const COPYING: &str = "cp mv ln install gcp gmv";
/// Words in the name of a tool that may change files which its arguments do not name.
const RUNS_ANYTHING: &str = "git code script python javascript notebook cell terminal process command shell";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reach {
    pub targets: Vec<Target>,
    /// Where commands run whose targets cannot be known.
    pub folders: Vec<String>,
    /// Where `git stash` takes every uncommitted change away.
    pub stashed: Vec<String>,
    pub stashes_untracked: bool,
}

/// A path that the action names.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub path: String,
    pub is_pattern: bool,
    /// If it is a folder, all that is below it is reached too.
    pub is_deep: bool,
    pub follows_link: bool,
    pub way: Way,
    /// It lies outside the project, in a temporary folder or a cache.
    pub is_disposable: bool,
    /// It is reached only if it turns out not to be a folder.
    pub unless_folder: bool,
}

/// How a target is changed, the least destructive first. Checkpoints store it by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Way {
    /// In part: some lines, its end or its mode.
    Edited,
    /// It is moved, or files that are not named land in it.
    Rearranged,
    /// The agent gives its whole new text.
    Rewritten,
    /// Another file takes its place.
    Replaced,
    /// git puts back an earlier version.
    Restored,
    Deleted,
}

impl Reach {
    pub fn is_empty(&self) -> bool {
        self.targets.is_empty() && self.folders.is_empty()
    }

    pub fn of(parsed: &Parsed, facts: &Facts) -> Self {
        let mut reach = Self::default();
        for part in parsed.parts.iter().filter(|part| !part.analysis.read_only) {
            let analysis = &part.analysis;
            let is_written = |touch: &&PathTouch| touch.usage != Use::Read && touch.site == Site::Here;
            let mut is_opaque = is_opaque(part);
            for touch in analysis.paths.iter().filter(is_written) {
                let is_disposable = effects::is_disposable(touch, parsed.place, facts);
                let target = Target::of(touch, way(part, touch), is_disposable);
                is_opaque |= target.as_ref().is_none_or(|it| it.path != touch.path) || touch.manner == Manner::Filled;
                reach.targets.extend(target.iter().filter_map(|target| target.landing(touch, analysis)));
                reach.targets.extend(target.iter().filter_map(|target| target.destination(touch, analysis)));
                reach.targets.extend(target);
            }
            if is_opaque {
                let folders = [&parsed.place.project, &parsed.place.cwd].into_iter().chain(&analysis.folders);
                reach.folders.extend(folders.filter(|folder| !folder.contains(paths::UNKNOWN)).cloned());
            }
            reach.targets.extend(analysis.removed_worktrees.iter().cloned().map(Target::deleted_folder));
            for checkout in &analysis.checkouts {
                let Some(stash) = command_at(analysis, &checkout.at).filter(|it| stashes_all(it)) else { continue };
                reach.stashed.push(checkout.folder.clone());
                reach.stashes_untracked |=
                    stash.args.iter().any(|word| listed("-u -a --include-untracked --all", word));
            }
        }
        reach.targets.dedup();
        reach.folders.dedup();
        reach
    }
}

impl Target {
    /// Of a path that is only partly known, the folder that it is surely in. `None` if there is no such folder.
    fn of(touch: &PathTouch, way: Way, is_disposable: bool) -> Option<Self> {
        let open_at = [paths::UNKNOWN, "**"].iter().filter_map(|mark| touch.path.find(mark)).min();
        let (path, way, is_deep) = match open_at {
            Some(at) => (touch.path.get(..at)?.rsplit_once('/')?.0, Way::Rearranged, true),
            None => (touch.path.as_str(), way, touch.recursive || touch.usage == Use::Write && way != Way::Edited),
        };
        let (is_pattern, follows_link) = (touch.glob, touch.follows_link);
        let unless_folder = false;
        (!path.is_empty()).then(|| Self {
            path: path.into(),
            unless_folder,
            is_pattern,
            is_deep,
            follows_link,
            way,
            is_disposable,
        })
    }

    fn deleted_folder(path: String) -> Self {
        let (is_pattern, follows_link, is_disposable, unless_folder) = Default::default();
        Self { path, is_pattern, is_deep: true, follows_link, way: Way::Deleted, is_disposable, unless_folder }
    }

    /// The destination of a copy, if it only looks like a folder, as `Makefile` does.
    fn destination(&self, touch: &PathTouch, analysis: &Analysis) -> Option<Self> {
        command_at(analysis, &touch.at).filter(|it| touch.usage == Use::Write && listed(COPYING, &it.program))?;
        Some(Self { path: paths::parent(&self.path).to_owned(), unless_folder: true, ..self.clone() })
    }

    /// Where a copy lands if its destination turns out to be a folder.
    fn landing(&self, touch: &PathTouch, analysis: &Analysis) -> Option<Self> {
        command_at(analysis, &touch.at).filter(|command| listed(COPYING, &command.program))?;
        let before = analysis.paths.iter().take_while(|other| !std::ptr::eq(*other, touch)).last()?;
        let name = paths::base_name(&before.path);
        let is_source = before.at == touch.at && before.usage != Use::Write && !before.glob;
        (is_source && touch.usage == Use::Write).then(|| Self { path: format!("{}/{name}", self.path), ..self.clone() })
    }
}

fn command_at<'a>(analysis: &'a Analysis, at: &crate::Spot) -> Option<&'a Command> {
    // A line with more commands than this is a script, whose whole project is saved.
    analysis.commands.iter().take(256).find(|command| command.at == *at)
}

fn way(part: &Part, touch: &PathTouch) -> Way {
    let is_copied = || command_at(&part.analysis, &touch.at).is_some_and(|it| listed(COPYING, &it.program));
    match (touch.usage, touch.manner) {
        (_, Manner::Moved | Manner::Filled) => Way::Rearranged,
        (Use::Delete, _) => Way::Deleted,
        (_, Manner::Restored) => Way::Restored,
        (_, Manner::Replaced) if is_copied() => Way::Replaced,
        (_, Manner::Replaced) => Way::Rewritten,
        _ if matches!(&*part.operation, Operation::Edit(edit) if edit.content.is_some()) => Way::Rewritten,
        _ => Way::Edited,
    }
}

fn is_opaque(part: &Part) -> bool {
    let names_its_files = |command: &Command| listed(NAMING, &command.program) && command.path.is_none();
    match &*part.operation {
        Operation::Tool { tool, .. } => Words::of(tool).has(RUNS_ANYTHING),
        _ => {
            part.analysis.unreadable.is_some()
                || part.analysis.commands.iter().any(|command| !command.read_only && !names_its_files(command))
        }
    }
}

fn stashes_all(command: &Command) -> bool {
    let mut after = command.args.iter().skip_while(|word| *word != "stash");
    after.next().is_some()
        && after.clone().next().is_none_or(|word| word.starts_with('-') || listed("push save", word))
        && !after.any(|word| word == "--")
}
