//! The commands that only read the catalogue.

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use handrail_home::Home;
use handrail_spend::routes::{Amount, Board, Route, ServiceFilter, ServiceOrigin};

use super::{Exit, show};
use crate::terminal;
use crate::terminal::{BOLD, DIM, paint};

#[derive(clap::Args)]
pub struct Filter {
    /// Only this category, by its name or an alias
    #[arg(long)]
    category: Option<String>,
    /// Only those known to cost at most this much for a call
    #[arg(long, value_name = "USDC")]
    max_price: Option<Amount>,
    /// Only those of this origin
    #[arg(long, value_parser = origins())]
    origin: Option<ServiceOrigin>,
    /// Only those with all these words in their name, description, address or categories
    #[arg(value_name = "WORD")]
    words: Vec<String>,
}

fn origins() -> impl TypedValueParser<Value = ServiceOrigin> {
    let named =
        |name: String| ServiceOrigin::ALL.into_iter().find(|origin| origin.name() == name).ok_or("no such origin");
    PossibleValuesParser::new(ServiceOrigin::ALL.map(ServiceOrigin::name)).try_map(named)
}

impl From<Filter> for ServiceFilter {
    fn from(Filter { category, max_price, origin, words }: Filter) -> Self {
        Self { category, max_price, origin, query: Some(words.join(" ")) }
    }
}

#[derive(clap::Args)]
pub struct List {
    #[command(flatten)]
    filter: Filter,
    /// At most this many [default: all]
    #[arg(long, short = 'n')]
    limit: Option<usize>,
}

#[derive(clap::Args)]
pub struct Recommend {
    #[command(flatten)]
    filter: Filter,
    /// At most this many
    #[arg(long, short = 'n', default_value_t = 3)]
    limit: usize,
}

#[derive(clap::Args)]
pub struct Need {
    /// The category, by its name or an alias
    #[arg(long)]
    category: String,
    /// The most that one call may cost
    #[arg(long, value_name = "USDC")]
    max_price: Option<Amount>,
}

#[derive(clap::Args)]
pub struct Fallback {
    #[command(flatten)]
    need: Need,
    /// Treat this service as failed; with no name, the chosen one. It can be repeated, and records nothing
    #[arg(long, value_name = "SERVICE", num_args = 0..=1, default_missing_value = "")]
    simulate_fail: Vec<String>,
}

pub fn list(home: &Home, arguments: List, json: bool) -> Result<Exit> {
    let mut services = Board::load(home)?.list(&arguments.filter.into())?;
    services.truncate(arguments.limit.unwrap_or(usize::MAX));
    show::either(json, &services, |out| show::table(out, &services))?;
    Ok(Exit::Yes)
}

pub fn categories(home: &Home, json: bool) -> Result<Exit> {
    let categories = Board::load(home)?.categories();
    show::either(json, &categories, |out| {
        let width = categories.iter().map(|category| category.name.chars().count()).max().unwrap_or_default();
        categories.iter().try_for_each(|category| {
            let name = paint(BOLD, format_args!("{:width$}", category.name));
            writeln!(out, "{name} {:>5}  {}", category.services, paint(DIM, category.aliases.join(", ")))
        })
    })?;
    Ok(Exit::Yes)
}

pub fn recommend(home: &Home, arguments: Recommend, json: bool) -> Result<Exit> {
    let services = Board::load(home)?.recommend(&arguments.filter.into(), arguments.limit)?;
    show::either(json, &services, |out| match services.as_slice() {
        [] => show::table(out, &[]),
        some => some.iter().try_for_each(|service| show::in_full(out, service).and_then(|()| writeln!(out))),
    })?;
    Ok(Exit::yes_if(!services.is_empty()))
}

pub fn score(home: &Home, service: &str, json: bool) -> Result<Exit> {
    let board = Board::load(home)?;
    let scored = board.scored(board.catalogue.find(service)?);
    show::either(json, &scored, |out| show::in_full(out, &scored))?;
    Ok(Exit::Yes)
}

pub fn route(home: &Home, need: &Need, json: bool) -> Result<Exit> {
    let route = Board::load(home)?.route(&need.category, need.max_price)?;
    if let Err(error) = route.record(home) {
        terminal::warning(&format!("the route is not in the telemetry: {error}"));
    }
    report(&route, json)
}

pub fn fallback(home: &Home, Fallback { need, simulate_fail }: &Fallback, json: bool) -> Result<Exit> {
    let failing: Vec<_> =
        simulate_fail.iter().map(|name| Some(name.as_str()).filter(|name| !name.is_empty())).collect();
    report(&Board::load(home)?.route_without(&need.category, need.max_price, &failing)?, json)
}

fn report(route: &Route, json: bool) -> Result<Exit> {
    show::either(json, route, |out| show::route(out, route))?;
    Ok(Exit::yes_if(route.choice.is_some()))
}
