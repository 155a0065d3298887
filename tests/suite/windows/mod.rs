//! What only Windows does, or does in its own way.

mod app;
mod files;
mod guard;
mod keychain;
mod setup;
