//! Several servers on one PostgreSQL.

use serde_json::json;

use super::{SHOP, answer, each, open_ask, path, shop_call, start_waiting};
use crate::support::postgres::Postgres;
use crate::support::server::{Database, PASSWORD, Replica, Server, Storage};
use crate::support::{Run, assert_mentions, eventually};

/// They start together on an empty database, so they also race to migrate it.
fn pair() -> (Server, Replica) {
    let storage = Storage::new(Database::Postgres);
    let [first, second] = std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| Replica::start(&storage, &[]))).map(|starting| starting.join().unwrap())
    });
    (Server::set_up(first), second)
}

#[test]
fn an_open_ask_outlives_the_replica_that_took_it() {
    let (mut first, second) = pair();
    first.push_map(SHOP);
    let (agent, owner) = (first.agent_key(), first.invite("owner@example.com", "member", &["Release manager"]));
    let ask = open_ask(&agent);
    let waiting = start_waiting(&first, &agent, &ask);
    first.stop();
    assert_eq!(waiting.join().unwrap(), None);

    let waiting = start_waiting(&second, &agent, &ask);
    assert_eq!(each(&owner.session.at(&second.url).get("/v1/asks").ok()["asks"], "state"), json!(["open"]));
    first.restart();
    answer(&owner.session.at(&first.url), &ask, true).ok();
    assert_eq!(waiting.join().unwrap().unwrap().1["state"], "approved");
}

#[test]
fn of_many_answers_at_once_exactly_one_counts() {
    let (first, second) = pair();
    first.push_map(SHOP);
    let admin = &first.admin.key;
    for _ in 0..5 {
        let ask = &open_ask(admin);
        let replies = std::thread::scope(|scope| {
            let answers = [(&first.url, true), (&second.url, false), (&second.url, true), (&first.url, false)];
            let answers = answers.map(|(url, approve)| scope.spawn(move || answer(&admin.at(url), ask, approve)));
            answers.map(|answer| answer.join().unwrap())
        });
        let (counted, refused): (Vec<_>, Vec<_>) = replies.iter().partition(|reply| reply.status == 200);
        assert_eq!((counted.len(), refused.iter().all(|reply| reply.status == 409)), (1, true));
        assert_eq!(admin.get(&path("/v1/asks", ask, "")).ok(), counted[0].json());
    }
}

#[test]
fn what_changes_on_one_holds_at_once_on_the_other() {
    let (first, second) = pair();
    let agent = first.agent_key().at(&second.url);
    let mut events = agent.events();
    let verdict = || agent.post("/v1/check", shop_call("publish", json!({}))).ok()["verdict"].clone();
    assert_eq!(verdict(), "allow");
    first.push_map(SHOP);
    assert_eq!(verdict(), "ask");
    events.expect("rules");

    let waiting = start_waiting(&second, &agent, &open_ask(&agent));
    first.admin.key.delete(&path("/v1/keys", &agent.get("/v1/me").ok()["key"], "")).ok();
    agent.post("/v1/check", shop_call("publish", json!({}))).refused(401, "unauthorized");
    events.expect_end();
    assert_eq!(waiting.join().unwrap().unwrap().0, 401);

    for replica in [&*first, &second].repeat(5) {
        replica.sign_in("admin@example.com", "a wrong guess").refused(401, "wrong_password");
    }
    second.sign_in("admin@example.com", PASSWORD).refused(429, "rate_limited");
}

#[test]
fn a_database_that_goes_away_refuses_checks_and_is_picked_up_again() {
    let (first, second) = pair();
    let Storage::Url(url) = &first.storage else { unreachable!() };
    let postgres = Postgres::shared();
    let name = postgres.sql(url, "SELECT current_database()");
    let manage = |sql: String| postgres.sql(&postgres.url("postgres"), &sql);
    let agent = first.agent_key().at(&second.url);

    manage(format!("ALTER DATABASE {name} ALLOW_CONNECTIONS false"));
    manage(format!("SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity WHERE datname = '{name}'"));
    agent.post("/v1/check", shop_call("publish", json!({}))).refused(503, "unavailable");
    assert_eq!(["/healthz", "/readyz"].map(|route| agent.get(route).status), [200, 503]);
    eventually("a warning", || second.log().contains("no news from other replicas").then_some(()));

    manage(format!("ALTER DATABASE {name} ALLOW_CONNECTIONS true"));
    let listening = format!("SELECT count(*) FROM pg_stat_activity WHERE datname = '{name}' AND query LIKE 'LISTEN%'");
    eventually("both to listen again", || (manage(listening.clone()) == "2").then_some(()));
    let mut events = agent.events();
    first.push_map(SHOP);
    events.expect("rules");
}

#[test]
fn tls_to_the_database_is_verified() {
    let postgres = Postgres::shared();
    let name = postgres.new_database();
    postgres.sql(&postgres.url(&name), "ALTER ROLE handrail PASSWORD 'for-tests'");
    let over_tcp = |host: &str, options: &str| {
        Storage::Url(format!(
            "postgres://handrail:for-tests@{host}:{}/{name}?hostaddr=127.0.0.1&{options}",
            postgres.port
        ))
    };
    let roots = format!("sslmode=verify-full&sslrootcert={}/root.crt", postgres.dir.display());
    Server::set_up(Replica::start(&over_tcp("127.0.0.1", &roots), &[]));
    for (host, options, cause) in [
        ("localhost", roots.as_str(), "certificate"),
        ("127.0.0.1", "sslmode=require", "certificate"),
        ("127.0.0.1", "sslmode=disable", "no encryption"),
    ] {
        let failed = over_tcp(host, options).command(&["serve", "--listen", "127.0.0.1:0"]).run();
        assert_mentions(&failed.stderr, &[cause]);
        assert!(failed.code == 1 && !failed.stderr.contains("for-tests"), "{}", failed.stderr);
    }
}
