//! Offers about rules that are not one's own: the built-in ones, and a project's.

use super::*;
use crate::judged::{Judged, rule};
use crate::support::{HOUSE_RULES, assert_mentions};

#[test]
fn a_built_in_rule_is_offered_a_setting_or_a_rule_of_one_s_own() {
    let sandbox = Sandbox::new();
    let config = "# Mine\n[optional]\nreach-only-hosts = [\"a.example.com\"]\n";
    sandbox.write(".handrail/config.toml", config);
    accept(&sandbox, &offered(&sandbox, "curl https://b.example.com", "reach-unlisted-host", "wrong_stop")).succeeded();
    assert_eq!(sandbox.read(".handrail/config.toml"), config.replace("\"]", "\", \"b.example.com\"]"));
    accept(&sandbox, &offered(&sandbox, "git push -f", "force-push", "wrong_stop")).succeeded();
    accept(&sandbox, &offered(&sandbox, "npm install left-pad", "install", "missed")).succeeded();
    accept(&sandbox, &offered(&sandbox, "./tidy --everything", "wipe-home", "missed")).succeeded();
    let commands = ["git push -f", "npm install right-pad", "./tidy --everything", "./tidy"];
    assert_eq!(commands.map(|command| verdict(&sandbox, command)), ["nudge", "ask", "stop", "allow"]);
    sandbox.handrail(&["rules", "test"]).run().succeeded();

    let receipt = report(&sandbox, "handrail approve abc", "self-answer", "wrong_stop");
    assert_mentions(&receipt.to_string(), &["\"offer\":null", "protects Handrail"]);
}

#[cfg(unix)]
#[test]
fn a_project_s_map_changes_only_by_a_yes_and_never_through_a_link() {
    let sandbox = Sandbox::new();
    let map = sandbox.write("project/.handrail/maps/house.toml", HOUSE_RULES);
    let ids = ["touch contract-a", "touch contract-b"].map(|it| offered(&sandbox, it, "contracts", "wrong_stop"));
    assert_eq!(sandbox.read(&map), HOUSE_RULES);
    assert_mentions(&accept(&sandbox, &format!("{} --change 2", ids[0])).succeeded().stdout, &["Commit the change"]);
    assert_mentions(&sandbox.read(&map), &["[\"contract*\", \"!./contract-a\"]"]);

    let elsewhere = sandbox.write("elsewhere.toml", HOUSE_RULES);
    std::fs::remove_file(&map).and_then(|()| std::os::unix::fs::symlink(&elsewhere, &map)).unwrap();
    assert_mentions(&accept(&sandbox, &ids[1]).stdout, &["a link to a file outside"]);
    assert_eq!(sandbox.read(elsewhere), HOUSE_RULES);
}

#[test]
fn a_rule_that_the_judge_gave_no_verdict_on_cannot_be_called_right() {
    let judged = Judged::new(&[rule("colours", "stop", ""), rule("fails", "stop", "")]);
    judged.sandbox.write(".handrail/config.toml", format!("fail_open = true\n{}", judged.model.config()));
    let (sandbox, check) = (&judged.sandbox, checked(&judged.sandbox, "touch a"));
    assert_mentions(&overriding(sandbox, &check, "fails", "right").stderr, &["no verdict from the judge"]);
    assert!(listed(sandbox).is_empty());
    overriding(sandbox, &check, "fails", "missed").succeeded();
    overriding(sandbox, &check, "colours", "right").succeeded();
}

#[test]
fn the_owner_is_told_when_the_judge_s_example_is_cut() {
    let judged = Judged::new(&[rule("colours", "stop", "")]);
    let sandbox = &judged.sandbox;
    let warns = |lines| {
        judged.hook(&[], &judged.write("one", &format!("{}a {{ color: red }}", "b { margin: 0 }\n".repeat(lines))));
        let check = sandbox.log().pop().unwrap();
        let receipt = overriding(sandbox, check["id"].as_str().unwrap(), "colours", "missed").succeeded().json();
        let shown = sandbox.handrail(&["offers", "show", receipt["offer"].as_str().unwrap()]).run().succeeded();
        shown.stdout.contains("too long to keep whole")
    };
    assert_eq!([2, 200].map(warns), [false, true]);
}
