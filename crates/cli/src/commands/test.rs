//! `handrail test`: shows a rule at work. The action is only checked: nothing runs, and nothing is journaled.

use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use handrail_agents::setup;
use handrail_analysis::{Action, Operation};
use handrail_base::text;
use handrail_engine::Decision;
use handrail_engine::map::Source;
use handrail_gate::Rules;
use handrail_home::maps::Folder;
use handrail_home::{Home, places};
use serde::Serialize;

use super::{Exit, machine};
use crate::terminal;
use crate::terminal::{DIM, paint};

#[derive(clap::Args)]
pub struct Arguments {
    /// The project whose maps count too [default: this folder]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Trial {
    /// The map and the rule that the example is from. `None` for the built-in test rule.
    example_of: Option<(String, String)>,
    action: Action,
    #[serde(flatten)]
    decision: Decision,
    milliseconds: f64,
}

pub fn run(home: Home, arguments: &Arguments) -> Result<Exit> {
    let cwd = machine::find(home.clone(), arguments.project.as_ref())?.project.as_deref().map(places::text);
    let (mut rules, mut missed) = (Rules::new(home.clone()), Vec::new());
    let mut own = None;
    for (map, rule, action) in examples(&home, cwd.as_deref()) {
        let trial = timed(Some((map.clone(), rule.clone())), action, |action| rules.decide(action, cwd.as_deref()).0);
        if trial.decision.findings.iter().any(|finding| finding.map == map && finding.rule == rule) {
            own = Some(trial);
            break;
        }
        missed.push(format!("an example under `breaks` of {map}/{rule} does not break it here"));
    }
    let has_failed = own.is_none() && !missed.is_empty();
    let mut trial = own.unwrap_or_else(|| {
        let action = Action { operation: Operation::Shell { command: setup::PROOF_COMMAND.to_owned() }, cwd };
        timed(None, action, |action| {
            // The user's maps are loaded as for any action, so that one that is broken shows.
            let Decision { errors, warnings, .. } = rules.decide(action, None).0;
            Decision { errors, warnings, ..setup::decide_by_test_rule(&home, action) }
        })
    });
    missed.dedup();
    trial.decision.warnings.extend(missed);
    let Trial { example_of, action, decision, milliseconds } = &trial;
    if arguments.json {
        terminal::json(&trial)?;
    } else {
        let mut out = terminal::out();
        match example_of {
            Some((map, rule)) => {
                writeln!(out, "Trying an example from your rule {}.", text::visible(&format!("{map}/{rule}")))?
            }
            None => {
                writeln!(out, "No rule of yours has an example that breaks it, so this tries a built-in test rule.")?
            }
        }
        writeln!(
            out,
            "\n{} {}",
            terminal::verdict(decision.verdict),
            text::one_line(&action.operation.headline(), 200)
        )?;
        terminal::explain(&mut out, decision)?;
        writeln!(out, "\nDecided in {milliseconds:.1} ms. {}", paint(DIM, "Nothing ran, and nothing was journaled."))?;
    }
    Ok(Exit::yes_if(!has_failed && !decision.findings.is_empty() && decision.errors.is_empty()))
}

fn timed(example_of: Option<(String, String)>, action: Action, decide: impl FnOnce(&Action) -> Decision) -> Trial {
    let started = Instant::now();
    let decision = decide(&action);
    Trial { example_of, action, decision, milliseconds: started.elapsed().as_secs_f64() * 1000.0 }
}

/// The examples that should break a rule of the user's, each with its map and rule. Stops come first.
fn examples(home: &Home, cwd: Option<&str>) -> Vec<(String, String, Action)> {
    let mut folders = vec![Folder::user(home), Folder::project(places::place(home, cwd, None).project.as_ref())];
    folders.dedup_by(|one, other| one.dir() == other.dir());
    let mut examples = Vec::new();
    for folder in &mut folders {
        for map in folder.refresh(home).maps.iter().filter(|map| map.source != Source::Builtin) {
            for rule in map.rules.iter().filter(|rule| !rule.judge && !rule.learning) {
                let written = rule.breaks.iter().filter_map(|example| example.parse::<serde_json::Value>().ok());
                // Only a guard could make an example's look-ups.
                let whole = written.filter(|example| example.get("lookups").is_none());
                for action in whole.filter_map(|example| serde_json::from_value::<Action>(example).ok()) {
                    let action = Action { cwd: action.cwd.or(cwd.map(String::from)), ..action };
                    examples.push((rule.response, (map.id.clone(), rule.id.clone(), action)));
                }
            }
        }
    }
    examples.sort_by_key(|(response, _)| std::cmp::Reverse(*response));
    examples.into_iter().map(|(_, example)| example).collect()
}
