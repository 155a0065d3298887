//! Reads x402 payments, quotes and receipts, and defines what the gate asks of the spend ledger.
//!
//! The ledger itself is a database, and is in `handrail_spend`.

mod assessment;
mod assets;
mod fields;
mod payment;
mod receipt;
pub mod requests;
mod signed;
mod terms;
#[cfg(test)]
mod tests;
mod wallet;

pub use assessment::Assessment;
pub use fields::decode;
use handrail_base::url::host as host_of;
use handrail_home::config::spend::{Amount, Settings};
pub use payment::{Payee, Payment};
pub use receipt::{MAX_RECEIPT_BYTES, Receipt, ReceiptError, Settlement};
pub use terms::Terms;
