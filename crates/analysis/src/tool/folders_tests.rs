//! The files that a call reaches through relative paths, filters and resources.

use handrail_base::paths::Place;
use serde_json::{Value, json};

use crate::{Action, Facts, effects, parse};

fn place() -> Place {
    let (project, home) = ("/home/user/project".to_owned(), "/home/user".to_owned());
    Place { cwd: project.clone(), project, handrail_home: format!("{home}/.handrail"), home, ..Place::default() }
}

fn call(name: &str, arguments: &Value, folders: &[&str]) -> Action {
    let (app, tool) = name.split_once(' ').unwrap();
    let call = json!({"kind": "tool", "app": app, "tool": tool, "arguments": arguments, "folders": folders});
    serde_json::from_value(call).unwrap()
}

fn paths(name: &str, arguments: &Value, folders: &[&str]) -> Vec<String> {
    parse(&call(name, arguments, folders), &place()).paths().map(|it| it.path.replace("/home/user", "~")).collect()
}

fn has_effect(name: &str, arguments: &Value, folders: &[&str], effect: &str) -> bool {
    let (action, place) = (call(name, arguments, folders), place());
    let facts = Facts { watched: vec!["/srv/site".into()], ..Facts::default() };
    let parts = parse(&action, &place).parts;
    parts.iter().flat_map(|part| effects::of(part, &place, &facts)).any(|found| found.name() == effect)
}

#[test]
fn a_relative_path_is_judged_from_each_folder() {
    let notes = ["/home/user/notes"];
    assert_eq!(paths("fs write_file", &json!({"path": "a/b"}), &notes), ["~/notes/a/b", "~/project/a/b"]);
    assert_eq!(paths("fs write_file", &json!({"path": "/a/b"}), &notes), ["/a/b"]);
    assert_eq!(paths("fs write_file", &json!({"path": "b", "cwd": "/a"}), &[]), ["/a/b", "~/project/b"]);
    // Only the folder shows that these paths are files on this machine.
    assert_eq!(paths("vault put_note", &json!({"path": "a.md"}), &notes), ["~/notes/a.md"]);
    assert!(paths("wiki put_note", &json!({"path": "a.md"}), &[]).is_empty());
    assert!(paths("github put_file", &json!({"owner": "a", "path": "a.md"}), &notes).is_empty());
}

#[test]
fn the_built_in_rules_see_what_a_relative_path_reaches() {
    for (name, arguments, folder, effect) in [
        ("fs read_multiple_files", json!({"paths": ["a", "credentials"]}), "~/.aws", "secret.read"),
        ("fs write_file", json!({"path": ".handrail/config.toml"}), "~", "self.edit-home"),
        ("fs move_file", json!({"source": "/tmp/a", "destination": "site/a"}), "/srv", "review.write"),
        ("shell run_command", json!({"command": "rm -rf *"}), "~", "fs.wipe-home"),
        ("shell run_command", json!({"command": "cargo fmt"}), "/srv/site", "review.rewrite"),
        ("git git_checkout", json!({"repo_path": "site", "branch_name": "a"}), "/srv", "review.rewrite"),
    ] {
        assert!(has_effect(name, &arguments, &[folder], effect), "{name} {arguments}");
        assert!(!has_effect(name, &arguments, &[], effect), "{name} {arguments}");
    }
}

#[test]
fn a_server_with_too_many_folders_is_not_judged_by_some_of_them() {
    assert!(has_effect("fs read_file", &json!({"path": "a"}), &["/a"; 65], "shell.unreadable"));
}

#[test]
fn folders_are_looked_for_only_where_they_matter() {
    for (arguments, matter) in [
        (json!({"path": "a"}), true),
        (json!({"edits": [{"filePath": "../a"}]}), true),
        (json!({"uri": "notes://a"}), true),
        (json!({"path": "/a", "content": "b"}), false),
        (json!({"url": "https://example.com", "amount": 3}), false),
    ] {
        let (mut operation, mut was_asked) = (call("a b", &arguments, &[]).operation, false);
        operation.add_server_folders(|_| {
            was_asked = true;
            Vec::new()
        });
        assert_eq!(was_asked, matter, "{arguments}");
    }
}

#[test]
fn a_search_that_shows_text_reads_what_its_filter_picks() {
    for (name, arguments, reads_secret) in [
        ("a grep", json!({"pattern": "KEY", "glob": "*.{env,js}"}), true),
        ("a search_code", json!({"path": ".", "pattern": "KEY", "filePattern": "*.js|*.env"}), true),
        ("a search_for_pattern", json!({"substring_pattern": "KEY", "paths_include_glob": ".env,*.js"}), true),
        ("a search", json!({"query": "KEY", "include": ["*.js", "**/*.pem"]}), true),
        ("a grep", json!({"pattern": "KEY", "glob": "*.{ts,js}", "exclude": ".env"}), false),
        ("a grep", json!({"pattern": "KEY", "glob": ".env", "output_mode": "count"}), false),
        ("a search_files", json!({"path": ".", "pattern": "*.env"}), false),
        ("a find_files", json!({"glob": "*.env"}), false),
    ] {
        assert_eq!(has_effect(name, &arguments, &[], "secret.read"), reads_secret, "{name} {arguments}");
    }
}

#[test]
fn a_resource_is_the_file_that_its_uri_names() {
    let reads_secret =
        |uri: &str, folders| has_effect("a resources/read", &json!({"uri": uri}), folders, "secret.read");
    for uri in [
        "file:///srv/.env",
        "FILE:/srv/%2Eenv#top",
        "file://host/home/user/.aws/config/../../.netrc",
        "file://host/etc/shadow",
        "/srv/.env",
        "workspace:///srv/.env",
    ] {
        assert!(reads_secret(uri, &[]), "{uri}");
    }
    assert!(reads_secret("notes://credentials", &["~/.aws"]));
    for uri in ["file:///srv/a.txt", "notes://credentials", "https://example.com/.env"] {
        assert!(!reads_secret(uri, &[]), "{uri}");
    }
}

#[test]
fn a_prompt_only_reads_whatever_its_arguments_say() {
    let arguments =
        json!({"name": "explain", "arguments": {"command": "rm -rf ~", "action": "delete", "output": "a.md"}});
    assert!(parse(&call("a prompts/get", &arguments, &[]), &place()).read_only());
}
