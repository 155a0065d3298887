//! The catalogue with its scores: lists, categories and recommendations.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use handrail_base::{suggest, text};
use handrail_home::{Home, Timestamp};
use serde::Serialize;

use crate::Amount;
use crate::routes::score::{Record, RouteScore, ScoreTier};
use crate::routes::spending::Firewall;
use crate::routes::telemetry::Calls;
use crate::routes::{Catalogue, Error, Result, Service, ServiceOrigin, categories};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ScoredService {
    #[serde(flatten)]
    pub service: Service,
    /// Its quote, or what it last charged if that was more.
    pub expected_price: Option<Amount>,
    pub score: RouteScore,
}

#[derive(Clone, Default)]
pub struct ServiceFilter {
    /// Its name, or an alias.
    pub category: Option<String>,
    /// Leaves out a service whose price is not known, too.
    pub max_price: Option<Amount>,
    pub origin: Option<ServiceOrigin>,
    /// Words that must all be in its name, description, address or categories.
    pub query: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct CategoryCount {
    pub name: String,
    pub aliases: Vec<&'static str>,
    pub services: usize,
}

/// One reading of all that a score rests on.
pub struct Board {
    pub catalogue: Catalogue,
    pub(crate) calls: Calls,
    pub(crate) firewall: Firewall,
}

impl Board {
    pub fn load(home: &Home) -> Result<Self> {
        let calls = Calls::load(home, Timestamp::now())?;
        Ok(Self { catalogue: Catalogue::load(home)?, calls, firewall: Firewall::load(home)? })
    }

    pub fn scored(&self, service: &Service) -> ScoredService {
        let record = Record::of(service, &self.calls);
        ScoredService {
            service: service.clone(),
            expected_price: record.price(),
            score: record.score(self.firewall.lines),
        }
    }

    /// The best first: by score, then by price. One that its last probe found down comes after all the others.
    pub fn list(&self, filter: &ServiceFilter) -> Result<Vec<ScoredService>> {
        let category = filter.category.as_deref().map(|typed| self.category(typed)).transpose()?;
        let query = filter.query.as_deref().unwrap_or_default().to_lowercase();
        let is_wanted = |service: &&Service| {
            let Service { name, description, url, categories, .. } = service;
            let all_text = format!("{name} {description} {url} {}", categories.join(" ")).to_lowercase();
            category.as_ref().is_none_or(|category| categories.contains(category))
                && filter.origin.is_none_or(|origin| origin == service.origin)
                && query.split_whitespace().all(|word| all_text.contains(word))
        };
        let mut found: Vec<_> =
            self.catalogue.services.iter().filter(is_wanted).map(|service| self.scored(service)).collect();
        found.retain(|it| filter.max_price.is_none_or(|most| it.expected_price.is_some_and(|price| price <= most)));
        found.sort_by_key(|it| {
            (it.service.is_down(), Reverse(it.score.total), it.expected_price.is_none(), it.expected_price)
        });
        Ok(found)
    }

    /// The same, without those that are down or whose score stops a payment.
    pub fn recommend(&self, filter: &ServiceFilter, most: usize) -> Result<Vec<ScoredService>> {
        let is_fit = |it: &ScoredService| it.score.tier != ScoreTier::Stop && !it.service.is_down();
        Ok(self.list(filter)?.into_iter().filter(is_fit).take(most).collect())
    }

    /// The known ones, and those that imported entries add.
    pub fn categories(&self) -> Vec<CategoryCount> {
        let mut counts: BTreeMap<&str, usize> = categories::KNOWN.iter().map(|(name, _)| (*name, 0)).collect();
        for category in self.catalogue.services.iter().flat_map(|service| &service.categories) {
            *counts.entry(category).or_default() += 1;
        }
        let count = |(name, services): (&str, usize)| CategoryCount {
            name: name.to_owned(),
            aliases: categories::aliases(name).to_vec(),
            services,
        };
        counts.into_iter().map(count).collect()
    }

    pub(crate) fn category(&self, typed: &str) -> Result<String> {
        let all = self.categories();
        categories::canonical(typed).filter(|name| all.iter().any(|known| known.name == *name)).ok_or_else(|| {
            let names: Vec<_> = all.iter().map(|known| known.name.as_str()).collect();
            Error::NotFound(format!(
                "no category is called `{}`. {}",
                text::one_line(typed, 60),
                suggest::one_of(typed, &names)
            ))
        })
    }
}
