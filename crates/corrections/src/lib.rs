//! Learns from what a person tells an agent to do differently.
