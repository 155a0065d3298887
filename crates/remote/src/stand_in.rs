//! Answers in the server's place until a person has signed in. A client drops a server whose first answers are errors.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use handrail_mcp_wire as wire;
use handrail_mcp_wire::{Object, SIGN_IN_TOOL};
use serde_json::{Value, json};

use crate::bridge::Bridge;
use crate::failure::Failure;
use crate::message::Outgoing;

const LOOK_EVERY: Duration = Duration::from_secs(1);

/// `None` for a request that is better told what is wrong.
pub fn answer(request: &Outgoing, id: &str, advice: &str) -> Option<Vec<u8>> {
    let changing = json!({"listChanged": true});
    let result = match request.method.as_str() {
        "initialize" => json!({
            "protocolVersion": request.params.get::<Value>("protocolVersion"),
            "capabilities": {"tools": changing, "prompts": changing, "resources": changing},
            "serverInfo": wire::own_info(),
        }),
        "tools/list" => json!({"tools": [{
            "name": SIGN_IN_TOOL,
            "description": format!("{advice} Its tools appear after that. This tool tells whether it is done."),
            "inputSchema": {"type": "object", "properties": {}},
            "annotations": {"readOnlyHint": true},
        }]}),
        "prompts/list" => json!({"prompts": []}),
        "resources/list" => json!({"resources": []}),
        "resources/templates/list" => json!({"resourceTemplates": []}),
        "ping" => json!({}),
        _ => return None,
    };
    Some(finished(request, id, &result))
}

fn finished(request: &Outgoing, id: &str, result: &Value) -> Vec<u8> {
    let mut result = Object::of(result);
    if request.version.is_some() {
        wire::make_stateless(&mut result, &request.method);
    }
    wire::result(id, &result).into_bytes()
}

pub fn is_status_call(request: &Outgoing) -> bool {
    request.method == "tools/call" && request.params.get::<String>("name").as_deref() == Some(SIGN_IN_TOOL)
}

impl Bridge {
    pub async fn sign_in_status(self: &Arc<Self>, call: &Outgoing) -> Result<Vec<u8>, Failure> {
        let mut params = call.params.clone();
        params.retain(|key| key == "_meta");
        self.pass_on(&self.own_request("tools/list", &params)).await?;
        let text = "The sign-in is done. If the server's tools have not appeared, ask the person to reconnect it.";
        let result = json!({"content": [{"type": "text", "text": text}]});
        Ok(finished(call, call.id.as_deref().unwrap_or("null"), &result))
    }

    /// Tells the client to list again once there is a new token.
    pub fn await_sign_in(self: &Arc<Self>) {
        if self.awaits_sign_in.swap(true, Ordering::Relaxed) {
            return;
        }
        let bridge = Arc::clone(self);
        tokio::spawn(async move {
            let mut refused = bridge.http.access.last();
            loop {
                tokio::time::sleep(LOOK_EVERY).await;
                let token = bridge.http.access.current(&bridge.http.target).await;
                if token.is_none() || token == refused {
                    continue;
                }
                // A session that opens now makes the announcement itself.
                bridge.announce_lists();
                match bridge.session(None).await {
                    Ok(_) => break,
                    Err(Failure::SignIn(_)) => refused = token,
                    Err(_) => tokio::time::sleep(10 * LOOK_EVERY).await,
                }
            }
            bridge.awaits_sign_in.store(false, Ordering::Relaxed);
        });
    }
}
