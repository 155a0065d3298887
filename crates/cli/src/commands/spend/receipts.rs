//! `handrail spend receipts`

use std::fs::File;
use std::io;
use std::io::{IsTerminal, Write};

use anyhow::{Result, anyhow};
use handrail_base::text;
use handrail_home::{Home, files};
use handrail_spend::ledger::{Entry, Ledger, Summary};
use handrail_spend::{Amount, MAX_RECEIPT_BYTES, Payee, Receipt};
use serde_json::json;

use super::{payee, show_entry};
use crate::commands::Exit;
use crate::terminal;
use crate::terminal::{BOLD, paint};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Keep the receipts of payments that no guard saw
    Ingest(Ingest),
    /// List receipts, the newest first
    List {
        /// How many to show. 0 shows all
        #[arg(short = 'n', long, value_name = "N", default_value_t = 50)]
        limit: u32,
        /// Print a JSON list
        #[arg(long)]
        json: bool,
    },
    /// Add up all receipts, by payee
    Summary {
        /// Print a JSON object
        #[arg(long)]
        json: bool,
    },
}

#[derive(clap::Args)]
pub struct Ingest {
    /// A file, or a receipt itself: settlement JSON, or a PAYMENT-RESPONSE header [default: standard input]
    #[arg(value_name = "FILE|RECEIPT")]
    inputs: Vec<String>,
    /// The host or URL that was paid, for receipts that do not say
    #[arg(long)]
    host: Option<String>,
    /// The address that was paid, likewise
    #[arg(long, value_name = "ADDRESS", value_parser = address)]
    payee: Option<String>,
    /// What each paid, in USDC, likewise
    #[arg(long)]
    amount: Option<Amount>,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

fn address(typed: &str) -> Result<String, &'static str> {
    Payee::named(typed).address.ok_or("it is not an address. For a host, use --host")
}

impl Command {
    pub fn run(self, home: &Home) -> Result<Exit> {
        let mut out = terminal::out();
        match self {
            Self::Ingest(arguments) => return ingest(home, &arguments),
            Self::List { limit, json: true } => terminal::json(&kept(home, limit)?)?,
            Self::List { limit, json: false } => match kept(home, limit)?.as_slice() {
                [] => writeln!(out, "There is no receipt yet.")?,
                entries => entries.iter().try_for_each(|entry| show_entry(&mut out, entry))?,
            },
            Self::Summary { json: true } => terminal::json(&Summary::of(&kept(home, 0)?))?,
            Self::Summary { json: false } => show_summary(&mut out, &Summary::of(&kept(home, 0)?))?,
        }
        Ok(Exit::Yes)
    }
}

fn kept(home: &Home, limit: u32) -> Result<Vec<Entry>> {
    let limit = if limit == 0 { u32::MAX } else { limit };
    Ok(Ledger::existing(home)?.map_or(Ok(Vec::new()), |ledger| ledger.receipts(limit))?)
}

fn ingest(home: &Home, arguments: &Ingest) -> Result<Exit> {
    let is_person = io::stdin().is_terminal();
    let read = match arguments.inputs.as_slice() {
        [] if is_person => Err(anyhow!("give a file or a receipt, or pipe one in")),
        [] => read("-"),
        inputs => inputs.iter().map(|input| read(input)).collect::<Result<Vec<_>, _>>().map(|all| all.concat()),
    };
    let mut receipts = match read {
        Ok(receipts) => receipts,
        Err(fault) => {
            terminal::error(&format!("{fault}. Nothing was kept."));
            return Ok(Exit::BadUsage);
        }
    };
    let paid = payee(&arguments.payee, &arguments.host.as_deref().and_then(handrail_spend::host_of));
    receipts.iter_mut().for_each(|receipt| receipt.complete(paid.clone(), arguments.amount));
    let added = handrail_spend::keep_receipts(home, &receipts, is_person)?.into_iter().filter(|is_new| *is_new).count();
    let known = receipts.len() - added;
    match arguments.json {
        true => terminal::json(&json!({"added": added, "known": known}))?,
        false => writeln!(terminal::out(), "Receipts: {added} new, {known} already known.")?,
    }
    Ok(Exit::Yes)
}

fn read(input: &str) -> Result<Vec<Receipt>> {
    let name = if input == "-" { "standard input".to_owned() } else { text::one_line(input, 120) };
    let text = match (input, Receipt::read_all(input)) {
        (_, Ok(receipts)) => return Ok(receipts),
        ("-", _) => files::decode_typed(io::stdin(), MAX_RECEIPT_BYTES),
        _ => File::open(input).and_then(|file| files::decode_typed(file, MAX_RECEIPT_BYTES)),
    };
    match text {
        Ok(text) if text.len() > MAX_RECEIPT_BYTES => Err(anyhow!("{name} is over 16 MiB")),
        Ok(text) => Receipt::read_all(&text).map_err(|fault| anyhow!("{name}: {fault}")),
        Err(fault) => Err(anyhow!("{name} is not a receipt, and cannot be read as a file: {fault}")),
    }
}

fn show_summary(out: &mut impl Write, summary: &Summary) -> io::Result<()> {
    let Summary { settled, pending, failed, total, without_amount, .. } = summary;
    let total = paint(BOLD, format_args!("{total} USDC"));
    writeln!(out, "{total} is settled. Receipts: {settled} settled, {pending} pending, {failed} failed.")?;
    if *without_amount > 0 {
        writeln!(out, "The total leaves out {without_amount} whose amount in USDC is not known.")?;
    }
    for each in &summary.payees {
        writeln!(out, "{:>12}  {:>4} to {}", each.total, each.settled, payee(&each.payee, &each.host))?;
    }
    Ok(())
}
