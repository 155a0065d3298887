//! The team's maps, with their versions.

use jiff::Timestamp;

use crate::KindSetting;

handrail_base::wire! {
    /// `GET /v1/rules/fast`: all that a machine needs to enforce the team's rules by itself. It honours `If-None-Match`.
    pub struct RuleSet {
        /// Changes whenever the rest does. In quotes, it is the `ETag`.
        pub revision: String,
        pub maps: Vec<LiveMap>,
        pub kinds: Vec<KindSetting>,
        /// The model that the server provides, if any.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub judge: Option<crate::TeamJudge>,
        /// Its id.
        pub workspace: String,
        /// As in [`crate::Workspace`].
        pub detailed_projects: Vec<String>,
        /// When the database was last restored from a backup.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "ts", ts(type = "string | null"))]
        #[cfg_attr(feature = "schema", schemars(with = "Option<crate::Time>"))]
        pub restored: Option<Timestamp>,
    }

    pub struct LiveMap {
        pub id: String,
        pub version: u32,
        /// The TOML, as it was saved.
        pub text: String,
    }

    /// `GET /v1/maps`
    pub struct TeamMaps {
        pub maps: Vec<TeamMap>,
    }

    /// `GET /v1/maps/{id}/export` gives the live version's TOML. `DELETE /v1/maps/{id}` retires the map, and keeps its
    /// history.
    pub struct TeamMap {
        pub id: String,
        pub name: String,
        pub description: Option<String>,
        pub apps: Vec<String>,
        /// `None` while there are only drafts, and once it is retired.
        pub live: Option<u32>,
        pub drafts: u32,
        /// Of the live version, or else of the newest.
        pub fields: Vec<String>,
        pub rules: Vec<TeamRule>,
    }

    pub struct TeamRule {
        pub id: String,
        pub text: String,
        /// What it applies to, in words. It is empty for a map that is not live, if an older server saved it.
        #[serde(default)]
        pub reach: String,
        pub response: handrail_engine::map::Response,
        pub owner: Option<String>,
        pub quote: Option<handrail_engine::map::Quote>,
        pub fix: Option<String>,
        pub learning: bool,
        /// A model decides it.
        #[serde(default)]
        pub judge: bool,
        /// It is judged, and has an instant check that can find it broken with no model.
        #[serde(default)]
        pub instant: bool,
    }

    /// `GET /v1/maps/{id}`
    pub struct MapHistory {
        pub map: TeamMap,
        /// Newest first.
        pub versions: Vec<MapVersion>,
    }

    #[derive(Copy, Eq)]
    pub enum VersionState {
        Draft,
        Live,
        Replaced,
        Rejected,
        Retired,
    }

    pub struct MapVersion {
        pub map: String,
        pub version: u32,
        pub state: VersionState,
        pub text: String,
        pub note: Option<String>,
        /// The version that was live when this one was written.
        pub base: Option<u32>,
        pub author: String,
        #[cfg_attr(feature = "ts", ts(type = "string"))]
        #[cfg_attr(feature = "schema", schemars(with = "crate::Time"))]
        pub written: Timestamp,
        /// Who approved or rejected it.
        pub reviewer: Option<String>,
        pub retired_by: Option<String>,
    }

    /// `POST /v1/maps` adds a version to the map that the text names, and gives [`MapVersion`]. The same text as the live
    /// version's, or as an open draft's, adds nothing. `POST /v1/maps/{id}/versions/{n}/approve` and `…/reject` settle a
    /// draft; approving is a 409 if its base is no longer live. Its author may reject it too.
    #[derive(Default)]
    pub struct SaveMap {
        pub text: String,
        #[serde(default)]
        pub note: Option<String>,
        /// If given, and the live version is another, the reply is 409. 0 stands for none.
        #[serde(default)]
        pub base: Option<u32>,
        /// For an editor: make it live at once.
        #[serde(default)]
        pub approve: bool,
        /// The text starts a map, so the reply is 409 if its id has any version.
        #[serde(default)]
        pub is_new: bool,
        /// Save it even if it newly names an argument that its tools do not have.
        #[serde(default)]
        pub force: bool,
    }

    /// `POST /v1/maps/try` gives the `Decision` of the live maps, and records nothing.
    pub struct TryAction {
        pub action: handrail_analysis::Action,
        /// An unsaved map, which stands in for the live one with its id.
        #[serde(default)]
        pub text: Option<String>,
    }

    /// `POST /v1/maps/lint` takes [`SaveMap`], and saves nothing.
    pub struct MapFaults {
        pub faults: Vec<MapFault>,
        /// For a map that loads: examples that fail, and arguments that its tools do not have.
        pub warnings: Vec<MapFault>,
    }

    pub struct MapFault {
        /// Counted from 1.
        pub line: Option<u32>,
        pub message: String,
    }
}
