//! YAML, as task runners and kubectl keep their settings in it.

pub fn read(text: &str) -> Option<serde_json::Value> {
    serde_saphyr::from_str(text).ok()
}
