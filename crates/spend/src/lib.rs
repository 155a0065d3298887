//! The spend firewall: x402 payments, budgets and receipts. It never signs, and holds no funds.

mod assess;
mod assets;
mod fields;
pub mod ledger;
mod lines;
mod payment;
mod receipt;
pub mod routes;
mod signed;
mod terms;
#[cfg(test)]
mod tests;
mod wallet;

pub use assess::{Assessment, assess, reserve, would_pay};
pub use fields::decode;
pub use handrail_base::url::host as host_of;
pub use handrail_home::config::spend::{Amount, Settings, Strategy};
pub use lines::{Line, Used, line};
pub use payment::{Payee, Payment};
pub use receipt::{MAX_RECEIPT_BYTES, Receipt, Settlement};
pub use terms::Terms;
