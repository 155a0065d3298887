//! `handrail routes telemetry …`, which is also `handrail telemetry …`.

use std::io;
use std::io::Write;

use anyhow::Result;
use handrail_base::text::counted;
use handrail_home::Home;
use handrail_spend::routes::telemetry;
use handrail_spend::routes::telemetry::{Event, Outcome, SellerSummary, Source};

use super::{Exit, person, show};
use crate::terminal;
use crate::terminal::{DIM, paint};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Start recording (needs a terminal)
    Enable,
    /// Stop recording. What was recorded goes on counting in scores
    Disable {
        /// Also delete what was recorded (needs a terminal)
        #[arg(long)]
        forget: bool,
    },
    /// Show whether it is on, and how much is recorded
    Status,
    /// Show totals for each host and payee
    Summary,
    /// List the latest events, oldest first
    Events {
        /// How many; 0 for all
        #[arg(long, short = 'n', default_value_t = 50)]
        limit: usize,
    },
}

pub fn run(home: &Home, Arguments { command, json }: Arguments) -> Result<Exit> {
    super::run(home, super::Arguments { command: super::Command::Telemetry(command), json })
}

impl Command {
    pub(super) fn run(self, home: &Home, json: bool) -> Result<Exit> {
        match self {
            Self::Enable => {
                telemetry::set_enabled(home, true, &person("telemetry enable")?)?;
                status(home, json)?;
            }
            Self::Disable { forget } => {
                let by = if forget {
                    person("telemetry disable --forget")?
                } else {
                    handrail_hub::local_answer("terminal", None).by
                };
                telemetry::set_enabled(home, false, &by)?;
                if forget {
                    telemetry::forget(home, &by)?;
                }
                status(home, json)?;
            }
            Self::Status => status(home, json)?,
            Self::Summary => {
                let sellers = telemetry::summary(home)?;
                show::either(json, &sellers, |out| summary(out, &sellers))?;
            }
            Self::Events { limit } => {
                let mut events = telemetry::events(home)?;
                events.drain(..if limit == 0 { 0 } else { events.len().saturating_sub(limit) });
                show::either(json, &events, |out| list(out, &events))?;
            }
        }
        Ok(Exit::Yes)
    }
}

fn status(home: &Home, json: bool) -> Result<()> {
    let status = telemetry::status(home)?;
    Ok(show::either(json, &status, |out| {
        let state = if status.enabled { "on" } else { "off" };
        writeln!(
            out,
            "Telemetry is {state}. It has {}, with {} in scores.",
            counted(status.events, "event"),
            status.scored
        )?;
        writeln!(out, "It stays in {}, and has no paths, queries or contents.", status.folder.display())
    })?)
}

const NOTHING: &str = "Nothing has been recorded. `handrail telemetry status` says whether telemetry is on.";

fn seller(host: &Option<String>, payee: &Option<String>) -> String {
    [host.clone(), payee.as_ref().map(|payee| paint(DIM, payee))].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn latency(ms: Option<u64>) -> String {
    ms.map_or("-".to_owned(), |ms| format!("{ms} ms"))
}

fn summary(out: &mut dyn Write, sellers: &[SellerSummary]) -> io::Result<()> {
    if sellers.is_empty() {
        return writeln!(out, "{NOTHING}");
    }
    writeln!(out, "{}", paint(DIM, "ROUTED  ASKED STOPPED SUCCEEDED FAILED     USDC   MEDIAN  SELLER"))?;
    sellers.iter().try_for_each(|it| {
        let SellerSummary { routed, asked, stopped, succeeded, failed, paid, .. } = it;
        let (median, seller) = (latency(it.median_latency_ms), seller(&it.host, &it.payee));
        writeln!(out, "{routed:>6} {asked:>6} {stopped:>7} {succeeded:>9} {failed:>6} {paid:>8} {median:>8}  {seller}")
    })
}

fn list(out: &mut dyn Write, events: &[Event]) -> io::Result<()> {
    if events.is_empty() {
        return writeln!(out, "{NOTHING}");
    }
    for event in events {
        let what = match (event.source, event.outcome) {
            (Source::Route, _) => "routed",
            (_, Outcome::Succeeded) => "succeeded",
            (_, Outcome::Failed) => "failed",
            (_, Outcome::Pending) => "pending",
            (_, Outcome::NotSent) => "not sent",
        };
        let decision = event.decision.map_or("receipt".to_owned(), terminal::verdict);
        let (time, amount, took) =
            (terminal::local_time(event.time), show::price(event.amount), latency(event.latency_ms));
        let scored = if event.is_scored() { "scored" } else { "" };
        writeln!(
            out,
            "{time} {decision} {what:9} {amount:>7} USDC {took:>8} {scored:6} {}",
            seller(&event.host, &event.payee)
        )?;
    }
    Ok(())
}
