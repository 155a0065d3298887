//! The server's database is put back to a backup, by the steps in the manual.

use std::fs;
use std::path::PathBuf;

use super::*;
use crate::app::refusal;
use crate::support::assert_mentions;
use crate::support::browser::Browser;
use crate::support::postgres::Postgres;
use crate::support::server::{COOKIE, Storage};

const LATER_RULE: &str =
    "\n[[rule]]\nid = 'wipe'\ntext = 'Nothing is wiped.'\nresponse = 'stop'\nprograms = ['wipe']\n";
const LATER_MAP: &str =
    "id = 'later'\n[[rule]]\nid = 'drop'\ntext = 'Nothing is dropped.'\nresponse = 'stop'\nprograms = ['drop']\n";

enum Backup {
    File(tempfile::TempDir),
    Dump(Vec<u8>),
}

impl Backup {
    fn of(team: &Team) -> Self {
        if let Storage::Url(url) = &team.server.storage {
            return Self::Dump(Postgres::shared().dump(url).into_bytes());
        }
        let backup = Self::File(tempfile::tempdir().unwrap());
        team.server.storage.command(&["backup"]).arg(backup.file()).run().succeeded();
        backup
    }

    fn file(&self) -> PathBuf {
        let Self::File(folder) = self else { panic!("it is no file") };
        folder.path().join("backup.db")
    }

    fn restore(&self, team: &mut Team) {
        team.server.stop();
        match (self, &team.server.storage) {
            (Self::Dump(dump), Storage::Url(url)) => Postgres::shared().restore(url, dump),
            (_, storage) => drop(storage.command(&["restore"]).arg(self.file()).run().succeeded()),
        }
        team.server.restart();
    }
}

fn admin(team: &Team) -> Api {
    team.server.admin.key.at(&team.server.url)
}

fn verdicts(sandbox: &Sandbox) -> [Value; 3] {
    ["wipe", "drop", "get"].map(|command| match command {
        "get" => sandbox.check(json!({"kind": "tool", "app": "shop", "tool": "get_ticket"}))["read_only"].clone(),
        _ => verdict(sandbox, command),
    })
}

fn nothing_is_lost(database: Database) {
    let mut team = Team::on(database);
    let sandbox = team.machine_of(&team.member);
    let _hub = sandbox.start_hub();
    refusal(shell(&sandbox, "yank 1", 1));
    eventually("the first upload", || (team.uploaded() == ["yank 1"]).then_some(()));
    let backup = Backup::of(&team);

    team.server.push_map(&format!("{RELEASE}{LATER_RULE}"));
    team.server.push_map(LATER_MAP);
    let tools = admin(&team).post("/v1/tools", json!({"app": "shop", "tools": [{"name": "get_ticket"}]})).ok();
    let tool = tools["tools"][0]["id"].as_str().unwrap();
    admin(&team).post(&format!("/v1/tools/{tool}/mapping"), json!({"kind": "write"})).ok();
    let later = [json!("stop"), json!("stop"), json!(false)];
    eventually("the later rules", || (verdicts(&sandbox) == later).then_some(()));
    refusal(shell(&sandbox, "yank 2", 1));
    eventually("the second upload", || (team.uploaded().len() == 2).then_some(()));
    assert_eq!(admin(&team).get("/v1/restore").ok(), json!({"evidence": null, "lost": []}));

    backup.restore(&mut team);
    let lost = eventually("the lost rules", || {
        admin(&team).get("/v1/restore").ok()["lost"].as_array().filter(|lost| lost.len() == 3).cloned()
    });
    eventually("the missing record", || (team.uploaded() == ["yank 1", "yank 2"]).then_some(()));
    assert_mentions(
        &sandbox.handrail(&["status"]).run().stdout,
        &["restored from a backup", "version 2 of the map release"],
    );
    assert_eq!(verdicts(&sandbox), later);
    assert_eq!(sandbox.check(json!({"kind": "shell", "command": "yank"}))["findings"].as_array().unwrap().len(), 1);

    // It takes the number of the version that was lost, and holds beside it.
    let newer = json!({"text": format!("{RELEASE}{}", LATER_RULE.replace("wipe", "burn")), "approve": true});
    admin(&team).post("/v1/maps", newer).ok();
    eventually("the newer rule", || (verdict(&sandbox, "burn") == "stop").then_some(()));
    assert_eq!(verdicts(&sandbox), later);

    for item in &lost {
        let decision = json!({"put_back": item["enforced"]["id"] != "later"});
        admin(&team).post(&format!("/v1/restore/lost/{}", item["id"].as_str().unwrap()), decision).ok();
    }
    let decided = [json!("stop"), json!("allow"), json!(false)];
    eventually("the decisions", || (verdicts(&sandbox) == decided).then_some(()));
    assert_eq!(verdicts(&team.machine_of(&team.owner)), decided);
    assert!(admin(&team).get("/v1/restore").ok()["evidence"].is_string());
    admin(&team).delete("/v1/restore").ok();
    status(&mut sandbox.handrail(&[]));
    let left = admin(&team).get("/v1/restore").ok();
    assert_eq!(json!([left["evidence"], left["lost"]]), json!([null, []]));
}

#[test]
fn nothing_is_lost_on_sqlite() {
    nothing_is_lost(Database::Sqlite);
}

#[test]
fn nothing_is_lost_on_postgres() {
    nothing_is_lost(Database::Postgres);
}

#[test]
fn an_agent_key_notices_lost_records_and_sends_them_again() {
    let (mut team, sandbox) = (Team::on(Database::Postgres), Sandbox::new());
    let variables = [("HANDRAIL_URL", team.server.url.clone()), ("HANDRAIL_KEY", team.server.agent_key().secret)];
    let yank = |command| refusal(hook(&sandbox, 1).envs(variables.clone()).start(bash(&sandbox, command)));
    let backup = Backup::of(&team);
    yank("yank 1");
    shell(&sandbox, "echo with no key", 1).finish();
    backup.restore(&mut team);
    yank("yank 2");
    assert_eq!(team.uploaded(), ["yank 1", "yank 2"]);
    assert_mentions(&admin(&team).get("/v1/restore").text, &["lacks records that CI on "]);
}

#[test]
fn a_key_that_the_backup_lacks_loses_nothing_by_signing_in_again() {
    let mut team = Team::start();
    let backup = Backup::of(&team);
    team.server.push_map(LATER_MAP);
    let sandbox = team.machine_of(&team.member);
    let _hub = sandbox.start_hub();
    refusal(shell(&sandbox, "drop", 1));
    eventually("the upload", || (team.uploaded() == ["drop"]).then_some(()));
    backup.restore(&mut team);
    let again = sign_in(&sandbox, &team.server.url, &team.member.key.secret).succeeded();
    assert_mentions(&again.stdout, &["has lost version 1 of the map later"]);
    assert_eq!(verdict(&sandbox, "drop"), "stop");
    eventually("the upload again", || (team.uploaded() == ["drop"]).then_some(()));

    let browser = Browser::open();
    let cookie = json!({"url": team.server.url, "name": COOKIE, "value": team.server.admin.session.secret});
    browser.devtools("Network.setCookie", cookie);
    browser.visit(&team.server.url);
    browser.click("See what to do");
    browser.see(&["keys that were revoked work again", "Version 1 of the map later", "Nothing is dropped."]);
    browser.inspect("web-restored");
    browser.click("Put it back");
    browser.see_no("Put it back", "I have checked them");
    browser.click("I have checked them");
    browser.see(&["Nothing is left to do"]);
    assert_eq!(admin(&team).get("/v1/maps/later/export").text, LATER_MAP);
}

#[test]
fn a_leftover_log_or_a_bad_backup_damages_nothing() {
    let mut team = Team::start();
    let (backup, storage) = (Backup::of(&team), team.server.storage.clone());
    let fails = |arguments: &[&str], file: &PathBuf, cause: &str| {
        let output = storage.command(arguments).arg(file).run();
        assert_eq!(output.code, 1);
        assert_mentions(&output.stderr, &[cause]);
    };
    fails(&["backup"], &backup.file(), "exists already");
    fails(&["restore"], &backup.file(), "stop the server first");
    team.server.push_map(LATER_MAP);
    team.server.stop();
    let (whole, cut) = (fs::read(backup.file()).unwrap(), backup.file().with_extension("cut"));
    fs::write(&cut, &whole[..whole.len() / 2]).unwrap();
    fails(&["restore"], &cut, "cannot restore");
    team.server.restart();
    admin(&team).get("/v1/maps/later").ok();

    team.server.stop();
    let Storage::Folder(folder) = &storage else { unreachable!() };
    let database = folder.path().join("data/handrail.db");
    let of_earlier_run = fs::read(&database).unwrap();
    team.server.restart();
    team.server.push_map("id = 'in-the-log'");
    team.server.stop();
    for copy in [whole, of_earlier_run] {
        fs::write(&database, copy).unwrap();
        assert_mentions(&storage.command(&["serve", "--listen", "127.0.0.1:0"]).run().stderr, &["-wal is left over"]);
    }
    backup.restore(&mut team);
    admin(&team).get("/v1/maps/later").refused(404, "not_found");
    assert_mentions(&admin(&team).get("/v1/restore").text, &["operator has restored it"]);
}
