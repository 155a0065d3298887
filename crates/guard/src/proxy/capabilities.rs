//! What the proxy offers is what its servers offer.

use handrail_mcp_wire::Object;
use serde_json::json;

use crate::proxy::greeting::drop_tasks;

/// The proxy tells the client of a change to these itself, whenever a server joins or ends.
const LISTS: [&str; 3] = ["tools", "prompts", "resources"];
/// These contain what the protocol itself does not define, each under its own name.
const EXTENSIONS: [&str; 2] = ["extensions", "experimental"];

/// Where two servers describe one thing differently, the first counts. A server that `may_join` later could have any
/// list, and a client asks only for those that it was offered at the start.
pub fn merged(offers: impl IntoIterator<Item = Object>, may_join: bool) -> Object {
    let mut all = Object::default();
    for mut offer in offers {
        drop_tasks(&mut offer);
        for name in EXTENSIONS {
            if let Some(extensions) = offer.get::<Object>(name) {
                all.change(name, |known| known.add_missing(&extensions));
            }
        }
        if offer.get::<Object>("resources").and_then(|resources| resources.get("subscribe")) == Some(true) {
            all.change("resources", |resources| resources.set("subscribe", &true));
        }
        all.add_missing(&offer);
    }
    for list in LISTS {
        if may_join || all.raw(list).is_some() {
            all.change(list, |offer| offer.set("listChanged", &json!(true)));
        }
    }
    all
}

/// The names of the extensions in `offer` that the proxy passes on.
pub fn extensions(offer: &Object) -> Vec<String> {
    let offer = merged([offer.clone()], false);
    let each = EXTENSIONS.iter().filter_map(|name| offer.get::<serde_json::Map<_, _>>(name));
    each.flat_map(|extensions| extensions.into_iter().map(|(name, _)| name)).collect()
}

/// Whether `method` is named after the extension, as `search/run` is after `com.example/search`.
pub fn is_named_after(method: &str, extension: &str) -> bool {
    let own_name = extension.rsplit('/').next().unwrap_or(extension);
    method.starts_with(extension) || method.trim_start_matches("notifications/").split('/').next() == Some(own_name)
}
