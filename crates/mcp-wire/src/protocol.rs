//! The protocol's names and numbers, and Handrail's own additions to them.

use serde_json::{Value, json};

use crate::Object;

pub const PARSE_ERROR: i32 = -32700;
pub const INVALID_REQUEST: i32 = -32600;
pub const METHOD_NOT_FOUND: i32 = -32601;
pub const INVALID_PARAMS: i32 = -32602;
pub const INTERNAL_ERROR: i32 = -32603;

/// In the 2026 generation, each request has these three in its `_meta`.
pub const VERSION_KEY: &str = "io.modelcontextprotocol/protocolVersion";
pub const CAPABILITIES_KEY: &str = "io.modelcontextprotocol/clientCapabilities";
pub const CLIENT_KEY: &str = "io.modelcontextprotocol/clientInfo";
/// In the `_meta` of what is sent for a `subscriptions/listen`, that request's id.
pub const SUBSCRIPTION_KEY: &str = "io.modelcontextprotocol/subscriptionId";

/// In the `data` of an error by which a check refuses a request, that check's id.
pub const CHECK_KEY: &str = "handrail/check";
/// The one tool of a remote server that waits for a sign-in. It is Handrail's, not the server's.
pub const SIGN_IN_TOOL: &str = "handrail_sign_in_status";

/// How Handrail introduces itself, as a client or as a server.
pub fn own_info() -> Value {
    json!({"name": "handrail", "version": env!("CARGO_PKG_VERSION")})
}

/// Adds what the 2026 generation requires of a result of `method`, where it is missing.
pub fn make_stateless(result: &mut Object, method: &str) {
    if result.raw("resultType").is_none() {
        result.set("resultType", "complete");
    }
    let is_cacheable = method.ends_with("/list") || matches!(method, "resources/read" | "server/discover");
    if is_cacheable && result.raw("ttlMs").is_none() {
        result.set("ttlMs", &0);
        result.set("cacheScope", "private");
    }
}
