//! A choice among the services of one category, its fallbacks, and what the spend firewall would say to each.

use handrail_engine::Verdict;
use handrail_home::Home;
use serde::Serialize;

use crate::routes::score::Record;
use crate::routes::telemetry::{Outcome, Report, Source};
use crate::routes::{Board, Error, Result, ScoredService, Seller, Service, ServiceFilter, telemetry};
use crate::{Amount, Assessment};

const MOST_FALLBACKS: usize = 4;
/// With the day's budget spent every service is stopped, and a few say that as well as thousands.
const MOST_STOPPED: usize = 10;

#[derive(Clone, Serialize)]
pub struct RouteStep {
    pub service: ScoredService,
    pub amount: Amount,
    /// What the spend firewall would say now. Nothing is reserved.
    pub decision: Verdict,
    pub rule: String,
    pub reason: String,
    pub left_today: Option<Amount>,
}

#[derive(Serialize)]
pub struct Route {
    pub category: String,
    pub max_price: Option<Amount>,
    pub choice: Option<RouteStep>,
    /// In the order to try them.
    pub fallbacks: Vec<RouteStep>,
    /// Those that a simulation took for failed.
    pub failed: Vec<RouteStep>,
    /// The best of those that the spend firewall would stop.
    pub stopped: Vec<RouteStep>,
    /// How many cost more than `max_price`.
    pub too_dear: usize,
    /// How many have no known price in USDC. A probe may find it.
    pub unpriced: usize,
}

fn seller(service: &Service) -> Seller<'_> {
    Seller { host: Some(&service.host), payee: service.payee(), url: Some(&service.url) }
}

impl Board {
    pub fn route(&self, category: &str, max_price: Option<Amount>) -> Result<Route> {
        self.route_without(category, max_price, &[])
    }

    /// As if some services had failed. Each is named, or is `None` for whichever would be chosen. Nothing is recorded.
    pub fn route_without(&self, category: &str, max_price: Option<Amount>, failing: &[Option<&str>]) -> Result<Route> {
        let category = self.category(category)?;
        let named = failing.iter().flatten().map(|name| self.catalogue.find(name)).collect::<Result<Vec<_>>>()?;
        if let Some(stranger) = named.iter().find(|service| !service.categories.contains(&category)) {
            return Err(Error::Usage(format!("`{}` is not in the category {category}", stranger.name)));
        }
        let mut unnamed = failing.len() - named.len();
        let listed = self.list(&ServiceFilter { category: Some(category.clone()), ..ServiceFilter::default() })?;
        let all = listed.len();
        let mut priced: Vec<_> = listed.into_iter().filter_map(|it| Some((it.expected_price?, it))).collect();
        let unpriced = all - priced.len();
        priced.retain(|(price, _)| max_price.is_none_or(|most| *price <= most));
        let too_dear = all - unpriced - priced.len();
        let (mut usable, mut failed, mut stopped) = (Vec::new(), Vec::new(), Vec::new());
        for (amount, service) in priced {
            let step = self.step(service, amount);
            if named.iter().any(|it| it.id == step.service.service.id) {
                failed.push(step);
            } else if step.decision == Verdict::Stop {
                stopped.extend((stopped.len() < MOST_STOPPED).then_some(step));
            } else if unnamed > 0 {
                unnamed -= 1;
                failed.push(step);
            } else {
                usable.push(step);
            }
            if usable.len() > MOST_FALLBACKS {
                break;
            }
        }
        let mut usable = usable.into_iter();
        Ok(Route {
            category,
            max_price,
            choice: usable.next(),
            fallbacks: usable.collect(),
            failed,
            stopped,
            too_dear,
            unpriced,
        })
    }

    fn step(&self, service: ScoredService, amount: Amount) -> RouteStep {
        let seller = seller(&service.service);
        // The score that a guard would find for this payment. An entry with no record has none.
        let entry = (service.score.samples > 0).then(|| self.catalogue.entry_of(seller)).flatten();
        let score = entry.and_then(|entry| Record::of(entry, &self.calls).earned());
        let Assessment { verdict, rule, reason, left_today, .. } = self.firewall.would(seller, amount, score);
        RouteStep { service, amount, decision: verdict, rule, reason, left_today }
    }
}

impl Route {
    /// Notes the choice in the telemetry, if that is on.
    pub fn record(&self, home: &Home) -> Result<()> {
        let Some(RouteStep { service, amount, decision, .. }) = &self.choice else { return Ok(()) };
        let (seller, decision, amount) = (seller(&service.service), Some(*decision), Some(*amount));
        telemetry::record(home, &Report { seller, decision, amount, ..Report::new(Source::Route, Outcome::NotSent) })
    }
}
