//! `handrail rules learning`, `promote` and `accept-check`

use std::io;
use std::io::Write;

use anyhow::{Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use handrail_authoring::policies::{Learning, LearningRule};
use handrail_base::text;
use handrail_base::text::counted;
use handrail_engine::map::Response;
use handrail_gate::Readiness;
use handrail_home::{Home, places};

use super::Exit;
use crate::terminal;
use crate::terminal::{BOLD, DIM, paint};

const CASES_SHOWN: usize = 3;

#[derive(clap::Args)]
pub struct List {
    /// Only these maps or rules
    #[arg(value_name = "MAP[/RULE]")]
    names: Vec<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct Promote {
    /// A rule, or a map for all its learning rules
    #[arg(value_name = "MAP[/RULE]", required = true)]
    names: Vec<String>,
    /// What the rules do from now on [default: what each says]
    #[arg(long, value_parser = PossibleValuesParser::new(Response::CHOICES.map(|it| it.0)).try_map(response))]
    response: Option<Response>,
}

#[derive(clap::Args)]
pub struct AcceptCheck {
    /// A rule, or a map for all its proposed checks
    #[arg(value_name = "MAP[/RULE]", required = true)]
    names: Vec<String>,
    /// Throw the proposals away
    #[arg(long)]
    decline: bool,
}

fn response(word: String) -> serde_json::Result<Response> {
    serde_json::from_value(word.into())
}

/// Each name must find a rule that `is_wanted`.
fn named(home: &Home, names: &[String], what: &str, is_wanted: fn(&LearningRule) -> bool) -> Result<Learning> {
    let mut learning = handrail_authoring::policies::learning(home, &[places::place(home, None, None).project.into()])?;
    let fits = |rule: &LearningRule, name: &String| {
        [&rule.map, &rule.id, &format!("{}/{}", rule.map, rule.id)].contains(&name)
    };
    learning.rules.retain(|rule| is_wanted(rule) && (names.is_empty() || names.iter().any(|name| fits(rule, name))));
    if let Some(name) = names.iter().find(|name| !learning.rules.iter().any(|rule| fits(rule, name))) {
        bail!("`{name}` names no {what}; `handrail rules learning` lists them");
    }
    Ok(learning)
}

pub fn list(home: &Home, arguments: &List) -> Result<Exit> {
    let learning = named(home, &arguments.names, "learning rule", |_| true)?;
    let mut out = terminal::out();
    if arguments.json {
        terminal::json(&learning)?;
    } else if learning.rules.is_empty() {
        writeln!(out, "No rule is learning. `handrail rules import FILE` makes some from a document.")?;
    } else {
        let cases = if arguments.names.is_empty() { CASES_SHOWN } else { usize::MAX };
        learning.rules.iter().try_for_each(|rule| show(&mut out, rule, cases))?;
        let extent =
            learning.has_older.then(|| format!(", within the newest {}", counted(learning.looked_at, "action")));
        writeln!(out, "\nEach is counted since it was added{}.", extent.unwrap_or_default())?;
    }
    Ok(Exit::Yes)
}

fn show(out: &mut impl Write, rule: &LearningRule, cases: usize) -> io::Result<()> {
    let broken = format!("broken by {}", counted(rule.hits, "action"));
    let count = match rule.readiness {
        Some(Readiness::Untrusted) => "inactive: waits for `handrail trust`".to_owned(),
        Some(Readiness::Inactive) if rule.hits == 0 => "inactive: needs a judge".to_owned(),
        Some(Readiness::Inactive) => format!("{broken}; now inactive: needs a judge"),
        Some(Readiness::InstantOnly) => format!("{broken}, by its instant check alone: the rest needs a judge"),
        _ if !rule.learning => "active already".to_owned(),
        _ if rule.unjudged > 0 => format!("{broken}; no verdict on {}", counted(rule.unjudged, "action")),
        _ => broken,
    };
    let name = paint(BOLD, format_args!("{}/{}", rule.map, rule.id));
    writeln!(out, "{}  {name} {}", terminal::verdict(rule.response.into()), paint(DIM, format_args!("({count})")))?;
    writeln!(out, "         {}", text::one_line(&rule.text, 400))?;
    for (key, cel) in rule.proposed.iter().flat_map(|check| check.parts()) {
        writeln!(out, "         proposed: {key} = {}", text::one_line(cel, usize::MAX))?;
    }
    for case in rule.cases.iter().take(cases) {
        let reason =
            case.reason.as_deref().map(|reason| format!(": {}", text::one_line(reason, 200))).unwrap_or_default();
        writeln!(out, "         | {} {}{}", paint(DIM, &case.check), case.headline, paint(DIM, reason))?;
    }
    Ok(())
}

pub fn promote(home: &Home, arguments: &Promote) -> Result<Exit> {
    let Some(by) = terminal::person("rules promote") else { return Ok(Exit::BadUsage) };
    let mut learning = named(home, &arguments.names, "learning rule", |rule| rule.learning)?;
    let Some(places) = learning.rules.iter().map(|rule| rule.place.clone()).collect::<Option<Vec<_>>>() else {
        bail!("a team's rule is changed in the team's pages, or with `handrail rules push`");
    };
    let mut out = terminal::out();
    for rule in &mut learning.rules {
        rule.response = arguments.response.unwrap_or(rule.response);
        show(&mut out, rule, CASES_SHOWN)?;
    }
    if !terminal::confirm(&mut out, &format!("Promote {}?", counted(places.len(), "rule")))? {
        writeln!(out, "Nothing was changed.")?;
        return Ok(Exit::No);
    }
    writeln!(out, "{}", handrail_authoring::policies::promote(home, &places, arguments.response, &by)?)?;
    Ok(Exit::Yes)
}

pub fn accept_check(home: &Home, arguments: &AcceptCheck) -> Result<Exit> {
    let Some(by) = terminal::person("rules accept-check") else { return Ok(Exit::BadUsage) };
    let learning = named(home, &arguments.names, "rule with a proposed check", |rule| rule.proposed.is_some())?;
    let (mut out, mut done) = (terminal::out(), 0);
    for (rule, place, check) in
        learning.rules.iter().filter_map(|it| Some((it, it.place.as_ref()?, it.proposed.as_ref()?)))
    {
        show(&mut out, rule, 0)?;
        if arguments.decline {
            handrail_authoring::policies::decline_check(home, place)?;
        } else if terminal::confirm(&mut out, "Let this check decide the rule's clear cases, without a model?")? {
            handrail_authoring::policies::accept_check(home, place, check, &by)?;
        } else {
            continue;
        }
        done += 1;
    }
    writeln!(out, "{} {}.", if arguments.decline { "Declined" } else { "Accepted" }, counted(done, "check"))?;
    Ok(Exit::yes_if(done > 0))
}
