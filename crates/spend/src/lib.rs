//! The spend firewall: x402 payments, budgets and receipts.
