//! What routing takes from the spend firewall: prices, the score lines and the decision.

use handrail_home::Home;
use handrail_home::config::Config;
use handrail_home::config::spend::ScoreLines;
use serde::Serialize;
use serde_json::Value;

use crate::routes::{Result, Seller, service};
use crate::{Amount, Assessment, Payee, Terms};

/// One way to pay that a quote offers.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct QuotedPrice {
    /// `None` for any asset but USDC.
    pub price: Option<Amount>,
    /// The amount in the asset's smallest unit.
    pub units: String,
    pub asset: String,
    pub network: String,
    pub scheme: String,
    pub pay_to: Option<String>,
}

/// From whatever has `accepts`: a quote, or an item of a Bazaar.
pub fn prices(quote: &Value) -> Vec<QuotedPrice> {
    let line = |words: &str| handrail_base::text::one_line(words, 80);
    let price = |terms: Terms| QuotedPrice {
        // The largest amount stands for any that is too large to store, and could not be read back.
        price: terms.usdc().filter(|price| *price < Amount::MAX),
        units: line(&terms.units),
        asset: line(&terms.asset),
        network: line(&terms.network),
        scheme: line(&terms.scheme),
        pay_to: service::payee(&terms.pay_to),
    };
    Terms::in_quote(quote).into_iter().map(price).collect()
}

pub fn in_usdc(prices: &[QuotedPrice]) -> Option<&QuotedPrice> {
    prices.iter().find(|quoted| quoted.price.is_some())
}

/// Programs write a small number with an exponent, as in `5e-05`.
pub fn typed_price(typed: &str) -> Option<Amount> {
    let with_exponent = || typed.trim().parse::<f64>().ok().filter(|_| typed.contains(['e', 'E']));
    typed.parse().ok().or_else(|| with_exponent()?.to_string().parse().ok())
}

pub struct Firewall {
    home: Home,
    pub lines: ScoreLines,
}

impl Firewall {
    pub fn load(home: &Home) -> Result<Self> {
        Ok(Self { home: home.clone(), lines: Config::load_for_check(home)?.0.spend.score })
    }

    pub fn would(&self, seller: Seller, amount: Amount, score: Option<u8>) -> Assessment {
        let payee = Payee { address: seller.payee(), host: seller.host(), ..Payee::default() };
        crate::would_pay(&self.home, amount, &payee, score)
    }
}
