//! Who is calling: accounts, members, sessions and keys.

pub mod accounts;
pub mod attempts;
mod caller;
pub mod device;
pub mod invitations;
pub mod join;
pub mod keys;
pub mod links;
pub mod members;
pub mod secret;
pub mod sessions;
pub mod workspaces;

pub use caller::{Access, Caller, Proof};

/// One lock for every change to people, since an account spans workspaces.
const LOCK: &str = "people";
