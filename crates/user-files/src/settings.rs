//! Changes one setting in Handrail's own `config.toml`, and keeps every other byte.

use handrail_base::document::{Document, Fault, Syntax};
use handrail_home::config::Config;
use handrail_home::files::Durability;
use handrail_home::{Home, files};
use serde_json::Value;

use crate::user_file;

/// Sets the key at a path such as `["builtin", "force-push"]`, or removes it. A value that Handrail would not read is
/// refused.
pub fn set_setting(home: &Home, at: &[&str], value: Option<Value>) -> Result<(), Fault> {
    set_settings(home, &[(at, value)])
}

/// Several at once, for settings that make sense only together.
pub fn set_settings(home: &Home, changes: &[(&[&str], Option<Value>)]) -> Result<(), Fault> {
    change(home, changes).map_err(|fault| Fault(format!("{}: {fault}", home.config().display())))
}

fn change(home: &Home, changes: &[(&[&str], Option<Value>)]) -> Result<(), Fault> {
    let failed = |error: handrail_home::Error| Fault(error.to_string());
    let real = user_file::resolve(&home.config());
    let snapshot = user_file::read(&real, Syntax::Toml)?;
    let mut document = snapshot.document?;
    let faults = |document: &Document| Config::lint("config.toml", &String::from_utf8_lossy(&document.bytes()));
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
    if user_file::is_read_only(&real) {
        return Err(Fault("it is read-only".into()));
    }
    files::create_private_dir(home.root()).map_err(failed)?;
    if let Some(old) = &snapshot.bytes {
        files::replace_private(&home.backups().join("config.toml.previous"), old, Durability::Synced)
            .map_err(failed)?;
    }
    let replaced = user_file::replace(&real, snapshot.bytes.as_deref(), Some(&document.bytes()))?;
    if replaced { Ok(()) } else { Err(Fault("it changed meanwhile; try again".into())) }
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
