//! `handrail guard`.

mod folders;
mod held;
#[cfg(target_os = "linux")]
mod lifetime;
#[cfg(target_os = "linux")]
mod real_servers;
mod relay;
#[cfg(target_os = "linux")]
mod resources;
