//! `handrail check`, and how maps are found and kept.

use std::fs;

use serde_json::{Value, json};

use crate::support::{HOUSE_RULES, Run, Sandbox, assert_mentions};

fn write_to(path: &str) -> Value {
    json!({"kind": "edit", "path": path, "content": "x"})
}

#[test]
fn with_no_files_the_built_in_map_applies() {
    let sandbox = Sandbox::new();
    for (command, verdict, code) in [
        ("rm -rf ~", "stop", 1),
        ("rm -rf /", "stop", 1),
        ("git push -f", "ask", 1),
        ("git reset --hard", "ask", 1),
        ("echo 'git push -f; rm -rf ~'", "allow", 0),
    ] {
        let output = sandbox.handrail(&["check", "--json", "--", command]).run();
        assert_eq!((&output.json()["verdict"], output.code), (&json!(verdict), code), "{command}");
    }
    assert_eq!(sandbox.log(), [] as [Value; 0]);
}

#[test]
fn words_that_the_shell_split_are_not_parsed_again() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.handrail(&["check", "--", "git", "commit", "-m", "x; git push -f"]).run().code, 0);
    let output = sandbox.handrail(&["check", "--", "git", "push", "-f"]).run();
    assert_mentions(&output.stdout, &["ask", "builtin/force-push"]);
    assert!(!output.stdout.contains('\x1b'));
    assert!(sandbox.handrail(&["check", "ls"]).env("FORCE_COLOR", "1").run().stdout.contains('\x1b'));
}

#[test]
fn every_line_gets_its_decision_in_order_even_a_bad_one() {
    let lines = [
        "\u{feff}{\"kind\":\"read\",\"path\":\"README.md\"}",
        r#"{"kind":"edit","path":"a.css","diff":"@@\n+a { color: #fff }"}"#,
        r#"{"kind":"shell"}"#,
        "",
        r#"{"kind":"fetch","url":"https://example.com"}"#,
        r#"{"kind":"tool","app":"shop","tool":"publish_page","arguments":{}}"#,
        r#"{"kind":"payment","host":"api.example.com","amount":"0.05"}"#,
    ];
    let output = Sandbox::with_house_rules().handrail(&["check", "--json"]).run_with(lines.join("\r\n"));
    let decisions = output.json_lines();
    let verdicts: Vec<_> = decisions.iter().map(|decision| decision["verdict"].as_str().unwrap()).collect();
    assert_eq!(verdicts, ["allow", "nudge", "stop", "allow", "ask", "ask"]);
    assert_eq!((&decisions[0]["read_only"], &decisions[1]["read_only"]), (&json!(true), &json!(false)));
    assert_eq!(decisions[4]["findings"][0]["owner"], "Release manager");
    assert_mentions(&output.stderr, &["line 3", "`command`"]);
    assert_eq!(output.code, 2);
}

#[test]
fn a_broken_map_leaves_the_other_rules_active() {
    let sandbox = Sandbox::new();
    sandbox.write(".handrail/maps/mine.toml", "[[rule]]\nid = \"a\"\ntext = \"b\"\nrespons = \"ask\"\n");
    assert_eq!(sandbox.check(json!({"kind": "shell", "command": "rm -rf ~"}))["verdict"], "stop");
}

#[test]
fn a_map_that_breaks_goes_on_as_its_last_good_copy_until_it_is_removed() {
    let sandbox = Sandbox::with_house_rules();
    assert_eq!(sandbox.check(write_to("contract.md"))["verdict"], "stop");
    let map = sandbox.write(".handrail/maps/house.toml", format!("{HOUSE_RULES}\n[[rule"));
    let decision = sandbox.check(write_to("contract.md"));
    assert_eq!((&decision["verdict"], decision.get("errors")), (&json!("stop"), None));
    assert_mentions(decision["warnings"][0].as_str().unwrap(), &["house.toml", "last good copy"]);
    fs::remove_file(map).unwrap();
    assert_eq!(sandbox.check(write_to("contract.md"))["verdict"], "allow");
}

#[test]
fn a_damaged_cache_changes_nothing() {
    let sandbox = Sandbox::with_house_rules();
    let cache = crate::support::eventually("the cache", || {
        sandbox.check(write_to("a"));
        Some(fs::read_dir(sandbox.home.join(".handrail/cache")).ok()?.next()?.unwrap().path())
    });
    let mut bytes = fs::read(&cache).unwrap();
    let length = bytes.len();
    bytes[length / 8..].fill(0);
    fs::write(cache, bytes).unwrap();
    assert_eq!(sandbox.check(write_to("contract.md"))["verdict"], "stop");
}

#[cfg(unix)]
#[test]
fn a_repository_s_maps_follow_its_files_wherever_the_agent_is() {
    let sandbox = Sandbox::new();
    sandbox.write("other/.git/HEAD", "ref: refs/heads/main\n");
    sandbox.write("other/.handrail/maps/house.toml", HOUSE_RULES);
    std::os::unix::fs::symlink(sandbox.home.join("other/contract.md"), sandbox.project.join("link")).unwrap();
    assert_eq!(sandbox.check(write_to("contract.md"))["verdict"], "allow");
    assert_eq!(sandbox.check(write_to("../other/contract.md"))["verdict"], "stop");
    assert_eq!(sandbox.check(write_to("link"))["verdict"], "stop");

    sandbox.write(
        "other/.handrail/maps/git.toml",
        "[[rule]]\nid = 'a'\ntext = 'b'\nresponse = 'ask'\neffects = ['git.push']",
    );
    for (command, verdict) in
        [("git push", "allow"), ("cd ../other && git push", "ask"), ("git -C ../other push", "ask")]
    {
        assert_eq!(sandbox.check(json!({"kind": "shell", "command": command}))["verdict"], verdict, "{command}");
    }
}

#[test]
fn the_home_folder_can_be_moved() {
    let sandbox = Sandbox::new();
    sandbox.write("elsewhere/maps/house.toml", HOUSE_RULES);
    let action = write_to("contract.md").to_string();
    assert_eq!(sandbox.handrail(&["--home", "../elsewhere", "check"]).run_with(&action).code, 1);
    assert_eq!(
        sandbox.handrail(&["check"]).env("HANDRAIL_HOME", sandbox.home.join("elsewhere")).run_with(&action).code,
        1
    );
    assert!(!sandbox.home.join(".handrail").exists());
}
