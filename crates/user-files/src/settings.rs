//! Changes one setting in Handrail's own `config.toml`, and keeps every other byte.

use handrail_base::document::{Document, Fault, Syntax};
use handrail_home::Home;
use handrail_home::config::Config;
use serde_json::Value;

use crate::{Backups, Error, Result, TextFile};

/// Sets the key at a path such as `["builtin", "force-push"]`, or removes it. A value that Handrail would not read is
/// refused.
pub fn set_setting(home: &Home, at: &[&str], value: Option<Value>) -> Result<()> {
    set_settings(home, &[(at, value)])
}

/// Several at once, for settings that make sense only together.
pub fn set_settings(home: &Home, changes: &[(&[&str], Option<Value>)]) -> Result<()> {
    let file = TextFile::open(&home.config())?;
    let text = changed(&file.text, changes).map_err(|fault| Error::Invalid(home.config(), fault))?;
    file.save(home, Backups::Settings, &text).map(drop)
}

fn changed(text: &str, changes: &[(&[&str], Option<Value>)]) -> std::result::Result<String, Fault> {
    let mut document = Document::parse(text.as_bytes(), Syntax::Toml)?;
    let faults = |document: &Document| Config::lint("config.toml", document.text());
    let known = faults(&document);
    for (at, value) in changes {
        let path = document.as_spelled(at);
        match value {
            Some(value) => document.set(&path, value)?,
            None => document.remove(&path)?,
        }
    }
    if let Some(fault) = faults(&document).iter().find(|new| known.iter().all(|old| old.message != new.message)) {
        return Err(Fault(format!("{}. {}", fault.message, fault.suggestion)));
    }
    Ok(document.text().to_owned())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn comments_bom_and_line_ends_stay_and_a_bad_value_is_refused() {
        let dir = tempfile::tempdir().unwrap();
        let home = Home::new(dir.path().join(".handrail"), dir.path().to_owned());
        set_setting(&home, &["tools", "shop", "report_*"], Some(json!("read"))).unwrap();
        assert_eq!(Config::load(&home).unwrap().tools.user.len(), 1);

        let original = "\u{feff}# mine\r\ntypo = 1\r\n[Builtin]\r\nForce-Push = \"ask\" # why\r\n";
        std::fs::write(home.config(), original).unwrap();
        let text = || std::fs::read_to_string(home.config()).unwrap();
        let refusal = set_setting(&home, &["builtin", "force-push"], Some(json!("stpo"))).unwrap_err();
        assert!(refusal.to_string().contains("Did you mean `stop`?"), "{refusal}");
        assert_eq!(text(), original);

        set_setting(&home, &["builtin", "force-push"], Some(json!("off"))).unwrap();
        assert_eq!(text(), original.replace("ask", "off"));
        set_setting(&home, &["optional", "write-only-inside"], Some(json!(["src"]))).unwrap();
        assert!(text().contains("src") && !text().replace("\r\n", "").contains('\n'), "{:?}", text());
        set_setting(&home, &["optional", "write-only-inside"], None).unwrap();
        assert!(!text().contains("src"));
    }
}
