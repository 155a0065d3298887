//! The team server's API, as types. The server, the machines that sign in to it, and its pages all use these.
//!
//! A caller sends `Authorization: Bearer KEY`, or from the pages a session cookie and `X-CSRF-Token`. Either belongs
//! to one workspace, so no path names one. Unknown fields are ignored, so a server can be upgraded before its machines.

mod activity;
mod asks;
mod corrections;
mod judge;
mod maps;
mod people;
mod restores;
mod sign_in;
mod tools;

pub use activity::*;
pub use asks::*;
pub use corrections::*;
pub use judge::*;
pub use maps::*;
pub use people::*;
pub use restores::*;
pub use sign_in::*;
pub use tools::*;

/// Stands for a timestamp in schemas.
#[cfg(feature = "schema")]
#[derive(schemars::JsonSchema)]
#[schemars(inline, description = "", extend("format" = "date-time"))]
pub struct Time(pub String);

handrail_base::wire! {
    /// The body of every reply that is not a success.
    pub struct ApiError {
        /// A word for programs, such as `forbidden` or `authorization_pending`.
        pub error: String,
        /// A sentence for people.
        pub error_description: String,
    }

    /// The name of an event on `GET /v1/events`. An event only says what to fetch again, so a missed one loses nothing.
    /// The stream opens with one of each, has a comment every 15 s, and ends when its key or session does.
    #[derive(Copy, Eq, Hash)]
    pub enum Topic {
        /// Maps, their drafts, or tool kinds.
        Rules,
        Asks,
        Tools,
        Activity,
        /// Members, keys or the workspace's preferences.
        People,
        /// Suggested changes to rules.
        Offers,
    }
}
