//! `handrail spend`

mod receipts;

use std::io;
use std::io::Write;

use anyhow::Result;
use handrail_base::text;
use handrail_home::Home;
use handrail_home::config::Config;
use handrail_spend::ledger::{Budget, Entry, Ledger};
use handrail_spend::{Payee, Settings, Settlement};
use serde::Serialize;

use super::Exit;
use crate::terminal;
use crate::terminal::{BOLD, DIM, Sign, paint};

const RECENT: u32 = 5;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show today's use of the budget, the limits, and the latest payments
    Status {
        /// Print a JSON object
        #[arg(long)]
        json: bool,
    },
    /// Keep and list settlement receipts
    #[command(subcommand)]
    Receipts(receipts::Command),
}

#[derive(Serialize)]
struct Status {
    #[serde(flatten)]
    budget: Budget,
    #[serde(flatten)]
    settings: Settings,
    recent: Vec<Entry>,
}

impl Command {
    pub fn run(self, home: &Home) -> Result<Exit> {
        match self {
            Self::Status { json } => status(home, json),
            Self::Receipts(command) => command.run(home),
        }
    }
}

fn status(home: &Home, as_json: bool) -> Result<Exit> {
    let (Config { spend: settings, .. }, warnings) = Config::load_for_check(home)?;
    let recent = Ledger::existing(home)?.map_or(Ok(Vec::new()), |ledger| ledger.history(RECENT))?;
    let status = Status { budget: Budget::now(home, &settings)?, settings, recent };
    if as_json { terminal::json(&status) } else { show(&mut terminal::out(), &status) }?;
    match &status.settings.fault {
        Some(fault) => terminal::error(&format!("nothing is paid until this is fixed: {fault}")),
        None => warnings.iter().for_each(|warning| terminal::warning(&warning.text)),
    }
    Ok(Exit::yes_if(status.settings.fault.is_none()))
}

fn show(out: &mut impl Write, Status { budget, settings, recent }: &Status) -> io::Result<()> {
    let Settings { max_per_request, max_daily, ask_above, unknown, score, .. } = settings;
    let left = match settings.fault {
        Some(_) => "Every payment is stopped".to_owned(),
        None => format!("{} USDC left today", budget.left_today),
    };
    let left = paint(BOLD, left);
    writeln!(
        out,
        "{left}: {} of {max_daily} is spent. The next day starts {}.\n",
        budget.spent_today,
        local(&budget.resets)
    )?;
    let listed = |list: &[String]| if list.is_empty() { "none".to_owned() } else { text::visible(&list.join(", ")) };
    let wallets: Vec<_> = settings.wallets.iter().flat_map(|wallet| wallet.tools.clone()).collect();
    let trial = format!(
        "{} each, and {} of {} left today",
        unknown.max_per_request, budget.trial_left_today, unknown.max_daily
    );
    for (label, words) in [
        ("One payment", format!("asks above {ask_above}, stops above {max_per_request}")),
        ("Strategy", settings.strategy.name().to_owned()),
        ("Trial caps", trial),
        (
            "Scores",
            format!("allow from {}, ask under {}, stop under {}", score.allow_from, score.ask_below, score.stop_below),
        ),
        ("Trusted", listed(&settings.trusted)),
        ("Denied", listed(&settings.denied)),
        ("Wallet tools", listed(&wallets)),
    ] {
        writeln!(out, "{} {words}", paint(DIM, format_args!("{label:13}")))?;
    }
    if !recent.is_empty() {
        writeln!(out)?;
    }
    recent.iter().try_for_each(|entry| show_entry(out, entry))
}

fn show_entry(out: &mut impl Write, entry: &Entry) -> io::Result<()> {
    let (sign, state) = match entry.state {
        Some(Settlement::Settled) => (Sign::Good, "settled"),
        Some(Settlement::Failed) => (Sign::Bad, "failed"),
        Some(Settlement::Pending) => (Sign::Idle, "pending"),
        None => (Sign::Idle, "sent"),
    };
    let amount = entry.amount.map(|amount| format!("{amount} USDC")).or_else(|| entry.other_amount.clone());
    let amount = text::one_line(amount.as_deref().unwrap_or("an unknown amount"), 160);
    writeln!(out, "{sign} {state:7}  {}  {amount} to {}", local(&entry.time), payee(&entry.payee, &entry.host))?;
    let details: Vec<_> =
        [&entry.tool, &entry.network, &entry.transaction, &entry.error].into_iter().flatten().cloned().collect();
    writeln!(out, "  {}", paint(DIM, text::one_line(&details.join("  "), 400)))
}

fn payee(address: &Option<String>, host: &Option<String>) -> Payee {
    Payee { address: address.clone(), host: host.clone(), claimed_host: None }
}

fn local(time: &str) -> String {
    time.parse().map_or_else(|_| time.to_owned(), terminal::local_time)
}
