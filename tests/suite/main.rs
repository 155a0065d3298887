//! Black-box tests of the real binaries. Run them with `cargo xtask test`, which builds and installs what they need.
//!
//! Those that need a desktop, a real agent, a database or a tool of Linux's own are for Linux alone.
#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports, reason = "the other tests use it"))]

mod agents;
#[cfg(target_os = "linux")]
mod app;
#[cfg(target_os = "linux")]
mod architecture;
mod asks;
mod check;
mod corrections;
#[cfg(target_os = "linux")]
mod doctor;
#[cfg(target_os = "linux")]
mod faults;
mod guard;
mod hook;
mod journal;
mod judged;
mod limits;
#[cfg(target_os = "linux")]
mod logging;
mod lookups;
#[cfg(target_os = "linux")]
mod manual;
#[cfg(target_os = "linux")]
mod model;
mod offers;
mod own_tools;
#[cfg(target_os = "linux")]
mod pages;
mod policies;
mod preview;
mod proxy;
#[cfg(target_os = "linux")]
mod remote;
mod review;
mod rewind;
#[cfg(target_os = "linux")]
mod routes;
mod rules;
mod scan;
#[cfg(target_os = "linux")]
mod server;
mod setup;
#[cfg(target_os = "linux")]
mod shipping;
mod slips;
mod spend;
mod stakes;
mod support;
mod systems;
mod taint;
#[cfg(target_os = "linux")]
mod team;
#[cfg(target_os = "linux")]
mod upgrade;
#[cfg(unix)]
mod watch;
#[cfg(windows)]
mod windows;
#[cfg(target_os = "linux")]
mod without_desktop;
#[cfg(target_os = "linux")]
mod wording;
