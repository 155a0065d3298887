//! A bound on the work that rules may cause. A hook that times out lets the call run, so no map may take long.

use std::cell::Cell;

/// Counts steps rather than time, so that a decision is the same on every machine. A step is roughly 10 ns of work or
/// 4 bytes of memory.
pub struct Budget {
    left: Cell<usize>,
}

/// The budget ran out.
pub struct Spent;

impl Budget {
    /// What one rule may use.
    pub const RULE: usize = 20_000_000;
    /// What all the maps of projects may use together.
    pub const PROJECTS: usize = 60_000_000;

    pub fn new(steps: usize) -> Self {
        Self { left: Cell::new(steps) }
    }

    pub fn spend(&self, steps: usize) -> Result<(), Spent> {
        self.left.set(self.left.get().saturating_sub(steps));
        if self.is_spent() { Err(Spent) } else { Ok(()) }
    }

    pub fn is_spent(&self) -> bool {
        self.left.get() == 0
    }
}

impl Spent {
    pub const REASON: &str = "checking it takes too much work";
}
