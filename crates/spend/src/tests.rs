use handrail_home::config::Config;

use super::*;

fn settings(text: &str) -> Settings {
    Config::read("config.toml", &format!("[spend]\n{text}")).unwrap().spend
}

#[test]
fn the_first_line_that_fits_decides() {
    use Line::*;
    for (strategy, host, amount, score, total, trial, expected) in [
        ("balanced", "both", "0.01", Some(100), "0", "0", Denied),
        ("balanced", "good", "0.250001", None, "0", "0", OverPerRequest),
        ("balanced", "good", "0.01", None, "4.990001", "0", OverDaily),
        ("balanced", "good", "0.01", Some(34), "0", "0", BadScore(34)),
        ("balanced", "good", "0.25", Some(100), "4.75", "0", AboveAsk),
        ("strict", "good", "0.10", Some(35), "0", "0.25", Trusted),
        ("strict", "new", "0.10", Some(80), "0", "0.25", GoodScore(80)),
        ("explorer", "new", "0.01", Some(35), "0", "0", DoubtfulScore(35)),
        ("balanced", "new", "0.01", Some(59), "0", "0", DoubtfulScore(59)),
        ("balanced", "new", "0.02", Some(60), "1", "0.23", Trial),
        ("balanced", "new", "0.020001", Some(79), "0", "0", OverTrialPerRequest),
        ("balanced", "new", "0.02", None, "1", "0.230001", OverTrialDaily),
        ("strict", "new", "0.000001", None, "0", "0", Strict),
        ("explorer", "new", "0.10", None, "0.15", "0.15", Trial),
        ("explorer", "new", "0.10", None, "0.16", "0.16", OverTrialDaily),
    ] {
        let settings = settings(&format!("strategy = '{strategy}'\ntrusted = ['good', 'both']\ndenied = ['both']"));
        let used = Used { total: total.parse().unwrap(), trial: trial.parse().unwrap() };
        assert_eq!(line(&settings, amount.parse().unwrap(), &Payee::named(host), score, used), expected);
    }
}

#[test]
fn a_setting_that_could_be_misread_is_a_fault() {
    let read =
        settings("max_daily = 1.1\nask_above = 1\n[spend.unknown]\nmax_daily = '$2'\n[spend.score]\nallow_from = 90");
    assert_eq!([read.max_daily, read.ask_above, read.unknown.max_daily].map(String::from), ["1.10", "1.00", "2.00"]);
    assert_eq!(read.score.allow_from, 90);
    for (wrong, why) in [
        ("max_daily = '1,50'", "not an amount"),
        ("max_daily = -1", "not an amount"),
        ("denied = ['https://bad.example/']", "not a host"),
        ("denied = ['0x5e5e']", "neither a host nor an address"),
        ("denied = 'a.example,b.example'", "is not a host"),
        ("score.stop_below = 101", "over 100"),
        ("[[spend.wallet]]\ntools = 'send'", "either `amount` or `price`"),
    ] {
        let faults = Config::lint("config.toml", &format!("[spend]\n{wrong}"));
        assert!(faults.first().is_some_and(|fault| fault.message.contains(why)), "{wrong}: {faults:?}");
    }
}
