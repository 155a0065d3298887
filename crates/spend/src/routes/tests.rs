use std::time::Duration;

use handrail_engine::Verdict;
use handrail_home::{Home, SignedDuration, Timestamp};
use serde_json::json;

use crate::routes::catalogue::{Discovered, Stored};
use crate::routes::score::Record;
use crate::routes::service::Draft;
use crate::routes::telemetry::{Calls, Outcome, Report, Source};
use crate::routes::{catalogue, service, telemetry, *};

const PAYEE: &str = "0x00000000000000000000000000000000000000aa";
const STRANGER: &str = "0x00000000000000000000000000000000000000bb";
const GOOD: Seller =
    Seller { host: Some("good.example"), payee: Some(PAYEE), url: Some("https://good.example/v1/w?q=secret") };

struct Machine {
    home: Home,
    _dir: tempfile::TempDir,
}

impl Machine {
    fn new() -> Self {
        let dir = tempfile::tempdir().unwrap();
        let machine = Self { home: Home::new(dir.path().join("home"), dir.path().into()), _dir: dir };
        telemetry::set_enabled(&machine.home, true, "test").unwrap();
        machine.import(&format!("{{name: good, url: 'https://good.example/v1', pay_to: {PAYEE}, price: 0.01, category: weather, returns: [temp]}}"));
        machine
    }

    fn import(&self, entry: &str) {
        import::save(&self.home, import::read("a.yaml", format!("- {entry}").as_bytes()).unwrap(), false, "test")
            .unwrap();
    }

    fn discover(&self, entries: &[(&str, &str, &str)]) {
        let entry = |&(name, url, payee): &(&str, &str, &str)| {
            let draft = Draft { name: Some(name.into()), pay_to: Some(payee.into()), ..Draft::default() };
            Service::new(ServiceOrigin::Discovered, &service::address(url).unwrap(), draft)
        };
        Discovered { synced: None, services: entries.iter().map(entry).collect() }.save(&self.home).unwrap();
    }

    fn report(&self, times: usize, report: Report) {
        (0..times).for_each(|_| telemetry::record(&self.home, &report).unwrap());
    }

    fn pay(&self, times: usize, seller: Seller, outcome: Outcome) {
        let reply = json!({"content": [{"type": "text", "text": r#"{"temp": "secret"}"#}]});
        let (amount, latency) = (Some(Amount::from_micros(10_000)), Some(Duration::from_millis(300)));
        self.report(
            times,
            Report { seller, amount, latency, reply: Some(&reply), ..Report::new(Source::Guard, outcome) },
        );
    }

    fn shown(&self, name: &str) -> RouteScore {
        let board = Board::load(&self.home).unwrap();
        board.scored(board.catalogue.find(name).unwrap()).score
    }

    fn score(&self, seller: Seller) -> Option<u8> {
        score(&self.home, seller).unwrap()
    }

    fn stored(&self, name: &str) -> std::path::PathBuf {
        catalogue::dir(&self.home).join(name)
    }
}

fn points(score: &RouteScore) -> Vec<u8> {
    score.terms.iter().map(|term| term.points).collect()
}

#[test]
fn every_built_in_service_is_whole() {
    let services: Vec<_> = builtin::services().collect();
    assert_eq!((services.len(), services.iter().filter(|it| it.price.is_some()).count()), (6, 5));
    assert!(services.iter().all(|it| categories::KNOWN.iter().any(|(name, _)| it.categories == [*name])));
}

#[test]
fn an_alias_names_one_category() {
    for (name, aliases) in categories::KNOWN {
        for typed in aliases.iter().chain([name]) {
            assert_eq!(categories::canonical(&typed.to_uppercase().replace('-', " ")).as_deref(), Some(*name));
        }
    }
    assert_eq!(categories::guess(["Stocks", "best"].into_iter(), "weather"), ["finance"]);
    assert_eq!(categories::guess([].into_iter(), "search news maps video audio"), ["search", "news", "maps"]);
}

#[test]
fn an_untried_service_is_paid_as_an_unlisted_one_whatever_the_lines() {
    let machine = Machine::new();
    machine.pay(1, Seller { host: Some("api.exa.ai"), ..Seller::default() }, Outcome::Succeeded);
    for lines in ["allow_from = 1\nask_below = 1\nstop_below = 0", "allow_from = 100\nask_below = 99\nstop_below = 98"]
    {
        std::fs::write(machine.home.config(), format!("[spend.score]\n{lines}")).unwrap();
        assert_eq!((machine.score(GOOD), machine.shown("good").tier), (None, ScoreTier::Untried));
        let choice = Board::load(&machine.home).unwrap().route("forecast", None).unwrap().choice.unwrap();
        assert_eq!((choice.decision, choice.rule.as_str()), (Verdict::Allow, "trial"), "{}", choice.reason);
    }
}

#[test]
fn calls_raise_a_score_and_failures_sink_it_until_they_are_old() {
    let machine = Machine::new();
    assert_eq!(points(&machine.shown("good")), [8, 25, 6, 6, 6, 15, 0]);
    machine.pay(1, GOOD, Outcome::Succeeded);
    assert_eq!(machine.shown("good").tier, ScoreTier::Trial);
    machine.pay(5, GOOD, Outcome::Succeeded);
    assert_eq!(points(&machine.shown("good")), [8, 31, 8, 8, 8, 15, 6]);
    assert_eq!((machine.score(GOOD), machine.shown("good").tier), (Some(84), ScoreTier::Automatic));

    let machine = Machine::new();
    for tier in [ScoreTier::Ask, ScoreTier::Ask, ScoreTier::Stop] {
        machine.pay(1, GOOD, Outcome::Failed);
        assert_eq!(machine.shown("good").tier, tier);
    }
    let catalogue = Catalogue::load(&machine.home).unwrap();
    let after = |days: i64| {
        let calls = Calls::load(&machine.home, Timestamp::now() + SignedDuration::from_hours(24 * days)).unwrap();
        Record::of(catalogue.find("good").unwrap(), &calls).earned()
    };
    assert_eq!([0, 8, 91].map(after), [Some(31), Some(46), None]);
}

#[test]
fn a_slow_dear_or_misshapen_reply_costs_its_own_term() {
    let machine = Machine::new();
    let (amount, latency, reply) =
        (Some(Amount::from_micros(20_000)), Some(Duration::from_secs(20)), json!({"structuredContent": {}}));
    machine.report(
        4,
        Report { seller: GOOD, amount, latency, reply: Some(&reply), ..Report::new(Source::Guard, Outcome::Succeeded) },
    );
    assert_eq!(points(&machine.shown("good")), [8, 30, 3, 3, 3, 15, 4]);
    let route = Board::load(&machine.home).unwrap().route("weather", "0.01".parse().ok()).unwrap();
    assert_eq!((route.choice.is_none(), route.too_dear), (true, 1));
}

#[test]
fn naming_another_s_host_or_payee_neither_borrows_its_score_nor_spoils_it() {
    let machine = Machine::new();
    let (by_host, by_payee) = (Seller { payee: None, url: None, ..GOOD }, Seller { host: None, url: None, ..GOOD });
    [GOOD, by_host, by_payee].into_iter().for_each(|seller| machine.pay(3, seller, Outcome::Succeeded));
    let earned = machine.score(GOOD);
    machine.import(&format!("{{name: host, url: 'https://good.example/v1', pay_to: {STRANGER}}}"));
    machine.import(&format!("{{name: payee, url: 'https://other.example/', pay_to: {PAYEE}}}"));
    machine.import("{name: bare, url: 'https://good.example/'}");
    machine.discover(&[("both", "https://good.example/v1/w", PAYEE), ("twin", "https://good.example/v1", PAYEE)]);
    for name in ["host", "payee", "bare", "both"] {
        assert_eq!(machine.shown(name).samples, 0, "{name}");
    }
    for other in [Seller { payee: Some(STRANGER), ..GOOD }, Seller { host: Some("other.example"), url: None, ..GOOD }] {
        assert_eq!(machine.score(other), None);
        machine.pay(3, other, Outcome::Failed);
        assert!(machine.score(other).unwrap() < 35);
    }
    assert!(earned > Some(80));
    assert_eq!([GOOD, by_host, by_payee].map(|seller| machine.score(seller)), [earned; 3]);
}

#[test]
fn an_address_that_is_not_listed_has_its_seller_s_bad_score_and_not_its_good_one() {
    let (machine, elsewhere) = (Machine::new(), Seller { url: Some("https://good.example/v2"), ..GOOD });
    machine.pay(10, GOOD, Outcome::Succeeded);
    assert_eq!(machine.score(elsewhere), None);
    machine.pay(20, GOOD, Outcome::Failed);
    assert!(machine.score(GOOD).unwrap() < 60);
    assert_eq!(machine.score(elsewhere), machine.score(GOOD));
}

#[test]
fn a_discovered_entry_has_only_the_payments_that_fit_it_whole() {
    let machine = Machine::new();
    machine.discover(&[("found", "https://found.example/a", STRANGER)]);
    machine.import(&format!("{{name: local, url: 'mcp://Shop', tool: buy, pay_to: {STRANGER}}}"));
    let catalogue = Catalogue::load(&machine.home).unwrap();
    for (host, payee, url, entry) in [
        (
            Some("Found.Example."),
            Some(STRANGER.to_uppercase().as_str()),
            Some("https://found.example/a/?x"),
            Some("found"),
        ),
        (Some("found.example"), Some(STRANGER), Some("https://found.example/a/b"), None),
        (Some("found.example"), None, None, None),
        (Some("good.example"), Some(PAYEE), Some("https://good.example/v10"), None),
        (Some("shop"), Some(STRANGER), Some("mcp://tool/buy"), Some("local")),
        (Some("shop"), Some(STRANGER), Some("mcp://tool/sell"), None),
    ] {
        assert_eq!(catalogue.entry_of(Seller { host, payee, url }).map(|it| it.name.as_str()), entry, "{url:?}");
    }
}

#[test]
fn only_payments_that_were_seen_or_confirmed_count_and_nothing_is_kept_while_it_is_off() {
    let machine = Machine::new();
    for source in [Source::UnconfirmedReceipt, Source::Route] {
        machine.report(2, Report { seller: GOOD, ..Report::new(source, Outcome::Succeeded) });
    }
    [Outcome::Pending, Outcome::NotSent].into_iter().for_each(|outcome| machine.pay(1, GOOD, outcome));
    assert_eq!(machine.score(GOOD), None);
    machine.report(1, Report { seller: GOOD, ..Report::new(Source::Receipt, Outcome::Succeeded) });
    machine.pay(1, Seller { host: Some("good.example/v1?secret"), payee: Some("secret"), url: None }, Outcome::Failed);
    telemetry::set_enabled(&machine.home, false, "test").unwrap();
    machine.pay(1, GOOD, Outcome::Succeeded);
    assert_eq!((machine.shown("good").samples, telemetry::events(&machine.home).unwrap().len()), (1, 8));
    let kept =
        ["calls.jsonl", "events.jsonl"].map(|name| std::fs::read_to_string(machine.stored(name)).unwrap()).concat();
    assert!(!kept.contains("secret") && !kept.contains('/'), "{kept}");
}

#[test]
fn parallel_writers_lose_nothing_and_a_full_log_keeps_a_quiet_service_s_record() {
    let machine = Machine::new();
    machine.pay(3, GOOD, Outcome::Failed);
    let busy = Seller { host: Some("api.exa.ai"), ..Seller::default() };
    let race = || {
        std::thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(|| machine.pay(10, busy, Outcome::Succeeded)))))
    };
    race();
    assert_eq!(telemetry::events(&machine.home).unwrap().len(), 83);

    let text = std::fs::read_to_string(machine.stored("calls.jsonl")).unwrap();
    let last = format!("{}\n", text.lines().last().unwrap());
    std::fs::write(
        machine.stored("calls.jsonl"),
        text.clone() + &last.repeat(((1 << 20) - text.len()) / last.len() - 20),
    )
    .unwrap();
    race();
    assert!(std::fs::metadata(machine.stored("calls.jsonl")).unwrap().len() < 600_000);
    assert_eq!(machine.score(GOOD), Some(31));
}

#[test]
fn a_torn_line_is_dropped_and_a_damaged_or_newer_one_is_refused() {
    let machine = Machine::new();
    machine.pay(1, GOOD, Outcome::Failed);
    let whole = std::fs::read_to_string(machine.stored("calls.jsonl")).unwrap();
    std::fs::write(machine.stored("calls.jsonl"), format!("{whole}{{\"format\":1,\"ti")).unwrap();
    machine.pay(1, GOOD, Outcome::Failed);
    assert_eq!(machine.shown("good").samples, 2);
    for (line, why) in [("{\"format\":2}", "line 2: a later version"), ("???", "line 2: it is damaged")] {
        std::fs::write(machine.stored("calls.jsonl"), format!("{whole}{line}\n")).unwrap();
        assert!(score(&machine.home, GOOD).unwrap_err().to_string().contains(why));
    }
    telemetry::forget(&machine.home, "test").unwrap();
    assert_eq!(machine.score(GOOD), None);
}
