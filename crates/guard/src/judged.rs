//! A call that waits for the judge does so on a thread of its own, and every other call goes on.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use handrail_engine::Outcome;
use handrail_gate::{Canceller, Decided};

use crate::calls::Queued;
use crate::checker::Checker;
use crate::incoming::Incoming;
use crate::pipes;
use crate::relay::{Relay, lock};

impl Incoming<Vec<u8>> {
    /// The caller holds the turn.
    pub fn await_judge(self, checker: Arc<Checker>, mut checked: Decided) {
        let canceller = Canceller::default();
        lock(&checker.relay.calls).queued.push(Queued {
            ticket: checked.id.clone(),
            id: self.id.clone(),
            canceller: canceller.clone(),
        });
        std::thread::spawn(move || {
            checked.await_judge(&canceller);
            // A write must not slip between another's look-up and its call.
            if checked.decision.read_only || !checker.queue.is_busy() {
                return self.go_on(&checker, checked);
            }
            let shared = Arc::clone(&checker);
            checker.queue.push(move || self.go_on(&shared, checked));
        });
    }

    fn go_on(self, checker: &Arc<Checker>, checked: Decided) {
        let (relay, ticket) = (&checker.relay, checked.id.clone());
        // A cancellation may be older than the verdict, and still wait behind a write to a busy server.
        while is_wanted(relay, &ticket)
            && !relay.client_has_ended.load(Ordering::SeqCst)
            && !pipes::has_caught_up(relay)
        {
            std::thread::sleep(Duration::from_millis(1));
        }
        let _turn = lock(&relay.turn);
        if is_wanted(relay, &ticket) {
            self.settle(checker, checked);
        } else {
            checker.record(checked).abandon(Outcome::Cancelled);
        }
        lock(&relay.calls).queued.retain(|queued| queued.ticket != ticket);
    }
}

fn is_wanted(relay: &Relay, ticket: &str) -> bool {
    lock(&relay.calls).queued.iter().any(|queued| queued.ticket == ticket)
}
