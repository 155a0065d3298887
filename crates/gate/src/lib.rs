//! The one path that every action takes, whichever entrance it came by.
//!
//! ```text
//! Call → Decided → Recorded → Ruling ─┬─ Passed, with a Checkpoint of what it could destroy
//!                                     ├─ Refused
//!                                     └─ Ask → (Waiting) → Answered → Passed or Refused
//! ```
//!
//! Each step consumes the one before, so an entrance cannot skip a step or repeat one. Every step lends out the same
//! [`Check`], for reading only.

mod asking;
mod at_risk;
mod basis;
mod cancel;
mod check;
mod deciding;
mod gate;
mod guarded_server;
mod judging;
pub mod listing;
mod marks;
mod modes;
mod paying;
mod prompted;
mod readiness;
mod rules;
mod saving;
pub mod services;
mod shown;
mod steps;
mod tainted;

pub use asking::{Answered, Ask, Asking, Waiting};
pub use cancel::Canceller;
pub use check::{Call, Check};
pub use deciding::{Draft, Whereabouts};
pub use gate::{Entrance, Gate, Options};
pub use guarded_server::GuardedServer;
pub use handrail_journal::Circumstances;
pub use judging::Brief;
pub use modes::{Modes, ServerModes};
pub use paying::{Charge, keep_receipt};
pub use prompted::Prompted;
pub use readiness::Readiness;
pub use rules::Rules;
pub use saving::{Checkpoint, Saved};
pub use steps::{Decided, Passed, Recorded, Refused, Ruling};
pub use tainted::remember;
