use handrail_x402::requests::Buyer;
use serde_json::json;

use super::*;
use crate::{Payment, Receipt, Settlement};

fn new_ledger() -> (tempfile::TempDir, Ledger) {
    let dir = tempfile::tempdir().unwrap();
    let ledger = Ledger::open(&Home::new(dir.path().join("home"), dir.path().into())).unwrap();
    (dir, ledger)
}

fn payment(key: &str) -> Payment {
    Payment { key: Some(key.into()), ..Payment::typed("shop", "1") }
}

/// Gives what had been used before it.
fn pay(ledger: &mut Ledger, payment: &Payment) -> String {
    let (today, standing) = ledger.begin(payment).unwrap();
    today.add(payment, &Buyer::default(), false).unwrap();
    today.commit().unwrap();
    standing.used.total.to_string()
}

#[test]
fn a_day_ends_at_midnight_utc_and_a_clock_set_back_frees_nothing() {
    let (_dir, mut ledger) = new_ledger();
    for (time, used) in [
        ("2030-05-09T23:59:59Z", "0.00"),
        ("2030-05-10T00:00:00Z", "0.00"),
        ("2030-05-10T23:59:59Z", "1.00"),
        ("2030-05-01T12:00:00Z", "2.00"),
        ("2030-05-10T12:00:00Z", "3.00"),
        ("2030-05-11T00:00:00Z", "0.00"),
        // A clock that was far ahead does not keep its day going for years.
        ("2040-01-01T00:00:00Z", "0.00"),
        ("2030-05-11T12:00:00Z", "2.00"),
        ("2030-05-12T00:00:00Z", "0.00"),
    ] {
        ledger.clock = Box::new(move || time.parse().unwrap());
        assert_eq!(pay(&mut ledger, &payment(time)), used, "at {time}");
    }
}

#[test]
fn one_nonce_is_one_charge_which_stays_while_any_sending_of_it_stands() {
    let (_dir, mut ledger) = new_ledger();
    ledger.clock = Box::new(|| Timestamp::UNIX_EPOCH);
    let (once, larger) = (payment("a"), Payment { amount: "2".parse().ok(), ..payment("a") });
    assert_eq!([&once, &once, &larger, &once].map(|it| pay(&mut ledger, it)), ["0.00", "1.00", "1.00", "3.00"]);
    let after_release = [(); 3].map(|()| {
        ledger.release(&once).unwrap();
        ledger.usage(&once).unwrap().used.total.to_string()
    });
    assert_eq!(after_release, ["3.00", "3.00", "2.00"]);
}

#[test]
fn a_receipt_counts_once_in_whichever_order_it_comes() {
    let (_dir, mut ledger) = new_ledger();
    let receipt = |hash: &str, success: bool, amount: Option<&str>| {
        let reason = (!success).then_some("settlement_pending");
        let receipt = json!({"success": success, "transaction": hash.repeat(64), "network": "base", "errorReason": reason, "amount": amount});
        Receipt::read_all(&receipt.to_string()).unwrap().remove(0)
    };
    let [first, second, third] = ["1", "2", "3"].map(payment);
    [&first, &second, &third].into_iter().for_each(|it| drop(pay(&mut ledger, it)));
    assert_eq!(ledger.ingest(&[receipt("A", true, Some("1"))]).unwrap(), [true]);
    ledger.settle(&first, &receipt("a", true, None)).unwrap();
    ledger.settle(&first, &receipt("b", false, None)).unwrap();
    ledger.settle(&second, &receipt("a", true, Some("9000000"))).unwrap();
    ledger.settle(&third, &receipt("c", false, Some("250000"))).unwrap();
    assert_eq!(ledger.ingest(&[receipt("c", true, Some("1")), receipt("a", false, None)]).unwrap(), [false, false]);

    let entries = ledger.receipts(10).unwrap();
    assert_eq!(entries.iter().map(|entry| entry.state).collect::<Vec<_>>(), [Some(Settlement::Settled); 3]);
    assert_eq!(Summary::of(&entries).total.to_string(), "2.25");
}
