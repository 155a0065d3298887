//! Corrections on their way from two machines to the team.

use serde_json::Value;

use super::{Team, new_key, sign_in};
use crate::corrections::{Session, agree, kept};
use crate::support::server::Person;
use crate::support::{Run, Sandbox, eventually};

fn words_on_server(person: &Person) -> Vec<Value> {
    let all = person.key.get("/v1/corrections").ok();
    all["corrections"].as_array().unwrap().iter().map(|correction| correction["words"].clone()).collect()
}

#[test]
fn only_what_is_shared_reaches_the_team_and_forgetting_follows_it() {
    let team = Team::start();
    let (first, second) = (Sandbox::new(), team.machine_of(&team.owner));
    let correct = |machine, words| {
        Session(machine, "a").shell("npm install");
        Session(machine, "a").correct(words);
    };
    agree(&first, "corrections on");
    correct(&first, "No, this was before the sign-in");
    sign_in(&first, &team.server.url, &new_key(&team.member).1).succeeded();
    correct(&first, "no, use pnpm");
    agree(&second, "corrections on --no-share");
    correct(&second, "No, this stays here");
    let _hubs = [first.start_hub(), second.start_hub()];
    agree(&second, "corrections on --share");
    correct(&second, "Use pnpm, not npm");

    let offers = || team.server.admin.key.get("/v1/offers").ok()["offers"].as_array().unwrap().len();
    eventually("the team's offer", || (offers() == 1).then_some(()));
    assert_eq!(
        [words_on_server(&team.member), words_on_server(&team.owner)],
        [["no, use pnpm"], ["Use pnpm, not npm"]]
    );
    eventually("the mark", || (kept(&first)[1]["shared"] == true).then_some(()));
    first.handrail(&["corrections", "forget", "--all"]).run().succeeded();
    eventually("the server to forget", || words_on_server(&team.member).is_empty().then_some(()));
    assert_eq!(offers(), 0);
}
