//! Services on a terminal. Their words were made visible when they came in.

use std::io;
use std::io::Write;

use handrail_base::text::counted;
use handrail_spend::routes::{Amount, Route, RouteStep, ScoreTier, ScoredService};
use serde::Serialize;

use crate::terminal;
use crate::terminal::{BOLD, DIM, GREEN, RED, YELLOW, paint};

pub fn either(
    json: bool,
    value: &impl Serialize,
    plain: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    if json { terminal::json(value) } else { plain(&mut terminal::out()) }
}

pub fn price(amount: Option<Amount>) -> String {
    amount.map_or_else(|| "?".to_owned(), String::from)
}

fn tier(tier: ScoreTier, width: usize) -> String {
    let style = match tier {
        ScoreTier::Automatic => GREEN,
        ScoreTier::Trial | ScoreTier::Untried => DIM,
        ScoreTier::Ask => YELLOW,
        ScoreTier::Stop => RED,
    };
    paint(style, format_args!("{:width$}", tier.name()))
}

/// The stranger's words come last in a row, where they cannot pass for a column of ours.
pub fn table(out: &mut dyn Write, services: &[ScoredService]) -> io::Result<()> {
    if services.is_empty() {
        return writeln!(out, "No service matches. `handrail routes sync` and `handrail routes import` add more.");
    }
    writeln!(out, "{}", paint(DIM, "ID               SCORE TIER         USDC  ORIGIN      CATEGORY     SERVICE"))?;
    for ScoredService { service, expected_price, score } in services {
        let (cost, origin, categories) = (price(*expected_price), service.origin.name(), service.categories.join(","));
        let down = if service.is_down() { paint(RED, "down ") } else { String::new() };
        write!(
            out,
            "{} {:>5} {} {cost:>7}  {origin:10}  {categories:11}  ",
            service.id,
            score.total,
            tier(score.tier, 9)
        )?;
        writeln!(out, "{down}{} {}", paint(DIM, &service.host), service.name)?;
    }
    Ok(())
}

pub fn in_full(out: &mut dyn Write, scored: &ScoredService) -> io::Result<()> {
    let ScoredService { service, expected_price, score } = scored;
    writeln!(out, "{} {}", paint(DIM, &service.id), paint(BOLD, &service.name))?;
    if !service.description.is_empty() {
        writeln!(out, "  | {}", service.description)?;
    }
    let tool = service.tool.as_ref().map(|tool| format!(", tool {tool}")).unwrap_or_default();
    writeln!(out, "  {} {}{tool}", service.method, service.url)?;
    let cost = expected_price.map_or("An unknown price".to_owned(), |price| format!("{price} USDC"));
    writeln!(out, "  {cost}, to {}", service.payee().unwrap_or("a payee that is not known yet"))?;
    if let Some(probe) = &service.probed {
        writeln!(
            out,
            "  {} when probed at {}",
            if probe.alive { "Alive" } else { "Down" },
            terminal::local_time(probe.time)
        )?;
    }
    writeln!(out, "  Score {} of 100, {}", paint(BOLD, score.total), tier(score.tier, 0))?;
    score.terms.iter().try_for_each(|term| {
        writeln!(out, "    {:20} {:>2}/{}  {}", term.name, term.points, term.out_of, paint(DIM, &term.why))
    })
}

pub fn route(out: &mut dyn Write, route: &Route) -> io::Result<()> {
    steps(out, "Treated as failed", &route.failed, false)?;
    match &route.choice {
        Some(choice) => {
            writeln!(out, "{}", paint(BOLD, if route.failed.is_empty() { "Choice" } else { "Next" }))?;
            in_full(out, &choice.service)?;
            writeln!(out, "  {} {}\n", terminal::verdict(choice.decision), choice.reason)?;
        }
        None => writeln!(out, "No service is left to use for {}.\n", route.category)?,
    }
    steps(out, "Fallbacks, in order", &route.fallbacks, false)?;
    steps(out, "Stopped by the spend firewall", &route.stopped, true)?;
    if route.too_dear > 0 {
        writeln!(out, "Left out: {} above {} USDC.", counted(route.too_dear, "service"), price(route.max_price))?;
    }
    if route.unpriced > 0 {
        writeln!(
            out,
            "Left out: {} with no known price. `handrail routes probe` asks for it.",
            counted(route.unpriced, "service")
        )?;
    }
    writeln!(out, "{}", paint(DIM, "Nothing was paid or reserved."))
}

fn steps(out: &mut dyn Write, title: &str, steps: &[RouteStep], with_reasons: bool) -> io::Result<()> {
    if steps.is_empty() {
        return Ok(());
    }
    writeln!(out, "{}", paint(BOLD, title))?;
    for RouteStep { service: ScoredService { service, score, .. }, amount, decision, reason, .. } in steps {
        let down = if service.is_down() { paint(RED, "down ") } else { String::new() };
        write!(
            out,
            "  {} {} score {:>3} {amount:>7} USDC  ",
            terminal::verdict(*decision),
            paint(DIM, &service.id),
            score.total
        )?;
        writeln!(out, "{down}{} {}", paint(DIM, &service.host), service.name)?;
        if with_reasons {
            writeln!(out, "          {}", handrail_base::text::visible(reason))?;
        }
    }
    writeln!(out)
}
