//! Reads settlement receipts. Only the payment's metadata is taken from one.

use handrail_base::{digest, json};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::fields::field;
use crate::{Amount, Payee, assets, fields, host_of};

pub const MAX_RECEIPT_BYTES: usize = 16 << 20;
const META_KEY: &str = "x402/payment-response";
const WANTED: &str = "Give JSON with `success` and `transaction`, or the base64 value of a PAYMENT-RESPONSE header";
const HEADERS: [&str; 2] = ["payment-response", "x-payment-response"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Settlement {
    /// The seller does not know yet.
    Pending,
    Failed,
    Settled,
}

/// What a seller says about a payment. Nothing here is checked against a chain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Receipt {
    pub state: Settlement,
    pub transaction: Option<String>,
    pub network: Option<String>,
    pub payer: Option<String>,
    /// In USDC. Most receipts give no amount, payee or host.
    #[schemars(with = "Option<String>")]
    pub amount: Option<Amount>,
    pub payee: Option<String>,
    pub host: Option<String>,
    /// A code, such as `insufficient_funds`.
    pub error: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum ReceiptError {
    #[error("it is not valid JSON: {0}")]
    Json(serde_json::Error),
    #[error("not all of it is receipts. {WANTED}")]
    Mixed,
    #[error("line {0} is not a receipt. {WANTED}")]
    Line(u32),
    #[error("there is no receipt. {WANTED}")]
    Empty,
}

impl Receipt {
    /// Reads JSON or base64, alone, in a list or one a line, or the headers of an HTTP response. All or nothing.
    pub fn read_all(text: &str) -> Result<Vec<Self>, ReceiptError> {
        let text = handrail_base::encoding::plain(text).replace('\r', "\n");
        let is_remark = |line: &str| ["#", "//", "```"].iter().any(|mark| line.starts_with(mark));
        let lines: Vec<_> = text.lines().map(str::trim).map(|line| if is_remark(line) { "" } else { line }).collect();
        let (numbered, whole) =
            (|| lines.iter().copied().zip(1..).filter(|(line, _)| !line.is_empty()), lines.join("\n"));
        let headers: Vec<_> = numbered().filter_map(|(line, at)| Some((header_value(line)?, at))).collect();
        let opens_document = |(first, _): (&str, u32)| first.starts_with(['{', '[']) && !first.ends_with(['}', ']']);
        let pieces = match Self::read_piece(&whole) {
            Some(receipts) if !receipts.is_empty() => return Ok(receipts),
            _ if !headers.is_empty() => headers,
            _ if numbered().next().is_some_and(opens_document) => {
                return Err(json::read(whole.as_bytes()).map_or_else(ReceiptError::Json, |_| ReceiptError::Mixed));
            }
            _ => numbered().collect(),
        };
        let read = |(line, at)| Self::read_piece(line).ok_or(ReceiptError::Line(at));
        let receipts = pieces.into_iter().map(read).collect::<Result<Vec<_>, _>>()?.concat();
        if receipts.is_empty() { Err(ReceiptError::Empty) } else { Ok(receipts) }
    }

    fn read_piece(text: &str) -> Option<Vec<Self>> {
        match json::read(text.as_bytes()).unwrap_or_else(|_| text.into()) {
            Value::Array(items) => items.iter().map(Self::find).collect(),
            value => Self::find(&value).map(|receipt| vec![receipt]),
        }
    }

    /// The receipt in an MCP result's `_meta`, or in the new quote that follows a failed settlement.
    pub fn in_result(result: &Value) -> Option<Self> {
        let under = |holder| Self::read(&fields::opened(field(field(result, holder)?, META_KEY)?)?);
        under("_meta").or_else(|| under("structuredContent"))
    }

    /// A receipt, or what contains one: an MCP reply or result, or an object of headers.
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

    /// Fills in what the receipt does not say itself.
    pub fn complete(&mut self, payee: Payee, amount: Option<Amount>) {
        self.payee = self.payee.take().or(payee.address);
        self.host = self.host.take().or(payee.host);
        self.amount = self.amount.or(amount);
    }

    /// The same for every copy of one receipt.
    pub fn id(&self) -> String {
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
