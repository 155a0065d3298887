//! Reads settlement receipts. Only the payment's metadata is taken from one.

use handrail_engine::{digest, json};
use serde::Serialize;
use serde_json::{Value, json};

use crate::fields::{self, field};
use crate::{Amount, assets, host_of};

pub const MAX_RECEIPT_BYTES: usize = 16 << 20;
const META_KEY: &str = "x402/payment-response";
const HEADERS: [&str; 2] = ["payment-response", "x-payment-response"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Settlement {
    /// The seller does not know yet.
    Pending,
    Failed,
    Settled,
}

/// What a seller says about a payment. Nothing here is checked against a chain.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Receipt {
    pub state: Settlement,
    pub transaction: Option<String>,
    pub network: Option<String>,
    pub payer: Option<String>,
    /// Most receipts have none of these three.
    pub amount: Option<Amount>,
    pub payee: Option<String>,
    pub host: Option<String>,
    /// A code, such as `insufficient_funds`.
    pub error: Option<String>,
}

impl Receipt {
    /// Reads JSON or base64, alone, in a list or one a line, or the headers of an HTTP response. All or nothing.
    pub fn read_all(text: &str) -> Result<Vec<Self>, String> {
        let text = text.trim_start_matches('\u{feff}').trim();
        let from_value = |value: &Value| match value {
            Value::Array(items) => items.iter().map(Self::find).collect(),
            _ => Self::find(value).map(|receipt| vec![receipt]),
        };
        let in_headers: Vec<_> =
            text.lines().zip(1..).filter_map(|(line, at)| Some((header_value(line)?, at))).collect();
        let one = |line: &str| from_value(&json::read(line.as_bytes()).unwrap_or_else(|_| line.trim().into()));
        if let Some(receipts) = one(text).filter(|receipts| !receipts.is_empty()) {
            return Ok(receipts);
        }
        let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty() && !line.trim().starts_with('#'));
        let lines = if in_headers.is_empty() { lines.collect() } else { in_headers };
        let wanted = "JSON with `success` and `transaction`, or the base64 value of a PAYMENT-RESPONSE header";
        let read =
            |(line, at): (&str, u32)| one(line).ok_or_else(|| format!("line {at} is not a receipt. Give {wanted}"));
        let receipts = lines.into_iter().map(read).collect::<Result<Vec<_>, _>>()?.concat();
        if receipts.is_empty() { Err(format!("there is no receipt. Give {wanted}")) } else { Ok(receipts) }
    }

    /// The receipt in an MCP result's `_meta`.
    pub fn in_result(result: &Value) -> Option<Self> {
        Self::read(&fields::opened(field(field(result, "_meta")?, META_KEY)?)?)
    }

    /// A receipt, or what holds one: an MCP reply or result, or an object of headers.
    fn find(value: &Value) -> Option<Self> {
        let object = fields::opened(value)?;
        let holders = [Some(&object), field(&object, "result"), field(&object, "headers")];
        let named = |holder| HEADERS.iter().chain([&META_KEY]).find_map(|key| fields::opened(field(holder, key)?));
        let inside = |holder| Self::in_result(holder).or_else(|| Self::read(&named(holder)?));
        Self::read(&object).or_else(|| holders.into_iter().flatten().find_map(inside))
    }

    fn read(object: &Value) -> Option<Self> {
        let word = |names: &[&str]| fields::text(object, names).filter(|text| is_identifier(text));
        let address = |names: &[&str]| word(names).map(|it| assets::address(&it));
        let (transaction, error) = (address(&["transaction", "txHash", "transactionHash"]), word(&["errorReason"]));
        let network = word(&["network", "networkId"]).map(|name| assets::network(&name));
        let state = match field(object, "success")?.as_bool()? {
            true => Settlement::Settled,
            false if error.as_deref() == Some("settlement_pending") => Settlement::Pending,
            false => Settlement::Failed,
        };
        let usdc = network.as_deref().and_then(assets::usdc_on);
        let is_usdc = usdc.is_some_and(|usdc| address(&["asset"]).is_none_or(|asset| asset == usdc));
        let resource = field(object, "resource").and_then(|it| it.as_str().or_else(|| it.get("url")?.as_str()));
        (transaction.is_some() || network.is_some()).then(|| Self {
            state,
            transaction,
            network,
            payer: address(&["payer"]),
            amount: word(&["amount"]).and_then(|units| Amount::from_units(&units)).filter(|_| is_usdc),
            payee: address(&["payTo"]),
            host: resource.filter(|url| url.starts_with("http")).and_then(host_of).filter(|host| is_identifier(host)),
            error,
        })
    }

    /// The same for every copy of one receipt.
    pub(crate) fn id(&self) -> String {
        match &self.transaction {
            Some(transaction) => transaction.clone(),
            None => digest::of_json(json!([self.state, self.network, self.payer, self.error])),
        }
    }
}

/// Free text could be the contents of a request, so it is not kept.
fn is_identifier(text: &str) -> bool {
    text.len() <= 128 && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-:.@+/=".contains(&byte))
}

/// `curl -v` puts `<` before each header.
fn header_value(line: &str) -> Option<&str> {
    let (name, value) = line.trim_start_matches(['<', ' ', '\t']).split_once(':')?;
    HEADERS.iter().any(|header| header.eq_ignore_ascii_case(name.trim())).then_some(value)
}
