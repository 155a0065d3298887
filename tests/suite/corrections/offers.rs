//! From corrections to the inbox, and forgetting them.

use serde_json::json;

use super::{Session, agree, files_with, kept, learning, open_offers};
use crate::support::{Run, Sandbox, assert_mentions};

fn only_offer(sandbox: &Sandbox) -> String {
    let offers = open_offers(sandbox);
    assert_eq!(offers.len(), 1, "{offers:?}");
    offers[0]["id"].as_str().unwrap().to_owned()
}

#[test]
fn general_wording_is_offered_at_once_and_holds_only_when_accepted() {
    let sandbox = learning();
    let session = Session(&sandbox, "a");
    session.shell("git push origin main");
    session.correct("Never push to main.");
    let offer = only_offer(&sandbox);
    assert_eq!(session.shell("git push origin main"), "");
    agree(&sandbox, &format!("offers accept {offer}"));
    assert_mentions(&session.shell("git push -u origin main"), &["additionalContext", "Never push to main."]);
    assert_eq!(session.shell("git push origin topic"), "");
    sandbox.handrail(&["rules", "test"]).run().succeeded();

    session.correct("I told you, don't push straight to main");
    assert_eq!(open_offers(&sandbox).len(), 0, "it is a rule already");
}

#[test]
fn a_correction_is_offered_when_it_recurs_and_not_again_once_declined() {
    let sandbox = learning();
    let (first, second) = (Session(&sandbox, "a"), Session(&sandbox, "b"));
    first.shell("npm install");
    first.correct("no, use pnpm");
    first.correct("I said use pnpm");
    first.write("a.js", "var a");
    first.correct("Use const, not var");
    assert_eq!(open_offers(&sandbox).len(), 0, "twice about one action is once");

    second.shell("npm test");
    second.correct("We use pnpm here, not npm.");
    let offer = only_offer(&sandbox);
    let shown = sandbox.handrail(&["offers", "show", &offer]).run().stdout;
    assert_mentions(&shown, &["twice", "no, use pnpm", "programs = [\"npm\"]", "judge = true"]);
    agree(&sandbox, &format!("offers decline {offer}"));
    second.shell("npm ci");
    second.correct("never use npm");
    assert_eq!(open_offers(&sandbox).len(), 0);

    sandbox.handrail(&["corrections", "forget", "--all"]).run().succeeded();
    assert_eq!(files_with(&sandbox, "no, use pnpm"), "", "a declined offer keeps no copy");
}

#[test]
fn what_is_forgotten_leaves_the_list_and_its_offer() {
    let sandbox = learning();
    let session = Session(&sandbox, "a");
    session.shell("npm install");
    session.correct("never use npm");
    session.shell("npm test");
    let rude = session.correct("don't run npm, you muppet")["id"].as_str().unwrap().to_owned();
    assert_mentions(
        &sandbox.handrail(&["corrections"]).run().stdout,
        &[&rude, "muppet", "| npm test", &only_offer(&sandbox)],
    );
    assert_mentions(
        &sandbox.handrail(&["corrections", "forget", "nothing"]).run().stderr,
        &["no correction has the id"],
    );
    sandbox.handrail(&["corrections", "forget", &rude[..6]]).run().succeeded();
    assert_eq!((files_with(&sandbox, "muppet").as_str(), open_offers(&sandbox).len()), ("", 1));

    sandbox.write(".handrail/state/corrections/later.json", r#"{"format": 2}"#);
    let listed = sandbox.handrail(&["corrections", "list"]).run();
    assert_eq!(listed.code, 1);
    assert_mentions(&(listed.stdout + &listed.stderr), &["never use npm", "later.json"]);
    assert_eq!(sandbox.handrail(&["corrections", "forget", "--all", "--json"]).run().json(), json!({"forgotten": 1}));
    assert_eq!((kept(&sandbox).len(), open_offers(&sandbox).len()), (0, 0));
}

#[test]
fn only_the_newest_are_kept_and_none_for_ever() {
    let sandbox = learning();
    let session = Session(&sandbox, "a");
    session.shell("make");
    let newest = session.correct("no, that's wrong");
    let add = |id: String, hours: i64| {
        let mut copy = newest.clone();
        let time = handrail_home::Timestamp::now() - handrail_home::SignedDuration::from_hours(hours);
        (copy["format"], copy["id"], copy["topic"], copy["time"]) = (json!(1), json!(id), json!(id), json!(time));
        sandbox.write(format!(".handrail/state/corrections/{id}.json"), copy.to_string());
    };
    add("old".into(), 181 * 24);
    assert_eq!(kept(&sandbox).len(), 1);
    (1..=305).for_each(|hours| add(format!("h{hours}"), hours));
    let all = kept(&sandbox);
    assert_eq!((all.len(), &all[0]["id"], &all[299]), (300, &json!("h299"), &newest));
}

#[test]
fn a_correction_that_is_too_old_leaves_its_offer_too() {
    let sandbox = learning();
    let session = Session(&sandbox, "a");
    session.shell("npm install");
    let id = session.correct("never use npm, you muppet")["id"].as_str().unwrap().to_owned();
    only_offer(&sandbox);
    let file = format!(".handrail/state/corrections/{id}.json");
    let mut stored: serde_json::Value = sandbox.read(&file).parse().unwrap();
    stored["time"] = json!("2020-01-01T00:00:00Z");
    sandbox.write(&file, stored.to_string());
    assert_eq!((kept(&sandbox).len(), files_with(&sandbox, "muppet").as_str()), (0, ""));
}
