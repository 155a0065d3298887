//! A database that was restored from a backup lacks what came after the backup. Machines may still have it.

use jiff::Timestamp;

use crate::LiveMap;

handrail_base::wire! {
    /// Something that a machine enforces for its team.
    #[serde(tag = "kind")]
    pub enum Enforced {
        Map(LiveMap),
        /// The team has set this tool's kind to `write`.
        Writes { app: String, tool: String },
    }

    /// `POST /v1/restore/held` gives [`HeldReply`]. A machine sends it before it drops anything that it enforces.
    pub struct Held {
        pub machine: String,
        pub enforced: Enforced,
        /// The latest restore that the machine knows of.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "ts", ts(type = "string | null"))]
        #[cfg_attr(feature = "schema", schemars(with = "Option<crate::Time>"))]
        pub restored: Option<Timestamp>,
    }

    pub struct HeldReply {
        /// The server has no record of it, and no editor has decided about it. The machine goes on enforcing it.
        pub is_lost: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "ts", ts(type = "string | null"))]
        #[cfg_attr(feature = "schema", schemars(with = "Option<crate::Time>"))]
        pub restored: Option<Timestamp>,
    }

    /// `GET /v1/restore`. `DELETE` says that an admin has checked the members and keys.
    pub struct Restore {
        /// When the latest restore was made, or noticed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "ts", ts(type = "string | null"))]
        #[cfg_attr(feature = "schema", schemars(with = "Option<crate::Time>"))]
        pub restored: Option<Timestamp>,
        /// How the server knows. It is `None` once an admin has checked the members and keys.
        pub evidence: Option<String>,
        /// What waits for an editor.
        pub lost: Vec<Lost>,
    }

    pub struct Lost {
        pub id: String,
        /// The member or key that sent it, and its machine. The server has only their word for it.
        pub from: String,
        pub enforced: Enforced,
    }

    /// `POST /v1/restore/lost/{id}`. Either way, machines then follow the server again.
    pub struct LostDecision {
        /// Make it live again.
        pub put_back: bool,
        /// For a map, as in [`crate::SaveMap`].
        #[serde(default)]
        pub base: Option<u32>,
    }
}
