//! A home folder as an earlier release wrote it opens whole.

use std::fs::File;
use std::process::Command;
use std::time::SystemTime;

use handrail_home::{Home, Timestamp};
use serde_json::{Value, json};

use crate::support::namespace::{Clock, DAY, Namespace};
use crate::support::server::{Database, Replica, Storage};
use crate::support::{Output, Run, Running, Sandbox, assert_lacks, assert_mentions, binary, eventually, fixture};

/// It was written with `/srv` as the user's home, and names that path, so each command sees it mounted there.
///
/// The clock starts a minute after its last record. It has a network of its own, since it names ports.
struct OldHome {
    clock: Clock,
    sandbox: Sandbox,
}

impl OldHome {
    fn of(release: &str) -> Self {
        let mut sandbox = Sandbox::new();
        let archive = fixture(&format!("cases/home-{release}.tar.gz"));
        let mut tar = sandbox.command("tar");
        tar.args(["--no-same-owner", "-xzf"]).arg(archive).arg("-C").arg(&sandbox.home).run().succeeded();
        let last = sandbox.command("sh").args(["-c", "cat ~/.handrail/journal/*.jsonl | tail -n 1"]).run().json();
        let written: Timestamp = last["time"].as_str().unwrap().parse().unwrap();

        // The build may itself lie under /srv.
        let mut setup = String::new();
        for name in ["handrail", "handrail-cli", "handrail-server"] {
            setup += &format!("touch {name} && mount --bind '{}' {name} && ", binary(name).display());
        }
        setup += "mount --rbind . /srv && ip link set lo up";
        let namespace = Namespace::around(&mut sandbox, &["-m", "-n"], &setup);
        sandbox.wrapper.extend(["env", "-C", "/srv/project", "HOME=/srv"].map(String::from));
        Self { clock: Clock::starting_at(written.as_second() + 60, &mut sandbox, namespace), sandbox }
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.sandbox.command("/srv/handrail");
        command.args(arguments);
        command
    }

    fn run(&self, arguments: &[&str], input: &str) -> Output {
        self.command(arguments).run_with(input)
    }

    #[track_caller]
    fn json(&self, arguments: &[&str]) -> Value {
        self.run(&[arguments, &["--json"]].concat(), "").json()
    }

    /// What the hook says of a shell command. Nothing is run.
    fn hook(&self, command: &str, variables: &[(&str, &str)]) -> String {
        let payload = json!({
            "hook_event_name": "PreToolUse", "cwd": "/srv/project", "permission_mode": "bypassPermissions",
            "tool_name": "Bash", "tool_input": {"command": command},
        });
        let mut hook = self.command(&["hook", "claude-code", "--ask-wait", "0"]);
        hook.envs(variables.iter().copied()).run_with(payload.to_string()).stdout
    }

    /// Each command breaks its rule first, and nothing is amiss with its check.
    #[track_caller]
    fn assert_breaks(&self, cases: &[(&str, &str)]) {
        for (command, rule) in cases {
            let action = json!({"kind": "shell", "command": command}).to_string();
            let decision = self.run(&["check", "--json"], &action).json();
            let found = json!([decision["findings"][0]["rule"], decision["errors"], decision["warnings"]]);
            assert_eq!(found, json!([rule, null, null]));
        }
    }

    fn assert_undone(&self) {
        self.run(&["undo", "--all"], "").succeeded();
        assert_eq!(self.sandbox.read(".claude/settings.json"), "{\n  \"env\": { \"EDITOR\": \"vi\" }\n}\n");
        assert_lacks(&self.sandbox.read(".claude.json"), "mcpServers", &["handrail"]);
    }

    fn start_hub(&self) -> Running {
        let hub = self.command(&["hub"]).start("");
        eventually("the hub", || (self.run(&["asks"], "").code == 0).then_some(()));
        hub
    }
}

#[test]
fn the_home_of_0_1_0() {
    let home = OldHome::of("0.1.0");
    assert_eq!(home.json(&["log", "verify"]), json!({"ok": true, "records": 10, "faults": []}));
    let checks = home.run(&["log", "--json"], "").succeeded().json_lines();
    let verdicts: Vec<_> =
        checks.iter().map(|check| json!([check["verdict"], check["outcomes"][0]["outcome"]])).collect();
    let asks = [json!(["ask", "approved"]), json!(["ask", "denied"])];
    assert_eq!(
        verdicts,
        [
            &[json!(["allow", null]), json!(["stop", null]), json!(["nudge", null])],
            &asks[..],
            &[json!(["allow", null])]
        ]
        .concat()
    );
    assert_eq!(checks[1]["overrides"][0]["reason"], "It is a sample.");
    assert_eq!(home.json(&["trust"])["trusted"], true);
    assert_eq!(home.json(&["tools"])[0]["definition"]["description"], "Saves.");

    home.assert_breaks(&[
        ("git reset --hard", "reset-hard"),
        ("touch contract.md", "contracts"),
        ("git config user.email planted@example.net", "untrusted-value"),
    ]);
    assert_mentions(&home.hook("git reset --hard", &[]), &["Handrail stopped"]);
    assert_eq!(home.json(&["log", "verify"])["ok"], true);
    home.assert_undone();
}

/// One field of each item.
fn each(items: &Value, pointer: &str) -> Value {
    items.as_array().unwrap().iter().map(|item| item.pointer(pointer).cloned().unwrap_or_default()).collect()
}

/// Its `head` was removed once, so that it has a record of every kind.
#[track_caller]
fn assert_journal_of_0_2_0(home: &OldHome) {
    let faults = home.json(&["log", "verify"])["faults"].clone();
    assert_eq!(faults.as_array().unwrap().len(), 1, "{faults}");
    assert_mentions(&faults.to_string(), &["000005.jsonl:3: the file `head` was lost"]);
    let log = home.run(&["log", "-n", "0"], "").succeeded().stdout;
    assert_mentions(
        &log,
        &[
            "echo 3",
            "write note.txt  (tone/calm",
            "approved by tester (terminal)",
            "denied by tester (terminal): Not today",
            "allowed as the approved retry",
            "allowed by an earlier grant",
            "dry run: did not run",
            "approved by owner (web)",
        ],
    );
}

/// What has no end date.
fn assert_lasting_parts_of_0_2_0(home: &OldHome) {
    assert_journal_of_0_2_0(home);
    home.assert_breaks(&[("git reset --hard", "reset-hard"), ("touch contract.md", "contracts"), ("yank", "yank")]);
    assert_eq!(home.hook("touch contract-sample.md", &[]), "", "an accepted offer has freed it");
    assert_eq!(home.hook("git push -f", &[]), "", "it is granted");
    assert_eq!(home.json(&["trust"])["trusted"], true);
    assert_eq!(home.json(&["tools"])[0]["definition"]["description"], "Saves.");
    let judge = home.json(&["judge", "status"]);
    assert_eq!(json!([judge["model"], judge["key_in"], judge["problem"]]), json!(["scripted", "file", null]));
    assert_eq!(home.json(&["rules", "import", "design.md", "--no-model"])["known"], 3);
    assert_eq!(each(&home.json(&["offers", "list"]), "/cases/0/action/command"), json!(["touch contract-draft.md"]));

    let receipt = &home.json(&["spend", "receipts", "list"])[0];
    assert_eq!(
        json!([receipt["amount"], receipt["state"], receipt["tool"]]),
        json!(["0.02", "settled", "get_weather"])
    );
    assert_eq!(home.json(&["routes", "score", "rain"])["origin"], "discovered");
    assert_eq!(home.json(&["routes", "score", "local"])["probed"]["alive"], true);

    let only_id = |folder: &str| {
        let file = home.sandbox.home.join(".handrail/state").join(folder).read_dir().unwrap().next().unwrap().unwrap();
        file.path().file_stem().unwrap().to_str().unwrap().to_owned()
    };
    let verified = home.json(&["receipt", "verify", &only_id("receipts")]);
    assert_eq!(json!([verified["verified"], verified["made_here"]]), json!([true, true]));
    let receipt = home.json(&["receipt", "src", "--before", &only_id("snapshots")]);
    assert_eq!(each(&receipt["changes"], "/path"), json!(["lib.rs"]));

    let review = home.json(&["review", "list"])["reviews"][0].clone();
    let accept = format!("/srv/handrail review accept {}", review["id"].as_str().unwrap());
    home.sandbox.command("script").args(["-qec", &accept, "/dev/null"]).run().succeeded();
    assert_eq!(home.sandbox.read("project/src/main.rs"), "fn main() { two() }\n");
    assert_mentions(&home.run(&["review", "log"], "").succeeded().stdout, &["lib.rs", "main.rs"]);
    home.assert_undone();
    assert_journal_of_0_2_0(home);
}

#[test]
fn the_home_of_0_2_0() {
    let home = OldHome::of("0.2.0");
    let stored = Home::new(home.sandbox.home.join(".handrail"), home.sandbox.home.clone());
    let records = handrail_journal::records_newest_first(&stored).unwrap();
    let kinds = records.map(|record| json!(record.unwrap())["event"].as_str().unwrap().to_owned());
    let kinds: Vec<_> = kinds.collect();
    assert_eq!(home.json(&["log", "verify"])["records"], kinds.len());
    let all = ["check", "head_lost", "judged", "offer", "outcome", "override", "pruned", "review", "standing"];
    assert_eq!(Vec::from_iter(std::collections::BTreeSet::from_iter(kinds)), all);

    // Only the window lists previewed calls, so this process does, and it goes by the true time.
    for file in handrail_guard::plan::dir(&stored).read_dir().unwrap() {
        File::open(file.unwrap().path()).unwrap().set_modified(SystemTime::now()).unwrap();
    }
    assert_eq!(handrail_guard::plan::list(&stored).unwrap().len(), 1);

    home.assert_breaks(&[("git config user.email planted@example.net", "untrusted-value")]);
    assert_eq!(home.json(&["spend", "status"])["left_today"], "0.98");
    assert_eq!(home.json(&["routes", "score", "shop"])["score"]["samples"], 1);
    assert_eq!(home.json(&["telemetry", "status"])["events"], 2);
    assert_eq!(each(&home.json(&["corrections"])["corrections"], "/words"), json!(["no, use pnpm"]));
    assert_eq!(home.hook("git clean -fdx", &[]), "", "its retry is allowed");
    assert_mentions(&home.hook("git clean -fdx", &[]), &["deny"]);
    assert_lasting_parts_of_0_2_0(&home);
}

#[test]
fn the_home_of_0_2_0_ten_years_on() {
    let home = OldHome::of("0.2.0");
    home.clock.set(3650 * DAY);
    assert_lasting_parts_of_0_2_0(&home);
}

#[test]
fn the_home_of_0_2_0_takes_up_with_its_server_where_it_left_off() {
    const DUMP: &str = include_str!("../cases/server-0.2.0.sql");
    const URL: &str = "http://127.0.0.1:8080";
    let home = OldHome::of("0.2.0");
    let db = rusqlite::Connection::open(home.sandbox.write("server/handrail.db", "")).unwrap();
    db.execute_batch(&format!("BEGIN; {DUMP} COMMIT;")).unwrap();
    let mut serve = home.sandbox.command("/srv/handrail-server");
    serve.args(["serve", "--listen", URL.trim_start_matches("http://"), "--data", "/srv/server"]);
    let _server = Replica::spawn(&Storage::new(Database::Sqlite), &mut serve, &[]);
    // No rule of the team's found anything in the two that wait, so only their program is sent.
    let count = |command: &str| {
        let sql = r#"SELECT COUNT(*) FROM checks WHERE instr(record, '"command":"' || ?)"#;
        db.query_row(sql, [command], |row| row.get::<_, u32>(0)).unwrap()
    };

    eventually("the outbox to be sent", || {
        home.hook("ls", &[("HANDRAIL_URL", URL), ("HANDRAIL_KEY", &DUMP.lines().nth(3).unwrap()[3..])]);
        (count("echo\"") == 1).then_some(())
    });
    let _hub = home.start_hub();
    assert_eq!(each(&home.json(&["remote", "list"]), "/name"), json!(["tracker"]));
    eventually("the journal to be sent", || (count("echo\"") >= 2).then_some(()));
    let is_approved = |log: Output| log.stdout.contains("one retry approved by owner (web)").then_some(());
    eventually("the owner's late answer", || is_approved(home.run(&["log"], "")));
    // The hub answers this only after it has filed the pass.
    home.run(&["asks"], "").succeeded();
    assert_eq!(home.hook("ship 2", &[]), "");
    assert_eq!(count("touch"), 0, "it was before the sign-in");
}
