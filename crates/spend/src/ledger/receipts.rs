//! Keeps receipts, each once. A receipt is the seller's word, so none ever gives budget back.

use handrail_home::Timestamp;
use rusqlite::{OptionalExtension, Transaction, params};

use super::{Ledger, Result, stored};
use crate::{Payment, Receipt, Settlement};

/// The ledger stores a settlement as its place in this list. A later receipt replaces an earlier one only if it is
/// further along in it.
pub(super) const SETTLEMENTS: [Settlement; 3] = [Settlement::Pending, Settlement::Failed, Settlement::Settled];

fn stored_state(settlement: Settlement) -> i64 {
    (0..).zip(SETTLEMENTS).find(|(_, state)| *state == settlement).map_or(0, |(number, _)| number)
}

impl Ledger {
    /// Keeps all or none, and says of each whether it is new.
    pub fn ingest(&mut self, receipts: &[Receipt]) -> Result<Vec<bool>> {
        let (db, now) = self.write()?;
        let are_new = receipts.iter().map(|receipt| keep(&db, receipt, None, now)).collect::<Result<_>>()?;
        db.commit()?;
        Ok(are_new)
    }

    /// Keeps the receipt that a server gave for a payment.
    pub fn settle(&mut self, payment: &Payment, receipt: &Receipt) -> Result<()> {
        let (db, now) = self.write()?;
        keep(&db, receipt, payment.id(), now)?;
        Ok(db.commit()?)
    }
}

/// A payment has one receipt, and one transaction may settle several payments.
fn keep(db: &Transaction, receipt: &Receipt, payment: Option<String>, now: Timestamp) -> Result<bool> {
    let Receipt { transaction, network, payer, payee, host, error, .. } = receipt;
    let (id, state, amount) = (receipt.id(), stored_state(receipt.state), stored(receipt.amount));
    let find = "SELECT rowid FROM receipts WHERE payment = ?2 OR (id = ?1 AND (payment IS NULL OR ?2 IS NULL))
                ORDER BY payment IS NULL LIMIT 1";
    let Some(row) = db.query_row(find, params![id, payment], |row| row.get::<_, i64>(0)).optional()? else {
        db.execute(
            "INSERT INTO receipts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![id, payment, now.as_millisecond(), state, transaction, network, payer, amount, payee, host, error],
        )?;
        return Ok(true);
    };
    db.execute(
        "UPDATE receipts SET id = ?2, state = ?3, hash = ?4, error = ?5 WHERE rowid = ?1 AND state < ?3",
        params![row, id, state, transaction, error],
    )?;
    // The amount of a payment that is known is not for a pasted receipt to say.
    db.execute(
        "UPDATE receipts SET amount = iif(payment IS ?2, coalesce(amount, ?3), iif(?2 IS NULL, amount, ?3)),
                payment = coalesce(payment, ?2), network = coalesce(network, ?4), payer = coalesce(payer, ?5),
                payee = coalesce(payee, ?6), host = coalesce(host, ?7)
         WHERE rowid = ?1",
        params![row, payment, amount, network, payer, payee, host],
    )?;
    db.execute(
        "DELETE FROM receipts WHERE payment IS NULL AND rowid != ?1 AND id = (SELECT id FROM receipts WHERE rowid = ?1)",
        [row],
    )?;
    Ok(false)
}
