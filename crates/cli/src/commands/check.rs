//! `handrail check`

use std::io::{BufRead, IsTerminal, Read, Write};

use anyhow::Result;
use handrail_agents::hook;
use handrail_analysis::{Action, Operation};
use handrail_base::{json, text};
use handrail_engine::{Decision, Verdict};
use handrail_gate::{Rules, Whereabouts};
use handrail_home::standing::{ExactAction, Grant, Standing};
use handrail_home::{Home, Timestamp, places};
use handrail_mcp_wire::MAX_MESSAGE_BYTES;
use serde::Serialize;

use super::Exit;
use crate::terminal;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  handrail check -- git push -f\n  \
                        echo '{\"kind\":\"read\",\"path\":\".env\"}' | handrail check --json")]
pub struct Arguments {
    /// Print one decision a line, as JSON
    #[arg(long)]
    json: bool,
    /// Do not ask the judge. Only the instant checks of judged rules then apply
    #[arg(long)]
    no_judge: bool,
    /// A shell command. Without one, actions are read from standard input, as one JSON object a line
    #[arg(trailing_var_arg = true)]
    command: Vec<String>,
}

pub fn run(home: Home, arguments: &Arguments) -> Result<Exit> {
    let mut rules = Rules::new(home.clone());
    if !arguments.command.is_empty() {
        let action = Action { operation: Operation::Shell { command: command_line(&arguments.command) }, cwd: None };
        return check(&home, &mut rules, &action, arguments);
    }
    if std::io::stdin().is_terminal() && !arguments.json {
        terminal::error("give a command to check, as in: handrail check -- git push -f");
        return Ok(Exit::BadUsage);
    }
    let mut exit = Exit::Yes;
    let mut input = std::io::stdin().lock();
    for number in 1_u64.. {
        let mut line = Vec::new();
        if input.by_ref().take(MAX_MESSAGE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
            break;
        }
        if line.pop_if(|last| *last == b'\n').is_none() && line.len() > MAX_MESSAGE_BYTES {
            input.skip_until(b'\n')?;
            exit = exit.max(refuse_line(format!("line {number} is over 64 MiB"), arguments.json)?);
            continue;
        }
        if line.trim_ascii().is_empty() {
            continue;
        }
        exit = exit.max(match json::read(&line).and_then(serde_json::from_value::<Action>) {
            Ok(mut action) => {
                hook::folders::add_from_any_agent(&home, action.cwd.as_deref(), &mut action.operation);
                check(&home, &mut rules, &action, arguments)?
            }
            Err(fault) => refuse_line(format!("line {number} is not an action: {fault}"), arguments.json)?,
        });
    }
    Ok(exit)
}

/// A decision, with what the person has granted of it. The verdict stays that of the rules.
#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    decision: Decision,
    /// The grants that cover this action, for any of the rules that ask.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    grants: Vec<Grant>,
    /// They cover every rule that asks, so an agent would not have to wait.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    granted: bool,
}

fn with_grants(home: &Home, rules: &mut Rules, action: &Action, mut decision: Decision) -> Report {
    let mut grants = Vec::new();
    if decision.verdict == Verdict::Ask {
        match Standing::load(home, Timestamp::now()) {
            Ok(standing) => grants = standing.grants,
            Err(error) => decision.warnings.push(format!("{error}. No grant applies.")),
        }
    }
    if grants.is_empty() {
        return Report { decision, grants, granted: false };
    }
    let Whereabouts { project, stays_inside } = rules.decide(action, None).1;
    let fingerprint = ExactAction::fingerprint(action, &places::place(home, action.cwd.as_deref(), None).cwd);
    grants.retain(|grant| {
        stays_inside
            && grant.action.as_ref().is_none_or(|exact| exact.fingerprint == fingerprint)
            && decision.deciding().any(|finding| grant.is_for(finding, &project))
    });
    let granted = decision.deciding().all(|finding| grants.iter().any(|grant| grant.is_for(finding, &project)));
    Report { decision, grants, granted }
}

fn check(home: &Home, rules: &mut Rules, action: &Action, flags: &Arguments) -> Result<Exit> {
    let decision = if flags.no_judge { rules.decide(action, None).0 } else { rules.decide_and_judge(action, None) };
    let report = with_grants(home, rules, action, decision);
    let decision = &report.decision;
    if flags.json {
        terminal::json(&report)?;
    } else {
        let mut out = terminal::out();
        writeln!(out, "{} {}", terminal::verdict(decision.verdict), text::one_line(&action.operation.headline(), 200))?;
        terminal::explain(&mut out, decision)?;
        for grant in &report.grants {
            writeln!(
                out,
                "\n{}  {}",
                text::one_line(&format!("{}/{}", grant.map, grant.rule), 200),
                terminal::grant(grant)
            )?;
        }
        if report.granted {
            writeln!(out, "So an agent would run this without asking. Revoke a grant in the app's Inbox.")?;
        }
    }
    Ok(Exit::yes_if(!decision.verdict.blocks() && decision.errors.is_empty()))
}

/// A bad line still gets its line of output, and one that no caller can take for a yes.
fn refuse_line(fault: String, as_json: bool) -> Result<Exit> {
    terminal::error(&fault);
    if as_json {
        terminal::json(&Decision { verdict: Verdict::Stop, errors: vec![fault], ..Decision::default() })?;
    }
    Ok(Exit::BadUsage)
}

/// One word is a whole command line. Several were already split by the user's shell, so each is quoted again.
fn command_line(words: &[String]) -> String {
    let quote = |word: &String| {
        let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-+=:,./@%~*".contains(c));
        if is_plain { word.clone() } else { format!("'{}'", word.replace('\'', r"'\''")) }
    };
    match words {
        [whole] => whole.clone(),
        _ => words.iter().map(quote).collect::<Vec<_>>().join(" "),
    }
}
