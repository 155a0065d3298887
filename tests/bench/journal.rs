//! Finding checks in a long journal, against showing its newest ones.

use std::time::Instant;

use handrail_home::Home;
use handrail_journal::{self as journal, Event, Journal};
use serde_json::json;

use crate::support::{Run, Sandbox};
use crate::{Report, median_ms};

const RECORDS: usize = 300_000;
/// So rare that `log --broken` has to go back to the oldest.
const BROKEN: usize = 40;

pub fn run(report: &mut Report) {
    let sandbox = Sandbox::new();
    let home = Home::new(sandbox.home.join(".handrail"), sandbox.home.clone());
    let [stopped, passed] = ["rm -rf ~", "cargo test"].map(|command| {
        sandbox.handrail(&["hook", "claude-code"]).run_with(sandbox.payload("Bash", json!({"command": command})));
        journal::records_newest_first(&home).unwrap().next().unwrap().unwrap().event
    });
    let (journal, oldest) = (Journal::new(&home), stopped.check_id().unwrap());
    for n in 2..RECORDS {
        let mut event = if n % (RECORDS / BROKEN) == 0 { stopped.clone() } else { passed.clone() };
        if let Event::Check { id, .. } = &mut event {
            *id = handrail_home::new_id();
        }
        journal.append(&event).unwrap();
    }
    let commands: [(&[&str], usize); 3] = [(&["log"], 0), (&["why", oldest], 1), (&["log", "--broken"], BROKEN)];
    let time = |(arguments, stops): (&[&str], usize)| {
        let started = Instant::now();
        // Not through `run`, which looks for the program's end only now and then.
        let output = sandbox.handrail(arguments).output().unwrap();
        let (took, shown) = (started.elapsed(), String::from_utf8(output.stdout).unwrap());
        assert_eq!(shown.matches("rm -rf ~").count(), stops, "{shown}");
        took
    };
    let first = time(commands[1]).as_secs_f64() * 1000.0;
    let rounds: Vec<_> = (0..51).map(|_| commands.map(time)).collect();
    let [log, why, broken] = [0, 1, 2].map(|index| median_ms(rounds.iter().map(|round| round[index]).collect()));
    report.row("`log` in 300,000 records", log, "ms", None);
    report.row("`why` of the oldest", why / log, "x `log`", Some(3.0));
    report.row("`log --broken`, back to the oldest", broken / log, "x `log`", Some(3.0));
    report.row("The first search, which makes the tables of contents", first, "ms", None);
}
