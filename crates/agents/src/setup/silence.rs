//! Notices an agent whose own records show commands that its hook never saw.

use std::collections::BTreeSet;
use std::path::Path;

use handrail_base::agents::{Role, Scope};
use handrail_base::text::counted;
use handrail_home::{SignedDuration, Timestamp};
use handrail_journal as journal;
use handrail_journal::Event;
use handrail_user_files::user_file;

use super::record::Record;
use crate::client::WorkLog;
use crate::{Client, Machine};

/// One or two may have been cancelled before they reached the hook.
const FEWEST_COMMANDS: usize = 3;
/// A session's history that is copied at once is not work.
const SHORTEST_WORK: SignedDuration = SignedDuration::from_secs(1);
/// An agent may note several commands while the hook still has the first.
const MARGIN: SignedDuration = SignedDuration::from_secs(60);
const LOOKS_BACK: SignedDuration = SignedDuration::from_hours(24);
const NEWEST_FILES: usize = 4;
const TAIL_BYTES: u64 = 512 << 10;

/// What the agent has done without its hook, since that was set up in `hook_file`.
pub fn of(machine: &Machine, client: &Client, hook_file: &Path, setups: &[Record]) -> Option<String> {
    let log = client.work_log.as_ref()?;
    let modified = |file: &Path| Timestamp::try_from(file.metadata().ok()?.modified().ok()?).ok();
    let now = Timestamp::now();
    let setup = setups.iter().rfind(|setup| setup.files.iter().any(|file| file.path == hook_file));
    let since = setup.map(|setup| setup.time).or_else(|| modified(hook_file))?.max(now - LOOKS_BACK);
    let files = machine.files(client, Scope::User, Role::WorkLog).into_iter();
    let recent: BTreeSet<_> =
        files.filter_map(|file| Some((modified(&file).filter(|it| *it > since)?, file))).collect();
    let tails = recent.iter().rev().take(NEWEST_FILES).filter_map(|(_, file)| user_file::tail(file, TAIL_BYTES));
    let mut commands: BTreeSet<_> = tails.flat_map(|tail| log.commands(&String::from_utf8_lossy(&tail))).collect();
    commands.retain(|time| (since..now).contains(time));
    if let Some(checked) = last_check(machine, client, *commands.first()? - MARGIN) {
        commands.retain(|time| *time > checked + MARGIN);
    }
    let span = commands.last()?.duration_since(*commands.first()?);
    (commands.len() >= FEWEST_COMMANDS && span >= SHORTEST_WORK).then(|| {
        format!(
            "its own records show {} for which the hook was not called. Restart it, and start it with no flag or \
             variable that skips hooks or plugins",
            counted(commands.len(), "recent command")
        )
    })
}

fn last_check(machine: &Machine, client: &Client, since: Timestamp) -> Option<Timestamp> {
    let records = journal::records_newest_first(&machine.home).ok()?.map_while(Result::ok);
    let mut recent = records.take_while(|record| record.time >= since);
    let is_ours = |event: &Event| matches!(event, Event::Check { agent, .. } if agent == client.id);
    recent.find(|record| is_ours(&record.event)).map(|record| record.time)
}

impl WorkLog {
    /// When the model asked for each shell command.
    fn commands(&self, text: &str) -> Vec<Timestamp> {
        let is_command = |line: &&str| self.marks.iter().any(|marks| marks.iter().all(|mark| line.contains(mark)));
        let time = |line: &str| {
            let spelled = line.split_once(self.time_after)?.1.split(['"', ' ', ',', '}']).next()?;
            let in_milliseconds = || Timestamp::from_millisecond(spelled.parse().ok()?).ok();
            spelled.parse::<Timestamp>().ok().or_else(in_milliseconds)
        };
        text.lines().filter(is_command).filter_map(time).collect()
    }
}
