//! Answers what each kind of removal would take away.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::index::File as Index;
use handrail_analysis::stakes::{Ignored, Loss, LostFile, Removal};
use handrail_base::paths;
use handrail_base::secret_files::{is_env_file, is_key_name};
use handrail_base::text::listed;

use crate::changes::{Selection, bytes_at, is_same};
use crate::pushes::Push;
use crate::untracked::Sweep;
use crate::{Repository, Result};

const MOST_LISTED: usize = 1000;
/// Lines are counted in this many files, of at most this size.
const MOST_COUNTED: usize = 32;
const MOST_COUNTED_BYTES: u64 = 1 << 20;
const STORE_ENDINGS: &str = "db sqlite sqlite3 duckdb rdb mdb tfstate kdbx";
const DATA_ENDINGS: &str = "csv tsv sql dump parquet xlsx";

/// A file with something in it that no commit has.
struct Unsaved {
    path: String,
    is_untracked: bool,
    /// Where its text is: a blob, or else the disk.
    stored: Option<ObjectId>,
    /// What is left of it afterwards.
    base: Option<ObjectId>,
}

fn untracked_file(path: String) -> Unsaved {
    Unsaved { path, is_untracked: true, stored: None, base: None }
}

/// What nobody can write again comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Repository,
    Secret,
    Store,
    Data,
    Other,
}

fn rank(path: &str) -> Rank {
    let name = paths::base_name(path).to_ascii_lowercase();
    match name.rsplit_once('.').map_or("", |(_, ending)| ending) {
        _ if path.ends_with('/') => Rank::Repository,
        _ if is_env_file(&name) || is_key_name(&name) => Rank::Secret,
        ending if listed(STORE_ENDINGS, ending) => Rank::Store,
        ending if listed(DATA_ENDINGS, ending) => Rank::Data,
        _ => Rank::Other,
    }
}

/// The lines of `text` that `base` lacks, and those that only `base` has.
fn differing_lines(base: &[u8], text: &[u8]) -> (u32, u32) {
    let mut counts = HashMap::<&[u8], i32>::new();
    base.lines().for_each(|line| *counts.entry(line).or_default() -= 1);
    text.lines().for_each(|line| *counts.entry(line).or_default() += 1);
    let total = |sign: i32| counts.values().map(|count| (sign * count).max(0).unsigned_abs()).sum();
    (total(1), total(-1))
}

fn count(number: usize) -> u32 {
    u32::try_from(number).unwrap_or(u32::MAX)
}

impl Repository {
    /// `relative` gives a path's place in the repository, or `None` if that cannot be told.
    pub fn loss(&self, removal: &Removal, relative: impl Fn(&str) -> Option<String>) -> Result<Loss> {
        let select =
            |paths: &[String]| Selection(paths.iter().map(|path| relative(path).unwrap_or_default()).collect());
        let everything = Selection(Vec::new());
        let named = |names: &[String]| -> Vec<_> { names.iter().filter_map(|name| self.commit_named(name)).collect() };
        match removal {
            Removal::Reset { from, to, discards_changes, kept, follows_abort } => {
                if let Some(branch) = follows_abort.then(|| self.branch_in_rebase()).flatten() {
                    let to = to.strip_prefix("HEAD").map_or(to.clone(), |rest| format!("{branch}{rest}"));
                    return self.left_behind(&branch, &to, named(kept));
                }
                let target = self.commit_named(to);
                let files =
                    if *discards_changes { self.overwritten(&self.index()?, &everything, target)? } else { Vec::new() };
                let mut loss = self.lost_files(files);
                loss.add(&self.left_behind(from, to, named(kept))?);
                Ok(loss)
            }
            Removal::Move { branch, to, kept } => self.left_behind(branch, to, named(kept)),
            Removal::Changes { paths, source: Some(source) } => {
                Ok(self.lost_files(self.overwritten(&self.index()?, &select(paths), self.commit_named(source))?))
            }
            Removal::Changes { paths, source: None } => {
                let index = self.index()?;
                let changed =
                    self.unstaged(&index, &select(paths))?.into_iter().map(|it| (it.path(&index).to_string(), it.id));
                let changed = changed.collect::<BTreeMap<_, _>>().into_iter();
                Ok(self.lost_files(
                    changed
                        .map(|(path, id)| Unsaved { path, is_untracked: false, stored: None, base: Some(id) })
                        .collect(),
                ))
            }
            Removal::Untracked { paths, takes_folders, takes_repositories, ignored, spared } => {
                let (takes_folders, takes_repositories, ignored) = (*takes_folders, *takes_repositories, *ignored);
                let sweep = Sweep { selection: &select(paths), takes_folders, takes_repositories, ignored, spared };
                Ok(self.lost_files(self.untracked(&self.index()?, &sweep)?.into_iter().map(untracked_file).collect()))
            }
            Removal::Stash(number) => self.lost_with_stashes(*number),
            Removal::NewStash { takes_untracked } => {
                let files = self.unsaved(takes_untracked.then_some(Ignored::Kept))?;
                if files.is_empty() { self.lost_with_stashes(Some(0)) } else { Ok(self.lost_files(files)) }
            }
            Removal::Branches { names, kept } => {
                let gone: Vec<_> = names.iter().map(|name| format!("refs/heads/{name}")).collect();
                let mut kept = named(kept);
                let mains = named(
                    &["HEAD", "refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master"].map(String::from),
                );
                let tips = named(&gone);
                let orphans = self.orphans(&tips, kept.clone(), &gone)?;
                for tip in tips.iter().filter(|tip| orphans.contains(tip)) {
                    let mut others = mains.iter().filter(|main| !tips.contains(main));
                    kept.extend(others.any(|main| self.is_squashed(*tip, *main).unwrap_or(false)).then_some(*tip));
                }
                self.lost_commits(&if orphans.is_empty() { orphans } else { self.orphans(&tips, kept, &gone)? })
            }
            Removal::Worktree => {
                let mut loss = self.lost_files(self.unsaved(Some(Ignored::AlsoRemoved))?);
                loss.add(&self.lost_commits(&self.orphans(&named(&["HEAD".to_owned()]), Vec::new(), &[])?)?);
                Ok(loss)
            }
            Removal::Push { remote, refspecs, head, has_lease } => {
                self.lost_by_push(&Push { remote: remote.as_deref(), refspecs, head, has_lease: *has_lease })
            }
        }
    }

    /// All changed files, and with `sweeps` the untracked ones.
    fn unsaved(&self, sweeps: Option<Ignored>) -> Result<Vec<Unsaved>> {
        let (index, selection) = (self.index()?, &Selection(Vec::new()));
        let mut files = self.overwritten(&index, selection, None)?;
        if let Some(ignored) = sweeps {
            let takes_repositories = ignored == Ignored::AlsoRemoved;
            let sweep = Sweep { selection, takes_folders: true, takes_repositories, ignored, spared: &[] };
            files.extend(self.untracked(&index, &sweep)?.into_iter().map(untracked_file));
        }
        Ok(files)
    }

    /// What is lost where the index and the files are made to match `commit`, or else the checked-out one.
    fn overwritten(&self, index: &Index, selection: &Selection, commit: Option<ObjectId>) -> Result<Vec<Unsaved>> {
        let head = self.head_tree()?;
        let target = commit.map(|commit| self.tree_of(commit)).transpose()?.filter(|tree| Some(*tree) != head);
        let staged = self.staged(index)?.into_iter().map(|entry| (entry.path(index).to_string(), Some(entry.id)));
        let mut changed: BTreeMap<_, _> = staged.filter(|(path, _)| selection.has(path)).collect();
        changed.extend(self.unstaged(index, selection)?.into_iter().map(|entry| (entry.path(index).to_string(), None)));
        let mut files = Vec::new();
        for (path, stored) in changed {
            let base = head.filter(|_| files.len() < 4 * MOST_COUNTED).and_then(|tree| self.entry_at(tree, &path));
            files.push(Unsaved { path, is_untracked: false, stored, base });
        }
        // An untracked file is overwritten too, where the commit has one of that name.
        for added in if target.is_some() { self.differences(head, target)? } else { Vec::new() } {
            let is_untracked = || selection.has(&added.path) && index.entry_range(added.path.as_str().into()).is_none();
            let path = self.root.join(&added.path);
            if let Some(id) = added.new.filter(|_| added.old.is_none() && is_untracked() && path.is_file())
                && bytes_at(&path, MOST_COUNTED_BYTES).is_none_or(|bytes| !is_same(id, &bytes))
            {
                files.push(untracked_file(added.path));
            }
        }
        Ok(files)
    }

    fn blob(&self, id: Option<ObjectId>) -> Option<Vec<u8>> {
        let Some(id) = id else { return Some(Vec::new()) };
        self.git.find_header(id).ok().filter(|header| header.size() <= MOST_COUNTED_BYTES)?;
        Some(self.git.find_blob(id).ok()?.take_data())
    }

    fn lines_of(&self, file: &Unsaved) -> Option<u32> {
        let text = if file.stored.is_some() {
            self.blob(file.stored)
        } else {
            bytes_at(&self.root.join(&file.path), MOST_COUNTED_BYTES)
        };
        let text = text.filter(|text| !text.contains(&0))?;
        if file.base.is_none() {
            return Some(count(text.lines().count()));
        }
        let (added, removed) = differing_lines(&self.blob(file.base)?, &text);
        Some(added.max(removed))
    }

    fn lost_files(&self, mut unsaved: Vec<Unsaved>) -> Loss {
        let untracked = unsaved.iter().filter(|file| file.is_untracked).count();
        let (untracked_files, changed_files) = (count(untracked), count(unsaved.len() - untracked));
        unsaved.sort_by_cached_key(|file| (rank(&file.path), file.path.clone()));
        let described = |(number, file): (usize, Unsaved)| {
            let lines = if number < MOST_COUNTED { self.lines_of(&file) } else { None };
            LostFile { path: file.path, is_untracked: file.is_untracked, lines }
        };
        let mut files: Vec<_> = unsaved.into_iter().take(MOST_LISTED).enumerate().map(described).collect();
        files.sort_by_cached_key(|file| {
            let rank = rank(&file.path);
            (rank, Reverse(if rank == Rank::Other { file.lines } else { None }))
        });
        Loss {
            lines: files.iter().filter_map(|file| file.lines).sum(),
            files,
            changed_files,
            untracked_files,
            ..Loss::default()
        }
    }

    /// A stash whose changes are all in the files on disk, because it has been applied, is no loss.
    fn lost_with_stashes(&self, number: Option<usize>) -> Result<Loss> {
        let Some(stash) = self.git.try_find_reference("refs/stash")? else { return Ok(Loss::default()) };
        let mut log = stash.log_iter();
        let oldest_first: Vec<_> = log.all()?.into_iter().flatten().flatten().map(|line| line.new_oid()).collect();
        let entries = oldest_first.into_iter().rev().enumerate().filter(|(at, _)| number.is_none_or(|it| it == *at));
        let (mut files, mut stashes) = (Vec::new(), 0);
        for (_, id) in entries {
            let parents: Vec<_> = self.git.find_commit(id)?.parent_ids().map(|parent| parent.detach()).collect();
            let tree = |commit: Option<&ObjectId>| commit.map(|commit| self.tree_of(*commit)).transpose();
            let tracked = self.differences(tree(parents.first())?, tree(Some(&id))?)?.into_iter().map(|it| (it, false));
            let untracked = self.differences(None, tree(parents.get(2))?)?.into_iter().map(|it| (it, true));
            let before = files.len();
            for (change, is_untracked) in tracked.chain(untracked).filter(|(change, _)| change.new.is_some()) {
                let file = Unsaved { path: change.path, is_untracked, stored: change.new, base: change.old };
                if files.len() >= MOST_LISTED || self.is_on_disk(&file) != Some(true) {
                    files.push(file);
                }
            }
            stashes += u32::from(files.len() > before);
        }
        Ok(Loss { stashes, ..self.lost_files(files) })
    }

    /// Whether the file on disk has every line that the stored one adds to its base.
    fn is_on_disk(&self, file: &Unsaved) -> Option<bool> {
        let present = bytes_at(&self.root.join(&file.path), MOST_COUNTED_BYTES)?;
        if is_same(file.stored?, &present) {
            return Some(true);
        }
        let (stored, base) = (self.blob(file.stored)?, self.blob(file.base)?);
        let adds_lines = differing_lines(&base, &stored).0 > 0;
        Some(adds_lines && differing_lines(&[base.as_slice(), b"\n", &present].concat(), &stored).0 == 0)
    }
}
