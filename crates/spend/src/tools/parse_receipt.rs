use handrail_home::Home;
use handrail_mcp_tools::{Caller, Result, Tool};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Receipt;

#[derive(Deserialize, JsonSchema)]
pub struct ParseReceipt {
    /// Settlement JSON, or the base64 value of a PAYMENT-RESPONSE or X-PAYMENT-RESPONSE header.
    receipt: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Parsed {
    receipts: Vec<Receipt>,
}

impl Tool<Home> for ParseReceipt {
    const NAME: &str = "parse_receipt";
    const TITLE: &str = "Read an x402 receipt";
    const DESCRIPTION: &str = "Read an x402 settlement receipt: whether it settled, its transaction, network and payer, \
        and its amount in USDC if it gives one. Nothing is stored, and nothing is checked against a chain.";
    const WHEN: &str = "To learn whether an x402 payment settled, give its receipt to parse_receipt.";
    type Output = Parsed;

    fn run(self, _: &Caller<Home>) -> Result<Parsed> {
        let receipts = Receipt::read_all(&self.receipt).map_err(|fault| format!("It cannot be read: {fault}."))?;
        Ok(Parsed { receipts })
    }
}
