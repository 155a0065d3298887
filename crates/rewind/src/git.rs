//! What a rewind has git do: put branches and stashes back, and give a file as it would write it to disk.
//!
//! This is the only code that writes in a project's `.git`, and only because a person has asked for it. No hook runs.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::process::{Command, Stdio};

use handrail_base::text;
use handrail_checkpoints::store::Reader;
use handrail_checkpoints::{HistoryChange, Id, Location, Move};
use handrail_repository::{Names, Repository};

use crate::LeftOut;

const BRANCHES: &str = "refs/heads/";

fn git(root: &Location, arguments: &[&str], input: &[u8]) -> io::Result<Vec<u8>> {
    let mut command = Command::new("git");
    command
        .current_dir(root.path())
        .args(["-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"])
        .args(arguments);
    for redirection in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        command.env_remove(redirection);
    }
    let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = started.map_err(|error| io::Error::other(format!("git cannot be started: {error}")))?;
    child.stdin.take().map_or(Ok(()), |mut stdin| stdin.write_all(input))?;
    let output = child.wait_with_output()?;
    let complaint = || io::Error::other(format!("git says: {}", String::from_utf8_lossy(&output.stderr).trim()));
    if output.status.success() { Ok(output.stdout.clone()) } else { Err(complaint()) }
}

/// The repositories that have been asked about, by their root.
#[derive(Default)]
pub struct Converter(BTreeMap<Location, Option<Repository>>);

impl Converter {
    /// With the line ends and filters that the repository asks for. `None` if the stored bytes will do.
    pub fn as_on_disk(&mut self, root: &Location, file: &Location, content: Id) -> Option<Vec<u8>> {
        let repository = self.0.entry(root.clone()).or_insert_with(|| Repository::open(&root.path()).ok()).as_ref()?;
        let path = repository.may_convert(&file.path()).then(|| format!("--path={}", file.shown_in(root)))?;
        git(root, &["cat-file", "--filters", &path, &content.to_string()], b"").ok()
    }
}

fn short(name: &str) -> &str {
    name.strip_prefix(BRANCHES).unwrap_or(name)
}

/// Where a branch's earlier commits go if it has moved on since.
fn aside(name: &str, was: Id) -> String {
    format!("{BRANCHES}rewind/{}-{:.7}", short(name), was.to_string())
}

/// One change to a repository.
enum Order<'o> {
    /// From the commit that it is at, if it exists.
    SetBranch {
        name: String,
        to: Id,
        from: Option<Id>,
    },
    Stash {
        commit: Id,
        message: &'o str,
    },
    Switch {
        to: &'o str,
        tips: [Id; 2],
    },
}

/// Newest first, each as if those before it had been carried out.
fn orders(changes: &[HistoryChange]) -> Vec<(&HistoryChange, Order<'_>, Names)> {
    let (mut states, mut orders) = (BTreeMap::new(), Vec::new());
    let (switches, others): (Vec<_>, Vec<_>) =
        changes.iter().rev().partition(|it| matches!(it.what, Move::Switched { .. }));
    // A branch has to be back before it can be checked out.
    for change in others.into_iter().chain(switches) {
        let read = || Repository::open(&change.root.path()).and_then(|it| it.names()).unwrap_or_default();
        let names: &mut Names = states.entry(&change.root).or_insert_with(read);
        let (before, tip) = (names.clone(), |names: &Names, name: &str| names.tips.get(name).copied().map(Id));
        let order = match &change.what {
            Move::Branch { name, was, now } => {
                let is_untouched = tip(names, name) == *now && (name != "HEAD" || now.is_some());
                let target =
                    if is_untouched || tip(names, name) == Some(*was) { name.clone() } else { aside(name, *was) };
                let from = names.tips.insert(target.clone(), was.0).map(Id);
                (from != Some(*was)).then_some(Order::SetBranch { name: target, to: *was, from })
            }
            Move::StashDropped { commit, message } => names
                .stashes
                .iter()
                .all(|(kept, _)| *kept != commit.0)
                .then_some(Order::Stash { commit: *commit, message }),
            Move::Switched { was, now } => {
                let tips = tip(names, now).zip(tip(names, was)).filter(|_| names.branch.as_ref() == Some(now));
                tips.inspect(|_| names.branch = Some(was.clone()))
                    .map(|tips| Order::Switch { to: was, tips: tips.into() })
            }
        };
        orders.extend(order.map(|order| (change, order, before)));
    }
    orders
}

impl Order<'_> {
    fn in_words(&self, change: &HistoryChange) -> String {
        let commits = if change.dropped > 0 {
            format!(", with {}", text::counted(change.dropped, "commit"))
        } else {
            String::new()
        };
        match self {
            Self::SetBranch { name, to, from: Some(_) } => {
                format!("move {} back to {:.7}{commits}", short(name), to.to_string())
            }
            Self::SetBranch { name, to, from: None } => {
                format!("make the branch {} at {:.7}{commits}", short(name), to.to_string())
            }
            Self::Stash { message, .. } => format!("bring back the stash \"{}\"", text::one_line(message, 80)),
            Self::Switch { to, .. } => format!("switch back to the branch {}", short(to)),
        }
    }

    fn carry_out(&self, root: &Location, names: &Names) -> io::Result<()> {
        // The files are put back from the checkpoint. What has been staged since stays staged.
        let move_index =
            |from: Id, to: Id| git(root, &["read-tree", "-i", "-m", &from.to_string(), &to.to_string()], b"");
        match self {
            Self::SetBranch { name, to, from } => {
                if let Some(from) = from.filter(|_| names.branch.as_deref().unwrap_or("HEAD") == name) {
                    move_index(from, *to)?;
                }
                let from = from.map(|id| id.to_string()).unwrap_or_default();
                git(root, &["update-ref", "--no-deref", "-m", "handrail rewind", name, &to.to_string(), &from], b"")
            }
            Self::Stash { commit, message } => git(root, &["stash", "store", "-m", message, &commit.to_string()], b""),
            Self::Switch { to, tips: [now, was] } => move_index(*now, *was)
                .and_then(|_| git(root, &["symbolic-ref", "-m", "handrail rewind", "HEAD", to], b"")),
        }
        .map(drop)
    }
}

pub fn describe(changes: &[HistoryChange]) -> Vec<String> {
    orders(changes).iter().map(|(change, order, _)| order.in_words(change)).collect()
}

/// Says what it has done.
pub fn restore(reader: &Reader, changes: &[HistoryChange], failed: &mut Vec<LeftOut>) -> Vec<String> {
    let mut done = Vec::new();
    for (change, order, names) in orders(changes) {
        match give_back_commits(reader, change).and_then(|()| order.carry_out(&change.root, &names)) {
            Ok(()) => done.push(order.in_words(change)),
            Err(error) => failed.push(LeftOut { path: order.in_words(change), why: error.to_string() }),
        }
    }
    done
}

/// Those that git has pruned since.
fn give_back_commits(reader: &Reader, change: &HistoryChange) -> io::Result<()> {
    let repository = Repository::open_without_settings(&change.root.path()).map_err(io::Error::other)?;
    for object in change.objects.iter().rev().filter(|object| !repository.has_object(object.id.0)) {
        let bytes = reader.content(object.content).ok_or_else(|| io::Error::other("its commits are no longer kept"))?;
        git(&change.root, &["hash-object", "-w", "--no-filters", "--stdin", "-t", &object.kind], &bytes)?;
    }
    Ok(())
}

/// What a step did, such as "deleted the branch spike, with 2 commits".
pub fn in_words(change: &HistoryChange) -> String {
    let dropped = if change.dropped > 0 {
        format!(", and dropped {}", text::counted(change.dropped, "commit"))
    } else {
        String::new()
    };
    match &change.what {
        Move::Branch { name, now: None, .. } => format!("deleted the branch {}{dropped}", short(name)),
        Move::Branch { name, .. } => format!("moved {}{dropped}", short(name)),
        Move::StashDropped { message, .. } => format!("dropped the stash \"{}\"", text::one_line(message, 80)),
        Move::Switched { was, now } => format!("switched from {} to {}", short(was), short(now)),
    }
}
