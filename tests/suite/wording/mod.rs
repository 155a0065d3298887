//! What agents and users read, pinned in `tests/snapshots`. `INSTA_UPDATE=always cargo xtask test wording::` rewrites those.

mod agents;
mod commands;

use crate::support::{Sandbox, fixture};

const RULES: &str = r#"id = "house"
name = "House rules"

[[rule]]
id = "contracts"
text = "Contracts are never written by an agent."
response = "stop"
owner = "Legal lead"
quote = { by = "Legal", words = "Every word in a contract is chosen by a person." }
fix = "Write a draft in notes/."
paths = ["contract*"]

[[rule]]
id = "releases"
text = "Release files need a second look."
response = "ask"
owner = "Release manager"
paths = ["release*"]

[[rule]]
id = "diary"
text = "An entry starts with its date."
response = "nudge"
fix = "Add today's date."
paths = ["diary*"]
"#;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".handrail/maps/house.toml", RULES);
    sandbox
}

/// Without the paths and check ids that differ from run to run.
fn normalised(sandbox: &Sandbox, text: &str) -> String {
    let text = text.replace(sandbox.home.to_str().unwrap(), "/HOME");
    sandbox.log().iter().fold(text, |text, check| text.replace(check["id"].as_str().unwrap(), "CHECK"))
}

#[track_caller]
fn pin(name: &str, text: &str) {
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(fixture("snapshots"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
}
