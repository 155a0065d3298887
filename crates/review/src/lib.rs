//! Staged review: candidates, snapshots and the person's decision.
