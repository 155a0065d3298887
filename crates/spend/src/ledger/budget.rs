//! What has been used today, and reserving more.

use handrail_base::text;
use handrail_home::{Home, Timestamp};
use handrail_x402::requests::Buyer;
use rusqlite::{Transaction, params};
use serde::Serialize;

use super::{Error, Ledger, Result, amount, stored};
use crate::{Amount, Payment, Settings, Used};

const SECONDS_IN_A_DAY: i64 = 24 * 60 * 60;

/// How a payment stands against the ledger.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Usage {
    pub used: Used,
    /// The ledger already has it.
    pub is_repeat: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "SpendBudget"))]
pub struct Budget {
    pub spent_today: Amount,
    pub left_today: Amount,
    /// The part that went to unknown payees.
    pub trial_spent_today: Amount,
    pub trial_left_today: Amount,
    /// When the next day starts, in RFC 3339.
    pub resets: String,
}

impl Budget {
    pub fn now(home: &Home, settings: &Settings) -> Result<Self> {
        let usage = Ledger::existing(home)?.map(|mut ledger| ledger.usage(&Payment::default())).transpose()?;
        let Used { total, trial } = usage.unwrap_or_default().used;
        let left_today = settings.max_daily.saturating_sub(total);
        let midnight = Timestamp::from_second((date(Timestamp::now()) + 1) * SECONDS_IN_A_DAY);
        Ok(Self {
            spent_today: total,
            left_today,
            trial_spent_today: trial,
            trial_left_today: settings.unknown.max_daily.saturating_sub(trial).min(left_today),
            resets: midnight.unwrap_or(Timestamp::MAX).to_string(),
        })
    }
}

/// In UTC, which is the same for every guard whatever its time zone.
fn date(time: Timestamp) -> i64 {
    time.as_second().div_euclid(SECONDS_IN_A_DAY)
}

/// The ledger, locked against every other process.
pub(crate) struct Today<'l> {
    db: Transaction<'l>,
    day: i64,
    now: Timestamp,
}

/// Of payments, and of receipts. The older ones go when a new day starts.
const MOST_ROWS: u32 = 1_000_000;

impl Ledger {
    pub(crate) fn usage(&mut self, payment: &Payment) -> Result<Usage> {
        let (today, usage) = self.begin(payment)?;
        today.commit().map(|()| usage)
    }

    /// A new day starts only when the date has moved forward. When it moves back, the day that was running goes on.
    pub(crate) fn begin(&mut self, payment: &Payment) -> Result<(Today<'_>, Usage)> {
        let (db, now) = self.write()?;
        let moved =
            db.execute("UPDATE clock SET day = iif(?1 > seen, ?1, day), seen = ?1 WHERE seen != ?1", [date(now)])?;
        let day: i64 = db.query_row("SELECT day FROM clock", [], |row| row.get(0))?;
        if moved > 0 {
            // What was paid on this date counts again when the clock comes back to it.
            let rejoin = "UPDATE payments SET day = ?1 WHERE time / ?2 = ?3";
            db.execute(rejoin, [day, SECONDS_IN_A_DAY * 1000, date(now)])?;
            // By count and not by age, so that a wrong clock loses nothing.
            for table in ["payments", "receipts"] {
                let old = format!("DELETE FROM {table} WHERE rowid <= (SELECT max(rowid) FROM {table}) - {MOST_ROWS}");
                db.execute(&old, [])?;
            }
        }
        let usage = db.query_row(
            "SELECT coalesce(sum(amount), 0), coalesce(sum(amount * is_trial), 0),
                    EXISTS (SELECT 1 FROM payments WHERE id = ?2)
             FROM payments WHERE day = ?1",
            params![day, payment.id()],
            |row| {
                let used = Used { total: amount(row.get(0)?), trial: amount(row.get(1)?) };
                Ok(Usage { used, is_repeat: row.get(2)? })
            },
        )?;
        Ok((Today { db, day, now }, usage))
    }

    /// Takes back one reservation of a payment that was not sent after all. It stays if it was sent another time.
    pub fn release(&mut self, payment: &Payment) -> Result<()> {
        let (db, _) = self.write()?;
        db.execute("UPDATE payments SET sends = sends - 1 WHERE id = ?1", [payment.id()])?;
        db.execute("DELETE FROM payments WHERE id = ?1 AND sends = 0", [payment.id()])?;
        Ok(db.commit()?)
    }
}

impl Today<'_> {
    pub(crate) fn add(&self, payment: &Payment, buyer: &Buyer, is_trial: bool) -> Result<()> {
        let id = payment.id().ok_or_else(|| Error::Database("the payment has no key".into()))?;
        let [agent, server, tool] = [&buyer.agent, &buyer.server, &buyer.tool].map(|name| text::one_line(name, 120));
        self.db.execute(
            "INSERT INTO payments VALUES (?, ?, ?, ?, ?, ?, 1, ?, ?, ?, ?, ?, ?, ?)
             ON CONFLICT (id) DO UPDATE SET sends = sends + 1",
            params![
                id,
                self.now.as_millisecond(),
                self.day,
                stored(payment.amount),
                payment.other_amount,
                is_trial,
                payment.payee.address,
                payment.payee.host,
                payment.network,
                agent,
                server,
                tool,
                buyer.check
            ],
        )?;
        Ok(())
    }

    pub(crate) fn commit(self) -> Result<()> {
        Ok(self.db.commit()?)
    }
}
