//! How the real binary's CPU time and peak memory grow with its input, and what a refusal past a limit costs.
//!
//! Each shape of input runs at a usual size and ten times that, and at a large size and a tenth of that. Starting up
//! hides little in the second pair, where linear growth is 10 and quadratic growth 100.

mod actions;
mod files;
mod messages;

use std::process::Command;

use crate::Report;
use crate::support::{Run, Sandbox, assert_mentions, binary, past_limits};

/// Above 10, because a larger input fits the caches worse and a buffer grows in steps.
const MOST_GROWTH: f64 = 20.0;
const RUNS: usize = 2;
/// Bash gives milliseconds, and GNU time the memory. Started from here, a child would inherit this program's peak.
const METER: &str =
    r#"TIMEFORMAT='%3U %3S'; meter() { { time env time -qf %M -o ~/memory "$@" 2>&3; } 3>&2 2>~/time; }; meter"#;

#[derive(Clone, Copy)]
struct Cost {
    ms: f64,
    mib: f64,
}

impl Cost {
    fn of_last_run(sandbox: &Sandbox) -> Self {
        let sum = |file| sandbox.read(file).split_whitespace().map(|it| it.parse::<f64>().unwrap()).sum::<f64>();
        Self { ms: (sum("time") * 1000.0).max(1.0), mib: sum("memory") / 1024.0 }
    }
}

/// Runs `handrail`, whose output has to hold each of `says`.
#[track_caller]
fn measure(sandbox: &Sandbox, arguments: &[&str], input: &str, says: &[&str]) -> Cost {
    let output = metered(sandbox, arguments).run_with(input);
    assert_mentions(&(output.stdout + &output.stderr), says);
    Cost::of_last_run(sandbox)
}

fn metered(sandbox: &Sandbox, arguments: &[&str]) -> Command {
    let mut command = sandbox.command("bash");
    command.args(["-c", &format!("{METER} \"$0\" \"$@\"")]).arg(binary("handrail")).args(arguments);
    command
}

/// `item` once for each number, which takes the place of its `#N`.
fn numbered(item: &str, count: usize) -> impl Iterator<Item = String> {
    (0..count).map(move |number| item.replace("#N", &number.to_string()))
}

/// One kind of input, in several shapes.
struct Subject<'r> {
    name: &'static str,
    report: &'r mut Report,
    worst_at_ten_times: f64,
    worst_memory: f64,
}

impl Subject<'_> {
    fn shape(&mut self, items: &str, sizes: [usize; 2], run: impl FnMut(usize) -> Cost) {
        self.shape_growing(MOST_GROWTH, items, sizes, run);
    }

    fn shape_growing(
        &mut self,
        most: f64,
        items: &str,
        [usual, large]: [usize; 2],
        mut run: impl FnMut(usize) -> Cost,
    ) {
        let fastest = |size| (0..RUNS).map(|_| run(size)).min_by(|one, other| one.ms.total_cmp(&other.ms)).unwrap();
        let [at_usual, at_ten_times, at_tenth, at_large] = [usual, 10 * usual, large / 10, large].map(fastest);
        self.worst_at_ten_times = self.worst_at_ten_times.max(at_ten_times.ms / at_usual.ms);
        self.worst_memory = self.worst_memory.max(at_large.mib / at_tenth.mib);
        let what = format!("{}: {large} {items} ({:.0} ms, {:.0} MiB)", self.name, at_large.ms, at_large.mib);
        self.report.row(&what, at_large.ms / at_tenth.ms, "x a tenth", Some(most));
    }
}

pub fn run(report: &mut Report) {
    for (name, shapes) in [
        ("Commands", actions::commands as fn(&mut Subject)),
        ("Diffs", actions::diffs),
        ("Client's messages", messages::from_client),
        ("Server's messages", messages::from_server),
        ("Configs", files::configs),
        ("Maps", files::maps),
        ("Journals", files::journals),
    ] {
        let mut subject = Subject { name, report, worst_at_ten_times: 0.0, worst_memory: 0.0 };
        shapes(&mut subject);
        let Subject { worst_at_ten_times, worst_memory, .. } = subject;
        let what = format!("{name}: the worst time at ten times the usual size");
        report.row(&what, worst_at_ten_times, "x the usual", Some(MOST_GROWTH));
        report.row(&format!("{name}: the worst peak memory"), worst_memory, "x a tenth", Some(12.0));
    }
    for case in past_limits::ALL {
        let sandbox = Sandbox::new();
        case.assert_refused(&sandbox, METER);
        let Cost { ms, mib } = Cost::of_last_run(&sandbox);
        let what = format!("Refused under a cap of {} MiB: {} ({mib:.0} MiB)", past_limits::CAP_MIB, case.what);
        report.row(&what, ms, "ms", Some(1000.0));
    }
}
