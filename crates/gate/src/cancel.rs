//! Ending a call's wait from another thread.

use std::sync::{Arc, Mutex};

use handrail_base::sync::lock;

/// Ends whatever a call is waiting for, now or next. One serves all the waits of a call.
#[derive(Clone, Default)]
pub struct Canceller(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    is_cancelled: bool,
    end_wait: Option<Box<dyn Fn() + Send>>,
}

impl Canceller {
    pub fn cancel(&self) {
        self.change(|state| state.is_cancelled = true);
    }

    pub fn is_cancelled(&self) -> bool {
        lock(&self.0).is_cancelled
    }

    /// Says how to end the wait that is about to begin. If the call is already cancelled, that happens at once.
    pub fn on_cancel(&self, end_wait: Box<dyn Fn() + Send>) {
        self.change(|state| state.end_wait = Some(end_wait));
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        let mut state = lock(&self.0);
        change(&mut state);
        if let State { is_cancelled: true, end_wait: Some(end_wait) } = &*state {
            end_wait();
        }
    }
}
