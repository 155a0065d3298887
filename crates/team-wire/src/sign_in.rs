//! Finding the server, and getting a key or a session.

use jiff::Timestamp;

use crate::{Key, Member, Workspace};

pub const DEVICE_GRANT: &str = "urn:ietf:params:oauth:grant-type:device_code";

handrail_base::wire! {
    /// `GET /.well-known/handrail.json`
    pub struct WellKnown {
        /// What comes before `/v1`.
        pub api: String,
    }

    /// `POST /v1/device/code`, as a form or as JSON.
    pub struct DeviceRequest {
        #[serde(default)]
        pub client_id: Option<String>,
        /// Shown on the device page, and the name of the key.
        #[serde(default)]
        pub machine: Option<String>,
    }

    pub struct DeviceCode {
        pub device_code: String,
        /// Such as ABCD-EFGH.
        pub user_code: String,
        pub verification_uri: String,
        pub verification_uri_complete: String,
        pub expires_in: u32,
        pub interval: u32,
    }

    /// `POST /v1/device/token`, as a form or as JSON. Until it is approved, the errors are those of RFC 8628.
    pub struct DeviceTokenRequest {
        #[serde(default)]
        pub grant_type: Option<String>,
        pub device_code: String,
    }

    pub struct DeviceToken {
        /// A personal key.
        pub access_token: String,
        pub token_type: String,
    }

    /// `GET /v1/device/requests/{user_code}`, with a session.
    pub struct DeviceWaiting {
        pub user_code: String,
        pub machine: String,
        #[cfg_attr(feature = "ts", ts(type = "string"))]
        #[cfg_attr(feature = "schema", schemars(with = "crate::Time"))]
        pub asked: Timestamp,
    }

    /// `POST /v1/device/requests/{user_code}`, with a session.
    pub struct DeviceAnswer {
        pub approve: bool,
        /// One of the person's workspaces, by id.
        pub workspace: String,
    }

    /// `POST /v1/session` sets the cookie and gives [`Me`]. `DELETE /v1/session` ends a session, or revokes the key
    /// that it is sent with.
    pub struct PasswordSignIn {
        pub email: String,
        pub password: String,
    }

    /// `POST /v1/session/workspace` moves a session to another of the person's workspaces, and gives [`Me`].
    pub struct WorkspaceChoice {
        pub workspace: String,
    }

    /// `POST /v1/session/password`. It ends the person's other sessions.
    pub struct PasswordChange {
        pub current: String,
        pub new: String,
    }

    /// `GET /v1/me`
    pub struct Me {
        pub workspace: Workspace,
        /// Whose key or session it is. An agent key is nobody's.
        pub member: Option<Member>,
        pub key: Option<Key>,
        /// With a session: all the person's workspaces.
        pub workspaces: Vec<Workspace>,
        /// With a session: the value for `X-CSRF-Token`.
        pub csrf: Option<String>,
    }

    /// `GET /v1/join/{token}`. The link that people are given is `/join#TOKEN`, and works once.
    pub struct Joining {
        /// `None` for the server's first link, which also creates the first workspace.
        pub workspace: Option<String>,
        pub email: Option<String>,
        /// The address has an account already, so its password is asked for, and none is set.
        pub has_account: bool,
        /// The link sets a new password for that address, and needs no name.
        pub is_reset: bool,
    }

    /// `POST /v1/join/{token}` sets the cookie and gives [`Me`].
    pub struct Join {
        /// For a new account.
        #[serde(default)]
        pub name: String,
        pub password: String,
        /// For the first link.
        #[serde(default)]
        pub email: Option<String>,
        /// For the first link: the workspace's name.
        #[serde(default)]
        pub workspace: Option<String>,
    }
}
