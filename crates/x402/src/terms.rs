//! What a seller quotes.

use serde_json::Value;

use crate::fields::field;
use crate::{Amount, assets, fields};

const MOST_OPTIONS: usize = 32;
const LONGEST_FIELD: usize = 200;

/// One way to pay: an entry of a quote's `accepts`, or a payment's `accepted`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Terms {
    pub scheme: String,
    /// In CAIP-2, if the network is known.
    pub network: String,
    pub asset: String,
    /// The amount, in the asset's smallest unit.
    pub units: String,
    pub pay_to: String,
}

impl Terms {
    pub fn read(entry: &Value) -> Option<Self> {
        let text = |names: &[&str]| fields::text(entry, names).filter(|text| text.len() <= LONGEST_FIELD);
        Some(Self {
            scheme: text(&["scheme"])?,
            network: assets::network(&text(&["network"])?),
            asset: assets::address(&text(&["asset"])?),
            units: units(&text(&["amount", "maxAmountRequired"])?)?,
            pay_to: assets::address(&text(&["payTo"])?),
        })
    }

    /// The options of a quote of either version.
    pub fn in_quote(quote: &Value) -> Vec<Self> {
        let entries = field(quote, "accepts").and_then(Value::as_array).into_iter().flatten();
        entries.filter_map(Self::read).take(MOST_OPTIONS).collect()
    }

    /// The options that an MCP reply quotes, in a tool's error or in an error of the protocol.
    pub fn in_reply(reply: &Value) -> Vec<Self> {
        let result = reply.get("result").filter(|result| result.get("isError") == Some(&Value::Bool(true)));
        let items = result.and_then(|result| result.get("content")?.as_array()).into_iter().flatten();
        // FastMCP puts words of its own before the JSON.
        let in_text = items.filter_map(|item| {
            let text = item.get("text")?.as_str()?;
            fields::decode(text.get(text.find('{')?..=text.rfind('}')?)?)
        });
        let in_result = ["/structuredContent", "/_meta/x402~1error"].map(|at| result?.pointer(at));
        let in_error = ["/error/data", "/error/data/x402"].map(|at| reply.pointer(at));
        let quotes = in_result.into_iter().chain(in_error).flatten().filter_map(fields::opened).chain(in_text);
        quotes.map(|quote| Self::in_quote(&quote)).find(|options| !options.is_empty()).unwrap_or_default()
    }

    /// `None` for any other asset.
    pub fn usdc(&self) -> Option<Amount> {
        Amount::from_units(&self.units).filter(|_| assets::usdc_on(&self.network) == Some(&self.asset))
    }
}

/// Plain digits, without leading zeros. Servers differ on what else is a number.
pub fn units(written: &str) -> Option<String> {
    let digits = written.trim_start_matches('0');
    Amount::from_units(written).map(|_| if digits.is_empty() { "0" } else { digits }.to_owned())
}
