//! What an approval is bound to: all that decides what runs, and nothing that does not.

use handrail_analysis::{Action, Operation};
use handrail_base::digest;
use serde_json::{Value, json};

use crate::{Decision, Evidence};

impl Decision {
    /// `options` is whatever else decides what runs, such as a tool's options or a payment's terms.
    pub fn approval_digest(&self, action: &Action, options: &Value) -> String {
        let mut action = action.clone();
        if let Operation::Tool { annotations, folders, .. } = &mut action.operation {
            *annotations = None;
            folders.sort();
        }
        let records: Vec<_> = self.lookups.iter().filter_map(|lookup| lookup.digest.as_ref()).collect();
        let call = match records.is_empty() {
            true => json!({"action": action, "options": options}),
            false => json!({"action": action, "options": options, "records": records}),
        };
        digest::of_json(match self.shown_definition() {
            Some(definition) => json!([call, definition]),
            None => call,
        })
    }

    /// The evidence that an ask about this decision shows.
    pub fn shown_evidence(&self) -> impl Iterator<Item = &Evidence> {
        self.deciding().flat_map(|finding| &finding.evidence)
    }

    /// The digest of the changed tool definition that the ask shows, if it shows one.
    pub fn shown_definition(&self) -> Option<&str> {
        self.shown_evidence().find_map(|evidence| match evidence {
            Evidence::Definition { digest, .. } => Some(digest.as_str()),
            _ => None,
        })
    }
}
