//! The rules that ARCHITECTURE.md gives for what may depend on what.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use serde_json::Value;

use crate::support::{Run, fixture};

const PAGE: &str = include_str!("../../ARCHITECTURE.md");
/// From the lowest to the highest, as the page's headings name them.
const FLOORS: [&str; 5] = ["Pure", "Storage and wires", "The path", "Capabilities", "Programs"];

fn cargo(arguments: &[&str]) -> String {
    let mut cargo = Command::new(env!("CARGO"));
    // Cargo needs these to find the crates that it has downloaded, and the compiler.
    let kept = ["PATH", "HOME", "CARGO_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN"];
    cargo.env_clear().envs(kept.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
    cargo.current_dir(fixture("..")).args(arguments).arg("--frozen").run().succeeded().stdout
}

/// Every package that is compiled into this one, ours and other people's.
fn linked_into(package: &str) -> BTreeSet<String> {
    let tree = cargo(&["tree", "--package", package, "--edges", "normal,no-proc-macro", "--prefix", "none"]);
    tree.lines().filter_map(|line| line.split(' ').next()).map(String::from).collect()
}

/// The floor of each crate that has a paragraph, by its folder's name. A paragraph starts with that name in bold.
fn floors() -> BTreeMap<&'static str, usize> {
    let (mut floors, mut floor) = (BTreeMap::new(), None);
    for line in PAGE.lines() {
        if let Some(heading) = line.strip_prefix("## ") {
            floor = FLOORS.iter().position(|name| *name == heading);
        } else if let Some(((name, _), floor)) = line.strip_prefix("**`").and_then(|it| it.split_once('`')).zip(floor) {
            assert!(floors.insert(name, floor).is_none(), "{name} has two paragraphs");
        }
    }
    floors
}

fn folder_name(path: &str) -> &str {
    path.trim_end_matches("/Cargo.toml").rsplit('/').next().unwrap()
}

#[test]
fn each_crate_has_a_paragraph_and_depends_on_no_higher_floor() {
    let metadata: Value = serde_json::from_str(&cargo(&["metadata", "--no-deps", "--format-version", "1"])).unwrap();
    let packages = metadata["packages"].as_array().unwrap().iter();
    let mut packages: BTreeMap<_, _> =
        packages.map(|it| (folder_name(it["manifest_path"].as_str().unwrap()), it)).collect();
    packages.remove("tests");
    let floors = floors();
    assert_eq!(Vec::from_iter(floors.keys()), Vec::from_iter(packages.keys()));
    let mut edges = 0;
    for (name, package) in packages {
        for path in package["dependencies"].as_array().unwrap().iter().filter_map(|it| it["path"].as_str()) {
            let other = folder_name(path);
            assert!(floors[other] <= floors[name], "{name} depends on {other}, which is on a higher floor");
            // The command line's package also builds the sidecar's program, so that one `cargo install` brings both.
            let is_program = FLOORS[floors[other]] == "Programs" && (name, other) != ("cli", "sidecar");
            assert!(!is_program, "{name} depends on the program {other}");
            edges += 1;
        }
    }
    assert!(edges > 100, "only {edges} dependencies were found");
}

/// `linking_it` has each of `forbidden`, so that a name that has gone out of use cannot pass for an absence.
#[track_caller]
fn assert_links_none(package: &str, forbidden: &[&str], linking_it: &str) {
    let (linked, by_other) = (linked_into(package), linked_into(linking_it));
    assert!(linked.contains("handrail-engine"), "{linked:?}");
    for name in forbidden {
        assert!(by_other.contains(*name), "{linking_it} no longer links {name}: name what has replaced it");
        assert!(
            !linked.contains(*name),
            "{package} links {name}. See why: cargo tree -p {package} -e normal -i {name}"
        );
    }
}

#[test]
fn the_hooks_path_has_no_keychain_tls_database_grammar_or_async_runtime() {
    let forbidden =
        ["handrail-keychain", "keyring-core", "handrail-net", "rustls", "libsqlite3-sys", "tree-sitter", "tokio"];
    assert_links_none("handrail-sidecar", &forbidden, "handrail");
}

#[test]
fn the_server_has_no_gate_agent_setup_or_keychain() {
    let forbidden = ["handrail-gate", "handrail-agents", "handrail-user-files", "handrail-keychain", "keyring-core"];
    assert_links_none("handrail-server", &forbidden, "handrail");
}

#[test]
fn the_pure_crates_reach_no_file_clock_network_or_environment() {
    let impure = ["std::fs", "std::net::Tcp", "std::env::var", "std::process", "::now()", "read_dir("];
    let reaches = |name: &str| -> Vec<String> {
        let files = sources(fixture("../crates").join(name).join("src"));
        assert!(!files.is_empty(), "{name} has no source");
        let is_impure = |line: &&str| impure.iter().any(|call| line.contains(call));
        files.iter().flat_map(|text| text.lines().filter(is_impure).map(String::from)).collect()
    };
    assert!(!reaches("home").is_empty());
    for (name, _) in floors().into_iter().filter(|(_, floor)| *floor == 0) {
        assert_eq!(reaches(name), [""; 0], "in {name}");
    }
}

/// The text of each source file at or below `path`, without its tests.
fn sources(path: std::path::PathBuf) -> Vec<String> {
    let name = path.file_name().unwrap().to_string_lossy();
    if name.contains("tests") || name.contains("fuzzed") {
        Vec::new()
    } else if path.is_dir() {
        path.read_dir().unwrap().flat_map(|entry| sources(entry.unwrap().path())).collect()
    } else {
        let text = std::fs::read_to_string(&path).unwrap();
        vec![text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned()]
    }
}
