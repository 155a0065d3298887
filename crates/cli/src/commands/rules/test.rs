//! `handrail rules test`

use std::io::Write;

use anyhow::Result;
use handrail_base::text;
use handrail_base::text::counted;
use handrail_engine::map;
use handrail_engine::map::examples;
use handrail_engine::map::examples::{Seen, Trial};
use handrail_home::{Home, maps};
use serde_json::json;

use super::{Exit, Files, lint};
use crate::terminal;
use crate::terminal::{RED, paint};

pub fn run(home: &Home, arguments: &Files) -> Result<Exit> {
    let (mut trials, mut faults, mut untested) = (Vec::new(), Vec::new(), Vec::new());
    for (path, source) in arguments.find(home)? {
        match maps::read_text(&path).and_then(|text| map::read(&path.to_string_lossy(), &text, source)) {
            Err(fault) => faults.push(*fault),
            Ok(map) => {
                let bare = map.rules.iter().filter(|rule| rule.breaks.is_empty() && rule.holds.is_empty());
                untested.extend(bare.map(|rule| format!("{}/{}", map.id, rule.id)));
                trials.extend(examples::run(&map));
            }
        }
    }
    let failed = trials.iter().filter(|trial| trial.failed()).count();
    let not_run = trials.iter().filter(|trial| trial.seen == Seen::NotRun).count();
    let passed = trials.len() - failed - not_run;
    if arguments.json {
        terminal::json(&json!({
            "passed": passed, "failed": failed, "not_run": not_run,
            "examples": trials, "untested": untested, "faults": faults,
        }))?;
    } else {
        let mut out = terminal::out();
        faults.iter().try_for_each(|fault| lint::show(&mut out, fault))?;
        trials.iter().filter(|trial| trial.failed()).try_for_each(|trial| show(&mut out, trial))?;
        writeln!(out, "{} passed, {failed} failed.", counted(passed, "example"))?;
        if not_run > 0 {
            writeln!(
                out,
                "{} of judged rules not run: `handrail rules eval` asks the judge.",
                counted(not_run, "example")
            )?;
        }
        if !untested.is_empty() {
            writeln!(out, "No examples in: {}.", untested.join(", "))?;
        }
    }
    Ok(Exit::yes_if(failed == 0 && faults.is_empty()))
}

fn show(out: &mut impl Write, trial: &Trial) -> std::io::Result<()> {
    let what = match (&trial.cannot_tell, trial.expected) {
        (Some(why), _) => format!("cannot tell: {why}"),
        (None, Seen::Breaks) => "this should break the rule, but does not".to_owned(),
        (None, _) => "this should pass, but breaks the rule".to_owned(),
    };
    writeln!(out, "{} {}/{}: {}", paint(RED, "failed"), trial.map, trial.rule, text::visible(&what))?;
    writeln!(out, "  {}\n", text::one_line(&trial.action.operation.headline(), 400))
}
