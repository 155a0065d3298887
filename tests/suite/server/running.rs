//! Starting, stopping and watching a server.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::json;

use super::{SHOP, answer, open_ask, path, shop_call, start_waiting};
use crate::support::server::{Database, Replica, Server, Storage};
use crate::support::{Run, assert_lacks, assert_mentions, binary, eventually};

on_both!(a_kill_loses_nothing_that_was_answered, a_newer_database_is_refused);

const SERVE: &[&str] = &["serve", "--listen", "127.0.0.1:0"];

fn a_kill_loses_nothing_that_was_answered(database: Database) {
    let mut server = Server::on(database);
    server.push_map(SHOP);
    let (admin, agent) = (server.admin.session.clone(), server.agent_key());
    agent.post("/v1/tools", json!({"app": "shop", "tools": [{"name": "publish"}]})).ok();
    agent.post("/v1/heartbeats", json!({"machine": "desk", "version": "1", "agents": []})).ok();
    let ask = open_ask(&agent);
    let lists = ["/v1/me", "/v1/members", "/v1/rules/fast", "/v1/maps/shop", "/v1/tools", "/v1/agents", "/v1/asks"];
    let before = lists.map(|list| admin.get(list).ok());
    let checks = std::thread::scope(|scope| {
        let check = || agent.at(&agent.url).post("/v1/check", shop_call("create_note", json!({}))).ok();
        [(); 40].map(|()| scope.spawn(check)).map(|checking| checking.join().unwrap())
    });
    server.restart();

    let admin = admin.at(&server.url);
    assert_eq!(lists.map(|list| admin.get(list).ok()), before);
    for check in checks {
        assert_eq!(admin.get(&path("/v1/checks", &check, "")).ok()["decision"]["verdict"], "nudge");
    }
    assert_eq!(answer(&admin, &ask, true).ok()["state"], "approved");
}

fn a_newer_database_is_refused(database: Database) {
    let storage = Storage::new(database);
    drop(Replica::start(&storage, &[]));
    storage.sql("INSERT INTO migrations VALUES (999, 0)");
    let refused = storage.command(SERVE).run();
    assert_eq!(refused.code, 1);
    assert_mentions(&refused.stderr, &["version 999", "newer"]);
}

#[test]
fn a_signal_ends_waits_and_streams_cleanly() {
    let mut server = Server::start();
    server.push_map(SHOP);
    let agent = server.agent_key();
    let (stream, waiting) = (agent.events(), start_waiting(&server, &agent, &open_ask(&agent)));
    Command::new("kill").args(["-TERM", &server.child.id().to_string()]).run().succeeded();
    assert_eq!(waiting.join().unwrap().unwrap().1["state"], "open");
    stream.expect_end();
    assert!(eventually("the server to end", || server.child.try_wait().unwrap()).success());
}

#[test]
fn a_bad_start_says_what_is_wrong() {
    let replica = Server::empty(Database::Sqlite, &[]);
    let Storage::Folder(folder) = &replica.storage else { unreachable!() };
    let mode = |path| folder.path().join(path).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(["data", "data/handrail.db", "data/handrail.db-wal"].map(mode), [0o700, 0o600, 0o600]);

    let fresh = |arguments: &[&str]| Storage::new(Database::Sqlite).command(arguments);
    let mut bare = Command::new(binary("handrail-server"));
    bare.env_clear().args(SERVE);
    for (mut command, words) in [
        (bare, "--data DIR"),
        (replica.storage.command(SERVE), "another handrail-server"),
        (fresh(&["serve", "--listen", replica.url.trim_start_matches("http://")]), "cannot listen"),
        (fresh(&[SERVE, &["--public-url", "https://example.com/team"]].concat()), "no path"),
        (fresh(&[SERVE, &["--trusted-proxy", "10.0.0.0/33"]].concat()), "10.0.0.0/8"),
        (fresh(&[SERVE, &["--database-url", "mysql://example.com"]].concat()), "postgres://"),
        (fresh(&["new-workspace"]), "no database"),
    ] {
        let failed = command.run();
        assert_ne!(failed.code, 0);
        assert_mentions(&failed.stderr, &[words]);
    }
}

#[test]
fn plain_http_off_loopback_gets_a_warning() {
    assert_lacks(&Server::empty(Database::Sqlite, &[]).log(), "http://127.0.0.1", &["WARN"]);
    // In a network of its own, where nothing can reach it.
    let (folder, mut command) = (tempfile::tempdir().unwrap(), Command::new("unshare"));
    command.args(["--map-root-user", "--net", "sh", "-c", "exec \"$0\" serve --listen 0.0.0.0:0 --data . >log 2>&1"]);
    let _running = command.arg(binary("handrail-server")).current_dir(&folder).start("");
    let read = || std::fs::read_to_string(folder.path().join("log")).ok().filter(|log| log.contains("Listening"));
    assert_mentions(&eventually("the server", read), &["WARN", "this is plain HTTP", "http://localhost:"]);
}

#[test]
fn metrics_count_by_route_and_can_be_locked() {
    let storage = Storage::new(Database::Sqlite);
    let with_token = |command: &mut Command| _ = command.env("HANDRAIL_METRICS_TOKEN", "for-tests");
    let server = Server::set_up(Replica::start_as(&storage, "127.0.0.1:0", &[], with_token));
    let admin = &server.admin.key;
    admin.post("/v1/check", json!({"kind": "shell", "command": "rm -rf ~"})).ok();
    let _stream = admin.events();
    admin.get("/metrics").refused(401, "unauthorized");
    let text = admin.with("authorization", "Bearer for-tests").get("/metrics").text;
    let lines = [
        "\nhandrail_checks_total{verdict=\"stop\"} 1\n",
        "\nhandrail_event_streams 1\n",
        "\nhandrail_requests_total{route=\"/v1/join/{token}\",status=\"200\"} 1\n",
        "\nhandrail_request_seconds_bucket{le=\"+Inf\",route=\"/v1/check\"} 1\n",
    ];
    assert_mentions(&text, &lines);
}
