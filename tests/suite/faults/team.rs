//! The team's server is killed, damaged, out of room, or has the wrong time.

use std::fs;
use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};

use super::audit::outcomes;
use super::crowd::Verdict;
use super::databases::PAGE;
use super::desk::{Desk, NO_REPLY};
use super::dice::{Dice, rounds};
use super::story::Story;
use crate::support::namespace::{Clock, DAY, Disk};
use crate::support::server::{Api, Database, Replica, Reply, Server, Storage};
use crate::support::{HOUSE_RULES, Run, Running, Sandbox, assert_mentions, binary, eventually};

const UNUSABLE: &str = "cannot use its database";

fn with_rules(database: Database) -> Server {
    let server = Server::on(database);
    server.push_map(HOUSE_RULES);
    server
}

fn await_rules(sandbox: &Sandbox) {
    let has_rules = || sandbox.check(json!({"kind": "shell", "command": "touch contract"}))["verdict"] == "stop";
    eventually("the team's rules", || has_rules().then_some(()));
}

/// A machine whose hub talks to the server.
fn signed_in(server: &Server) -> (Sandbox, Running) {
    let sandbox = Sandbox::new();
    sandbox.handrail(&["login", "--paste", "--url", &server.url]).run_with(&server.admin.key.secret).succeeded();
    let hub = sandbox.start_hub();
    await_rules(&sandbox);
    (sandbox, hub)
}

fn story_of<'a>(sandbox: &'a Sandbox, server: &Server) -> Story<'a> {
    Story::new(sandbox, Desk::Server(server.admin.key.clone()), &sandbox.home.join(".handrail"))
}

/// Each check whose verdict was heard reaches the server, with all its outcomes.
fn await_all_uploaded(story: &mut Story, admin: &Api) {
    let words = |check: &Value| outcomes(check).map(|step| step["outcome"].clone()).collect::<Vec<_>>();
    let (mut missing, admin) = (story.sandbox.log(), admin.at(&admin.url));
    eventually("the server to have every record", || {
        // With no hub, what waits goes with the next action.
        story.expect("note-sending", Verdict::Passed, &[]);
        missing.retain(|check| {
            let reply = admin.get(&format!("/v1/checks/{}", check["id"].as_str().unwrap()));
            reply.status != 200 || !words(check).iter().all(|word| words(&reply.json()).contains(word))
        });
        std::thread::sleep(Duration::from_millis(if missing.is_empty() { 0 } else { 300 }));
        missing.is_empty().then_some(())
    });
}

fn kill_the_server(server: &mut Server, sandbox: &Sandbox, dice: &mut Dice) {
    let mut story = story_of(sandbox, server);
    let kept = story.keep_an_ask_open();
    story.crowd(dice, |crowd, dice| {
        for _ in 0..2 {
            crowd.await_moment(dice);
            server.stop();
            // Longer or shorter than the two seconds for which a new ask waits for it.
            std::thread::sleep(Duration::from_millis(dice.pick(&[0, 0, 300, 2500])));
            server.restart();
        }
    });
    story.desk = Desk::Server(server.admin.key.at(&server.url));
    story.approve(kept);
    await_all_uploaded(&mut story, &server.admin.key);
    story.audit(dice, &["cannot be reached", NO_REPLY]);
}

#[test]
fn the_server_is_killed_under_a_hub() {
    rounds(|dice| {
        let mut server = with_rules(dice.pick(&[Database::Sqlite, Database::Postgres]));
        let (sandbox, _hub) = signed_in(&server);
        kill_the_server(&mut server, &sandbox, dice);
    });
}

#[test]
fn the_server_is_killed_under_hooks_that_have_a_key_and_an_outbox() {
    rounds(|dice| {
        let (mut server, mut sandbox) = (with_rules(Database::Sqlite), Sandbox::new());
        let key = format!("HANDRAIL_KEY={}", server.agent_key().secret);
        sandbox.wrapper = vec!["env".into(), format!("HANDRAIL_URL={}", server.url), key];
        await_rules(&sandbox);
        kill_the_server(&mut server, &sandbox, dice);
    });
}

#[test]
fn the_server_s_database_is_damaged_and_then_restored() {
    rounds(|dice| {
        let mut server = with_rules(Database::Sqlite);
        let (sandbox, _hub) = signed_in(&server);
        let mut story = story_of(&sandbox, &server);
        server.stop();
        let db = server.storage.sqlite();
        let file = Path::new(db.path().unwrap()).to_owned();
        let first_page =
            |table| db.query_row("SELECT rootpage FROM sqlite_schema WHERE name = ?", [table], |it| it.get(0));
        let pages: [u32; 2] = ["checks", "asks"].map(|table| first_page(table).unwrap());
        // Closing moves the log into the file.
        drop(db);
        let whole = fs::read(&file).unwrap();

        let mut noise = whole.clone();
        dice.scribble(&mut noise[..PAGE]);
        let cut = &whole[..PAGE * (1 + dice.below(whole.len() / PAGE - 1))];
        for (bytes, cause) in [(&[][..], "handrail.db is empty"), (&noise, "not a database"), (cut, "malformed")] {
            fs::write(&file, bytes).unwrap();
            let mut serving = server.storage.command(&["serve", "--listen", "127.0.0.1:0"]).start("");
            eventually("the server to refuse its database", || serving.child.try_wait().unwrap());
            assert_mentions(&serving.finish().stderr, &[cause]);
            assert!(fs::read(&file).unwrap() == bytes, "what is left of it must stay as it is");
        }

        let mut damaged = whole.clone();
        pages.iter().for_each(|page| dice.scribble(&mut damaged[(*page as usize - 1) * PAGE..][..PAGE]));
        fs::write(&file, damaged).unwrap();
        server.restart();
        story.crowd(dice, |_, _| {});
        story.expect("contract-still", Verdict::Refused, &["Contracts are never written"]);
        assert!(story.attempts.iter().any(|attempt| attempt.said.contains(UNUSABLE)));
        assert_mentions(&server.log(), &["malformed"]);

        server.stop();
        ["db-wal", "db-shm"].iter().for_each(|ending| drop(fs::remove_file(file.with_extension(ending))));
        fs::write(&file, whole).unwrap();
        server.restart();
        story.desk = Desk::Server(server.admin.key.at(&server.url));
        story.ask_and_approve();
        await_all_uploaded(&mut story, &server.admin.key);
        story.audit(dice, &[UNUSABLE]);
    });
}

/// With the sandbox's disk and clock.
fn serve_in(sandbox: &Sandbox) -> Replica {
    let mut command = sandbox.command(binary("handrail-server"));
    command.args(["serve", "--listen", "127.0.0.1:0", "--data"]).arg(sandbox.home.join(".handrail/server"));
    Replica::spawn(&Storage::new(Database::Sqlite), &mut command, &[])
}

/// Gives the admin's key, for the new address.
fn restart_in(sandbox: &Sandbox, server: &mut Server) -> Api {
    server.stop();
    **server = serve_in(sandbox);
    server.admin.key.at(&server.url)
}

fn upload(admin: &Api, id: &str, time: impl ToString) -> Reply {
    let record = json!({
        "format": 1, "seq": 1, "time": time.to_string(), "hash": id, "event": "check", "id": id, "agent": "codex",
        "project": "/work", "action": {"kind": "shell", "command": "ls"}, "verdict": "allow", "read_only": true,
        "findings": [],
    });
    admin.post("/v1/checks", json!({"machine": "desk", "records": [record]}))
}

fn has(admin: &Api, id: &str) -> bool {
    match admin.get(&format!("/v1/checks/{id}")).status {
        200 => true,
        404 => false,
        other => panic!("the server answered {other}"),
    }
}

#[test]
fn a_server_with_a_full_disk_acknowledges_only_what_it_has_stored() {
    rounds(|dice| {
        let mut sandbox = Sandbox::new();
        let disk = Disk::under(&mut sandbox);
        let mut server = Server::set_up(serve_in(&sandbox));
        let (admin, now) = (server.admin.key.clone(), handrail_home::Timestamp::now());
        upload(&admin, "first", now).ok();
        disk.fill(dice.below(100) as u64);
        let replies: Vec<_> = std::thread::scope(|scope| {
            let send = |number| (format!("check{number}"), admin.at(&admin.url));
            let send = (0..50).map(send).map(|(id, admin)| scope.spawn(move || (upload(&admin, &id, now), id)));
            send.collect::<Vec<_>>().into_iter().map(|sending| sending.join().unwrap()).collect()
        });
        assert_mentions(&server.log(), &["disk is full"]);

        disk.make_room();
        upload(&admin, "last", now).ok();
        let admin = restart_in(&sandbox, &mut server);
        assert!(has(&admin, "first") && has(&admin, "last"));
        for (reply, id) in replies {
            match reply.status {
                200 => assert!(has(&admin, &id), "{id} was acknowledged"),
                _ => assert_mentions(&reply.refused(503, "unavailable"), &[UNUSABLE]),
            }
        }
    });
}

#[test]
fn the_server_s_retention_believes_a_leap_only_after_three_more_days() {
    let mut sandbox = Sandbox::new();
    let clock = Clock::of(&mut sandbox);
    let mut server = Server::set_up(serve_in(&sandbox));
    let mut admin = server.admin.key.clone();
    upload(&admin, "recent", clock.time(0)).ok();
    let mut is_kept_on = |day: i64| {
        // It goes in any case, and so shows that the sweep at the start has been made.
        upload(&admin, "ancient", "2001-01-01T00:00:00Z").ok();
        clock.set(day * DAY);
        admin = restart_in(&sandbox, &mut server);
        eventually("a sweep", || (!has(&admin, "ancient")).then_some(()));
        has(&admin, "recent")
    };
    assert_eq!([0, 400, 1, 400, 401, 402].map(&mut is_kept_on), [true; 6]);
    assert!(!is_kept_on(403));
}
