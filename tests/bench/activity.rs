//! The activity index with a million checks over 90 days.

use std::io::{BufWriter, Write};
use std::time::Instant;

use handrail_home::{Home, SignedDuration, Timestamp};
use handrail_journal as journal;
use handrail_journal::index::{Activity, ActivityFilter};
use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::{Report, median_ms};

const CHECKS: u64 = 1_000_000;
const DAYS: u64 = 90;

/// Written directly, because real records would all bear today's date. The index does not look at the chain.
fn write_journal(home: &Home) {
    const COMMANDS: [&str; 6] =
        ["git status", "cargo test -p", "git diff src/", "rg -n TODO", "npm run build --", "cat docs/"];
    std::fs::create_dir_all(home.journal()).unwrap();
    let start = Timestamp::now() - SignedDuration::from_hours(24 * DAYS as i64);
    for day in 0..DAYS {
        let mut file = BufWriter::new(std::fs::File::create(journal::numbered_file(home, day + 1)).unwrap());
        for n in day * CHECKS / DAYS..(day + 1) * CHECKS / DAYS {
            let mixed = n.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 16;
            let verdict = ["stop", "ask", "nudge"].get(mixed as usize % 100).copied().unwrap_or("allow");
            let finding = json!({"map": "m", "map_name": "M", "rule": format!("r{}", mixed % 37), "response": verdict, "text": "t", "source": "user"});
            let record = json!({
                "format": 1, "seq": n + 1, "time": start + SignedDuration::from_secs((n * DAYS * 86_400 / CHECKS) as i64),
                "event": "check", "id": format!("{mixed:012x}"), "agent": format!("agent-{}", n % 4),
                // An agent and a project of different parity never meet, which is the slowest filter to answer.
                "project": format!("/work/project-{}", n % 12),
                "action": {"kind": "shell", "command": format!("{} module{}", COMMANDS[(mixed / 100) as usize % 6], mixed % 5003)},
                "verdict": verdict, "read_only": false, "findings": if verdict == "allow" { json!([]) } else { json!([finding]) },
            });
            writeln!(file, "{record}").unwrap();
        }
    }
}

fn filter(mut given: Value) -> ActivityFilter {
    given["search"] = given["search"].as_str().unwrap_or_default().into();
    serde_json::from_value(given).unwrap()
}

fn time_ms(mut work: impl FnMut()) -> f64 {
    let once = |_| {
        let started = Instant::now();
        work();
        started.elapsed()
    };
    median_ms((0..9).map(once).collect())
}

pub fn run(report: &mut Report) {
    let sandbox = Sandbox::new();
    let home = Home::new(sandbox.home.join(".handrail"), sandbox.home.clone());
    write_journal(&home);
    let (started, mut activity) = (Instant::now(), Activity::open(&home).unwrap());
    activity.sync().unwrap();
    report.row("Activity: indexing a million checks from nothing", started.elapsed().as_secs_f64(), "s", None);

    for (name, given, before, rows) in [
        ("the first page", json!({}), None, 50),
        ("a page near the oldest, filtered", json!({"agent": "agent-1"}), Some(1000), 50),
        ("a rare rule, agent and verdict", json!({"rule": "m/r5", "agent": "agent-2", "verdict": "stop"}), None, 50),
        (
            "common filters that never meet",
            json!({"agent": "agent-1", "project": "/work/project-2", "verdict": "allow"}),
            None,
            0,
        ),
        ("a search for a word in every row", json!({"search": "modul"}), None, 50),
        ("a search for common words that never meet", json!({"search": "status cargo"}), None, 0),
    ] {
        let filter = filter(given);
        let time = time_ms(|| assert_eq!(activity.page(&filter, before, 50).unwrap().rows.len(), rows, "{name}"));
        report.row(&format!("Activity: {name}"), time, "ms", Some(100.0));
    }
    let month_ago = Timestamp::now().as_second() / 3600 - 30 * 24;
    let chart = time_ms(|| assert!(activity.chart(&filter(json!({})), month_ago, 24, 30).unwrap()[3].allow > 9000));
    report.row("Activity: the chart of 30 days", chart, "ms", Some(100.0));
    let facets = time_ms(|| assert_eq!(activity.facets().unwrap().rules.len(), 37));
    report.row("Activity: the filter lists and hit counts", facets, "ms", Some(100.0));
}
