//! Offers about one's own maps.

use super::*;
use crate::judged::{Judged, rule};
use crate::support::{HOUSE_RULES, assert_mentions};

const MAP: &str = ".handrail/maps/house.toml";

#[test]
fn a_wrong_stop_changes_nothing_until_a_person_accepts() {
    let sandbox = Sandbox::new();
    let saved = format!("\u{feff}# Mine\n{HOUSE_RULES}").replace("paths", "Paths").replace('\n', "\r\n");
    sandbox.write(MAP, &saved);
    let check = checked(&sandbox, "touch contract-sample.md");
    let said = sandbox.handrail(&["override", &check, "--rule", "contracts", "--reason", "A \x1b[2Ksample"]).run();
    let id = listed(&sandbox)[0]["id"].as_str().unwrap().to_owned();
    assert_mentions(&said.succeeded().stdout, &["has not changed", &format!("handrail offers show {id}")]);
    let shown = sandbox.handrail(&["offers", "show", &id[..5]]).run().succeeded().stdout;
    assert_mentions(
        &shown,
        &["an agent, for tester: \"A <U+001B>[2Ksample\"", "| touch contract-sample.md", "+holds = [", "Change 3."],
    );

    assert_eq!(sandbox.handrail(&["offers", "accept", &id]).run_with("y\n").code, 2);
    assert_eq!(sandbox.typing(&format!("offers accept {id}"), "n\n").code, 1);
    assert_mentions(&accept(&sandbox, &format!("{id} --change 9")).stdout, &["numbered 1 to 3"]);
    assert_eq!(
        ["accept", "decline", "list"].map(|verb| verdict(&sandbox, &format!("handrail offers {verb}"))),
        ["stop", "stop", "allow"]
    );
    assert_eq!((sandbox.read(MAP), decisions(&sandbox).len()), (saved.clone(), 0));

    let saved = saved.replace("# Mine", "# Edited since the offer was made");
    sandbox.write(MAP, &saved);
    assert_mentions(&accept(&sandbox, &id).succeeded().stdout, &["Accepted by tester"]);
    let added = "when = '!(kind == \"shell\" && command == \"touch contract-sample.md\")'\r\nholds = [\"touch contract-sample.md\"]\r\n";
    assert_eq!(sandbox.read(MAP), saved.replace("[\"contract*\"]\r\n", &format!("[\"contract*\"]\r\n{added}")));
    assert_eq!(["touch contract-sample.md", "touch contract.md"].map(|it| verdict(&sandbox, it)), ["allow", "stop"]);
    let backup = sandbox.home.join(".handrail/backups/maps").read_dir().unwrap().next().unwrap().unwrap().path();
    assert_eq!(sandbox.read(backup), saved);
    sandbox.handrail(&["rules", "test"]).run().succeeded();
    sandbox.handrail(&["log", "verify"]).run().succeeded();
    let decision = &decisions(&sandbox)[0];
    assert_eq!(
        json!([decision["rule"], decision["accepted"], decision["via"]]),
        json!(["house/contracts", true, "terminal"])
    );
    assert!(listed(&sandbox).is_empty());
    assert_mentions(&accept(&sandbox, &id).stdout, &["tester has already accepted"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_change_that_went_stale_while_it_was_shown_is_refused() {
    let sandbox = Sandbox::with_house_rules();
    let id = offered(&sandbox, "touch contract.md", "contracts", "wrong_stop");
    let edited = HOUSE_RULES.replace("paths = [\"contract*\"]", "paths = [\"contract*\"]\nwhen = 'kind == \"shell\"'");
    sandbox.write("edited.toml", &edited);
    // The person's editor saves the map once the question is on the screen.
    let line = format!(
        "(until grep -qs y/N ~/screen; do sleep 0.05; done; cp ~/edited.toml ~/{MAP}; echo y) | \
         script --quiet --flush --return --command \"$0 offers accept {id}\" ~/screen"
    );
    let refused = sandbox.command("sh").args(["-c", &line]).arg(crate::support::binary("handrail")).run();
    assert_mentions(&refused.stdout, &["the map has changed since"]);
    assert_eq!((refused.code, sandbox.read(MAP)), (1, edited));
    accept(&sandbox, &id).succeeded();
    assert_eq!(verdict(&sandbox, "touch contract.md"), "allow");
}

#[test]
fn each_verdict_names_a_rule_that_fits_it() {
    let sandbox = Sandbox::with_house_rules();
    let (passed, stopped) = (checked(&sandbox, "touch deed.md"), checked(&sandbox, "touch contract.md"));
    for (check, rule, verdict, code, why) in [
        (&passed, "contracts", "wrong_stop", 1, "the verdict is `missed`"),
        (&passed, "contract", "missed", 1, "against a rule called contract;"),
        (&stopped, "contracts", "missed", 1, "did not miss it"),
        (&stopped, "contracts", "wrong", 2, "wrong_nudge"),
    ] {
        let refused = overriding(&sandbox, check, rule, verdict);
        assert!(refused.code == code && refused.stderr.contains(why), "{verdict}: {}", refused.stderr);
    }
    for (check, verdict) in [(&passed, "missed"), (&stopped, "right")] {
        let receipt = overriding(&sandbox, check, "house/contracts", verdict).succeeded().json();
        accept(&sandbox, receipt["offer"].as_str().unwrap()).succeeded();
    }
    assert_mentions(
        &sandbox.read(MAP),
        &["[\"contract*\", \"./deed.md\"]\nbreaks = [\"touch deed.md\", \"touch contract.md\"]"],
    );
    assert_eq!(verdict(&sandbox, "rm deed.md"), "stop");
    assert_mentions(
        &sandbox.handrail(&["why", &passed]).run().stdout,
        &["house/contracts reported as missed: A sample"],
    );
}

#[test]
fn repeats_merge_a_loop_is_bounded_and_what_is_declined_stays_away() {
    let sandbox = Sandbox::with_house_rules();
    let again = |number: u32| report(&sandbox, &format!("touch contract-{number}"), "contracts", "wrong_stop");
    let id = again(0)["offer"].as_str().unwrap().to_owned();
    assert_eq!((&again(0)["offer"], &listed(&sandbox)[0]["count"]), (&json!(id), &json!(2)));
    (1..10).for_each(|number| assert!(again(number)["offer"].is_string()));
    assert_mentions(&again(10).to_string(), &["Too many"]);

    sandbox.handrail(&["offers", "decline", &id, "--reason", "It is a real one"]).run().succeeded();
    assert_mentions(&again(0).to_string(), &["not offered again"]);
    assert_eq!((listed(&sandbox).len(), sandbox.read(MAP).as_str()), (9, HOUSE_RULES));
    assert_eq!(decisions(&sandbox)[0]["words"], "It is a real one");

    sandbox.write(".handrail/state/offers/abc.json", r#"{"format": 2}"#);
    assert_mentions(&sandbox.handrail(&["offers"]).run().stderr, &["a later version of Handrail"]);
}

#[test]
fn the_judge_is_shown_the_case_once_it_is_accepted() {
    let judged = Judged::new(&[rule("colours", "nudge", "")]);
    let shown_when_judging = |call, content| {
        judged.hook(&[], &judged.write(call, content));
        let check = judged.settled_log().pop().unwrap()["id"].as_str().unwrap().to_owned();
        (check, judged.model.requests().last().unwrap().instructions().contains("a crimson logo"))
    };
    let (check, _) = shown_when_judging("1", "a crimson logo");
    let receipt = overriding(&judged.sandbox, &check, "colours", "wrong_nudge").succeeded().json();
    assert!(!shown_when_judging("2", "another").1);
    accept(&judged.sandbox, receipt["offer"].as_str().unwrap()).succeeded();
    assert!(shown_when_judging("3", "a third").1);
}
