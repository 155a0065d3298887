use std::time::Duration;

use handrail_analysis::tool::ToolKind;
use handrail_engine::map::Response;

use super::*;

const FULL: &str = r#"
ask_wait = 30
[builtin]
force-push = "stop"
reset-hard = "off"
[optional]
ask-before-pushes = true
ask-before-installs = false
write-only-inside = ["src"]
[tools.shop]
"report_*" = "read"
"#;

fn home() -> (tempfile::TempDir, Home) {
    let dir = tempfile::tempdir().unwrap();
    let home = Home::new(dir.path().to_owned(), dir.path().to_owned());
    (dir, home)
}

#[test]
fn every_table_is_read() {
    let config = Config::read("c", FULL).unwrap();
    assert_eq!(config.builtin.responses, [("force-push".into(), Some(Response::Stop)), ("reset-hard".into(), None)]);
    let optional = [("ask-before-pushes".into(), vec![]), ("write-only-inside".into(), vec!["src".to_owned()])];
    assert_eq!(config.builtin.optional, optional);
    assert_eq!(config.tools.kind("Shop", "report_sales"), Some(ToolKind::Read));
}

#[test]
fn a_bom_crlf_and_letter_case_change_nothing() {
    let typed = FULL.replace("builtin", "Builtin").replace("\"stop\"", "\"STOP\"").replace("force-push", "Force-Push");
    let typed = format!("\u{feff}{}", typed.replace('\n', "\r\n"));
    assert_eq!(Config::read("c", &typed).unwrap(), Config::read("c", FULL).unwrap());
}

#[test]
fn each_fault_is_named_and_costs_only_its_own_setting() {
    let (_dir, home) = home();
    let text = "ask_wiat = 1\nfail_closed = true\n[journal]\nkeep_days = \"year\"\n[builtin]\nforce-psuh = \"off\"\n\
                wipe-home = \"maybe\"\nreset-hard = \"stop\"\n[optional]\nreach-only-hosts = [\"https://a.test/\"]\n";
    std::fs::write(home.config(), text).unwrap();
    let (config, warnings) = Config::load_for_check(&home).unwrap();
    assert_eq!((config.fail_closed, config.keep_days, config.builtin.responses.len()), (true, 0, 1));
    let expected = [(1, "`ask_wait`"), (4, "whole number"), (6, "`force-push`"), (7, "nudge, off"), (10, "\"a.test\"")];
    assert_eq!(warnings.len(), expected.len(), "{warnings:#?}");
    for (Warning { text: warning, .. }, (line, advice)) in warnings.iter().zip(expected) {
        assert!(warning.contains(&format!("config.toml:{line}:1")) && warning.contains(advice), "{warning}");
    }
    assert!(Config::load(&home).is_err());
}

#[test]
fn a_file_that_stops_parsing_goes_on_as_its_last_good_copy_until_it_is_removed() {
    let (_dir, home) = home();
    std::fs::write(home.config(), FULL).unwrap();
    Config::load_for_check(&home).unwrap();
    std::fs::write(home.config(), "[builtin").unwrap();
    let (config, warnings) = Config::load_for_check(&home).unwrap();
    assert_eq!((config.ask_wait, warnings.len()), (Duration::from_secs(30), 1));

    std::fs::remove_file(home.config()).unwrap();
    assert_eq!(Config::load_for_check(&home).unwrap(), (Config::default(), Vec::new()));
    std::fs::write(home.config(), "[builtin").unwrap();
    assert!(Config::load_for_check(&home).is_err());
}

fn read_with_faults(text: &str) -> Config {
    let (config, faults) = read::read("c", text).unwrap();
    assert!(!faults.is_empty(), "{text}");
    config
}

#[test]
fn a_slip_in_a_switch_that_tightens_leaves_it_on() {
    for line in ["dry-run = true", "dryRun = true", "dry_rnu = 1", "dry_run = 'yes'", "dry_run = false\ndryrun = true"]
    {
        assert!(read_with_faults(&format!("[servers.erp]\n{line}")).switches(Some("ERP")).dry_run, "{line}");
    }
    assert!(read_with_faults("[servers.erp]\naprove = true").switches(Some("erp")).approve);
    assert_eq!(
        read_with_faults("[servers.erp]\ndry-run = false\nmoniter = true").switches(Some("erp")),
        Switches::default()
    );
    assert!(read_with_faults("[taint]\nenable = true").taint.enabled);
    assert_eq!(read_with_faults("fail-closed = true").on_error(), OnError::Block);
    assert_eq!(read_with_faults("fail-open = true").on_error(), OnError::Ask);
    assert_eq!(read_with_faults("fail_open = true\nfail_closed = true").on_error(), OnError::Block);
    assert_eq!(read_with_faults("[tools.erp]\nget_a = 'wirte'").tools.kind("erp", "get_a"), Some(ToolKind::Write));
    let optional = read_with_faults("[optional]\nask_before_pushes = true\nreach-only-hosts = ['https://a.test']");
    assert_eq!(optional.builtin.optional, [("ask-before-pushes".into(), vec![]), ("reach-only-hosts".into(), vec![])]);
}

#[test]
fn a_protection_that_cannot_be_read_leaves_the_writes_that_it_might_cover_unchecked() {
    for (text, unchecked) in [
        ("[servers.erp]\nread_only = true", [true, false]),
        ("[servers]\nerp = 'dry_run'", [true, false]),
        ("[servers]\ndry_run = true", [true, true]),
        ("[server.erp]\ndry_run = true", [true, true]),
        ("dry_run = true", [true, true]),
        ("[erp]\ndry_run = true", [true, true]),
        ("[tools.erp]\ndry_run = true", [true, true]),
        ("[builtin]\nask-before-pushes = true", [true, true]),
        ("[jugde]\nmodel = 'a'", [true, true]),
        ("[journal]\nask-before-pushes = true", [true, true]),
        ("[optional]\nno-deletes = true", [true, true]),
        ("[taint]\nsource = ['wiki']", [true, true]),
        ("[servers.erp]\nread_only = false", [false, false]),
        ("theme = 'dark'\nask_wiat = 5", [false, false]),
    ] {
        let config = read_with_faults(text);
        assert_eq!([Some("erp"), None].map(|server| config.unread_for(server).next().is_some()), unchecked, "{text}");
    }
}
