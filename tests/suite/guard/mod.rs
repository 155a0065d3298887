//! `handrail guard`.

mod held;
mod lifetime;
mod real_servers;
mod relay;
