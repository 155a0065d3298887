//! Payments joined to their receipts, for people.

use std::collections::BTreeMap;

use handrail_home::Timestamp;
use rusqlite::{Row, params};
use serde::Serialize;

use super::{Ledger, Result, amount};
use crate::{Amount, Settlement};

/// A receipt may say that less was taken than was signed for, as under `upto`. It is not believed that more was.
const ENTRIES: &str = "
    SELECT * FROM (
        SELECT p.time, min(p.amount, coalesce(r.amount, p.amount)), p.other_amount, p.payee, p.host,
               coalesce(p.network, r.network), r.state, r.hash, r.payer, r.error, p.agent, p.server, p.tool, p.check_id
        FROM payments p LEFT JOIN receipts r ON r.payment = p.id
        UNION ALL
        SELECT time, amount, NULL, payee, host, network, state, hash, payer, error, NULL, NULL, NULL, NULL
        FROM receipts WHERE payment IS NULL
    ) WHERE state IS NOT NULL OR NOT ?1 ORDER BY time DESC LIMIT ?2";

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "SpendEntry"))]
pub struct Entry {
    /// In RFC 3339.
    pub time: String,
    pub amount: Option<Amount>,
    /// What was paid in another asset, in words.
    pub other_amount: Option<String>,
    pub payee: Option<String>,
    pub host: Option<String>,
    pub network: Option<String>,
    /// `None` for a payment that has no receipt.
    pub state: Option<Settlement>,
    pub transaction: Option<String>,
    pub payer: Option<String>,
    pub error: Option<String>,
    /// These four are `None` for a receipt whose payment Handrail did not see.
    pub agent: Option<String>,
    pub server: Option<String>,
    pub tool: Option<String>,
    pub check: Option<String>,
}

#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Summary {
    pub receipts: usize,
    pub settled: usize,
    pub pending: usize,
    pub failed: usize,
    /// Of the settled ones.
    pub total: Amount,
    /// Settled ones that the total leaves out, as their amount in USDC is not known.
    pub without_amount: usize,
    /// The largest total first.
    pub payees: Vec<PayeeTotal>,
}

#[derive(Debug, Default, PartialEq, Serialize)]
pub struct PayeeTotal {
    pub host: Option<String>,
    pub payee: Option<String>,
    pub settled: usize,
    pub total: Amount,
}

impl Ledger {
    /// Payments and receipts, the newest first.
    pub fn history(&self, limit: u32) -> Result<Vec<Entry>> {
        self.entries(false, limit)
    }

    /// Without the payments that have no receipt.
    pub fn receipts(&self, limit: u32) -> Result<Vec<Entry>> {
        self.entries(true, limit)
    }

    fn entries(&self, needs_receipt: bool, limit: u32) -> Result<Vec<Entry>> {
        let mut statement = self.db.prepare(ENTRIES)?;
        let entries = statement.query_map(params![needs_receipt, limit], entry)?;
        Ok(entries.collect::<rusqlite::Result<_>>()?)
    }
}

fn entry(row: &Row) -> rusqlite::Result<Entry> {
    Ok(Entry {
        time: Timestamp::from_millisecond(row.get(0)?).unwrap_or_default().to_string(),
        amount: row.get::<_, Option<i64>>(1)?.map(amount),
        other_amount: row.get(2)?,
        payee: row.get(3)?,
        host: row.get(4)?,
        network: row.get(5)?,
        state: row
            .get::<_, Option<u8>>(6)?
            .and_then(|state| super::receipts::SETTLEMENTS.get(usize::from(state)).copied()),
        transaction: row.get(7)?,
        payer: row.get(8)?,
        error: row.get(9)?,
        agent: row.get(10)?,
        server: row.get(11)?,
        tool: row.get(12)?,
        check: row.get(13)?,
    })
}

impl Summary {
    pub fn of(receipts: &[Entry]) -> Self {
        let with = |state| receipts.iter().filter(move |entry| entry.state == Some(state));
        let mut amounts = BTreeMap::<_, Vec<_>>::new();
        for entry in with(Settlement::Settled) {
            amounts.entry((entry.host.clone(), entry.payee.clone())).or_default().push(entry.amount);
        }
        let total_of = |((host, payee), amounts): (_, Vec<Option<Amount>>)| PayeeTotal {
            host,
            payee,
            settled: amounts.len(),
            total: amounts.into_iter().flatten().sum(),
        };
        let mut payees: Vec<_> = amounts.into_iter().map(total_of).collect();
        payees.sort_by_key(|payee| std::cmp::Reverse(payee.total));
        Self {
            receipts: receipts.len(),
            settled: with(Settlement::Settled).count(),
            pending: with(Settlement::Pending).count(),
            failed: with(Settlement::Failed).count(),
            total: payees.iter().map(|payee| payee.total).sum(),
            without_amount: with(Settlement::Settled).filter(|entry| entry.amount.is_none()).count(),
            payees,
        }
    }
}
