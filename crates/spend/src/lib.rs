//! The spend firewall: x402 payments, budgets and receipts. It never signs, and has no funds.

mod assess;
pub mod ledger;
mod lines;
mod requests;
pub mod routes;
#[cfg(test)]
mod tests;
pub mod tools;

pub use assess::would_pay;
pub use handrail_base::url::host as host_of;
pub use handrail_home::config::spend::{Amount, Settings, Strategy};
pub use handrail_x402::{Assessment, MAX_RECEIPT_BYTES, Payee, Payment, Receipt, Settlement, Terms, decode};
pub use lines::{Line, Used, line};
pub use requests::{answer, keep_receipts};
