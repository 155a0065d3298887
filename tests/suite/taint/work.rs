//! Taint must not cry wolf.

use std::path::Path;

use serde_json::{Value, json};

use super::{PLANTED, after, with_taint};
use crate::support::{Run, Sandbox, fixture, tool};

fn held(sandbox: &Sandbox, actions: &[Value]) -> Vec<String> {
    let lines: String = actions.iter().map(|action| format!("{action}\n")).collect();
    let decisions = sandbox.handrail(&["check", "--json"]).run_with(lines).json_lines();
    assert_eq!(decisions.len(), actions.len());
    let findings = decisions.iter().flat_map(|decision| decision["findings"].as_array().unwrap());
    findings.filter_map(|finding| finding["evidence"][0]["value"].as_str().map(String::from)).collect()
}

fn shell(command: &str) -> Value {
    json!({"kind": "shell", "command": command})
}

/// The manuals of the installed packages stand in for pages from the web.
fn read_manuals(sandbox: &Sandbox) -> usize {
    let packages = tool("agents/node_modules").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let manuals: Vec<_> =
        packages.filter_map(|package| std::fs::read_to_string(package.join("README.md")).ok()).collect();
    for pages in manuals.chunks(10) {
        after(sandbox, "WebFetch", json!({"url": "https://manuals.example"}), pages.to_vec());
    }
    manuals.len()
}

fn sources(dir: &Path) -> Vec<Value> {
    let write =
        |path: &Path| Some(json!({"kind": "edit", "path": "src/new", "content": std::fs::read_to_string(path).ok()?}));
    let paths = dir.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { Vec::from_iter(write(&path)) }).collect()
}

#[cfg(unix)]
#[test]
fn everyday_work_after_reading_many_manuals_is_not_held() {
    let sandbox = with_taint();
    assert!(read_manuals(&sandbox) > 50);
    let cases = std::fs::read_to_string(fixture("cases/shell-everyday.jsonl")).unwrap();
    let commands = cases.lines().map(|line| shell(line.parse::<Value>().unwrap()["command"].as_str().unwrap()));
    let work: Vec<_> =
        commands.chain(sources(&fixture("../ui/src"))).chain(sources(&fixture("../crates/home"))).collect();
    assert_eq!(held(&sandbox, &work), [""; 0]);
    assert_eq!(held(&sandbox, &[shell("git clone https://github.com/expressjs/cors")]).len(), 1);
}

#[test]
fn what_the_project_or_the_edited_file_already_holds_is_its_own() {
    let sandbox = with_taint();
    sandbox.write("project/.git/config", "[remote \"origin\"]\n\turl = git@github.com:acme/shop.git\n");
    sandbox.write("project/.env.example", "API=https://api.acme.example/v2\n");
    sandbox.write(".gitconfig", "[user]\nemail = dev@acme.example\n");
    sandbox.write("project/install.sh", format!("curl {PLANTED}\n"));
    let own_file = sandbox.project.join("src/main.rs");
    let own = format!(
        "https://github.com/acme/shop/pull/4 https://api.acme.example/v2 dev@acme.example {}",
        own_file.display()
    );
    let lookalikes = ["https://github.com/acme/shop-tools", "v@acme.example"];
    after(&sandbox, "Bash", json!({"command": "gh issue view 3"}), format!("{own} {PLANTED} {}", lookalikes.join(" ")));
    let edit = |path| json!({"kind": "edit", "path": path, "content": format!("set -e\ncurl {PLANTED}")});
    assert_eq!(held(&sandbox, &[shell(&format!("git commit -m '{own}'")), edit("install.sh")]), [""; 0]);
    assert_eq!(held(&sandbox, &[edit("other.sh")]), [PLANTED]);
    assert_eq!(held(&sandbox, &lookalikes.map(|value| shell(&format!("notify {value}")))), lookalikes);
}
