//! Reading and writing MCP's lines, for the bridge to remote servers and for the proxy too.

use std::io::Write;

use handrail_base::text;
use serde_json::json;

pub use crate::framing::{Envelope, Frame, Lines, MAX_MESSAGE_BYTES};
pub use crate::message::{INTERNAL_ERROR, INVALID_PARAMS, INVALID_REQUEST, Key, PARSE_ERROR, VERSION_KEY};
pub use crate::object::Object;
pub use crate::relay::lock;
pub use crate::replies::{CHECK_KEY, error, tool_error};

/// The one tool of a remote server that waits for a sign-in. It is Handrail's, not the server's.
pub const SIGN_IN_TOOL: &str = "handrail_sign_in_status";

/// In the `_meta` of what is sent for a `subscriptions/listen`, that request's id.
pub const SUBSCRIPTION_KEY: &str = "io.modelcontextprotocol/subscriptionId";

/// `id` is raw JSON.
pub fn request(id: &str, method: &str, params: &Object) -> String {
    format!(r#"{{"jsonrpc":"2.0","id":{id},"method":{},"params":{params}}}"#, json!(method))
}

pub fn notice(method: &str, params: &Object) -> String {
    format!(r#"{{"jsonrpc":"2.0","method":{},"params":{params}}}"#, json!(method))
}

pub fn result(id: &str, result: &Object) -> String {
    format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{result}}}"#)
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

/// A line is dropped if the client has let the log fill up. The journal has every decision.
pub fn log(server: &str, line: &str) {
    if crate::pipes::log_has_room() {
        let line = format!("handrail: {server}: {}\n", text::one_line(line, 1000));
        let _ = std::io::stderr().write_all(line.as_bytes());
    }
}
