//! `handrail plan`, and a server's switches: dry run, approve and monitor.

mod plan;
mod running;
mod switches;
