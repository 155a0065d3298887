//! Workspaces, members and keys.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde_json::Value;

handrail_base::wire! {
    pub struct Workspace {
        pub id: String,
        pub name: String,
        /// How long activity is kept. 0 keeps it all.
        pub keep_days: u32,
        /// The names of the projects in which machines send every action with its contents.
        pub detailed_projects: Vec<String>,
    }

    /// `POST /v1/workspaces` makes one, with the admin who asks as its first member. `PATCH /v1/workspace` changes the
    /// present one. Both give [`Workspace`].
    #[derive(Default)]
    pub struct WorkspaceChange {
        #[serde(default)]
        pub name: Option<String>,
        #[serde(default)]
        pub keep_days: Option<u32>,
        #[serde(default)]
        pub detailed_projects: Option<Vec<String>>,
        /// The values that the caller saw, by field. The reply is 409 if any is different now.
        #[serde(default)]
        pub was: BTreeMap<String, Value>,
    }

    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum Role {
        /// Reads, proposes drafts, and answers for the rules that they own.
        Member,
        /// Also approves drafts, and sets tool kinds and mappings.
        Editor,
        /// Also manages members, keys and preferences, and answers any ask.
        Admin,
    }

    pub struct Member {
        pub id: String,
        pub name: String,
        pub email: String,
        pub role: Role,
        /// Such as "Support lead". A rule's `owner` is one of these or a mail address, in any letter case. It is never
        /// matched with `name`, which people choose for themselves.
        pub titles: Vec<String>,
    }

    /// `GET /v1/members`
    pub struct Members {
        pub members: Vec<Member>,
        /// For admins: those not used yet.
        pub invitations: Vec<Invitation>,
        /// The owners that rules name and no member is. Their asks go to the admins.
        pub unclaimed_owners: Vec<String>,
    }

    /// `PATCH /v1/members/{id}` gives [`Member`]. `DELETE` removes the member, and revokes every key that they made.
    pub struct MemberChange {
        #[serde(default)]
        pub role: Option<Role>,
        #[serde(default)]
        pub titles: Option<Vec<String>>,
        /// The values that the caller saw, by field. The reply is 409 if any is different now.
        #[serde(default)]
        pub was: BTreeMap<String, Value>,
    }

    /// `POST /v1/invitations` gives [`Invitation`]. `DELETE /v1/invitations/{id}` withdraws one.
    pub struct Invite {
        pub email: String,
        pub role: Role,
        #[serde(default)]
        pub titles: Vec<String>,
    }

    pub struct Invitation {
        pub id: String,
        pub email: String,
        pub role: Role,
        #[cfg_attr(feature = "ts", ts(type = "string"))]
        #[cfg_attr(feature = "schema", schemars(with = "crate::Time"))]
        pub expires: Timestamp,
        /// Given only when it is made.
        pub link: Option<String>,
    }

    #[derive(Copy, Eq)]
    pub enum KeyKind {
        /// Reads rules, checks, opens asks and reports. It never answers, edits or changes anything.
        Agent,
        /// Acts as its member, with the role that they have now.
        Personal,
    }

    pub struct Key {
        pub id: String,
        pub name: String,
        pub kind: KeyKind,
        pub prefix: String,
        /// The name of the member who made it.
        pub by: String,
        /// That member has been removed. Only a list of keys says so.
        pub maker_has_left: bool,
        #[cfg_attr(feature = "ts", ts(type = "string"))]
        #[cfg_attr(feature = "schema", schemars(with = "crate::Time"))]
        pub created: Timestamp,
        #[cfg_attr(feature = "ts", ts(type = "string | null"))]
        #[cfg_attr(feature = "schema", schemars(with = "Option<crate::Time>"))]
        pub last_used: Option<Timestamp>,
    }

    /// `GET /v1/keys`: one's own, or all for an admin. `DELETE /v1/keys/{id}` revokes one.
    pub struct Keys {
        pub keys: Vec<Key>,
    }

    /// `POST /v1/keys` gives [`MadeKey`].
    pub struct NewKey {
        pub name: String,
        pub kind: KeyKind,
    }

    pub struct MadeKey {
        pub key: Key,
        /// Shown this once.
        pub secret: String,
    }
}
