//! The commands that bring services in, and the only ones that touch the network.

use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use handrail_base::text::counted;
use handrail_home::Home;
use handrail_spend::routes::bazaar::Bazaar;
use handrail_spend::routes::{Board, Error, bazaar, import, probe};
use indicatif::ProgressBar;

use super::{Exit, person, show};
use crate::terminal;
use crate::terminal::Sign;

#[derive(clap::Args)]
pub struct Import {
    file: PathBuf,
    /// Also remove the imported services that are not in the file
    #[arg(long)]
    replace: bool,
    /// Only check the file and list its services. That needs no terminal
    #[arg(long)]
    dry_run: bool,
}

#[derive(clap::Args)]
pub struct Facilitator {
    /// The facilitator whose Bazaar is read [default: `facilitator` under [routes], else Coinbase's]
    #[arg(long, value_name = "URL")]
    facilitator: Option<String>,
}

#[derive(clap::Args)]
pub struct Sync {
    #[command(flatten)]
    source: Facilitator,
    /// At most this many services
    #[arg(long, default_value_t = bazaar::MOST_SERVICES)]
    limit: usize,
}

#[derive(clap::Args)]
pub struct Search {
    #[arg(required = true, value_name = "WORD")]
    words: Vec<String>,
    #[command(flatten)]
    source: Facilitator,
    /// At most this many services
    #[arg(long, short = 'n', default_value_t = 20)]
    limit: usize,
}

#[derive(clap::Args)]
pub struct Probe {
    /// A service's id, name or host, or any web address
    service: String,
    /// Send a POST with an empty JSON object [default: for a service that is listed so]
    #[arg(long)]
    post: bool,
    /// How long to wait
    #[arg(long, value_name = "MS", default_value_t = probe::DEFAULT_TIMEOUT.as_millis() as u32)]
    timeout: u32,
}

pub fn import(home: &Home, arguments: &Import, json: bool) -> Result<Exit> {
    let name = arguments.file.display().to_string();
    let file = File::open(&arguments.file).map_err(|error| Error::Usage(format!("cannot read {name}: {error}")))?;
    let services = import::read(&name, file).context("nothing was imported")?;
    if arguments.dry_run {
        let board = Board::load(home)?;
        let scored: Vec<_> = services.iter().map(|service| board.scored(service)).collect();
        show::either(json, &scored, |out| show::table(out, &scored))?;
        return Ok(Exit::Yes);
    }
    let report = import::save(home, services, arguments.replace, &person("routes import")?)?;
    let import::ServicesImported { added, updated, unchanged, removed } = report;
    show::either(json, &report, |out| {
        writeln!(
            out,
            "{} added, {updated} updated, {unchanged} unchanged, {removed} removed.",
            counted(added, "service")
        )
    })?;
    Ok(Exit::Yes)
}

/// Only a terminal shows the spinner.
fn waiting<T>(message: String, work: impl FnOnce(&ProgressBar) -> T) -> T {
    let spinner = ProgressBar::new_spinner().with_message(message);
    spinner.enable_steady_tick(Duration::from_millis(100));
    let done = work(&spinner);
    spinner.finish_and_clear();
    done
}

pub fn sync(home: &Home, arguments: &Sync, json: bool) -> Result<Exit> {
    let bazaar = Bazaar::of(home, arguments.source.facilitator.as_deref())?;
    let reading = format!("Reading {}", bazaar.address());
    let synced = waiting(reading.clone(), |spinner| {
        bazaar.sync(home, arguments.limit, &|count| spinner.set_message(format!("{reading}: {count}")))
    });
    let report = synced.context("the catalogue stays as it was")?;
    show::either(json, &report, |out| {
        let bazaar::ServicesSynced { facilitator, added, removed, .. } = &report;
        writeln!(out, "{} from {facilitator}: {added} added, {removed} removed.", counted(report.services, "service"))?;
        if report.skipped > 0 {
            writeln!(out, "Skipped {} with no web address.", counted(report.skipped, "item"))?;
        }
        if report.partial { writeln!(out, "The Bazaar has more than was read.") } else { Ok(()) }
    })?;
    Ok(Exit::Yes)
}

pub fn search(home: &Home, arguments: &Search, json: bool) -> Result<Exit> {
    let (bazaar, board) = (Bazaar::of(home, arguments.source.facilitator.as_deref())?, Board::load(home)?);
    let query = arguments.words.join(" ");
    let found = waiting(format!("Searching {}", bazaar.address()), |_| bazaar.search(&board, &query, arguments.limit))?;
    if found.from_catalogue {
        terminal::warning(&format!(
            "{} has no search, so the catalogue on this machine was searched",
            found.facilitator
        ));
    }
    show::either(json, &found, |out| {
        show::table(out, &found.services)?;
        if found.partial { writeln!(out, "There are more.") } else { Ok(()) }
    })?;
    Ok(Exit::yes_if(!found.services.is_empty()))
}

pub fn probe(home: &Home, arguments: &Probe, json: bool) -> Result<Exit> {
    let timeout = Duration::from_millis(arguments.timeout.into());
    let result = waiting("Probing".into(), |_| probe::probe(home, &arguments.service, arguments.post, timeout))?;
    show::either(json, &result, |out| {
        let (sign, state) = if result.alive { (Sign::Good, "alive") } else { (Sign::Bad, "down") };
        let answer = result.status.zip(result.latency_ms).map(|(status, ms)| format!(": {status} in {ms} ms"));
        writeln!(out, "{sign} {} {} is {state}{}", result.method, result.url, answer.unwrap_or_default())?;
        for quote in &result.quotes {
            let cost = quote
                .price
                .map_or_else(|| format!("{} units of {}", quote.units, quote.asset), |price| format!("{price} USDC"));
            let payee = quote.pay_to.as_deref().unwrap_or("no valid address");
            writeln!(out, "  Quotes {cost} to {payee} ({}, {})", quote.network, quote.scheme)?;
        }
        result.notes.iter().try_for_each(|note| writeln!(out, "  Note: {note}"))
    })?;
    Ok(Exit::yes_if(result.alive))
}
