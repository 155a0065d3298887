//! Checks the whole chain from an agent's hook to the journal. It repairs nothing, and never prompts.

mod checks;
mod desktop;
mod keys;
mod report;

use std::sync::mpsc;
use std::time::{Duration, Instant};

use handrail_agents::Machine;
use handrail_base::{Ignore, redact, text};
use handrail_home::Home;
pub use report::report;

use crate::{Area, Diagnosis};

type Check = fn(&Machine) -> Vec<Diagnosis>;

/// Each has its time limit in seconds. A single hook may take 30 to fail.
const CHECKS: [(Area, u64, Check); 9] = [
    (Area::Agents, 90, checks::agents),
    (Area::Sidecar, 15, checks::sidecar),
    (Area::Hub, 15, checks::hub),
    (Area::Notifications, 15, desktop::notifications),
    (Area::Keychain, 30, keys::keychain_and_team),
    (Area::Rules, 30, checks::rules),
    (Area::Settings, 15, checks::switches),
    (Area::Journal, 15, checks::journal),
    (Area::Payments, 15, checks::ledger),
];

/// The results by area. Their text is redacted, on one line, and has `~` for the user's folder.
pub fn run(machine: &Machine) -> Vec<Diagnosis> {
    let started = Instant::now();
    let running = CHECKS.map(|(area, seconds, check)| {
        let (machine, (sender, result)) = (machine.clone(), mpsc::channel());
        std::thread::Builder::new().spawn(move || sender.send(check(&machine))).ignore("it is reported as unfinished");
        (area, seconds, result)
    });
    let wait = |(area, seconds, result): (Area, u64, mpsc::Receiver<_>)| {
        result.recv_timeout(Duration::from_secs(seconds).saturating_sub(started.elapsed())).unwrap_or_else(|_| {
            let fix = "Try again. If it happens again, report it as a bug.";
            vec![area.problem(format!("This check crashed, or did not finish in {seconds} seconds."), fix)]
        })
    };
    let mut all: Vec<Diagnosis> = running.into_iter().flat_map(wait).collect();
    all.iter_mut().for_each(|it| it.message = shareable(&machine.home, &it.message));
    all.sort_by_key(|it| it.area as u8);
    all
}

fn shareable(home: &Home, line: &str) -> String {
    let user = home.user().to_string_lossy();
    // In a container the user's folder may be the root.
    let line = if home.user().parent().is_some() {
        line.replace(user.trim_end_matches(['/', '\\']), "~")
    } else {
        line.to_owned()
    };
    text::one_line(&redact::text(&line), 2000)
}
