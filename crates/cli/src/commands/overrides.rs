//! `handrail override`, which the MCP tool `report_override` shares.

use std::io;
use std::io::{IsTerminal, Write};
use std::time::Duration;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use handrail_authoring::offers::local;
use handrail_authoring::offers::local::Receipt;
use handrail_base::text;
use handrail_engine::OverrideVerdict;
use handrail_home::Home;
use handrail_team::Connection;

use super::Exit;
use crate::terminal;

const TIME_TO_UNLOCK: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub struct Arguments {
    /// The check's id, or the start of it
    check: String,
    /// The rule, as RULE or MAP/RULE
    #[arg(long)]
    rule: String,
    /// Why it was wrong, or right
    #[arg(long)]
    reason: String,
    /// What the rule did. `missed` is for one that did not fire
    #[arg(long, default_value = "wrong_stop", ignore_case = true, value_parser = verdicts())]
    verdict: OverrideVerdict,
    /// Print what became of the report as JSON
    #[arg(long)]
    json: bool,
}

fn verdicts() -> impl TypedValueParser<Value = OverrideVerdict> {
    let named = |word: String| OverrideVerdict::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(&word));
    PossibleValuesParser::new(OverrideVerdict::ALL.map(OverrideVerdict::name))
        .map(move |word| named(word).unwrap_or_default())
}

pub fn run(home: &Home, Arguments { check, rule, reason, verdict, json }: &Arguments) -> Result<Exit> {
    let user = handrail_hub::local_answer("terminal", None).by;
    // An agent can run this too, and its words must not pass for the person's.
    let by = if io::stdin().is_terminal() { user } else { format!("a script or an agent, for {user}") };
    let receipt = report(home, check, rule, *verdict, &by, reason)?;
    if *json {
        terminal::json(&receipt)?;
        return Ok(Exit::Yes);
    }
    let mut out = terminal::out();
    writeln!(out, "Recorded with check {}. The rule itself has not changed.", receipt.check)?;
    writeln!(out, "{}", text::visible(&receipt.message))?;
    if let Some(offer) = receipt.offer {
        writeln!(out, "See it in the Handrail window, or with `handrail offers show {offer}`.")?;
    }
    Ok(Exit::Yes)
}

pub fn report(
    home: &Home,
    check: &str,
    rule: &str,
    verdict: OverrideVerdict,
    by: &str,
    reason: &str,
) -> Result<Receipt> {
    let mut receipt = local::report(home, &handrail_journal::find(home, check)?, rule, verdict, by, reason)?;
    if let Err(error) = receipt.deliver(home, || Connection::open(home, None, TIME_TO_UNLOCK)) {
        terminal::warning(&format!("{error}. The team gets the report later"));
    }
    Ok(receipt)
}
